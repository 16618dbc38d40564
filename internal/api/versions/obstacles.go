package versions

import (
	"fmt"
	"slices"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

// Obstacles returns a clause for each field that cannot be converted between an older version of a kind and the current one,
// whatever its value: a Secret's name cannot be made from a value, nor a value from its name.
func Obstacles(older *model.KindVersion) (all []string) {
	var compare func(was, now *model.Struct, above []string)
	seen := map[[2]*model.Struct]bool{}
	compare = func(was, now *model.Struct, above []string) {
		if was == nil || now == nil || seen[[2]*model.Struct{was, now}] {
			return
		}
		seen[[2]*model.Struct{was, now}] = true
		for _, f := range now.Fields {
			old := formerOf(f, was)
			if old == nil {
				continue
			}
			path := append(slices.Clip(above), f.Name)
			a, b := old.Type.Leaf().Struct, f.Type.Leaf().Struct
			switch wasSecret, isSecret := holdsSecret(old), holdsSecret(f); {
			case a != nil && b != nil:
				compare(a, b, path)
			case isSecret && !wasSecret:
				all = append(all, fmt.Sprintf("%q was a plain field, and is a secret", fieldpath.Label(path)))
			case wasSecret && !isSecret && old.Settable:
				all = append(all, fmt.Sprintf("%q was a secret, and is a plain field", fieldpath.Label(path)))
			}
		}
	}
	compare(older.Fields, older.Current().Fields, nil)
	return all
}

func holdsSecret(f *model.Field) bool { return f.IsSecretRef() || f.Type.HasSecret() }

// formerOf returns what a field was in an older version of its struct, or nil.
func formerOf(f *model.Field, older *model.Struct) *model.Field {
	if old := older.Field(f.RenamedFrom.Or(f.Name)); old != nil {
		return old
	}
	return older.Field(f.Name)
}

// Report warns of the obstacles in a kind, and of each renamed_from in its current version that names no older field.
func Report(k *model.Kind, diags *diag.List) {
	current := k.Current()
	var olders []*model.Struct
	for _, older := range k.Versions[:len(k.Versions)-1] {
		olders = append(olders, older.Fields)
		for _, obstacle := range Obstacles(older) {
			diags.Warnf(nil, "Field cannot be converted", "In %s of %q, %s now, so what one version has in it does not reach the other. Retire %[1]s, or give the field the hint sensitive.",
				older.Version, current.Terraform.Label(), obstacle)
		}
	}
	if olders != nil {
		reportRenames(current.Fields, olders, diags, map[*model.Struct]bool{})
	}
}

func reportRenames(s *model.Struct, olders []*model.Struct, diags *diag.List, seen map[*model.Struct]bool) {
	seen[s] = true
	for _, f := range s.Fields {
		var below []*model.Struct
		found := false
		for _, older := range olders {
			if old := formerOf(f, older); old != nil {
				if found = true; old.Type.Leaf().Struct != nil {
					below = append(below, old.Type.Leaf().Struct)
				}
			}
		}
		if given := f.RenamedFrom; given != nil && !found && len(olders) > 0 {
			diags.Warnf(&given.Range, "No such older field", "No older version has a field %q where %q is now. Write the name that it has in the older versions that are still served.%s", given.Value, f.Name, olders[len(olders)-1].Advice(given.Value))
		}
		if held := f.Type.Leaf().Struct; held != nil && !seen[held] {
			reportRenames(held, below, diags, seen)
		}
	}
}
