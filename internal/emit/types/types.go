// Package types decides the Go declarations of an API package, and renders them.
package types

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kindgen/kindgen/internal/model"
)

// Package is the Go side of a model.Package. Templates and code-generator both read it, so they cannot disagree.
type Package struct {
	*model.Package
	// Path is its folder in the module.
	ImportPath, Path string
	Markers          []string
	Files            []*File
}

// Alias returns a name to import the package by that no other package of the API has.
func (p *Package) Alias() string { return p.Folder + p.Name }

// File is a file of type declarations.
type File struct {
	Name, Package string
	Decls         []*Decl
	Enums         []*EnumDecl
}

// Decl declares a struct.
type Decl struct {
	Name         string
	Markers, Doc []string
	Members      []Member
	// Kind is the kind whose objects have this type, if there is one.
	Kind *model.KindVersion
	// Keys holds the JSON names of the members, and Open says that the struct keeps other keys too.
	Keys []string
	Open bool

	// isList says that it is the list of a kind.
	isList bool
}

// EnumDecl declares a string type and its constants.
type EnumDecl struct {
	*model.Enum
	Markers, Doc []string
}

// Member is a field of a struct.
type Member struct {
	Name         string
	Embedded     bool
	Type         *Expr
	Tag          string
	Markers, Doc []string

	// source is nil for one that is embedded, or holds unknown keys or a list's objects.
	source *model.Field
}

// NewDescriber returns Describe for the packages of an API. It does the work once for each that is asked for.
func NewDescriber(packages []*model.Package, apisPath, apisImport string) func(*model.Package) *Package {
	described := map[*model.Package]func() *Package{}
	for _, p := range packages {
		described[p] = sync.OnceValue(func() *Package { return Describe(p, apisPath, apisImport) })
	}
	return func(p *model.Package) *Package { return described[p]() }
}

// Describe decides the declarations of a package below the folder of all APIs.
func Describe(p *model.Package, apisPath, apisImport string) *Package {
	out := &Package{
		Package: p, Path: apisPath + "/" + p.Dir(), ImportPath: apisImport + "/" + p.Dir(),
		Markers: []string{"+groupName=" + p.Group, "+groupGoName=" + p.GroupGoName(), "+k8s:deepcopy-gen=package"},
	}
	if !slices.ContainsFunc(p.Kinds, func(k *model.KindVersion) bool { return k.Manifest == nil }) {
		out.Markers = append(out.Markers, "+kubebuilder:skip")
	}
	a := newAliases(out.ImportPath)
	file := func(name string, decls []*Decl, structs []*model.Struct, enums []*model.Enum) {
		// The suffix keeps a kind called Test or Linux from making a test file or a build constraint.
		f := &File{Name: strings.ToLower(name) + "_types.go", Package: out.Name, Decls: decls}
		for _, s := range structs {
			f.Decls = append(f.Decls, a.structDecl(s))
		}
		for _, e := range enums {
			f.Enums = append(f.Enums, &EnumDecl{e, []string{validation + enumMarker(e.Values)}, typeComment(e.Name + " " + e.Doc)})
		}
		out.Files = append(out.Files, f)
	}
	for _, k := range p.Kinds {
		file(k.GoName, a.kindDecls(k), k.Structs, k.Enums)
	}
	if len(p.Structs)+len(p.Enums) > 0 {
		name := "shared"
		if slices.ContainsFunc(p.Kinds, func(k *model.KindVersion) bool { return strings.EqualFold(k.GoName, name) }) {
			name += "_2"
		}
		file(name, nil, p.Structs, p.Enums)
	}
	if len(p.SecretRefs) > 0 {
		file("secretref", nil, p.SecretRefs, nil)
	}
	return out
}

func (a aliases) embed(name, tag string, markers ...string) Member {
	return Member{Name: name, Embedded: true, Type: &Expr{Import: MetaV1, Alias: a.of(MetaV1), Name: name}, Tag: tag, Markers: markers}
}

func (a aliases) kindDecls(k *model.KindVersion) []*Decl {
	typeMeta := a.embed("TypeMeta", `json:",inline"`)
	kind := a.structDecl(k.Root)
	kind.Kind, kind.Markers = k, kindMarkers(k)
	if kind.Doc = typeComment(k.Description); k.Manifest == nil || !strings.HasPrefix(k.Description, k.GoName+" ") {
		kind.Doc = typeComment(k.GoName + " " + k.Root.Doc + "\n\n" + k.Description)
	}
	kind.Members = slices.Insert(kind.Members, 0, typeMeta, a.embed("ObjectMeta", `json:"metadata,omitempty"`, "+optional"))
	kind.Keys = append(kind.Keys, "apiVersion", "kind", "metadata")
	return []*Decl{kind, {
		Name:    k.GoName + "List",
		isList:  true,
		Markers: []string{rootMarker},
		Doc:     []string{fmt.Sprintf("%sList is a list of %[1]s objects.", k.GoName)},
		Members: []Member{
			typeMeta,
			a.embed("ListMeta", `json:"metadata,omitempty"`, "+optional"),
			{Name: "Items", Type: &Expr{Op: Slice, Elem: &Expr{Name: k.GoName}}, Tag: `json:"items"`},
		},
	}}
}

// OpenTag is the tag of model.OpenField, which methods of the struct encode.
const OpenTag = `json:"-"`

func (a aliases) structDecl(s *model.Struct) *Decl {
	d := &Decl{Name: s.Name, Doc: typeComment(s.Name + " " + s.Doc), Open: s.Open, Markers: ruleMarkers(s.Rules)}
	for _, f := range s.Fields {
		m := Member{Name: f.GoName, Type: a.field(f), Doc: comment(f.Doc()), Markers: fieldMarkers(f), source: f}
		// Only what is absent is left out: omitempty would also drop an explicit [] or {}.
		option := ",omitzero"
		if m.Type.Op == Pointer {
			option = ",omitempty"
		}
		if f.IsAlwaysWritten() {
			option = ""
		}
		m.Tag = `json:"` + f.JSONName + option + `"`
		d.Members, d.Keys = append(d.Members, m), append(d.Keys, f.JSONName)
	}
	if s.Open {
		d.Members = append(d.Members, Member{
			Name: model.OpenField, Type: a.expr(&model.Type{Form: model.Map, Elem: &model.Type{Form: model.Any}}), Tag: OpenTag,
			Doc: []string{model.OpenField + " holds the keys of this object that have no field."},
		})
	}
	return d
}
