package apidiff

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// narrowed adds a change in what a server accepts.
func (f *findings) narrowed(narrower bool, format string, args ...any) {
	if narrower {
		f.add(Narrowed, true, format, args...)
	} else {
		f.add(Widened, false, format, args...)
	}
}

// constraints compares what two schemas ask of a value and of the items in it, but not of their members.
func (f *findings) constraints(a, b *place) {
	for {
		f.checks(a, b, true)
		f.checks(b, a, false)
		f.immutability(a, b)
		f.uniqueness(a, b)
		f.pruning(a, b)
		f.defaults(a, b)
		if crd.Element(a.schema) == nil || crd.Element(b.schema) == nil {
			return
		}
		a, b = a.element(), b.element()
	}
}

// anyYear is the pattern of a time in the CRDs of a kindgen that let in Go's zero time.
const anyYear = `^[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`

// checks adds the checks at to which refuse a value that from takes. They narrow if from is the old place.
func (f *findings) checks(from, to *place, narrower bool) {
	unchanged := map[[3]string]bool{}
	for _, c := range from.checks() {
		unchanged[c.id()] = true
	}
	for _, c := range to.checks() {
		_, isField := to.schema.Properties[c.value]
		switch {
		// A change of type, and whether a field is required, are told with the field.
		case c.keyword == typeKeyword, c.keyword == requiredKeyword && isField:
		case unchanged[c.id()]:
		case c.keyword == "pattern" && narrower && from.schema.Pattern == anyYear && c.value == model.Time.Limits().Pattern:
			f.add(Changed, false, "no longer takes times at the two ends of the calendar, which Go could not write back")
		case c.keyword == "pattern" && from.schema.Pattern == model.Time.Limits().Pattern && c.value == anyYear && !narrower:
		case c.keepsMember && from.isFrozen():
		// Values of a type that is new, or gone, are part of the change of type.
		case from.possible(allOf(nullType|to.types(), not(c.test()))):
			detail := describe(c, from, to, narrower)
			if !slices.ContainsFunc(*f, func(one finding) bool { return one.detail == detail }) {
				f.narrowed(narrower, "%s", detail)
			}
		}
	}
}

// describe says how the check c of to differs from what from has.
func describe(c check, from, to *place, narrower bool) string {
	var other *check
	if i := slices.IndexFunc(from.checks(), func(o check) bool { return o.keyword == c.keyword }); i >= 0 {
		other = &from.checks()[i]
	}
	either := func(ifNarrower, ifWider string, args ...any) string {
		return fmt.Sprintf(map[bool]string{true: ifNarrower, false: ifWider}[narrower], args...)
	}
	rule := strings.Join(strings.Fields(strings.TrimPrefix(c.keyword+" "+c.value, ruleKeyword)), " ")
	switch isBound := strings.HasPrefix(c.keyword, "min") || strings.HasPrefix(c.keyword, "max"); {
	case slices.ContainsFunc(from.checks(), func(o check) bool { return o.keyword == c.keyword && o.value == c.value }):
		return either("with the new defaults, an object may fail %s", "with the new defaults, more objects pass %s", rule)
	case c.keyword == nullKeyword:
		return either("no longer takes null", "now also takes null")
	case c.keyword == enumKeyword && other != nil:
		return either("no longer takes %s", "now also takes %s", missing(to.schema.Enum, from.schema.Enum))
	case c.keyword == enumKeyword && narrower:
		return "now takes only " + missing(nil, to.schema.Enum)
	case c.keyword == enumKeyword:
		return "is no longer an enum"
	case other != nil && c.keyword != ruleKeyword && c.keyword != requiredKeyword:
		return either("%s was %s, is %s", "%[1]s was %[3]s, is %[2]s", c.keyword, other.value, c.value)
	case isBound:
		return either("%s is now %s", "%s is no longer %s", c.keyword, c.value)
	default:
		return either("new rule: %s", "dropped rule: %s", rule)
	}
}

// missing lists the values that an enum lacks.
func missing(enum, values []apiextensionsv1.JSON) string {
	has := map[string]bool{}
	for _, v := range enum {
		has[text(decode(v))] = true
	}
	var texts []string
	for _, v := range values {
		if value := text(decode(v)); !has[value] {
			texts = append(texts, value)
		}
	}
	return strings.Join(texts, ", ")
}

// uniqueBy says whether the items of a list must differ, and in which members. With no keys they may differ in any.
func (p *place) uniqueBy() (keys []string, unique bool) {
	return p.schema.XListMapKeys, p.schema.XListType != nil && *p.schema.XListType != "atomic"
}

func (f *findings) uniqueness(a, b *place) {
	if rule := newlyUnique(a, b); rule != "" {
		f.narrowed(true, "new rule: %s", rule)
	} else if rule := newlyUnique(b, a); rule != "" {
		f.narrowed(false, "dropped rule: %s", rule)
	} else if was, is := a.merging(), b.merging(); was != is && a.types() == b.types() {
		f.add(Changed, false, "server-side apply merged it %s, and merges it %s", was, is)
	}
}

// newlyUnique spells the demand for unique items at to, if a list that from takes can fail it.
func newlyUnique(from, to *place) string {
	keys, unique := to.uniqueBy()
	if !unique {
		return ""
	}
	isKey := func(name string) bool { return keys == nil || slices.Contains(keys, name) }
	if had, was := from.uniqueBy(); was && (keys == nil || had != nil) && !slices.ContainsFunc(had, func(name string) bool { return !isKey(name) }) {
		// Another default for what told two items apart can make them equal.
		distinguishes := func(name string) bool {
			return had == nil && from.element().member(name) != nil || slices.Contains(had, name)
		}
		if from.element().defaults(distinguishes) == to.element().defaults(distinguishes) || to.element().defaults(distinguishes) == "" {
			return ""
		}
	}
	switch {
	case !from.possible(allOf(listType, limit{bound: 2})):
		return ""
	case keys == nil:
		return "items are unique"
	default:
		return "items are unique by " + strings.Join(keys, ", ")
	}
}

// merging says how server-side apply joins what several managers set.
func (p *place) merging() string {
	switch keys, unique := p.uniqueBy(); {
	case keys != nil:
		return "by " + strings.Join(slices.Sorted(slices.Values(keys)), ", ")
	case unique:
		return "as a set"
	case p.schema.Type == "object" && (p.schema.XMapType == nil || *p.schema.XMapType != "atomic"):
		return "by member"
	default:
		return "as a whole"
	}
}

// pruning compares what an object keeps besides its properties.
func (f *findings) pruning(a, b *place) {
	if a.types()&b.types()&objectType == 0 {
		return
	}
	if was, is := a.keepsUnknown(), b.keepsUnknown(); was != is && crd.Element(a.schema) == nil && crd.Element(b.schema) == nil {
		f.narrowed(was, "keeping unknown fields was %t, is %t", was, is)
	}
	// An embedded resource must have an apiVersion and a kind, and is pruned of neither.
	if was, is := a.schema.XEmbeddedResource, b.schema.XEmbeddedResource; was != is {
		f.narrowed(is || !b.keepsUnknown(), "being an embedded resource was %t, is %t", was, is)
	}
}
