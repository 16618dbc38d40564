package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

// companions returns the fields that stand beside one with a reference hint.
func (b *builder) companions(f *model.Field) (all []*model.Field) {
	if !f.IsReferenced() {
		return nil
	}
	var targets []string
	for _, target := range f.Managed.References {
		value := "external name"
		if strings.HasPrefix(target.Resource, string(model.DataMode)) {
			value = "id"
		}
		targets = append(targets, fmt.Sprintf("of %s, whose %s", target.Resource, cmp.Or(target.Attribute, diag.When(target.Extractor != "", "value"), value)))
	}
	what := fmt.Sprintf("%s fills %s if that is not set.", strings.Join(targets, ", or "), f.JSONName)
	t, objects := b.reference, " an object "
	if f.Type.Elem != nil {
		t, objects = &model.Type{Form: model.List, Elem: t}, " objects "
	}
	descriptions := []string{"Names" + objects + what, "Selects" + objects + what,
		"The kind to look for, as Kind or Kind.group, when " + f.JSONName + " is filled from another object. By default any that it can refer to."}
	types := []*model.Type{t, b.selector, {Form: model.String}}
	for i, name := range f.CompanionNames() {
		all = append(all, member(name, descriptions[i], types[i]))
		all[i].GoName, all[i].Companion, all[i].CompanionOf, all[i].CompanionRole = f.Managed.CompanionGoNames[i], true, f.Name, i
	}
	return all
}

// ResolveReferences gives each managed kind its References, and reports the hints that lead nowhere.
func ResolveReferences(packages []*model.Package, diags *diag.List) {
	kinds := slices.DeleteFunc(model.Kinds(packages), func(k *model.KindVersion) bool { return k.Managed == nil || k.Superseded })
	byScope := model.ByScope(kinds)
	// Most of a large resource leads to no reference, and is searched only once.
	holdsNone := map[*model.Struct]bool{}
	var find func(k *model.KindVersion, s *model.Struct, path []string)
	find = func(k *model.KindVersion, s *model.Struct, path []string) {
		before := len(k.References)
		for _, f := range s.Fields {
			if f.IsReferenced() {
				r := model.ResolvedReference{Path: append(slices.Clip(path), f.JSONName), Many: f.Type.Elem != nil}
				r.Ref, r.Selector = f.Managed.GivenCompanions[0], f.Managed.GivenCompanions[1]
				for _, hint := range f.Managed.References {
					r.Targets = append(r.Targets, follow(hint, byScope[k.Scope], diags))
				}
				r.Number = !slices.Contains([]model.Form{model.String, model.IntOrString}, f.Type.Leaf().Form)
				k.References = append(k.References, r)
			} else if held := f.Type.Leaf().Struct; held != nil && f.Settable && !holdsNone[held] {
				find(k, held, through(path, f))
			}
		}
		holdsNone[s] = len(k.References) == before
	}
	for _, k := range kinds {
		find(k, k.Fields, nil)
	}
}

// Follow returns where a reference hint leads from an object of each scope, or nothing if it leads nowhere.
func Follow(hint model.Reference, byScope map[model.Scope]map[string]*model.KindVersion) []model.ReferenceTarget {
	var diags diag.List
	targets := []model.ReferenceTarget{follow(hint, byScope[model.Cluster], &diags), follow(hint, byScope[model.Namespaced], &diags)}
	if diags.All.HasErrors() {
		return nil
	}
	return targets
}

func through(path []string, f *model.Field) []string {
	path = append(slices.Clip(path), f.JSONName)
	for t := f.Type; t.Elem != nil; t = t.Elem {
		path = append(path, "*")
	}
	return path
}

func follow(hint model.Reference, byResource map[string]*model.KindVersion, diags *diag.List) (r model.ReferenceTarget) {
	target := byResource[hint.Resource]
	if target == nil {
		diags.Errorf(&hint.Range, "No such resource", "%q is not among the selected Terraform resources.%s", hint.Resource, diag.DidYouMean(hint.Resource, maps.Keys(byResource)))
		return r
	}
	r = model.ReferenceTarget{Group: target.Group, Version: target.Version, Name: target.Name, Namespaced: target.IsNamespaced()}
	if r.Extractor = hint.Extractor; r.Extractor != "" {
		return r
	} else if target.Terraform.IsData() {
		// It has no external name.
		hint.Attribute = cmp.Or(hint.Attribute, target.Managed.NameAttribute)
	}
	if !target.Resource.NamesOnly && hint.Attribute == "" && target.Managed.NameAttribute == "" && !target.Managed.NameInGo {
		diags.Errorf(&hint.Range, "Nothing to refer to", "%s has no external name. Write attribute in the reference.", hint.Resource)
	}
	if target.Resource.NamesOnly || hint.Attribute == "" {
		return r
	}
	t := &model.Type{Struct: target.Fields}
	for name := range strings.SplitSeq(hint.Attribute, ".") {
		var f *model.Field
		advice := ""
		if t.Struct != nil {
			f, advice = t.Struct.Field(name), t.Struct.Advice(name)
		}
		if f == nil || !f.IsObserved() {
			diags.Errorf(&hint.Range, "No such field", "%s has no field %q in status, where no secret is.%s", hint.Resource, hint.Attribute, advice)
			return r
		}
		r.From, t = through(r.From, f), f.Type.Leaf()
	}
	if !t.IsScalar() {
		diags.Errorf(&hint.Range, "Nothing to refer to", "%q of %s is %s. Name a string or a number in it.", hint.Attribute, hint.Resource, t)
	}
	return r
}
