package terraform

import (
	"slices"
	"strconv"
	"strings"
)

// The methods here are for the provider, which passes values straight to a plugin. Those values are as in terraform
// show -json: no text is a template, and a dynamic value has no type beside it.

// Arguments returns forProvider, or initProvider, or the two merged, with the secrets that they refer to. Each secret
// text is shown to seen. If optional is set, a Secret with no data and a missing key stand for no value.
func (o Object) Arguments(forProvider, initProvider, optional bool, get Secrets, seen func(string)) (map[string]any, error) {
	w := writer{
		secretReader: &secretReader{namespace: o.meta.GetNamespace(), get: get, optional: optional, confined: o.meta.GetNamespace() != ""},
		hide:         func(text string) string { seen(text); return text },
	}
	return o.parameters(forProvider, initProvider, w)
}

// Settings returns the settings of a provider config in a namespace as Terraform's values.
func Settings(k *Kind, settings Part, namespace string, get Secrets) (map[string]any, error) {
	spec, err := asJSON(settings)
	if err == nil {
		spec, err = writer{secretReader: &secretReader{namespace: namespace, get: get}}.value(k.steps(), spec)
	}
	if err != nil {
		return nil, located(err, "spec.settings")
	}
	values, _ := spec.(object)
	return values, nil
}

// ConnectionDetails returns the connection details in a resource's values.
func (k *Kind) ConnectionDetails(values map[string]any) map[string][]byte {
	return k.details(values, false)
}

// Restore puts the computed secrets from connection details back into a resource's values.
func (k *Kind) Restore(values map[string]any, details map[string][]byte) {
	k.restore(values, details, false)
}

func (t *table) row(name string) (row, bool) {
	i := slices.IndexFunc(t.rows, func(r row) bool { return r.Name == name })
	if i < 0 || t.rows[i].step == nil {
		return row{}, false
	}
	return t.rows[i], true
}

// Describe says whether the API has the field with these names in Terraform, whether status has, and whether it is a secret
// or has one in it.
func (k *Kind) Describe(names []string) (exists, observed, secret bool) {
	s := k.steps()
	for _, name := range names {
		for s.table == nil && s.next != nil {
			s = s.next
		}
		if s.table == nil || s.table.Open {
			break
		}
		r, ok := s.table.row(name)
		if !ok || r.Hidden {
			return ok, false, ok
		}
		s = r.step
	}
	return true, true, s.hides()
}

func (s *step) hides() bool {
	return s != nil && (s.next.hides() || s.table != nil && slices.ContainsFunc(s.table.rows, func(r row) bool { return r.Hidden || r.step.hides() }))
}

// JSONTexts returns the fields whose values Terraform holds as JSON text. Each is Terraform's names, with dots between.
func (k *Kind) JSONTexts() []string { return k.steps().jsonTexts("") }

func (s *step) jsonTexts(path string) (all []string) {
	switch {
	case s == nil:
	case s.op == JSONText:
		return []string{strings.TrimPrefix(path, ".")}
	case s.table == nil:
		return s.next.jsonTexts(path)
	default:
		for _, r := range s.table.rows {
			all = append(all, r.step.jsonTexts(path+"."+r.Name)...)
		}
	}
	return all
}

// SpecPath spells a path as it is in spec.forProvider, as far as that has it. The steps are Terraform's names, keys and indexes.
func (k *Kind) SpecPath(steps []string) string {
	path, s := "spec.forProvider", k.steps()
	for len(steps) > 0 && s != nil && !s.isSecret() {
		next, used := s.next, 1
		switch {
		case s.table != nil:
			r, ok := s.table.row(steps[0])
			if !ok {
				return path + "." + steps[0]
			}
			path, next = path+"."+r.JSON, r.step
		case s.op == List, s.op == RawList:
			if _, err := strconv.Atoi(steps[0]); err == nil {
				path += "[" + steps[0] + "]"
			} else {
				// An item of a set has no index.
				path, used = path+"[*]", 0
			}
		case s.op == Map, s.op == Labels:
			path += "[" + strconv.Quote(steps[0]) + "]"
		case s.op == InList:
			if steps[0] != "0" {
				used = 0
			}
		case s.op == OnlyItem:
			path, used = path+"[0]", 0
		default:
			used = 0
		}
		s, steps = next, steps[used:]
	}
	return path
}

// FieldPaths returns the Terraform names that lead to each field of the API. Each comes after the field that holds it.
func (k *Kind) FieldPaths() [][]string { return k.steps().fieldPaths(nil) }

func (s *step) fieldPaths(above []string) (all [][]string) {
	if s == nil {
		return nil
	} else if s.table == nil {
		return s.next.fieldPaths(above)
	}
	for _, r := range s.table.rows {
		path := append(slices.Clip(above), r.Name)
		all = append(append(all, path), r.step.fieldPaths(path)...)
	}
	return all
}
