package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

// addHints gives the breaking changes of Terraform kinds the block that would keep the old API, where one would.
func addHints(changes []Change, api []*model.Package) {
	kinds, older := map[string]*model.KindVersion{}, map[string]bool{}
	for _, k := range model.Kinds(api) {
		if name := k.Name + "." + k.Group + "/" + k.Version; k.Superseded {
			older[name] = true
		} else if k.Parameters != nil {
			kinds[name] = k
		}
	}
	for i, c := range changes {
		changes[i].InOlderVersion = older[c.Kind]
		k := kinds[c.Kind]
		changes[i].promotable = k != nil && k.Observation != nil && c.Path != ""
		if k == nil || c.keep == "" || !c.Breaking {
			continue
		}
		r := k.Resource
		below, inSpec := strings.CutPrefix(c.Path, "spec."+k.Parameters.JSONName+".")
		path, f := source(r.Body, strings.Split(strings.TrimPrefix(below, statusRoot+"."), "."))
		var blocks []string
		for hint := range strings.SplitSeq(c.keep, "\n") {
			if f != nil && works(hint, f, inSpec) {
				blocks = append(blocks, diag.FieldBlock(r.Name, fieldpath.Label(path), hint))
			}
		}
		changes[i].Hint = strings.Join(blocks, "\n")
	}
}

// source returns the field at a path of JSON names, and its path in the source's names.
func source(s *model.Struct, names []string) (path []string, f *model.Field) {
	for _, name := range names {
		if f = cmp.Or(s, &model.Struct{}).JSONField(name); f == nil {
			return nil, nil
		}
		path, s = append(path, f.Name), f.Type.Leaf().Struct
	}
	return path, f
}

// works reports whether a hint can apply to the field as it is now, and would give back what it was.
func works(hint string, f *model.Field, inSpec bool) bool {
	old, isType := strings.CutPrefix(hint, "type = ")
	if !isType {
		return inSpec
	}
	now := strings.ReplaceAll(f.Type.String(), "set(", "list(")
	numbers := []string{"number", "int", "int32"}
	switch {
	case f.IsSecretRef():
		return false
	case f.Type.Leaf().Struct != nil:
		return old == "object" && now == "list(object)" && f.Type.MinItems <= 1 || old == "list(object)" && now == "object"
	case now == "any":
		return !strings.Contains(old, "object")
	case wrappers(old) != wrappers(now):
		return old == "any"
	}
	old, now = strings.TrimRight(old[len(wrappers(old)):], ")"), string(f.Type.Leaf().Form)
	return old == "string" || old != "object" && now == "string" || slices.Contains(numbers, old) && slices.Contains(numbers, now)
}

// wrappers returns the lists and maps that a type hint opens with.
func wrappers(hint string) string { return hint[:strings.LastIndex(hint, "(")+1] }
