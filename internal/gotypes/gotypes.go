// Package gotypes decides the Go declarations of an API package, and renders them.
package gotypes

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// Package is the Go side of a model.Package. Templates and code-generator both read it, so they cannot disagree.
type Package struct {
	*model.Package
	// Name is the Go package's name, ImportPath its import path, and Path its folder in the module.
	Name, ImportPath, Path string
	Markers                []string
	Files                  []*File
}

// Alias returns a name to import the package by that no other package of the API has.
func (p *Package) Alias() string { return p.Folder + p.Name }

// File is a file of type declarations.
type File struct {
	Name, Package string
	Decls         []*Decl
}

// Decl declares a struct.
type Decl struct {
	Name         string
	Markers, Doc []string
	Members      []Member
	// Kind is the kind whose objects have this type, if there is one.
	Kind *model.Kind
}

// Member is a field of a struct.
type Member struct {
	Name         string
	Embedded     bool
	Type         *Expr
	Tag          string
	Markers, Doc []string
}

// Describe decides the declarations of a package below the folder of all APIs.
func Describe(p *model.Package, apisPath, apisImport string) *Package {
	out := &Package{
		Package: p, Name: p.Version, Path: apisPath + "/" + p.Dir(), ImportPath: apisImport + "/" + p.Dir(),
		Markers: []string{"+groupName=" + p.Group, "+groupGoName=" + p.GroupGoName(), "+k8s:deepcopy-gen=package"},
	}
	file := func(name string, decls []*Decl, structs []*model.Struct) {
		for _, s := range structs {
			decls = append(decls, structDecl(s))
		}
		// The suffix keeps a kind called Test or Linux from making a test file or a build constraint.
		out.Files = append(out.Files, &File{Name: name + "_types.go", Package: out.Name, Decls: decls})
	}
	for _, k := range p.Kinds {
		file(k.Singular(), kindDecls(k), k.Structs)
	}
	if len(p.Shared) > 0 {
		file("secretref", nil, p.Shared)
	}
	return out
}

func embed(name, tag string, markers ...string) Member {
	return Member{Name: name, Embedded: true, Type: &Expr{Import: MetaV1, Name: name}, Tag: tag, Markers: markers}
}

func kindDecls(k *model.Kind) []*Decl {
	typeMeta := embed("TypeMeta", `json:",inline"`)
	kind := structDecl(k.Root)
	kind.Kind, kind.Markers = k, kindMarkers(k)
	kind.Doc = typeComment(k.Root.Name + " " + k.Root.Doc + "\n\n" + k.Description)
	kind.Members = slices.Insert(kind.Members, 0, typeMeta, embed("ObjectMeta", `json:"metadata,omitempty"`, "+optional"))
	return []*Decl{kind, {
		Name:    k.Root.Name + "List",
		Markers: []string{rootMarker},
		Doc:     []string{fmt.Sprintf("%sList is a list of %[1]s objects.", k.Root.Name)},
		Members: []Member{
			typeMeta,
			embed("ListMeta", `json:"metadata,omitempty"`, "+optional"),
			{Name: "Items", Type: &Expr{Op: Slice, Elem: &Expr{Name: k.Root.Name}}, Tag: `json:"items"`},
		},
	}}
}

func structDecl(s *model.Struct) *Decl {
	d := &Decl{Name: s.Name, Doc: typeComment(s.Name + " " + s.Doc)}
	for _, f := range s.Fields {
		m := Member{Name: f.GoName, Type: exprOf(f.Type), Doc: comment(f.Doc()), Markers: fieldMarkers(f)}
		// Only what is absent is left out: omitempty would also drop an explicit [] or {}.
		option := ",omitzero"
		switch {
		case f.Type.Elem != nil:
		case !f.ByValue:
			m.Type, option = &Expr{Op: Pointer, Elem: m.Type}, ",omitempty"
		case f.Required:
			option = ""
		}
		m.Tag = `json:"` + f.JSONName + option + `"`
		d.Members = append(d.Members, m)
	}
	return d
}

// Imports returns the file's import lines.
func (f *File) Imports() []string {
	paths := map[string]bool{}
	for _, d := range f.Decls {
		for _, m := range d.Members {
			paths[m.Type.leaf().Import] = true
		}
	}
	delete(paths, "")
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		lines = append(lines, fmt.Sprintf("%s %q", importNames[path], path))
	}
	return lines
}
