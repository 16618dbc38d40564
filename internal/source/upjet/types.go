package upjet

import (
	"cmp"
	"go/ast"
	"iter"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// Version is one version of a kind that was made from a Terraform resource.
type Version struct {
	*apiextensionsv1.CustomResourceDefinitionVersion
	// Fields holds those of spec.forProvider and of status.atProvider together.
	Fields        Fields
	SchemaVersion uint64
	// Secrets holds the paths in Terraform, with dots, of all secret fields. Those that are computed are not among Fields.
	Secrets []string

	pkg *goPackage
}

// Fields are the members of an object.
type Fields []*Field

// Field is one that stands for a field of Terraform's, or was added as if it did.
type Field struct {
	// Name is Terraform's. It is empty for a field that upjet does not send there.
	Name, JSON string
	Place      Place
	// InSpec and InStatus are its schemas, and are nil where it is not.
	InSpec, InStatus *apiextensionsv1.JSONSchemaProps
	// Secret says that spec has a reference to a Secret in its place. Required is set only at the top.
	Secret, Required, NoLateInit bool
	Members                      Fields
	Reference                    *Reference

	goName string
}

// Reference says how a field is filled from another object.
type Reference struct {
	// Type and Extractor are as the markers have them. Resource is empty if Type is no kind of this provider.
	Type, Extractor, Resource string
	// Ref and Selector are the JSON names of the fields beside it.
	Ref, Selector string

	target *Version
	pkg    *goPackage
}

// Named returns the field with a name in Terraform, or nil.
func (all Fields) Named(name string) *Field {
	return all.find(func(f *Field) bool { return f.Name == name })
}

// At returns the field that a JSON name belongs to, which may be the name of its reference or selector, or nil.
func (all Fields) At(json string) *Field {
	return all.find(func(f *Field) bool {
		return f.JSON == json || f.Reference != nil && (f.Reference.Ref == json || f.Reference.Selector == json)
	})
}

func (all Fields) find(test func(*Field) bool) *Field {
	if i := slices.IndexFunc(all, test); i >= 0 {
		return all[i]
	}
	return nil
}

// Schema returns the one that the field has in spec, or else in status.
func (f *Field) Schema() *apiextensionsv1.JSONSchemaProps { return cmp.Or(f.InSpec, f.InStatus) }

// addTypes gives the CRDs what the generated Go files say of them.
func (r *Repository) addTypes() {
	c, packages, kinds := r.code, map[[2]string]*goPackage{}, map[string]*Reference{}
	for _, dir := range slices.Sorted(maps.Keys(c.packages)) {
		p := c.packages[dir]
		group, _ := c.text(p.values["CRDGroup"])
		version, _ := c.text(p.values["CRDVersion"])
		if group == "" {
			continue
		}
		packages[[2]string{group, version}] = p
		for _, file := range p.files {
			if !isGenerated(file.name) && slices.ContainsFunc(file.Decls, func(d ast.Decl) bool { _, ok := d.(*ast.FuncDecl); return ok }) {
				r.Handwritten = append(r.Handwritten, c.place(file.Name))
			}
		}
	}
	var references []*Reference
	for _, one := range r.CRDs {
		kind := one.Spec.Names.Kind
		for i, published := range one.Spec.Versions {
			if p := packages[[2]string{one.Spec.Group, published.Name}]; p != nil {
				resource, _ := c.text(p.methods[kind+".GetTerraformResourceType"].returned())
				one.Resource = cmp.Or(resource, one.Resource)
				one.Versions = append(one.Versions, &Version{CustomResourceDefinitionVersion: &one.Spec.Versions[i], pkg: p})
			}
		}
		if one.NamesResource = c.namesResource[one.Resource]; one.Resource == "" {
			one.Versions = nil
		}
		slices.SortFunc(one.Versions, func(a, b *Version) int { return model.CompareVersions(a.Name, b.Name) })
		for _, v := range one.Versions {
			kinds[v.pkg.dir+"."+kind] = &Reference{Resource: one.Resource, target: v}
			references = append(references, c.fill(v, kind)...)
		}
	}
	for _, reference := range references {
		name := strings.TrimPrefix(reference.Type, c.module+"/")
		if !strings.Contains(name, ".") {
			name = reference.pkg.dir + "." + name
		}
		if to := kinds[name]; to != nil {
			reference.Resource, reference.target = to.Resource, to.target
		}
	}
}

// typeReader reads the types of one version of a kind.
type typeReader struct {
	*code
	*Version
	// secrets holds the path in Terraform of each secret by its path in spec, which is in lower case because upjet spells some
	// acronyms there otherwise than in the CRD. noLateInit holds paths of Go names.
	secrets    map[string]string
	noLateInit map[string]bool
	references []*Reference
}

var (
	indexes       = regexp.MustCompile(`\[[^\]]*\]`)
	requiredField = regexp.MustCompile(`^spec\.forProvider\.(\w+) is a required parameter$`)
)

func (c *code) fill(v *Version, kind string) []*Reference {
	t := &typeReader{code: c, Version: v, secrets: map[string]string{}, noLateInit: map[string]bool{}}
	t.readMethods(kind)
	root := v.Schema.OpenAPIV3Schema
	spec, status := root.Properties["spec"], root.Properties["status"]
	top := v.pkg.structs[kind]
	v.Fields = t.members(nil, t.typeOf(t.typeOf(top, "Spec"), "ForProvider"), new(spec.Properties["forProvider"]), location{inSpec: true})
	v.Fields = t.members(v.Fields, t.typeOf(t.typeOf(top, "Status"), "AtProvider"), new(status.Properties["atProvider"]), location{})
	required := slices.Clone(spec.Properties["forProvider"].Required)
	for _, rule := range spec.XValidations {
		if m := requiredField.FindStringSubmatch(rule.Message); m != nil {
			required = append(required, m[1])
		}
	}
	for _, f := range v.Fields {
		f.Required = slices.Contains(required, f.JSON)
	}
	return t.references
}

func (t *typeReader) readMethods(kind string) {
	if literal, ok := t.pkg.methods[kind+".GetTerraformSchemaVersion"].returned().Expr.(*ast.BasicLit); ok {
		t.SchemaVersion, _ = strconv.ParseUint(literal.Value, 10, 31) // then it stays 0
	}
	mapping := t.pkg.methods[kind+".GetConnectionDetailsMapping"].returned()
	for key, value := range entries(mapping) {
		inTerraform, _ := t.text(key)
		inSpec, _ := t.text(value)
		inTerraform = indexes.ReplaceAllString(inTerraform, "")
		t.Secrets, t.secrets[strings.ToLower(strings.TrimPrefix(indexes.ReplaceAllString(inSpec, ""), "spec.forProvider."))] = append(t.Secrets, inTerraform), inTerraform
	}
	if method := t.pkg.methods[kind+".LateInitialize"]; method.FuncDecl != nil {
		for node := range ast.Preorder(method.Body) {
			if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 && fromUpjet(expression{call.Fun, method.file}, "resource") == "WithNameFilter" {
				name, _ := t.text(expression{call.Args[0], method.file})
				t.noLateInit[name] = true
			}
		}
	}
}

// entries yields the keys and values of a composite literal, and nothing for another expression.
func entries(e expression) iter.Seq2[expression, expression] {
	return func(yield func(key, value expression) bool) {
		literal, _ := e.Expr.(*ast.CompositeLit)
		for _, element := range cmp.Or(literal, &ast.CompositeLit{}).Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && !yield(expression{pair.Key, e.file}, expression{pair.Value, e.file}) {
				return
			}
		}
	}
}

// typeOf returns the struct in a field of another, or nil.
func (t *typeReader) typeOf(s *ast.StructType, goName string) *ast.StructType {
	if s == nil {
		return nil
	}
	for _, f := range s.Fields.List {
		if len(f.Names) == 1 && f.Names[0].Name == goName {
			return t.pkg.structs[leafName(f.Type)]
		}
	}
	return nil
}

// location is where an object is: in spec or status, and below which names, each followed by a dot.
type location struct {
	inSpec       bool
	json, golang string
}

// members adds to the fields of an object those that a struct and its schema both have.
func (t *typeReader) members(all Fields, s *ast.StructType, schema *apiextensionsv1.JSONSchemaProps, at location) Fields {
	if s == nil {
		return all
	}
	for crd.Element(schema) != nil {
		schema = crd.Element(schema)
	}
	references, companions := t.referencesIn(s, schema)
	for _, member := range s.Fields.List {
		json, name := tagged(member, "json"), tagged(member, "tf")
		own, listed := schema.Properties[json]
		secret, isSecret := t.secrets[strings.ToLower(at.json+json)]
		switch {
		case !listed || len(member.Names) != 1, isSecret && !at.inSpec, companions[json]:
			continue
		case isSecret:
			name = secret[strings.LastIndex(secret, ".")+1:]
		case name == "-":
			// upjet does not keep the list of secrets of an older version up to date.
			name, isSecret = "", at.inSpec && strings.HasSuffix(json, "SecretRef") && strings.Contains(leafName(member.Type), "Secret")
		}
		f := all.find(func(f *Field) bool { return f.JSON == json })
		if f == nil {
			f = &Field{Name: name, JSON: json, Place: t.place(member), Secret: isSecret, goName: member.Names[0].Name}
			all = append(all, f)
		}
		if at.inSpec {
			f.InSpec, f.NoLateInit, f.Reference = &own, t.noLateInit[at.golang+f.goName], references[json]
		} else {
			f.InStatus = &own
		}
		f.Members = t.members(f.Members, t.pkg.structs[leafName(member.Type)], &own, location{at.inSpec, at.json + json + ".", at.golang + f.goName + "."})
	}
	return all
}

func tagged(f *ast.Field, key string) string {
	if f.Tag == nil {
		return ""
	}
	name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get(key), ",")
	return name
}

// referencesIn returns the references of a struct's fields, and the fields that hold them and their selectors, by JSON names.
func (t *typeReader) referencesIn(s *ast.StructType, schema *apiextensionsv1.JSONSchemaProps) (all map[string]*Reference, companions map[string]bool) {
	all, companions = map[string]*Reference{}, map[string]bool{}
	inJSON := map[string]string{}
	for _, f := range s.Fields.List {
		if _, listed := schema.Properties[tagged(f, "json")]; listed && len(f.Names) == 1 && tagged(f, "tf") == "-" {
			inJSON[f.Names[0].Name] = tagged(f, "json")
		}
	}
	for _, f := range s.Fields.List {
		markers := map[string]string{}
		for line := range strings.Lines(f.Doc.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+crossplane:generate:reference:"); ok {
				key, value, _ := strings.Cut(marker, "=")
				markers[key] = value
			}
		}
		// An older version may have lost its markers and kept the fields.
		if len(f.Names) != 1 {
			continue
		}
		name := f.Names[0].Name
		r := &Reference{
			Type: markers["type"], Extractor: markers["extractor"], pkg: t.pkg,
			Ref: cmp.Or(inJSON[markers["refFieldName"]], inJSON[name+"Ref"], inJSON[name+"Refs"]), Selector: cmp.Or(inJSON[markers["selectorFieldName"]], inJSON[name+"Selector"]),
		}
		if r.Ref != "" && r.Selector != "" {
			all[tagged(f, "json")], companions[r.Ref], companions[r.Selector], t.references = r, true, true, append(t.references, r)
		}
	}
	return all, companions
}
