package crd

import (
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/model"
)

// watchers is what the objects above a field ask of it, beyond its own schema.
type watchers struct {
	// rules holds the words of each rule, and of each allOf, anyOf, oneOf and not, that may lead to it.
	rules []map[string]bool
	// all says that one of them takes the object whole, as self == oldSelf does.
	all bool
}

var (
	word = regexp.MustCompile(`[A-Za-z0-9]+`)
	// comparedWhole matches a use of oldSelf, or of a path below it, that does not only ask whether that is there.
	comparedWhole = regexp.MustCompile(`(has\( *)?\boldSelf((?:\.\??\w+)*)`)
)

// wordsIn splits text so that a name has the same words in CEL as in JSON: a-b is a__dash__b there.
func wordsIn(text string) map[string]bool {
	all := map[string]bool{}
	for _, w := range word.FindAllString(text, -1) {
		all[w] = true
	}
	return all
}

func mentions(rule map[string]bool, name string) bool {
	return !slices.ContainsFunc(word.FindAllString(name, -1), func(w string) bool { return !rule[w] })
}

// with adds what a schema asks of the values in it.
func (w watchers) with(s *props) watchers {
	w.rules, w.all = slices.Clip(w.rules), w.all || len(s.Enum) > 0
	for _, rule := range s.XValidations {
		w.rules = append(w.rules, wordsIn(rule.Rule))
		for _, use := range comparedWhole.FindAllStringSubmatch(rule.Rule, -1) {
			w.all = w.all || use[1] == "" && use[2] == ""
		}
	}
	if s.AllOf != nil || s.AnyOf != nil || s.OneOf != nil || s.Not != nil {
		w.rules = append(w.rules, wordsIn(model.Spell(props{AllOf: s.AllOf, AnyOf: s.AnyOf, OneOf: s.OneOf, Not: s.Not})))
	}
	return w
}

// at returns those that reach a field.
func (w watchers) at(name string) watchers {
	w.rules = slices.DeleteFunc(slices.Clone(w.rules), func(rule map[string]bool) bool { return !mentions(rule, name) })
	return w
}

// noteEmptiness gives each field below an object what known_types must know of it.
func noteEmptiness(object *model.Struct, s *props, above watchers) {
	above = above.with(s)
	for _, f := range object.Fields {
		p, w := s.Properties[f.Name], above.at(f.Name)
		f.Empty = model.Emptiness{Verdict: verdictOnEmpty(&p), Watched: w.all || len(w.rules) > 0 || s.MinProperties != nil || s.MaxProperties != nil}
		if p.Default != nil {
			text := model.Spell(p.Default)
			if f.Empty.IsDefault = isEmpty(*p.Default); !f.Empty.IsDefault {
				f.Empty.Default = text
			}
		}
		// A rule that compares with the stored object may do so at any field that it names.
		w.all = w.all || slices.ContainsFunc(w.rules, func(rule map[string]bool) bool { return rule["oldSelf"] })
		leaf := &p
		for t := f.Type; t.Elem != nil && Element(leaf) != nil; t = t.Elem {
			w, leaf = w.with(leaf), Element(leaf)
		}
		f.Fits32 = leaf.Minimum != nil && leaf.Maximum != nil && *leaf.Minimum >= math.MinInt32 && *leaf.Maximum <= math.MaxInt32
		if held := f.Type.Leaf().Struct; held != nil {
			noteEmptiness(held, leaf, w)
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
