// Package versions lines up the fields of a kind's versions by their paths in Terraform, for the conversion between them.
package versions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// Pair gives a kind with several versions its Pairing. They must be laid out, and have their rules.
func Pair(k *model.Kind) {
	p := &pairer{done: map[string]*model.Pairing{}, shapes: map[*model.Struct]int{nil: 0}, numbers: map[string]int{}}
	objects := make([]object, len(k.Versions))
	for i, v := range k.Versions {
		holding := func(t *model.TerraformType, names ...string) *model.TerraformType {
			holder := &model.TerraformType{Form: model.Object}
			for _, name := range names {
				holder.Members = append(holder.Members, model.TerraformMember{Name: name, TerraformType: t})
			}
			return holder
		}
		objects[i] = object{members: v.Root, held: holding(holding(v.Terraform.Type, "atProvider", "forProvider", "initProvider"), "spec", "status")}
	}
	k.Pairing = p.pair(objects)
}

// object is what one version has where another has an object: members of its own, or else a map or free-form JSON, in which
// any member has the type each. It has neither if no value converts.
type object struct {
	members *model.Struct
	held    *model.TerraformType
	each    *model.Type
}

type pairer struct {
	// done holds the pairing for each combination of objects, since structs are shared.
	done map[string]*model.Pairing
	// shapes numbers the structs, so that two have one number if their values are alike.
	shapes  map[*model.Struct]int
	numbers map[string]int
}

// track follows a member through the versions.
type track struct {
	*model.PairedField
	// name is its last name so far, and held its type in Terraform in each version.
	name string
	held []*model.TerraformType
}

func (p *pairer) pair(objects []object) *model.Pairing {
	var key string
	for _, o := range objects {
		key += fmt.Sprintf("%p %v,", o.members, o.each)
	}
	if p.done[key] != nil {
		return p.done[key]
	}
	pairing := &model.Pairing{}
	p.done[key] = pairing
	for _, t := range tracks(objects) {
		if last := t.Newest(); last.CompanionOf == "" {
			for i, o := range objects {
				if o.each != nil {
					t.In[i] = &model.FieldInVersion{Field: &model.Field{Name: last.Name, JSONName: t.nameIn(i), Type: o.each}}
				}
			}
		}
		p.finish(t)
		pairing.Fields = append(pairing.Fields, t.PairedField)
	}
	return pairing
}

// nameIn returns Terraform's name for the member at the time of a version that has no field for it.
func (t *track) nameIn(version int) string {
	if i := slices.IndexFunc(t.In[version:], func(f *model.FieldInVersion) bool { return f != nil }); i >= 0 {
		return cmp.Or(t.In[version+i].RenamedFrom.Or(""), t.In[version+i].Name)
	}
	return t.name
}

// tracks returns the members of all the objects.
func tracks(objects []object) (all []*track) {
	byName := map[string]*track{}
	for i, o := range objects {
		if o.members == nil {
			continue
		}
		found, claimed := map[*model.Field]*track{}, map[*track]bool{}
		// A name that one field says it had is not that of a new field which has it now.
		for _, former := range []bool{true, false} {
			for _, f := range o.members.Fields {
				if t := byName[nameOf(o.members, f, former)]; t != nil && found[f] == nil && !claimed[t] && (!former || isNewlyRenamed(o.members, f, byName)) {
					found[f], claimed[t] = t, true
				}
			}
		}
		for t := range claimed {
			delete(byName, t.name)
		}
		for _, f := range o.members.Fields {
			t := found[f]
			if t == nil {
				t = &track{PairedField: &model.PairedField{In: make([]*model.FieldInVersion, len(objects))}, held: make([]*model.TerraformType, len(objects))}
				all = append(all, t)
			}
			t.name, t.In[i] = nameOf(o.members, f, false), &model.FieldInVersion{Field: f}
			if byName[t.name] = t; o.held != nil && !f.Companion {
				t.In[i].Text, t.held[i] = descend(f, o.held.Member(f.Name))
			}
		}
	}
	return all
}

// isNewlyRenamed reports whether a field has a renamed_from that no earlier version had for it. A hint stays in gen.hcl
// through later versions, in which another field may have taken the old name.
func isNewlyRenamed(s *model.Struct, f *model.Field, earlier map[string]*track) bool {
	if f.Companion {
		f = s.Field(f.CompanionOf)
	}
	same := earlier[f.Name]
	return f.RenamedFrom != nil && (same == nil || same.Newest().RenamedFrom.Or("") != f.RenamedFrom.Value)
}

// nameOf returns what identifies a field among its siblings, or what did if it has been renamed.
func nameOf(s *model.Struct, f *model.Field, former bool) string {
	role := ""
	if f.Companion {
		f, role = s.Field(f.CompanionOf), "\x00"+strconv.Itoa(f.CompanionRole)
	}
	if former {
		return f.RenamedFrom.Or(f.Name) + role
	}
	return f.Name + role
}

// descend follows a field's lists and maps into its type in Terraform. It returns the type that is JSON text there, if one is,
// and else what Terraform has for the leaf.
func descend(f *model.Field, held *model.TerraformType) (text *model.Type, leaf *model.TerraformType) {
	for t := f.Type; t != nil && held != nil && !f.IsSecretRef(); t = t.Elem {
		if t.Form == model.Object && (held.Form == model.List || held.Form == model.Set) && held.Elem != nil {
			held = held.Elem
		}
		switch {
		case held.Form == model.String && !t.IsScalar() && (t.Struct == nil || !t.Struct.IsSecretRef):
			return t, nil
		case t.Elem == nil:
			return nil, held
		case held.Form != model.Object:
			held = held.Elem
		}
	}
	return nil, nil
}

// finish finds out whether a member needs converting, and pairs the members below it if it does.
func (p *pairer) finish(t *track) {
	t.Same = true
	objects, hasMembers, hasText := make([]object, len(t.In)), false, false
	for _, f := range t.In {
		if f != nil {
			t.Same = t.Same && p.spell(f.Type) == p.spell(t.Newest().Type)
			hasMembers, hasText = hasMembers || f.SourceStruct() != nil, hasText || f.Text != nil
		}
	}
	if t.Same || !hasMembers {
		return
	}
	for i, f := range t.In {
		if f == nil {
			continue
		}
		switch leaf := f.Type.Leaf(); {
		case leaf.Struct != nil:
			objects[i] = object{members: f.SourceStruct(), held: t.held[i]}
		case !leaf.IsScalar() || hasText && leaf.Form == model.String:
			objects[i].each = &model.Type{Form: model.Any}
		case strings.HasSuffix(strings.TrimRight(f.Type.String(), ")"), "map("+string(leaf.Form)):
			objects[i].each = leaf
		}
	}
	t.Below = p.pair(objects)
}

// spell returns a text that two types have in common if their values are alike.
func (p *pairer) spell(t *model.Type) string {
	if t.IsSequence() {
		return fmt.Sprintf("list %q %q %s", t.ListType(), t.Keys, p.spell(t.Elem))
	} else if t.Elem != nil {
		return "map " + p.spell(t.Elem)
	}
	if _, known := p.shapes[t.Struct]; !known {
		text := fmt.Sprint(t.Struct.IsSecretRef)
		for _, f := range t.Struct.Fields {
			text += fmt.Sprintf(" %q %q %q %s %s", f.Name, f.RenamedFrom.Or(""), f.JSONName, model.Spell(f.Default), p.spell(f.Type))
		}
		if p.numbers[text] == 0 {
			p.numbers[text] = len(p.numbers) + 1
		}
		p.shapes[t.Struct] = p.numbers[text]
	}
	return fmt.Sprint(t.Form, p.shapes[t.Struct])
}
