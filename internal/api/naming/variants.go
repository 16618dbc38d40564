package naming

import (
	"maps"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// mergeVariants gives t the leaf that is named in place of its variants: the only one, or one with the members or the
// values of them all.
func (t *goType) mergeVariants() {
	t.leaf = t.variants[0]
	switch {
	case len(t.variants) == 1:
	case t.leaf.Enum != nil:
		seen := map[string]bool{}
		var values []string
		for _, variant := range t.variants {
			for _, value := range variant.Enum.Values {
				if !seen[value] {
					values, seen[value] = append(values, value), true
				}
			}
		}
		t.leaf.Enum.Values = values
	default:
		members := map[string]*model.Field{}
		for _, variant := range t.variants {
			for _, f := range variant.Members() {
				if first := members[f.Name]; first == nil || len(f.CompanionSuffixes()) > len(first.CompanionSuffixes()) {
					members[f.Name] = f
				}
			}
		}
		t.leaf = &model.Type{Form: model.Object, Struct: &model.Struct{Open: t.leaf.Struct.Open}}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			t.leaf.Struct.Fields = append(t.leaf.Struct.Fields, members[name])
		}
	}
	t.Decl = declOf(t.leaf)
}

// nameVariants gives the variants of a struct, and their fields, the names that it has been given.
func (t *goType) nameVariants() {
	if len(t.variants) == 1 || t.leaf.Struct == nil {
		return
	}
	named := map[string]*model.Field{}
	for _, f := range t.leaf.Members() {
		named[f.Name] = f
	}
	for _, variant := range t.variants {
		variant.Struct.Decl = *t.Decl
		for _, f := range variant.Members() {
			first := named[f.Name]
			f.JSONName, f.GoName = first.JSONName, first.GoName
			switch {
			case !f.IsReferenced():
			case first.IsReferenced():
				f.Managed.GivenCompanions, f.Managed.CompanionGoNames = first.Managed.GivenCompanions, first.Managed.CompanionGoNames
			default:
				dropReference(f, false)
			}
		}
	}
}
