package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// upjetRepository returns the repository of a provider on upjet, in which upjet's generator and controller-gen have run. It is
// made from testdata/upjet, for the Terraform provider with a source, a version and a schema.
func upjetRepository(p Project, source, version, schema string, env ...string) Project {
	p.T.Helper()
	name := path.Base(source)
	for file, text := range fixture.Read(p.T, checkout(p.T, "testdata/upjet").Dir) {
		p.Write(file, strings.ReplaceAll(text, "NAME", name))
	}
	asModule(p)
	p.Write("config/schema.json", schema)
	p.Write("config/source.go", fmt.Sprintf("package config\n\n// The Terraform provider.\nconst Name, Version = %q, %q\n", name, version))
	p.Write("Makefile", fmt.Sprintf("export TERRAFORM_PROVIDER_SOURCE ?= %s\nexport TERRAFORM_PROVIDER_VERSION ?= %s\n", source, version))
	// upjet runs goimports from the PATH.
	goimports := strings.TrimSpace(run(checkout(p.T, "."), "go", "tool", "-n", "goimports"))
	run(p, slices.Concat(env, []string{"PATH=" + filepath.Dir(goimports) + string(filepath.ListSeparator) + os.Getenv("PATH"), "go", "run", "./cmd/generator"})...)
	run(p, "go", "tool", "controller-gen", "object", "crd:allowDangerousTypes=true", "paths=./apis/...", "output:crd:dir=package/crds")
	return p
}

var terraformedKind = regexp.MustCompile(`func \(mg \*(\w+)\) GetTerraformResourceType`)

// buildUpjet builds the provider in such a repository. Published providers have a third generator write the methods that this
// adds, and their resolvers of references, which this provider goes without.
func buildUpjet(p Project, program string, env ...string) {
	p.T.Helper()
	for _, file := range p.Glob("apis/*/*/*/zz_*_terraformed.go") {
		fields := map[string]string{"ManagementPolicies": "xp.ManagementPolicies", "ProviderConfigReference": "*xp.ProviderConfigReference", "WriteConnectionSecretToReference": "*xp.LocalSecretReference"}
		if strings.HasPrefix(file, "apis/cluster/") {
			fields["DeletionPolicy"], fields["ProviderConfigReference"], fields["WriteConnectionSecretToReference"] = "xp.DeletionPolicy", "*xp.Reference", "*xp.SecretReference"
		}
		methods := `package v1alpha1
import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xp "github.com/crossplane/crossplane/apis/v2/core/v2"
)
func (*KINDList) GetItems() []resource.Managed { panic("only the state metrics call this, and they are off") }
func (o *KIND) GetCondition(t xp.ConditionType) xp.Condition { return o.Status.GetCondition(t) }
func (o *KIND) SetConditions(c ...xp.Condition) { o.Status.SetConditions(c...) }
`
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			methods += fmt.Sprintf("func (o *KIND) Get%s() %s { return o.Spec.%[1]s }\nfunc (o *KIND) Set%[1]s(x %[2]s) { o.Spec.%[1]s = x }\n", field, fields[field])
		}
		p.Write(strings.Replace(file, "_terraformed", "_managed", 1), strings.ReplaceAll(methods, "KIND", terraformedKind.FindStringSubmatch(p.Read(file))[1]))
	}
	run(p, append(env, "go", "build", "-o", program, "./cmd/provider")...)
}

// missingPaths returns each path of a schema that another lacks, has with another type, or alone requires. It is the test's own
// judge, so that a fault in kindgen's comparison hides nothing.
func missingPaths(path string, published, ours *Props) (all []string) {
	if ours == nil || ours.Type != published.Type {
		return []string{path}
	}
	for _, name := range ours.Required {
		if !slices.Contains(published.Required, name) {
			all = append(all, path+"."+name+" is required")
		}
	}
	if ours.MaxItems != nil || ours.MinItems != nil || ours.MinLength != nil || len(ours.XValidations) > len(published.XValidations) {
		all = append(all, path+" has a new limit or rule")
	}
	for _, name := range slices.Sorted(maps.Keys(published.Properties)) {
		if member, has := ours.Properties[name]; has {
			all = append(all, missingPaths(path+"."+name, new(published.Properties[name]), &member)...)
		} else {
			all = append(all, path+"."+name)
		}
	}
	switch {
	case published.Items != nil:
		all = append(all, missingPaths(path, published.Items.Schema, ours.Items.Schema)...)
	case published.AdditionalProperties != nil:
		all = append(all, missingPaths(path, published.AdditionalProperties.Schema, cmp.Or(ours.AdditionalProperties, &apiextensionsv1.JSONSchemaPropsOrBool{}).Schema)...)
	}
	return all
}

// lostInTheMove returns what the CRDs of a moved provider lack of the published ones.
func lostInTheMove(published, moved Project) (all []string) {
	ours := map[string]*CRD{}
	for _, crd := range moved.CRDs() {
		ours[crd.Name] = crd
	}
	for _, theirs := range published.ReadCRDs("package/crds") {
		crd := ours[theirs.Name]
		if crd == nil || crd.Spec.Scope != theirs.Spec.Scope || !reflect.DeepEqual(crd.Spec.Names, theirs.Spec.Names) {
			all = append(all, theirs.Name)
			continue
		}
		all = append(all, missingPaths(theirs.Name, theirs.Spec.Versions[0].Schema.OpenAPIV3Schema, crd.Spec.Versions[0].Schema.OpenAPIV3Schema)...)
	}
	return all
}

// upjetSchemaMaker makes random schemas, of only what upjet's generator takes.
type upjetSchemaMaker struct{ *rand.Rand }

func (m upjetSchemaMaker) pick(from ...string) string { return from[m.IntN(len(from))] }

func (m upjetSchemaMaker) some(least, most int, value func() any) object {
	o := object{}
	for i := range least + m.IntN(most-least+1) {
		// The last word keeps two names from being one in Go.
		o[m.pick("url", "ipv6", "s3", "x509_v3", "ssh_key", "ids", "a_b", "sha256", "type", "client_secret", "oauth2", "ip_6")+"_"+[]string{"one", "two", "three", "four", "5"}[i]] = value()
	}
	return o
}

func (m upjetSchemaMaker) valueType(depth int) any {
	switch form := m.pick("list", "set", "map", "object", "", "", "", ""); {
	case depth == 0 || form == "":
		return m.pick("string", "string", "number", "bool")
	case form == "object":
		return [2]any{form, m.some(1, 2, func() any { return m.valueType(depth - 1) })}
	default:
		return [2]any{form, m.valueType(depth - 1)}
	}
}

func (m upjetSchemaMaker) attributes(depth int) object {
	return m.some(0, 4, func() any {
		a := object{"type": m.valueType(2)}
		for flag := range strings.FieldsSeq(m.pick("required", "optional", "computed", "optional computed")) {
			a[flag] = true
		}
		switch m.IntN(8) {
		case 0, 1:
			a["sensitive"], a["type"] = true, []any{"string", "string", [2]any{"list", "string"}, [2]any{"map", "string"}}[m.IntN(4)]
		case 2:
			a["type"], a["write_only"] = "string", a["computed"] == nil
		case 3:
			if depth > 0 {
				delete(a, "type")
				a["nested_type"] = object{"nesting_mode": m.pick("single", "list", "set", "map"), "attributes": m.attributes(depth - 1)}
			}
		}
		return a
	})
}

func (m upjetSchemaMaker) block(depth int) object {
	attributes, blocks := m.attributes(depth), object{}
	for _, name := range []string{"rule", "config"}[:m.IntN(min(depth, 2)+1)] {
		least := m.IntN(2)
		blocks[name] = object{"nesting_mode": m.pick("single", "list", "list", "set"), "min_items": least, "max_items": m.IntN(3), "block": m.block(depth - 1)}
	}
	return object{"attributes": attributes, "block_types": blocks}
}

// TestRandomUpjetProviders has upjet generate an API from a random schema, with and without its lists of one item. kindgen
// must give all of that API, compile, and install over it.
func TestRandomUpjetProviders(t *testing.T) {
	t.Parallel()
	for i, embed := range []string{"", "yes"} {
		t.Run("embed="+embed, func(t *testing.T) {
			m, resources := upjetSchemaMaker{rand.New(rand.NewPCG(seed(t), uint64(i)))}, object{}
			for n := range 12 {
				block := m.block(2)
				// upjet skips a resource with no fields.
				block["attributes"].(object)["name"] = object{"type": "string", "optional": true}
				if id := m.pick("string", "string", "number", ""); id != "" {
					block["attributes"].(object)["id"] = object{"type": id, m.pick("computed", "computed", "required"): true}
				}
				resources[fmt.Sprintf("acme_%s_%s%d", m.pick("net", "db"), m.pick("acl", "ip_pool", "user_policy"), n)] = object{"block": block}
			}
			var schema strings.Builder
			dumpOf(resources).write(&schema, m.Rand)
			published, moved := upjetRepository(stableFolderFor(t, "upjet-random"), "example.com/acme/acme", "1.0.0", schema.String(), "EMBED="+embed), newModule(t)
			Contains(t, run(moved, binary(t), "init", "--from-upjet", published.Dir), "Whole: 24 of the 24 published kinds")
			moved.Write("gen.hcl", moved.Read("gen.hcl")+`output { generators = ["deepcopy", "crds"] }`)
			run(moved, binary(t))
			if lost := lostInTheMove(published, moved); lost != nil {
				t.Errorf("the move lost %q", lost)
			}
			run(moved, "go", "build", "./apis/...")
			Must(t, apiServer(t).DryRun(t.Context(), moved.CRDs()))
		})
	}
}
