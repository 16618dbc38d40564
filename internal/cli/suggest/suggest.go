// Package suggest finds the hints that a schema's names and descriptions, and a provider's docs, call for.
package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// field is a field at one of its paths, and all that is known of it there.
type field struct {
	*model.Field
	path   []string
	holder *model.Struct
	// texts holds what the schema and the docs say of it, and beside what the docs say of the others in its object.
	texts, beside []string
	// shown holds its values in the examples of all pages, with a list's items one by one.
	shown []*model.ExampleValue
}

type sentence struct {
	text  string
	start int
}

var sentenceEnd = regexp.MustCompile("[.!?] +[A-Z`]|\n")

func sentences(text string) (all []sentence) {
	start := 0
	for _, at := range sentenceEnd.FindAllStringIndex(text, -1) {
		all = append(all, sentence{text[start : at[0]+1], start})
		start = max(at[0]+1, at[1]-1)
	}
	return append(all, sentence{text[start:], start})
}

// sentenceWith returns the first sentence about the field that a pattern matches, or nothing.
func (f field) sentenceWith(pattern *regexp.Regexp) string {
	for _, text := range f.texts {
		for _, s := range sentences(text) {
			if pattern.MatchString(s.text) {
				return s.text
			}
		}
	}
	return ""
}

// kinds holds the kinds that are made from resources and data sources, by their labels.
type kinds map[string]*model.KindVersion

// place is a field of a resource, by their labels.
type place struct{ resource, label string }

// shownValues returns the values that the examples give each field.
func shownValues(all []*model.KindVersion) map[place][]*model.ExampleValue {
	shown := map[place][]*model.ExampleValue{}
	var add func(resource string, path []string, v *model.ExampleValue)
	add = func(resource string, path []string, v *model.ExampleValue) {
		if v.Items == nil || v.Link != nil {
			at := place{resource, fieldpath.Label(path)}
			shown[at] = append(shown[at], v)
		}
		for _, item := range v.Items {
			add(resource, path, item)
		}
		for name, member := range v.Members {
			add(resource, append(slices.Clip(path), name), member)
		}
	}
	for _, k := range all {
		for _, example := range k.Examples {
			for _, o := range example.Objects {
				add(o.Type, nil, o.Body)
			}
		}
	}
	return shown
}

// finder walks one resource.
type finder struct {
	*model.Resource
	kinds     kinds
	shown     map[place][]*model.ExampleValue
	immutable bool
	// found holds each field at each of its paths, with its hints.
	found []use
	// known holds the hints that the texts of a shared struct's field gave.
	known map[fieldTexts][3]*Hint
}

type fieldTexts struct {
	*model.Field
	documented string
}

type use struct {
	path  []string
	hints []Hint
}

// walk visits the fields of s. spec is the struct that stands for it in spec, which is empty if none does.
func (w *finder) walk(s, spec *model.Struct, above []string, ruled bool) {
	var labels, documented []string
	for _, f := range s.Fields {
		labels = append(labels, fieldpath.Label(append(slices.Clip(above), f.Name)))
		documented = append(documented, cmp.Or(w.Page, &model.Page{}).Fields[labels[len(labels)-1]])
	}
	for i, source := range s.Fields {
		f := field{
			Field: source, path: append(slices.Clip(above), source.Name), holder: s, beside: documented, shown: w.shown[place{w.Name, labels[i]}],
			texts: slices.DeleteFunc([]string{source.Description, documented[i]}, func(text string) bool { return text == "" }),
		}
		inSpec := cmp.Or(spec.Field(f.Name), &model.Field{Type: &model.Type{}})
		// A rule or a default was written for the type that the field has now.
		ruled := ruled || inSpec.Default != nil || len(inSpec.Rules) > 0 ||
			slices.ContainsFunc(spec.Rules, func(r model.Rule) bool { return slices.Contains(r.Names, f.JSONName) })
		trace := w.Traces[labels[i]]
		w.found = append(w.found, use{f.path, w.hints(f, inSpec, !ruled && (trace == nil || !trace.Retyped))})
		if held := f.Type.Leaf().Struct; held != nil && f.Type.Leaf().GoType == nil {
			w.walk(held, cmp.Or(inSpec.SourceStruct(), &model.Struct{}), f.path, ruled)
		}
	}
}

func (w *finder) hints(f field, inSpec *model.Field, mayRetype bool) (all []Hint) {
	key := fieldTexts{f.Field, strings.Join(f.texts, "\n")}
	clues, known := w.known[key]
	if !known || f.shown != nil {
		if clues = [3]*Hint{enum(f)}; clues[0] == nil || f.Type.Leaf().Form != model.String {
			clues[1] = cmp.Or(integer(f), json(f))
		}
		if w.immutable && !w.Terraform.IsData() && !w.Terraform.IsSettings() {
			clues[2] = immutable(f)
		}
		if f.shown == nil {
			w.known[key] = clues
		}
	}
	add := func(h *Hint, applies bool) {
		if h != nil && applies && !f.Secret {
			all = append(all, *h)
		}
	}
	var reference *Hint
	if w.Managed != nil && inSpec.Settable && !f.Secret {
		reference = w.kinds.reference(f)
	}
	// A field that is filled from another object takes whatever that has.
	plain := reference == nil && !f.IsReferenced()
	add(clues[0], inSpec.Settable && inSpec.Default == nil && plain)
	add(clues[1], mayRetype && (plain || f.Type.Form != model.String))
	add(reference, true)
	add(clues[2], inSpec.Settable)
	return all
}

// gathered returns the hints of a resource's fields. Many fields of one name that all get the same hints get a pattern.
func (w *finder) gathered() (all []Hint) {
	const many = 4
	byName := map[string][]use{}
	for _, u := range w.found {
		byName[u.path[len(u.path)-1]] = append(byName[u.path[len(u.path)-1]], u)
	}
	alike := map[string]bool{}
	for name, uses := range byName {
		alike[name] = len(uses) >= many && !slices.ContainsFunc(uses, func(u use) bool {
			return !slices.EqualFunc(u.hints, uses[0].hints, func(a, b Hint) bool { return a.line == b.line })
		})
	}
	for _, u := range w.found {
		name, label := u.path[len(u.path)-1], fieldpath.Label(u.path)
		if alike[name] {
			if label = "**." + fieldpath.Label([]string{name}); !slices.Equal(u.path, byName[name][0].path) {
				continue
			}
		}
		for _, h := range u.hints {
			if path, err := fieldpath.Parse(label); err == nil {
				h.label, h.path = label, path
				all = append(all, h)
			}
		}
	}
	return all
}

// Find returns the hints for some kinds, less those that the config has already or has turned down. With immutable, it
// looks for that hint too.
func Find(s *settings.Settings, selected []*model.KindVersion, immutable bool) (all []Hint) {
	selected = slices.DeleteFunc(slices.Clone(selected), func(k *model.KindVersion) bool { return k.Superseded })
	targets, shown := kinds{}, shownValues(selected)
	for _, k := range selected {
		if k.Managed != nil {
			targets[k.Resource.Name] = k
		}
	}
	done, declined := map[string]bool{}, declinedHints(s)
	for _, k := range selected {
		// The two kinds of provider config have the same settings.
		r := k.Resource
		if k.Parameters == nil || done[r.Name] || strings.ContainsAny(r.Name, "*?[{") {
			continue
		}
		done[r.Name] = true
		w := &finder{Resource: r, kinds: targets, shown: shown, immutable: immutable, known: map[fieldTexts][3]*Hint{}}
		w.walk(r.Body, k.Parameters.Type.Struct, nil, false)
		hints := w.gathered()
		if h := externalName(k); h != nil && !slices.ContainsFunc(s.Resources, func(b *settings.Resource) bool { return b.ExternalName != nil && b.Label.Matches(r.Name) }) {
			hints = append([]Hint{*h}, hints...)
		}
		for _, h := range hints {
			if h.resource = r.Name; !declined[place{r.Name, squeezed(h.String())}] {
				all = append(all, h)
			}
		}
	}
	return all
}
