// Package models builds and describes values of package model, for the tests of one stage.
package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// Type returns the type that a hint would spell so, such as list(int). An object in it has the members, if there are any.
func Type(spelling string, members ...*model.Field) *model.Type {
	form, elem, isCollection := strings.Cut(strings.TrimSuffix(spelling, ")"), "(")
	t := &model.Type{Form: model.Form(form), Limits: model.Form(form).Limits()}
	if isCollection {
		t.Elem = Type(elem, members...)
	} else if members != nil {
		t.Struct = Struct(members...)
	}
	return t
}

// Struct returns a struct with its fields in the order that readers give them.
func Struct(fields ...*model.Field) *model.Struct {
	return &model.Struct{Fields: slices.SortedFunc(slices.Values(fields), func(a, b *model.Field) int { return cmp.Compare(a.Name, b.Name) })}
}

// Field returns the field that a line describes: a name, a type, and any of the flags required, computed and secret.
func Field(line string, members ...*model.Field) *model.Field {
	words := strings.Fields(line)
	has := func(flag string) bool { return slices.Contains(words[2:], flag) }
	return &model.Field{Name: words[0], Type: Type(words[1], members...), Required: has("required"), Settable: !has("computed"), Secret: has("secret")}
}

// Named gives a struct, and all below it, plain names in place of those that naming would give. It returns the struct.
func Named(name string, s *model.Struct) *model.Struct {
	s.Decl = model.Decl{Name: name, ObservationName: name + "Observation", InitName: name + "Init", Doc: "is a struct."}
	for _, f := range s.Fields {
		f.JSONName = cmp.Or(f.JSONName, f.Name)
		f.GoName = strings.ToUpper(f.JSONName[:1]) + f.JSONName[1:]
		if held := f.Type.Leaf().Struct; held != nil {
			Named(name+f.GoName, held)
		}
	}
	return s
}

// Resource returns a resource of the provider acme.
func Resource(name string, fields ...*model.Field) *model.Resource {
	return &model.Resource{
		Name: name, Body: Struct(fields...), Domain: "acme.example.com", ConfigGroup: "acme.example.com", Version: "v1", Scope: model.Namespaced,
		Terraform: &model.Terraform{Name: name, Type: &model.TerraformType{Form: model.Object}},
	}
}

// Package returns version v1 of the group acme.example.com, with one kind Disk of which only the names are set.
func Package() (*model.Package, *model.KindVersion) {
	kind := &model.Kind{Group: "acme.example.com", Scope: model.Namespaced, Name: "Disk", ListKind: "DiskList", Plural: "disks"}
	k := &model.KindVersion{Kind: kind, Version: "v1", GoName: "Disk", GoPlural: "Disks"}
	kind.Versions = []*model.KindVersion{k}
	return &model.Package{Group: kind.Group, Version: "v1", Folder: "acme", Name: "v1", Kinds: kind.Versions}, k
}

// Lines describes the fields of a struct, at every depth, as Field takes them. A member has its whole path as its name.
func Lines(s *model.Struct) (lines []string) {
	for _, f := range s.Fields {
		line := f.Name + " " + f.Type.String()
		for i, set := range []bool{f.Required, !f.Settable, f.Secret} {
			if set {
				line += []string{" required", " computed", " secret"}[i]
			}
		}
		if lines = append(lines, line); f.Type.Leaf().Struct != nil {
			for _, below := range Lines(f.Type.Leaf().Struct) {
				lines = append(lines, f.Name+"."+below)
			}
		}
	}
	return lines
}
