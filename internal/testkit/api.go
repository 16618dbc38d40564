package testkit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// CRD is a CustomResourceDefinition.
type CRD = apiextensionsv1.CustomResourceDefinition

// Props is a schema in a CRD.
type Props = apiextensionsv1.JSONSchemaProps

// ReadCRDs reads the CRDs in a folder of the project, which may have no key that a CRD has not.
func (p Project) ReadCRDs(dir string) []*CRD {
	p.T.Helper()
	var crds []*CRD
	for _, name := range p.Glob(dir + "/*.yaml") {
		crd := &CRD{}
		Must(p.T, yaml.UnmarshalStrict([]byte(p.Read(name)), crd))
		crds = append(crds, crd)
	}
	return crds
}

// CRDs reads the CRDs in the default folder.
func (p Project) CRDs() []*CRD { return p.ReadCRDs("config/crd/bases") }

// Glob returns the paths in the project that match.
func (p Project) Glob(pattern string) []string {
	p.T.Helper()
	names, err := filepath.Glob(p.Path(pattern))
	Must(p.T, err)
	for i, name := range names {
		names[i] = filepath.ToSlash(name[len(p.Dir)+1:])
	}
	return names
}

// GoField is a field of a generated struct.
type GoField struct{ Name, Type string }

// Leaf returns the field's type without pointers, slices and maps.
func (f GoField) Leaf() string { return f.Type[strings.LastIndexAny(f.Type, "*]")+1:] }

// Structs holds the fields of a package's structs, by type name and JSON name.
type Structs map[string]map[string]GoField

// Kind is one version of a generated kind.
type Kind struct {
	project Project
	CRD     *CRD
	Schema  *Props
	Structs Structs
	// Dir is the folder of its package.
	Dir string
}

var packageMarkers = regexp.MustCompile(`(?m)^// Package \w+ holds version (\S+) of the API group (\S+)\.$`)

// Kinds reads the output in the default folders. A Terraform kind is listed under its resource, and any other as
// CRD-name/version.
func (p Project) Kinds() map[string]Kind {
	p.T.Helper()
	packages, dirs := map[string]Structs{}, map[string]string{}
	for _, doc := range p.Glob("apis/*/*/doc.go") {
		m := packageMarkers.FindStringSubmatch(p.Read(doc))
		packages[m[2]+"/"+m[1]], dirs[m[2]+"/"+m[1]] = p.structs(filepath.Dir(doc)), filepath.Dir(doc)
	}
	kinds := map[string]Kind{}
	for _, crd := range p.CRDs() {
		for _, v := range crd.Spec.Versions {
			key, ok := crd.Annotations["kindgen/resource"]
			if !ok {
				key = crd.Name + "/" + v.Name
			}
			kinds[key] = Kind{p, crd, v.Schema.OpenAPIV3Schema, packages[crd.Spec.Group+"/"+v.Name], dirs[crd.Spec.Group+"/"+v.Name]}
		}
	}
	return kinds
}

// Kind returns one of Kinds.
func (p Project) Kind(key string) Kind {
	p.T.Helper()
	kinds := p.Kinds()
	k, ok := kinds[key]
	if !ok {
		p.T.Fatalf("no kind for %q among %q", key, slices.Sorted(maps.Keys(kinds)))
	}
	return k
}

func (p Project) structs(dir string) Structs {
	structs := Structs{}
	for _, name := range p.Glob(dir + "/*_types.go") {
		file, err := parser.ParseFile(token.NewFileSet(), name, p.Read(name), parser.SkipObjectResolution)
		Must(p.T, err)
		for node := range ast.Preorder(file) {
			spec, _ := node.(*ast.TypeSpec)
			if spec == nil {
				continue
			}
			s, ok := spec.Type.(*ast.StructType)
			if !ok {
				continue
			}
			structs[spec.Name.Name] = map[string]GoField{}
			for _, f := range s.Fields.List {
				if len(f.Names) > 0 {
					json, _, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ",")
					structs[spec.Name.Name][json] = GoField{f.Names[0].Name, types.ExprString(f.Type)}
				}
			}
		}
	}
	return structs
}

// JSONSize returns the size of the CRD's file as JSON.
func (k Kind) JSONSize() int {
	k.project.T.Helper()
	json, err := yaml.YAMLToJSON([]byte(k.project.Read("config/crd/bases/" + k.CRD.Spec.Group + "_" + k.CRD.Spec.Names.Plural + ".yaml")))
	Must(k.project.T, err)
	return len(json)
}

// Leaf returns what a schema holds once every array and map is opened.
func Leaf(s *Props) *Props {
	switch {
	case s.Items != nil:
		return Leaf(s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return Leaf(s.AdditionalProperties.Schema)
	default:
		return s
	}
}

var prefixes = strings.NewReplacer("<", "spec.forProvider.", ">", "status.atProvider.")

// At returns the Go field and the schema at a JSON path, in which < stands for "spec.forProvider." and > for
// "status.atProvider.". Either is its zero value where there is none.
func (k Kind) At(path string) (field GoField, schema *Props, required bool) {
	field, schema = GoField{Type: k.CRD.Spec.Names.Kind}, k.Schema
	for name := range strings.SplitSeq(prefixes.Replace(path), ".") {
		field = k.Structs[field.Leaf()][name]
		if schema != nil {
			holder := Leaf(schema)
			schema, required = nil, slices.Contains(holder.Required, name)
			if s, ok := holder.Properties[name]; ok {
				schema = &s
			}
		}
	}
	return field, schema, required
}

// Expect checks fields, given by path as for At. Each is described as "GoName GoType schema", with " required" after
// it if it is, or as "" if it is in neither the Go type nor the CRD.
func (k Kind) Expect(fields map[string]string) {
	k.project.T.Helper()
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		field, schema, required := k.At(path)
		got := strings.TrimSpace(field.Name + " " + field.Type + " " + describe(schema))
		if required {
			got += " required"
		}
		if got != fields[path] {
			k.project.T.Errorf("%s %s:\n got %q\nwant %q", k.CRD.Spec.Names.Kind, path, got, fields[path])
		}
	}
}

func describe(s *Props) string {
	switch {
	case s == nil:
		return ""
	case s.Items != nil:
		text := "list"
		if s.XListType != nil && *s.XListType == "set" {
			text = "set"
		}
		if s.MinItems != nil {
			text += fmt.Sprintf("≥%d", *s.MinItems)
		}
		if s.MaxItems != nil {
			text += fmt.Sprintf("≤%d", *s.MaxItems)
		}
		return text + "(" + describe(s.Items.Schema) + ")"
	case Leaf(s) != s:
		return "map(" + describe(s.AdditionalProperties.Schema) + ")"
	case s.XIntOrString:
		return "int-or-string"
	case s.XPreserveUnknownFields != nil:
		return strings.TrimSuffix("any-"+s.Type, "-")
	case s.Format != "":
		return s.Format
	default:
		return s.Type
	}
}

// ExpectGo checks only the Go side of fields, each described as "GoName GoType".
func (k Kind) ExpectGo(fields map[string]string) {
	k.project.T.Helper()
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		field, _, _ := k.At(path)
		if got := strings.TrimSpace(field.Name + " " + field.Type); got != fields[path] {
			k.project.T.Errorf("%s %s:\n got %q\nwant %q", k.CRD.Spec.Names.Kind, path, got, fields[path])
		}
	}
}
