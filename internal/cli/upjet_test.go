package cli_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kindgen/kindgen/internal/diag"
	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

const identifiedByProvider = `func option(r *uj.Resource) { r.ExternalName = uj.IdentifierFromProvider }
`

var namedDisk = Schema(diskWith(Attr("name", "string", "required"), Attr("zone", "string", "optional")))

func TestExternalNamesFromUpjet(t *testing.T) {
	t.Parallel()
	table := func(value string) string {
		return `var names = map[string]uj.ExternalName{"acme_disk": ` + value + "}\nfunc option(r *uj.Resource) {\nif e, ok := names[r.Name]; ok { r.ExternalName = e }\n}\n"
	}
	configurator := func(body string) string {
		return identifiedByProvider + `func Configure(p *uj.Provider) { p.AddResourceConfigurator("acme_disk", func(r *uj.Resource) {` + "\n" + body + "\n}) }\n"
	}
	const byName, undecided = `{ attribute = "name", object_name = true }`, "{ in_go = true }"
	for name, c := range map[string]struct {
		config, hint, says string
		inSpec             bool
		namesResource      *bool
	}{
		"nothing written":             {hint: byName, namesResource: new(true)},
		"an option for all":           {config: identifiedByProvider, inSpec: true},
		"a table":                     {config: identifiedByProvider + strings.Replace(table("uj.NameAsIdentifier"), "option", "other", 1), hint: byName},
		"a parameter":                 {config: table(`uj.ParameterAsIdentifier(field)`) + `const field = "name"`, hint: byName},
		"a variable":                  {config: table("usual") + "var usual = uj.IdentifierFromProvider", inSpec: true},
		"a configurator":              {config: configurator("r.ExternalName = uj.NameAsIdentifier"), hint: byName},
		"a configurator with a name":  {config: identifiedByProvider + `func C(p *uj.Provider) { p.AddResourceConfigurator("acme_disk", disk) }` + "\nfunc disk(r *uj.Resource) { r.ExternalName = uj.NameAsIdentifier }", hint: byName},
		"a computed identifier":       {config: table(`uj.FrameworkResourceWithComputedIdentifier("zone", "none")`), hint: `{ attribute = "zone" }`, inSpec: true},
		"a template":                  {config: table(`uj.TemplatedStringAsIdentifier("name", "{{ .parameters.zone }}/{{.external_name}}")`), hint: `{ attribute = "name", object_name = true, import_id = "{zone}/{external_name}" }`},
		"a part of the id":            {config: table(`uj.TemplatedStringAsIdentifier("", "disks/{{ .external_name }}")`), hint: `{ object_name = true, import_id = "disks/{external_name}" }`, inSpec: true},
		"a template with no name":     {config: table(`uj.TemplatedStringAsIdentifier("", "{{ .parameters.zone }}")`), hint: `{ import_id = "{zone}" }`, inSpec: true, says: "upjet looked for the resource"},
		"only what is omitted":        {config: configurator(`r.ExternalName.OmittedFields = nil`), inSpec: true},
		"a template with settings":    {config: table(`uj.TemplatedStringAsIdentifier("name", "{{ .setup.configuration.region }}:{{ .external_name }}")`), hint: undecided, says: "config/config.go:5: acme_disk: It is not reconciled"},
		"a function":                  {config: table("formatted()"), hint: undecided, says: "worked out by Go code"},
		"a variable that is changed":  {config: table("usual") + "var usual = uj.IdentifierFromProvider\nfunc init() { usual.GetIDFn = nil }", hint: undecided},
		"a member that is changed":    {config: configurator("r.ExternalName.GetIDFn = f"), hint: undecided, says: "config/config.go:7: "},
		"a condition":                 {config: configurator("if on { r.ExternalName = uj.NameAsIdentifier }"), hint: undecided},
		"a loop":                      {config: identifiedByProvider + `func C(p *uj.Provider) { for _, n := range all { p.AddResourceConfigurator(n, func(r *uj.Resource) { r.ExternalName = f(n) }) } }` + "\n" + `var all = []string{"acme_disk"}`, hint: undecided},
		"a loop over others":          {config: identifiedByProvider + `func C(p *uj.Provider) { use("acme_disk"); for _, n := range []string{"acme_other"} { p.AddResourceConfigurator(n, func(r *uj.Resource) { r.ExternalName = f(n) }) } }`, inSpec: true},
		"a name in two parts":         {config: strings.Replace(configurator("r.ExternalName = uj.NameAsIdentifier"), `"acme_disk"`, `prefix+"_disk"`, 1) + `const prefix = "acme"`, hint: byName},
		"a name that is worked out":   {config: strings.Replace(configurator(`use("acme_other"); r.ExternalName.GetIDFn = f`), `"acme_disk"`, `name()`, 1), hint: undecided},
		"a wrapper for all":           {config: table("uj.IdentifierFromProvider") + "func wrap(r *uj.Resource) { r.ExternalName.GetExternalNameFn = f }", hint: undecided},
		"two tables that differ":      {config: table("uj.NameAsIdentifier") + `var more = map[string]uj.ExternalName{"acme_disk": uj.IdentifierFromProvider}`, hint: undecided, says: "set in two ways"},
		"a controller that disagrees": {config: identifiedByProvider, namesResource: new(true), hint: undecided, says: "generated controller"},
		"a field that is not there":   {config: table(`uj.ParameterAsIdentifier("title")`), hint: undecided, says: "needs the field title"},
		"a name that spec has too":    {config: table("uj.NameAsIdentifier"), inSpec: true, hint: undecided, says: "yet spec has that field"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := published{resource: "acme_disk", kind: "Disk", fields: []publishedField{{name: "zone"}}, namesResource: c.namesResource}
			if c.inSpec {
				k.fields = append(k.fields, publishedField{name: "name"})
			}
			p, report := moveFrom(upjetRepository(t, namedDisk, c.config, k))
			hint := ""
			if m := regexp.MustCompile(`external_name *= (\{ .*? \})`).FindStringSubmatch(p.Read("gen.hcl")); m != nil {
				hint = m[1]
			}
			fixture.Equal(t, "the hint", hint, c.hint)
			fixture.Equal(t, "whether it waits for a person", strings.Contains(report, "It is not reconciled"), c.hint == undecided)
			Contains(t, report, "Whole: 1 of the 1 ", c.says, diag.When(c.hint == undecided, "1 of those kinds get no controller"))
		})
	}
}

func TestExtractorsFromUpjet(t *testing.T) {
	t.Parallel()
	const upjet, own = "github.com/crossplane/upjet/v2/pkg/resource.", "example.com/upjet/config."
	reading := func(name, path, end string) string {
		return fmt.Sprintf("func %s() Fn { return func(mg Managed) string {\npaved, err := fieldpath.PaveObject(mg)\nif err != nil { return \"\" }\nr, err := paved.GetString(%q)\n%s\n} }\n", name, path, end)
	}
	config := identifiedByProvider + reading("Zone", "status.atProvider.theZone", "return r") + reading("Trimmed", "status.atProvider.theZone", "return trim(r)") +
		reading("Labelled", "metadata.labels.a", "return r") + "func Alias() Fn { return Zone() }\nfunc Loop() Fn { return Loop() }\n"
	for extractor, want := range map[string]string{
		"":                                      "",
		upjet + "ExtractResourceID()":           `, attribute = "id"`,
		upjet + `ExtractParamPath("zone",true)`: `, attribute = "zone"`,
		upjet + `ExtractParamPath("gone",true)`: `, extractor = "resource.ExtractParamPath(\"gone\",true)"`,
		own + "Zone()":                          `, attribute = "zone"`,
		own + "Alias()":                         `, attribute = "zone"`,
		own + "Trimmed()":                       `, extractor = "config.Trimmed"`,
		own + "Labelled()":                      `, extractor = "config.Labelled"`,
		own + "Loop()":                          `, extractor = "config.Loop"`,
		"example.com/other/common.ARN()":        `, extractor = "common.ARN"`,
	} {
		fields := []publishedField{{name: "zone", json: "theZone"}, {name: "name", reference: "Disk", extractor: extractor}}
		p, report := moveFrom(upjetRepository(t, namedDisk, config, published{resource: "acme_disk", kind: "Disk", fields: fields}))
		Contains(t, p.Read("gen.hcl"), `reference = { resource = "acme_disk"`+want+" }")
		isLeft := strings.Contains(want, "extractor")
		fixture.Equal(t, "whether "+extractor+" is left to a person", [2]bool{strings.Contains(report, "Add the extractor"), strings.Contains(p.Read("cmd/provider/configure.go"), "o.Extractors[")}, [2]bool{isLeft, isLeft})
	}
}

// upjet's map of secrets may spell a name otherwise than the CRD, and in an older version it may lack one.
func TestSecretsFromUpjet(t *testing.T) {
	t.Parallel()
	older := published{resource: "acme_disk", kind: "Disk", fields: []publishedField{{json: "iPv6KeySecretRef"}}}
	current := older
	current.version, current.secrets = "v1beta1", `"ipv6_key": "ipv6KeySecretRef"`
	p, report := moveFrom(upjetRepository(t, Schema(diskWith(Attr("ipv6_key", "string", "optional sensitive"))), identifiedByProvider, older, current))
	Contains(t, report, "Whole: 1 of the 1 ")
	Contains(t, p.Read("gen.versions/acme_disk.v1alpha1.json"), `"ipv6_key"`, `"sensitive": true`)
}

func TestAGroupWithAReservedNameMovesWithNoWarning(t *testing.T) {
	t.Parallel()
	k := published{resource: "acme_disk", kind: "Disk", group: "default"}
	twin := k
	twin.namespaced = true
	p, _ := moveFrom(upjetRepository(t, namedDisk, "", k, twin))
	p.Generate("--strict")
}

func TestTheReportOfAMove(t *testing.T) {
	t.Parallel()
	schema := Schema(diskWith(Attr("size", "number", "optional"), Attr("zone", "string", "required"), Attr("peer", "string", "optional"), Attr("on", "bool", "optional")))
	config := identifiedByProvider + `func Configure(p *uj.Provider) { p.AddResourceConfigurator("acme_disk", func(r *uj.Resource) {
	r.TerraformResource.Schema["made_up"] = nil
	r.Sensitive.AdditionalConnectionDetailsFn = details
	r.TerraformConversions = []uj.TerraformConversion{uj.NewTFSingletonConversion()}
}) }`
	upjet := upjetRepository(t, schema, config, published{resource: "acme_gone", kind: "Gone"}, published{resource: "acme_disk", kind: "Disk", fields: []publishedField{
		{name: "made_up", json: "madeUp"}, {name: "size", schema: "{type: integer, default: 3}"}, {name: "peer", reference: "example.com/other/apis/v1.Peer"}, {name: "on", json: "enabled", schema: "{type: number}"},
	}})
	upjet.Write("go.mod", upjet.Read("go.mod")+"replace example.com/terraform-provider-acme => example.com/fork v1.0.0\n")
	p, report := moveFrom(upjet)
	Contains(t, report,
		"config/config.go:7: acme_disk: spec.forProvider.madeUp (also in status.atProvider): a server will drop it, since the schema has no made_up. In Disk.acme.acme.example.com/v1alpha1.",
		"zz_disk_types.go:11: acme_disk: spec.forProvider.peerRef, spec.forProvider.peerSelector: a server will drop it (no hint reference: it refers to example.com/other/apis/v1.Peer",
		"spec.forProvider.enabled (also in status.atProvider): was number, is bool (no hint type: ",
		"config/config.go:8: acme_disk: Sensitive.AdditionalConnectionDetailsFn is not carried over", "go.mod:2: The provider had example.com/fork@v1.0.0 built in",
		"gones.acme.acme.example.com: It gets no controller, since the schema has no acme_gone", "The schema requires zone", "Whole: 0 of the 2 ", "Could hurt a stored object: 3.")
	if strings.Contains(report, "TerraformConversions") {
		t.Errorf("upjet's own conversion of lists needs nobody:\n%s", report)
	}
	p.Generate("--strict")
	if Contains(t, p.Read("gen.hcl"), "default = 3"); !p.Has("config/crd/bases/acme.acme.example.com_gones.yaml") {
		t.Error("the kind whose resource is gone has lost its CRD")
	}
}

// In published providers the namespaced kinds came later, and lack the older versions.
func TestMovingVersionsThatDifferByScope(t *testing.T) {
	t.Parallel()
	disk := func(version string, namespaced bool, fields ...publishedField) published {
		return published{resource: "acme_disk", kind: "Disk", version: version, namespaced: namespaced, fields: fields}
	}
	size := publishedField{name: "size"}
	p, report := moveFrom(upjetRepository(t, Schema(diskWith(Attr("size", "string", "optional"))), identifiedByProvider,
		disk("v1beta1", false, publishedField{name: "size", schema: "{type: number}"}, publishedField{name: "dropped"}), disk("v1beta2", false, size), disk("v1beta1", true, size)))
	Contains(t, report, "Whole: 2 of the 2 ")
	p.Write("gen.hcl", p.Read("gen.hcl")+`output { generators = ["deepcopy", "crds"] }`+"\n")
	versions := func() (all []string) {
		p.Generate()
		for _, crd := range p.CRDs() {
			for _, v := range crd.Spec.Versions {
				if size, ok := v.Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"].Properties["size"]; ok {
					all = append(all, fmt.Sprint(crd.Spec.Scope, " ", v.Name, " ", size.Type, diag.When(v.Storage, " stored")))
				}
			}
		}
		return all
	}
	fixture.Equal(t, "the versions", versions(), []string{"Cluster v1beta1 number", "Cluster v1beta2 string stored", "Namespaced v1beta1 string stored"})
	p.Commit()
	p.Write("schema.json", Schema(diskWith(Attr("size", "bool", "optional"))))
	Contains(t, p.Run("promote", "--base=HEAD").Stdout, "acme_disk (Cluster): v1beta2 -> v1beta3", "acme_disk (Namespaced): v1beta1 -> v1beta2", "1 resource promoted")
	fixture.Equal(t, "the versions", versions(), []string{
		"Cluster v1beta1 number", "Cluster v1beta2 string stored", "Cluster v1beta3 boolean", "Namespaced v1beta1 string stored", "Namespaced v1beta2 boolean",
	})
	expectNothingBreaking(p)
	Contains(t, p.Run("promote", "--base=HEAD").Stdout, "nothing to promote")
}

// TestRulesGiveEachResourceItsOwnHints holds that no pattern in the config gives a resource what it was not published with.
func TestRulesGiveEachResourceItsOwnHints(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[r.IntN(len(from))] }
		var resources []Member
		var kinds []published
		for _, name := range strings.Fields("a a_b a_b_c a_b_d a_bb a_e ab ab_f list status g_route g_route_interface g_route_lister h_i_j h_i_k") {
			resource, last := "acme_"+name, name[strings.LastIndex(name, "_")+1:]
			resources = append(resources, Resource(resource, Attr("id", "string", "computed"), Attr("peer", "string", "optional"), Attr("size", "number", "optional")))
			k := published{resource: resource, group: pick("x", "x", "x", "y", name[:1]), kind: "K" + strings.ReplaceAll(name, "_", "0"), version: pick("v1", "v1", "v1", "v2")}
			if len(last) > 2 {
				k.kind = strings.NewReplacer("g_r", "R", "_i", "I", "_l", "L", "list", "List", "status", "Status").Replace(name)
			}
			for _, k.namespaced = range [][]bool{{false, true}, {false, true}, {false, true}, {false}, {true}, nil}[r.IntN(6)] {
				if k.fields == nil || r.IntN(5) == 0 {
					k.fields = []publishedField{{name: "peer", reference: pick(k.kind, "")}, {name: "size", schema: pick("{type: integer}", "{type: integer}", "{type: number}")}}
					k.group = pick(k.group, k.group, k.group, "z")
				}
				kinds = append(kinds, k)
			}
		}
		upjet := upjetRepository(t, Schema(resources...), identifiedByProvider, kinds...)
		p, report := moveFrom(upjet)
		Contains(t, report, fmt.Sprintf("Whole: %d of the %[1]d ", len(kinds)))
		p.Write("gen.hcl", p.Read("gen.hcl")+`output { generators = ["deepcopy", "crds"] }`+"\n")
		p.Generate()
		outline := func(crds []*CRD) (all []string) {
			for _, crd := range crds {
				v := crd.Spec.Versions[0]
				fields := v.Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"].Properties
				all = append(all, fmt.Sprint(crd.Name, crd.Spec.Scope, crd.Spec.Names.Kind, v.Name, fields["size"].Type, slices.Sorted(maps.Keys(fields))))
			}
			return slices.Sorted(slices.Values(all))
		}
		fixture.Equal(t, fmt.Sprintf("the kinds of seed %d", seed), outline(p.CRDs()), outline(upjet.ReadCRDs("package/crds")))
	}
}

func TestMovingFilesAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	upjet := upjetRepository(t, namedDisk, "", published{resource: "acme_disk", kind: "Disk", fields: []publishedField{{name: "zone", reference: "Disk"}}})
	clean, want := moveFrom(upjet)
	for name, text := range fixture.Read(t, upjet.Dir) {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		Must(t, err)
		upjet.Write(name, wide)
	}
	p, got := moveFrom(upjet)
	fixture.Equal(t, "the files", fixture.Read(t, p.Dir), fixture.Read(t, clean.Dir))
	fixture.Equal(t, "the report", strings.ReplaceAll(got, p.Dir, ""), strings.ReplaceAll(want, clean.Dir, ""))
}

func TestAMoveThatCannotBeMadeWritesNothing(t *testing.T) {
	t.Parallel()
	remove := func(name string) func(upjet, p Project) {
		return func(upjet, _ Project) { Must(t, os.RemoveAll(upjet.Path(name))) }
	}
	for want, spoil := range map[string]func(upjet, p Project){
		"is no folder":                       remove("."),
		"there is no CRD in":                 remove("package"),
		"with its zz_ files":                 remove("apis"),
		"name the schema with --schema":      remove("config/schema.json"),
		"has none of the resources":          func(upjet, _ Project) { upjet.Write("config/schema.json", Schema(Resource("acme_other"))) },
		"config/config.go:1:1: expected":     func(upjet, _ Project) { upjet.Write("config/config.go", "<<<<<<< HEAD") },
		"bad.yaml line 1: this is not valid": func(upjet, _ Project) { upjet.Write("package/crds/bad.yaml", "a: [") },
		"schema.json exists":                 func(_, p Project) { p.Write("schema.json", "{}") },
		"cmd/provider exists":                func(_, p Project) { p.Write("cmd/provider/configure.go", "package main\n") },
	} {
		upjet, p := upjetRepository(t, namedDisk, "", published{resource: "acme_disk", kind: "Disk"}), NewModule(t)
		spoil(upjet, p)
		Contains(t, runOnce(p, []string{"init", "--from-upjet", upjet.Dir}).Stderr, want)
	}
	upjet := upjetRepository(t, namedDisk, "", published{resource: "acme_disk", kind: "Disk"})
	Contains(t, runOnce(NewModule(t), []string{"init", "--from-upjet", ""}).Stderr, "--from-upjet takes the folder")
	Contains(t, runOnce(upjet, []string{"init", "--from-upjet", upjet.Dir}).Stderr, "Start in an empty folder outside it")
}
