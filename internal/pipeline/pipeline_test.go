package pipeline_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

const hints = `
crossplane {}
crds "pumps" { files = ["pump.yaml"] }
output { examples = "examples" }
resource "acme_*" {
  field "policy" { type = object({ allow = list(object({ port = int32 })) }) }
  field "policy.allow" { max_items = 3 }
  field "policy.allow.port" { maximum = 99 }
  field "zone" {
    enum      = ["a", "b"]
    default   = "a"
    immutable = true
  }
  field "peer" { reference = { resource = "acme_dns_zone" } }
}
resource "pumps.example.org" {
  field "spec" { type = object({ rate = int }) }
}
`

const pump = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pumps.example.org}, spec: {group: example.org, scope: Cluster,
  names: {kind: Pump, plural: pumps}, versions: [
    {name: v2, served: true, storage: true, schema: {openAPIV3Schema: &s {type: object, properties: {spec: {x-kubernetes-preserve-unknown-fields: true}}}}},
    {name: v1, served: true, storage: false, subresources: {status: {}}, schema: {openAPIV3Schema: *s}}]}}`

// newConfig returns the path of a config with two Terraform resources in two groups, and a CRD of two versions.
func newConfig(t *testing.T) string {
	fields := []fixture.Member{
		fixture.Attr("id", "string", "computed"), fixture.Attr("peer", "string", "optional"),
		fixture.Attr("policy", "string", "optional"), fixture.Attr("zone", "string", "optional"),
	}
	return filepath.Join(fixture.Folder(t, fixture.Files{
		"go.mod": "module " + fixture.Module, "gen.hcl": fixture.Provider(`groups = "first_word"`) + hints, "pump.yaml": "---\n" + pump,
		"schema.json": fixture.Schema(fixture.Resource("acme_lb_pool", fields...), fixture.Resource("acme_dns_zone", fields...)),
	}), "gen.hcl")
}

func load(path string) *settings.Settings {
	cfg, _ := config.Load(path) // Build reports its diagnostics
	return settings.Open(settings.Sealed(cfg))
}

func build(t *testing.T, s *settings.Settings, o pipeline.Options) (pipeline.API, map[string]*model.KindVersion) {
	t.Helper()
	api, diags := pipeline.Build(t.Context(), s, o)
	if diags.HasErrors() {
		t.Fatal(diags.Errs())
	}
	kinds := map[string]*model.KindVersion{}
	for _, k := range model.Kinds(api.Packages) {
		kinds[k.Name+"/"+k.Version] = k
	}
	return api, kinds
}

func render(t *testing.T, s *settings.Settings, packages []*model.Package) []model.File {
	t.Helper()
	files, _, diags := pipeline.Render(t.Context(), s, packages, nil)
	if diags.HasErrors() {
		t.Fatal(diags.Errs())
	}
	return files
}

func TestStagesChangeNothingThatTheyAreGiven(t *testing.T) {
	t.Parallel()
	path := newConfig(t)
	s := load(path)
	api, _ := build(t, s, pipeline.Options{})
	files := slices.Concat(render(t, s, api.Packages), api.Records)
	if !reflect.DeepEqual(s, load(path)) {
		t.Error("Build or Render changed the settings")
	}
	if again, _ := build(t, s, pipeline.Options{}); !reflect.DeepEqual(api, again) {
		t.Error("Render changed the API")
	}
	slices.SortFunc(files, func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	if whole, _ := pipeline.Generate(t.Context(), s, pipeline.Options{}, nil); !reflect.DeepEqual(whole.Files, files) {
		t.Errorf("Generate makes %d files, which are not the %d of Build and Render", len(whole.Files), len(files))
	}
}

func TestBuildReadsOnlyTheWantedGroups(t *testing.T) {
	t.Parallel()
	_, kinds := build(t, load(newConfig(t)), pipeline.Options{Wanted: func(name string) bool { return name == "acme_lb_pool" }})
	pool, zone := kinds["Pool/v1alpha1"], kinds["Zone/v1alpha1"]
	fixture.Equal(t, "the numbers of fields", []int{len(pool.Fields.Fields), len(zone.Fields.Fields)}, []int{4, 0})
	fixture.Equal(t, "the references", pool.References, []model.ResolvedReference{
		{Path: []string{"peer"}, Targets: []model.ReferenceTarget{{Group: "dns.acme.example.com", Version: "v1alpha1", Name: "Zone", Namespaced: true}}},
	})
}

func TestVersionsOfACRDAreOneKind(t *testing.T) {
	t.Parallel()
	_, kinds := build(t, load(newConfig(t)), pipeline.Options{})
	v1, v2 := kinds["Pump/v1"], kinds["Pump/v2"]
	if v1.Kind != v2.Kind || !slices.Equal(v1.Versions, []*model.KindVersion{v1, v2}) || v1.Scope != model.Cluster || !v1.Status || v2.Status {
		t.Errorf("v1 is %+v, and v2 %+v", v1, v2)
	}
}

func TestAPackageHoldsOnlyTheProvidersOwnCRDs(t *testing.T) {
	t.Parallel()
	path := newConfig(t)
	dir := filepath.Dir(path)
	fixture.Files{"gen.hcl": strings.Replace(fixture.Read(t, dir)["gen.hcl"], `examples = "examples"`, `generators = ["deepcopy"]`, 1)}.Write(t, dir)
	s := load(path)
	api, _ := build(t, s, pipeline.Options{})
	text, crds, err := pipeline.PackageManifests(t.Context(), s, api.Packages)
	fixture.Must(t, err)
	var names []string
	for _, document := range strings.Split(string(text), "\n---\n") {
		var object apiextensionsv1.CustomResourceDefinition
		if fixture.Must(t, yaml.Unmarshal([]byte(document), &object)); object.Kind != "" {
			names = append(names, object.Kind+" "+object.Name)
		}
	}
	slices.Sort(names)
	const crd = "CustomResourceDefinition "
	fixture.Equal(t, "the objects", names, []string{
		crd + "clusterproviderconfigs.acme.example.com", crd + "clusterproviderconfigusages.acme.example.com", crd + "pools.lb.acme.example.com",
		crd + "providerconfigs.acme.example.com", crd + "providerconfigusages.acme.example.com", crd + "zones.dns.acme.example.com", "Provider provider-acme",
	})
	fixture.Equal(t, "the number of CRDs", crds, 6)
}
