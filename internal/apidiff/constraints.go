package apidiff

import (
	"encoding/json"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// narrowed adds a change in what a server accepts.
func (f *findings) narrowed(narrower bool, format string, args ...any) {
	if narrower {
		f.add(Narrowed, true, format, args...)
	} else {
		f.add(Widened, false, format, args...)
	}
}

// constraints compares what two schemas of one type ask of a value, but not of its members.
func (f *findings) constraints(a, b *props) {
	bound(f, "minimum", a.Minimum, b.Minimum, true)
	bound(f, "maximum", a.Maximum, b.Maximum, false)
	bound(f, "minLength", a.MinLength, b.MinLength, true)
	bound(f, "maxLength", a.MaxLength, b.MaxLength, false)
	bound(f, "minItems", a.MinItems, b.MinItems, true)
	bound(f, "maxItems", a.MaxItems, b.MaxItems, false)
	bound(f, "minProperties", a.MinProperties, b.MinProperties, true)
	bound(f, "maxProperties", a.MaxProperties, b.MaxProperties, false)
	f.enum(a.Enum, b.Enum)

	// Whether one rule takes all that another does cannot be told, so any new or changed one counts as narrower.
	before, after := rules(a), rules(b)
	for _, rule := range after {
		if !slices.Contains(before, rule) && !relaxes(a, b, rule) {
			f.narrowed(true, "new rule: %s", rule)
		}
	}
	for _, rule := range before {
		if !slices.Contains(after, rule) {
			f.narrowed(false, "dropped rule: %s", rule)
		}
	}
	if a.Nullable != b.Nullable {
		f.narrowed(a.Nullable, "nullable was %t, is %t", a.Nullable, b.Nullable)
	}
	if x, y := a.XPreserveUnknownFields != nil, b.XPreserveUnknownFields != nil; x != y {
		f.narrowed(x, "keeping unknown fields was %t, is %t", x, y)
	}
}

// relaxes reports whether a rule of b is the one by which a managed resource requires a field that a required outright.
func relaxes(a, b *props, rule string) bool {
	return slices.ContainsFunc(b.XValidations, func(v apiextensionsv1.ValidationRule) bool {
		name := strings.TrimSuffix(strings.TrimPrefix(v.Message, specRoot+"."), " is required")
		return v.Rule == rule && slices.Contains(a.Properties["forProvider"].Required, name)
	})
}

func bound[T int64 | float64](f *findings, name string, a, b *T, lower bool) {
	switch {
	case a == nil && b == nil:
	case a == nil:
		// No length or count is below zero.
		if *b != 0 || !lower || name == "minimum" {
			f.narrowed(true, "%s is now %v", name, *b)
		}
	case b == nil:
		f.narrowed(false, "%s is no longer %v", name, *a)
	case *a != *b:
		f.narrowed(*b > *a == lower, "%s was %v, is %v", name, *a, *b)
	}
}

func (f *findings) enum(a, b []apiextensionsv1.JSON) {
	missing := func(from, values []apiextensionsv1.JSON) string {
		var texts []string
		for _, v := range values {
			if !slices.ContainsFunc(from, func(other apiextensionsv1.JSON) bool { return string(other.Raw) == string(v.Raw) }) {
				texts = append(texts, text(v))
			}
		}
		return strings.Join(texts, ", ")
	}
	lost, gained := missing(b, a), missing(a, b)
	switch {
	case len(a) == 0 && len(b) > 0:
		f.narrowed(true, "now takes only %s", gained)
	case len(a) > 0 && len(b) == 0:
		f.narrowed(false, "is no longer an enum")
	default:
		if lost != "" {
			f.narrowed(true, "no longer takes %s", lost)
		}
		if gained != "" {
			f.narrowed(false, "now also takes %s", gained)
		}
	}
}

func text[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(b.String())
}

// rules spells out the constraints that have no order.
func rules(s *props) []string {
	var all []string
	add := func(has bool, rule string) {
		if has {
			all = append(all, rule)
		}
	}
	add(s.Pattern != "", "pattern "+s.Pattern)
	add(s.Format != "" && s.Type == "string", "format "+s.Format)
	add(s.ExclusiveMinimum, "the minimum is exclusive")
	add(s.ExclusiveMaximum, "the maximum is exclusive")
	if s.MultipleOf != nil {
		add(true, "multipleOf "+text(s.MultipleOf))
	}
	if s.XListType != nil {
		add(*s.XListType == "set", "items are unique")
		add(*s.XListType == "map", "items are unique by "+strings.Join(s.XListMapKeys, ", "))
	}
	if logic := (props{AnyOf: s.AnyOf, OneOf: s.OneOf, AllOf: s.AllOf, Not: s.Not}); !s.XIntOrString && len(s.AnyOf)+len(s.OneOf)+len(s.AllOf) > 0 || s.Not != nil {
		add(true, text(logic))
	}
	for _, v := range s.XValidations {
		add(true, strings.Join(strings.Fields(v.Rule), " "))
	}
	return all
}

// version compares what a CRD says about a version besides its schema.
func (f *findings) version(a, b *apiextensionsv1.CustomResourceDefinitionVersion) {
	has := func(v *apiextensionsv1.CustomResourceDefinitionVersion) [3]bool {
		return [3]bool{v.Served, v.Subresources != nil && v.Subresources.Status != nil, v.Subresources != nil && v.Subresources.Scale != nil}
	}
	for i, what := range []string{"the version", "its status subresource", "its scale subresource"} {
		if was, is := has(a)[i], has(b)[i]; was && !is {
			f.add(Removed, true, "%s is no longer served", what)
		} else if is && !was {
			f.add(Added, false, "%s is now served", what)
		}
	}
}
