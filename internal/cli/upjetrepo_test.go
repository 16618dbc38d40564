package cli_test

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/diag"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// published is a version of a kind as upjet writes it, with no more than kindgen reads. The tests in e2e run the real generator.
type published struct {
	resource, group, kind, version string
	namespaced                     bool
	fields                         []publishedField
	// secrets is the inside of its map of secrets.
	secrets string
	// namesResource is what its controller says, if it has one.
	namesResource *bool
}

// publishedField is a top-level field of spec and status. schema is YAML in flow style, and by default that of a string.
type publishedField struct {
	name, json, schema string
	// reference is the kind that it refers to, in the same package.
	reference, extractor string
}

// upjetRepository returns a repository with some kinds, a schema, and the body of a Go file that configures them.
func upjetRepository(t *testing.T, schema, config string, kinds ...published) Project {
	p := Project{T: t, Dir: t.TempDir()}
	p.Write("go.mod", "module example.com/upjet\n")
	p.Write("Makefile", "OWNER := acme\nexport TERRAFORM_PROVIDER_SOURCE ?= $(OWNER)/acme # the source\nexport TERRAFORM_PROVIDER_VERSION ?= 1.4.0\n")
	p.Write("config/schema.json", schema)
	p.Write("config/config.go", "package config\n\nimport uj \"github.com/crossplane/upjet/v2/pkg/config\"\n\n"+config)
	versions := map[string][]string{}
	for _, k := range kinds {
		k.version = cmp.Or(k.version, "v1alpha1")
		group, scope := cmp.Or(k.group, "acme")+".acme.example.com", "Cluster"
		if k.namespaced {
			group, scope = strings.Replace(group, ".example", ".m.example", 1), "Namespaced"
		}
		dir, name := path.Join("apis", strings.ToLower(scope), cmp.Or(k.group, "acme"), k.version), strings.ToLower(k.kind)
		spec, status, goSpec, goStatus := k.members()
		p.Write(dir+"/zz_groupversion_info.go", fmt.Sprintf("package p\n\nconst CRDGroup, CRDVersion = %q, %q\n", group, k.version))
		p.Write(dir+"/zz_"+name+"_terraformed.go", fmt.Sprintf("package p\n\nfunc (mg *%s) GetTerraformResourceType() string { return %q }\n"+
			"func (tr *%[1]s) GetConnectionDetailsMapping() map[string]string { return map[string]string{%[3]s} }\n", k.kind, k.resource, k.secrets))
		p.Write(dir+"/zz_"+name+"_types.go", fmt.Sprintf("package p\ntype %s struct { Spec %[1]sSpec; Status %[1]sStatus }\ntype %[1]sSpec struct { ForProvider %[1]sParameters }\n"+
			"type %[1]sStatus struct { AtProvider %[1]sObservation }\ntype %[1]sParameters struct {\n%s}\ntype %[1]sObservation struct {\n%[3]s}\n", k.kind, goSpec, goStatus))
		if k.namesResource != nil {
			p.Write("internal/controller/"+name+"/zz_controller.go", fmt.Sprintf("o.Provider.Resources[%q]%s", k.resource, diag.When(*k.namesResource, "managed.NewNameAsExternalName(")))
		}
		file := "package/crds/" + group + "_" + name + "s.yaml"
		versions[file] = append(versions[file], fmt.Sprintf("{name: %s, served: true, storage: false, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, required: [spec], properties: {"+
			"spec: {type: object, required: [forProvider], properties: {%s forProvider: {type: object, properties: {%s}}}}, status: {type: object, properties: {atProvider: {type: object, properties: {%s}}}}}}}}",
			k.version, "managementPolicies: {type: array, default: ['*'], items: {type: string, enum: ['*', Observe]}},", spec, status))
		last := len(versions[file]) - 1
		p.Write(file, fmt.Sprintf("---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %ss.%s}\n"+
			"spec: {group: %[2]s, scope: %s, names: {kind: %s, plural: %[1]ss, categories: [managed]}, versions: [%[5]s]}\n", name, group, scope, k.kind,
			strings.Join(append(slices.Clone(versions[file][:last]), strings.Replace(versions[file][last], "storage: false", "storage: true", 1)), ",")))
	}
	for _, namespaced := range []bool{false, true} {
		if slices.ContainsFunc(kinds, func(k published) bool { return k.namespaced == namespaced }) {
			group := "acme" + diag.When(namespaced, ".m") + ".example.com"
			p.Write("package/crds/"+group+".yaml", fmt.Sprintf("---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: providerconfigs.%s}, "+
				"spec: {group: %[1]s, scope: %s, names: {kind: ProviderConfig, plural: providerconfigs}, versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}\n",
				group, map[bool]string{false: "Cluster", true: "Namespaced"}[namespaced]))
		}
	}
	return p
}

// members returns the properties of spec.forProvider and status.atProvider, and the fields of their Go types.
func (k published) members() (spec, status, goSpec, goStatus string) {
	status, goStatus = "id: {type: string},", "ID *string `json:\"id\" tf:\"id\"`\n"
	for i, f := range k.fields {
		json := cmp.Or(f.json, f.name)
		if strings.HasSuffix(json, "SecretRef") {
			spec += json + ": {type: object, required: [name, namespace, key], properties: {name: {type: string}, namespace: {type: string}, key: {type: string}}},"
			goSpec += fmt.Sprintf("F%d *v1.SecretKeySelector `json:%q tf:\"-\"`\n", i, json)
			continue
		}
		property, member := json+": "+cmp.Or(f.schema, "{type: string}")+",", fmt.Sprintf("F%d *string `json:%q tf:%q`\n", i, json, f.name)
		status, goStatus = status+strings.Replace(property, ", default: 3", "", 1), goStatus+member
		if f.reference != "" {
			const marker = "// +crossplane:generate:reference:"
			member = fmt.Sprintf("%stype=%s\n%[1]sselectorFieldName=A%[3]d\n", marker, f.reference, i) + diag.When(f.extractor != "", marker+"extractor="+f.extractor+"\n") + member +
				fmt.Sprintf("F%dRef *v1.Reference `json:\"%sRef\" tf:\"-\"`\n", i, json)
			// upjet sorts fields by their names, so a selector with a name of its own may be anywhere.
			goSpec = fmt.Sprintf("A%d *v1.Selector `json:\"%sSelector\" tf:\"-\"`\n", i, json) + goSpec
			property += json + "Ref: {type: object, required: [name], properties: {name: {type: string}}}, " + json + "Selector: {type: object},"
		}
		spec, goSpec = spec+property, goSpec+member
	}
	return spec, status, goSpec, goStatus
}

// moveFrom runs init in a new module, which must succeed, and returns that and what it printed.
func moveFrom(upjet Project) (Project, string) {
	upjet.T.Helper()
	p := NewModule(upjet.T)
	r := p.Run("init", "--from-upjet", upjet.Dir)
	if r.Code != 0 {
		upjet.T.Fatalf("init exited with %d:\n%s", r.Code, r.Stderr)
	}
	return p, r.Stdout
}
