package apidiff

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/model"
)

// Files holds generated files by their path in the module.
type Files map[string][]byte

// IsAPI reports whether Compare reads a generated file of this name.
func IsAPI(name string) bool {
	return strings.HasSuffix(name, "_types.go") || path.Base(name) == "doc.go" || path.Ext(name) == ".yaml"
}

// IsDamaged reports whether Compare would fail on a file, as it does on one with a merge conflict.
func IsDamaged(name string, content []byte) bool {
	if path.Ext(name) == ".yaml" {
		return yaml.Unmarshal(content, &apiextensionsv1.CustomResourceDefinition{}) != nil
	}
	_, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
	return err != nil
}

// side is one of the two outputs, with nothing parsed yet.
type side struct {
	// packages holds the API packages by their group and Go name, and crds the CRD files by group and name.
	packages map[string]*pkg
	crds     map[string]Files
}

type pkg struct {
	group, dir string
	files      Files
	// current is the model of the new package of this group and Go name, or an empty one.
	current *model.Package

	structs map[string]map[string]*goField
	// constants holds the value of each constant, by enum type.
	constants map[string]map[string]string
	kinds     []*kind
}

type goField struct {
	name, typ string
	required  bool
}

// leaf returns the field's type without pointers, slices and maps.
func (f *goField) leaf() string { return f.typ[strings.LastIndexAny(f.typ, "*]")+1:] }

type kind struct {
	// name and version are the Go type's and the Go package's, until the model or the CRD says others.
	name, versionName, goName, plural string
	cluster                           bool
	// crd and version are nil unless the CRD was generated on both sides, and differs.
	crd     *apiextensionsv1.CustomResourceDefinitionSpec
	version *apiextensionsv1.CustomResourceDefinitionVersion
}

func index(files Files, api []*model.Package) (side, error) {
	s := side{packages: map[string]*pkg{}, crds: map[string]Files{}}
	byDir := map[string]Files{}
	for name, content := range files {
		into, key := byDir, path.Dir(name)
		if path.Ext(name) == ".yaml" {
			into = s.crds
			key, _, _ = strings.Cut(path.Base(name), "_")
		}
		if into[key] == nil {
			into[key] = Files{}
		}
		if IsAPI(name) {
			into[key][path.Base(name)] = content
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		p := &pkg{dir: dir, files: byDir[dir], current: &model.Package{Version: path.Base(dir)}}
		if len(p.files) == 1 || p.files["doc.go"] == nil {
			continue // it has no types
		}
		doc, err := parser.ParseFile(token.NewFileSet(), dir+"/doc.go", p.files["doc.go"], parser.ParseComments|parser.PackageClauseOnly)
		if err != nil {
			return s, err
		}
		p.group, _ = marker(doc, "groupName=")
		if i := slices.IndexFunc(api, func(m *model.Package) bool { return m.Group == p.group && m.Name == path.Base(dir) }); i >= 0 {
			p.current = api[i]
		}
		if p.group != "" {
			s.packages[p.group+"/"+path.Base(dir)] = p
		}
	}
	return s, nil
}

// marker returns the rest of a file's last marker that starts so.
func marker(file *ast.File, start string) (rest string, found bool) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if value, ok := strings.CutPrefix(c.Text, "// +"+start); ok {
				rest, found = value, true
			}
		}
	}
	return rest, found
}

func (f Files) equal(other Files) bool { return maps.EqualFunc(f, other, bytes.Equal) }

func (p *pkg) parse() error {
	p.structs, p.constants = map[string]map[string]*goField{}, map[string]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		file, err := parser.ParseFile(token.NewFileSet(), p.dir+"/"+name, p.files[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		first := true
		for node := range ast.Preorder(file) {
			switch spec := node.(type) {
			case *ast.ValueSpec:
				p.addConstant(spec)
			case *ast.TypeSpec:
				if s, ok := spec.Type.(*ast.StructType); ok {
					p.structs[spec.Name.Name] = fieldsOf(s)
				}
				if first {
					p.addKind(spec, file)
				}
				first = false
			}
		}
	}
	return nil
}

// addKind adds the first type of a file if the markers above it make it a kind.
func (p *pkg) addKind(spec *ast.TypeSpec, file *ast.File) {
	k := &kind{name: spec.Name.Name, versionName: p.current.Version, goName: spec.Name.Name}
	_, k.cluster = marker(file, "genclient:nonNamespaced")
	if k.plural, _ = marker(file, "resourceName="); k.plural != "" {
		p.kinds = append(p.kinds, k)
	}
}

func (p *pkg) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 || spec.Type == nil {
		return
	}
	enum := types.ExprString(spec.Type)
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		value, _ := strconv.Unquote(literal.Value) // kindgen writes only strings
		if p.constants[enum] == nil {
			p.constants[enum] = map[string]string{}
		}
		p.constants[enum][spec.Names[0].Name] = value
	}
}

func fieldsOf(s *ast.StructType) map[string]*goField {
	fields := map[string]*goField{}
	for _, f := range s.Fields.List {
		if len(f.Names) == 0 || f.Tag == nil {
			continue
		}
		name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ",")
		required := f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return c.Text == "// +required" })
		fields[name] = &goField{f.Names[0].Name, types.ExprString(f.Type), required}
	}
	return fields
}

// readCRD completes a kind from its CRD. With whole set, the kind keeps the CRD, for its schema to be compared.
func (k *kind) readCRD(text []byte, p *pkg, whole bool) error {
	var crd apiextensionsv1.CustomResourceDefinition
	err := yaml.Unmarshal(text, &crd)
	k.name = cmp.Or(crd.Spec.Names.Kind, k.name)
	var versions []string
	for _, v := range crd.Spec.Versions {
		versions = append(versions, v.Name)
	}
	if !slices.Contains(versions, k.versionName) {
		packages := naming.PackageNames(versions)
		if i := slices.IndexFunc(versions, func(v string) bool { return packages[v] == path.Base(p.dir) }); i >= 0 {
			k.versionName = versions[i]
		}
	}
	for _, v := range crd.Spec.Versions {
		if whole && v.Name == k.versionName && v.Schema != nil && v.Schema.OpenAPIV3Schema != nil {
			k.crd, k.version = &crd.Spec, &v
		}
	}
	return err
}

// forget lets go of a kind's CRD. All the schemas of a large provider would not fit in memory together.
func (k *kind) forget() {
	if k != nil {
		k.crd, k.version = nil, nil
	}
}
