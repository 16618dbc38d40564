package clients

import (
	gotypes "github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/model"
)

// Part names some of the files, which can be made without the others.
type Part struct {
	// Folder is a group's, or empty for the files that are about the whole API.
	Folder string
	// Clients stands for the clientset, listers and informers, and its absence for deepcopy and apply configurations.
	Clients bool
	// File sets apart the apply configurations for one file of types, as FileOf names it. They are made only with the rest of their group's.
	File string
}

// FileOf returns the Part.File of a file of types.
func FileOf(p *gotypes.Package, f *gotypes.File) string { return p.Name + "/" + f.Name }

// Outlines returns packages with no more than their clients are made from.
func Outlines(packages []*model.Package) []*model.Package {
	outlines := make([]*model.Package, len(packages))
	for i, p := range packages {
		outlines[i] = &model.Package{Group: p.Group, Version: p.Version, Folder: p.Folder, Name: p.Name}
		for _, k := range p.Kinds {
			outlines[i].Kinds = append(outlines[i].Kinds, &model.KindVersion{
				Kind: &model.Kind{Group: k.Group, Scope: k.Scope, Name: k.Name, ListKind: k.ListKind, Plural: k.Plural}, Version: k.Version,
				GoName: k.GoName, GoPlural: k.GoPlural, Status: k.Status, Scale: k.Scale, Root: &model.Struct{Decl: model.Decl{Name: k.GoName}},
			})
		}
	}
	return outlines
}

// Index is what the apply configurations' files about the whole API are made from.
type Index struct {
	outlines []*model.Package
	// built holds the names of the structs that have a builder, by package.
	built   [][]string
	merging map[string]*definition
}

// IndexOf returns the Index of an API.
func IndexOf(packages []*model.Package) Index {
	index := Index{outlines: Outlines(packages), merging: definitions(packages, "")}
	for _, p := range packages {
		var names []string
		add := func(structs []*model.Struct) {
			for _, s := range structs {
				if len(s.Fields) > 0 || s.Open {
					names = append(names, s.Name)
				}
			}
		}
		for _, k := range p.Kinds {
			add(k.Structs)
		}
		add(p.Structs)
		add(p.SecretRefs)
		index.built = append(index.built, names)
	}
	return index
}

// stubs returns packages with no more than an Index says of them: each kind holds every struct, which has one member. The whole
// types of a large API would take more memory than all else.
func (index Index) stubs() []*model.Package {
	oneMember := []*model.Field{{JSONName: "a", GoName: "A", Type: &model.Type{Form: model.String}}}
	for i, p := range index.outlines {
		first := p.Kinds[0]
		for _, name := range index.built[i] {
			s := &model.Struct{Decl: model.Decl{Name: name}, Fields: oneMember}
			first.Structs = append(first.Structs, s)
			first.Root.Fields = append(first.Root.Fields, &model.Field{JSONName: name, GoName: name, Type: &model.Type{Form: model.Object, Struct: s}})
		}
	}
	return index.outlines
}
