package layout

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// use is a struct, and the first JSON path at which a kind has it.
type use struct {
	*model.Struct
	path string
}

// MergeDeclarations replaces each of the Structs of a package and its kinds by one that fits every use of its Go type. Uses differ when
// gen.lock keeps them one type after the source has changed one of them, when rules fit at only some, or when the
// provider's docs describe them in other words. The CRD has what is true of each use; the declaration has all their
// members, and the markers that they have in common.
func MergeDeclarations(p *model.Package) {
	uses, seen := map[string][]use{}, map[*model.Struct]bool{}
	var visit func(s *model.Struct, path string)
	visit = func(s *model.Struct, path string) {
		seen[s], uses[s.Name] = true, append(uses[s.Name], use{s, path})
		for _, f := range s.Fields {
			if leaf := f.Type.Leaf(); leaf.Struct != nil && leaf.GoType == nil && !seen[leaf.Struct] {
				visit(leaf.Struct, path+"."+f.JSONName)
			}
		}
	}
	for _, k := range p.Kinds {
		visit(k.Root, k.Name)
	}
	for _, k := range p.Kinds {
		for i, s := range k.Structs {
			k.Structs[i] = merge(uses[s.Name])
		}
	}
	for i, s := range p.Structs {
		p.Structs[i] = merge(uses[s.Name])
	}
}

func merge(uses []use) *model.Struct {
	if len(uses) == 1 {
		return uses[0].Struct
	}
	merged := &model.Struct{Decl: uses[0].Decl, Open: uses[0].Open, Rules: uses[0].Rules}
	type member struct {
		*model.Field
		uses int
		path string
		// wordings holds the first use at which the docs say each thing of it.
		wordings []wording
	}
	members := map[string]*member{}
	for _, u := range uses {
		merged.Rules = commonRules(merged.Rules, u.Rules)
		for _, f := range u.Fields {
			if members[f.GoName] == nil {
				members[f.GoName] = &member{Field: new(*f), path: u.path}
				merged.Fields = append(merged.Fields, members[f.GoName].Field)
			}
			m := members[f.GoName]
			m.uses++
			keepCommon(m.Field, f)
			if f.Documented != "" && !slices.ContainsFunc(m.wordings, func(w wording) bool { return w.text == f.Documented }) {
				m.wordings = append(m.wordings, wording{u.path, f.Documented})
			}
		}
	}
	for _, m := range members {
		if m.Documented = joinWordings(m.wordings); m.uses < len(uses) {
			m.Required, m.Default = false, nil
			m.Description = strings.TrimLeft(m.Description+"\n\n", "\n") +
				"Only some uses of this type have this field, such as " + m.path + ". At the others a server drops it."
		}
	}
	// The source's fields are sorted, and their companions follow them.
	rank := map[bool]int{false: 0, true: 1}
	slices.SortStableFunc(merged.Fields, func(a, b *model.Field) int {
		return cmp.Or(rank[a.Companion]-rank[b.Companion], strings.Compare(a.Name, b.Name))
	})
	return merged
}

// wording is what the provider's docs say of a member at one use of its type.
type wording struct{ path, text string }

func joinWordings(all []wording) string {
	if len(all) == 1 {
		return all[0].text
	}
	var paragraphs []string
	for _, w := range all {
		paragraphs = append(paragraphs, "In "+w.path+": "+w.text)
	}
	return strings.Join(paragraphs, "\n\n")
}

// keepCommon takes from f what another use of its Go field does not have.
func keepCommon(f, other *model.Field) {
	f.Required, f.Deprecated = f.Required && other.Required, f.Deprecated && other.Deprecated
	f.Description, f.Rules = cmp.Or(f.Description, other.Description), commonRules(f.Rules, other.Rules)
	if !reflect.DeepEqual(f.Default, other.Default) {
		f.Default = nil
	}
	if f.Bounds != other.Bounds {
		f.Bounds = "Its default and limits depend on where this type is used."
	}
	f.Type = commonType(f.Type, other.Type)
}

func commonType(a, b *model.Type) *model.Type {
	t := *a
	if t.MinItems = min(a.MinItems, b.MinItems); !reflect.DeepEqual(a.MaxItems, b.MaxItems) {
		t.MaxItems = nil
	}
	if !a.Limits.Equal(b.Limits) {
		t.Limits = t.Form.Limits()
	}
	if t.IsSequence() && (a.Form != b.Form || !slices.Equal(a.Keys, b.Keys)) {
		t.Form, t.Keys = model.List, nil
	}
	if t.Elem != nil {
		t.Elem = commonType(a.Elem, b.Elem)
	}
	return &t
}

func commonRules(a, b []model.Rule) []model.Rule {
	return slices.DeleteFunc(slices.Clone(a), func(rule model.Rule) bool {
		return !slices.ContainsFunc(b, func(other model.Rule) bool { return other.Text == rule.Text })
	})
}
