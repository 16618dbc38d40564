package crd

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

// watcher is a rule of an object above a field, or its allOf, anyOf, oneOf and not.
type watcher struct {
	text  string
	words map[string]bool
	// whole holds the paths, from here on, of the values that it takes whole, as self.a == oldSelf.a takes a. An empty one is this value.
	whole [][]string
}

var (
	word = regexp.MustCompile(`[A-Za-z0-9]+`)
	// storedPath matches oldSelf with the path below it, and has( before that or a method after it.
	storedPath = regexp.MustCompile(`(has\(\s*)?\boldSelf((?:\s*\.\??\w+)*)(\()?`)
)

// newWatcher splits a rule so that a name has the same words in CEL as in JSON: a-b is a__dash__b there.
func newWatcher(text string) watcher {
	w := watcher{text: text, words: wordsIn(text)}
	for _, use := range storedPath.FindAllStringSubmatch(text, -1) {
		path := strings.Split(use[2], ".")[1:]
		if use[3] != "" && len(path) > 0 {
			path = path[:len(path)-1]
		}
		if use[1] == "" {
			w.whole = append(w.whole, path)
		}
	}
	return w
}

func wordsIn(text string) map[string]bool {
	all := map[string]bool{}
	for _, w := range word.FindAllString(text, -1) {
		all[w] = true
	}
	return all
}

func mentions(words map[string]bool, name string) bool {
	return !slices.ContainsFunc(word.FindAllString(name, -1), func(w string) bool { return !words[w] })
}

// watchersOf returns what a schema asks of the values in it.
func watchersOf(s *props) (all []watcher) {
	for _, rule := range s.XValidations {
		all = append(all, newWatcher(rule.Rule))
	}
	if s.AllOf != nil || s.AnyOf != nil || s.OneOf != nil || s.Not != nil {
		all = append(all, newWatcher(model.Spell(props{AllOf: s.AllOf, AnyOf: s.AnyOf, OneOf: s.OneOf, Not: s.Not})))
	}
	if len(s.Enum) > 0 {
		all = append(all, watcher{text: "enum", whole: [][]string{{}}})
	}
	return all
}

// reaching returns the watchers of an object that may reach one of its fields.
func reaching(all []watcher, name string) (left []watcher) {
	for _, w := range all {
		var whole [][]string
		for _, path := range w.whole {
			if len(path) == 0 || mentions(wordsIn(path[0]), name) {
				whole = append(whole, path[min(1, len(path)):])
			}
		}
		if w.whole = whole; whole != nil || mentions(w.words, name) {
			left = append(left, w)
		}
	}
	return left
}

// noteEmptiness gives each field below an object what known_types must know of it.
func noteEmptiness(object *model.Struct, s *props, above []watcher) {
	above = slices.Concat(above, watchersOf(s))
	for _, f := range object.Fields {
		p, watchers := s.Properties[f.Name], reaching(above, f.Name)
		f.Empty = &model.Emptiness{Verdict: verdictOnEmpty(&p), WatchedBy: diag.When(s.MinProperties != nil || s.MaxProperties != nil, "that counts an object's keys")}
		if len(watchers) > 0 {
			f.Empty.WatchedBy = fmt.Sprintf("%.80q", strings.Join(strings.Fields(watchers[0].text), " "))
		}
		if p.Default != nil {
			f.Empty.IsDefault = isEmpty(*p.Default)
			f.Empty.Default = diag.When(!f.Empty.IsDefault, model.Spell(p.Default))
		}
		leaf := &p
		for t := f.Type; t.Elem != nil && Element(leaf) != nil; t = t.Elem {
			watchers, leaf = append(watchers, watchersOf(leaf)...), Element(leaf)
		}
		f.Fits32 = leaf.Minimum != nil && leaf.Maximum != nil && *leaf.Minimum >= math.MinInt32 && *leaf.Maximum <= math.MaxInt32
		if held := f.Type.Leaf().Struct; held != nil {
			noteEmptiness(held, leaf, watchers)
		}
	}
}

func isEmpty(value apiextensionsv1.JSON) bool {
	return slices.Contains([]string{`""`, "0", "false", "[]", "{}"}, strings.TrimSpace(string(value.Raw)))
}

// verdictOnEmpty judges a schema's empty value, leaving an object's members aside. That of an int-or-string is 0, and that of a
// quantity "0".
func verdictOnEmpty(s *props) model.Verdict {
	positive := func(n *int64) bool { return n != nil && *n > 0 }
	isText, text := s.Type == "string" || s.XIntOrString && isQuantity(s), ""
	if s.XIntOrString {
		text = "0"
	}
	// A server refuses a CRD whose pattern does not compile, and the reader has warned of it.
	matches, _ := regexp.MatchString(s.Pattern, text)
	switch {
	case len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, isEmpty), positive(s.MinItems), positive(s.MinProperties),
		isText && (!matches || s.MinLength != nil && *s.MinLength > int64(len(text))),
		!isText && s.Minimum != nil && (*s.Minimum > 0 || *s.Minimum == 0 && s.ExclusiveMinimum),
		!isText && s.Maximum != nil && (*s.Maximum < 0 || *s.Maximum == 0 && s.ExclusiveMaximum):
		return model.Refused
	case s.Type == "string" && s.Format != "", len(s.XValidations) > 0, s.Not != nil, !s.XIntOrString && len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0:
		return model.Undecided
	default:
		return model.Accepted
	}
}
