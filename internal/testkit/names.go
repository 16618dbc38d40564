package testkit

import (
	"slices"
	"strings"
	"testing"
)

// Names returns every name in the output by what has it: for each resource, its kind, plural and package, and for each
// field, its JSON name, Go name and Go type. key says what a field is known by, given its JSON name and its schema.
func (p Project) Names(key func(json string, s *Props) string) (names, types map[string]string) {
	p.T.Helper()
	names, types = map[string]string{}, map[string]string{}
	for resource, k := range p.Kinds() {
		names[resource] = k.CRD.Spec.Names.Kind + " " + k.CRD.Name + " " + k.Dir
		var walk func(path, goType string, s *Props)
		walk = func(path, goType string, s *Props) {
			for json, f := range k.Structs[goType] {
				member := new(Leaf(s).Properties[json])
				at := path + "/" + key(json, member)
				if names[at] = json + " " + f.Name; k.Structs[f.Leaf()] != nil {
					types[at] = f.Leaf()
					walk(at, f.Leaf(), member)
				}
			}
		}
		walk(resource, k.CRD.Spec.Names.Kind, k.Schema)
	}
	return names, types
}

// ExpectSameNames checks two results of Names: what is in both has the same names, no two types have merged, and each
// type keeps its name at one of its uses at least.
func ExpectSameNames(t testing.TB, oldNames, oldTypes, names, types map[string]string) {
	t.Helper()
	for at, old := range oldNames {
		if now, ok := names[at]; ok && now != old {
			t.Errorf("%s was %s, is %s", at, old, now)
		}
	}
	became, was := map[string][]string{}, map[string]string{}
	for at, old := range oldTypes {
		if now, ok := types[at]; ok {
			resource, _, _ := strings.Cut(at, "/")
			old, now = resource+" "+old, resource+" "+now
			if other, ok := was[now]; ok && other != old {
				t.Errorf("%s and %s have merged into %s", other, old, now)
			}
			became[old], was[now] = append(became[old], now), old
		}
	}
	for old, now := range became {
		if !slices.Contains(now, old) {
			t.Errorf("%s has become %s", old, now)
		}
	}
}
