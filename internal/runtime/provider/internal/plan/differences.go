package plan

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// Difference is a settable field, or a key of a map in one, that has another value after a change.
type Difference struct {
	// Steps are names, keys and indexes. An item of a set has none of its own.
	Steps         []string
	Before, After cty.Value
	// Secret says that the values must not be shown. The steps then end at the secret field, as its keys may be secret too.
	Secret bool
}

// Differences compares two values of a resource. With legacy set, a zero value is the same as null.
func (f *Field) Differences(before, after cty.Value, legacy bool) []Difference {
	c := comparer{legacy: legacy}
	c.objects(f, nil, before, after)
	return c.found
}

type comparer struct {
	legacy bool
	found  []Difference
}

func (c *comparer) objects(f *Field, steps []string, before, after cty.Value) {
	for _, m := range f.Members {
		if m.Settable() {
			c.field(m, append(slices.Clip(steps), m.Name), m.in(before), m.in(after))
		}
	}
}

func (c *comparer) field(f *Field, steps []string, before, after cty.Value) {
	known := len(c.found)
	switch {
	case before.RawEquals(after), (c.legacy || f.Block) && IsZero(before) && IsZero(after):
	case f.Secret():
		c.found = append(c.found, Difference{steps, before, after, true})
	case f.Nesting == Plain:
		c.plain(steps, before, after)
	case !after.IsKnown():
		c.found = append(c.found, Difference{steps, before, after, f.holdsSecret()})
	default:
		was, now := f.items(before), f.items(after)
		for _, p := range f.match(was, now, c.legacy) {
			c.objects(f, append(slices.Clip(steps), p.steps...), p.before, p.after)
		}
		// An object may come or go with nothing in it.
		if len(c.found) == known && (len(was) != len(now) || before.IsNull() != after.IsNull()) {
			c.found = append(c.found, Difference{steps, before, after, f.holdsSecret()})
		}
	}
}

func (f *Field) holdsSecret() bool {
	return f.Secret() || slices.ContainsFunc(f.Members, (*Field).holdsSecret)
}

// plain goes into the keys of maps and objects, and takes any other value whole.
func (c *comparer) plain(steps []string, before, after cty.Value) {
	hasKeys := func(v cty.Value) bool {
		return !v.IsNull() && v.IsKnown() && (v.Type().IsMapType() || v.Type().IsObjectType())
	}
	switch {
	case before.RawEquals(after), before.IsNull() && after.IsNull():
	case hasKeys(before) && hasKeys(after) && before.LengthInt()+after.LengthInt() > 0:
		was, now, keys := before.AsValueMap(), after.AsValueMap(), map[string]cty.Value{}
		maps.Copy(keys, was)
		maps.Copy(keys, now)
		in := func(values map[string]cty.Value, key string) cty.Value {
			if v, ok := values[key]; ok {
				return v
			}
			return cty.NullVal(cty.DynamicPseudoType)
		}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			c.plain(append(slices.Clip(steps), key), in(was, key), in(now, key))
		}
	default:
		c.found = append(c.found, Difference{Steps: steps, Before: before, After: after})
	}
}

// matched is a nested object before and after. One of the two may be null.
type matched struct {
	steps         []string
	before, after cty.Value
}

// match pairs nested objects: those of a map by key, those of a list by position, and those of a set if they are the same
// in all that is settable, or are the only two that are not.
func (f *Field) match(was, now []item, legacy bool) (pairs []matched) {
	null := cty.NullVal(f.item)
	same := func(a, b item) bool { return a.key == b.key }
	if f.Nesting == Set {
		same = func(a, b item) bool {
			return !slices.ContainsFunc(f.Differences(a.value, b.value, legacy), func(d Difference) bool { return d.After.IsKnown() })
		}
	}
	add := func(key string, before, after cty.Value) {
		if pairs = append(pairs, matched{nil, before, after}); f.Nesting == Map {
			pairs[len(pairs)-1].steps = []string{key}
		} else if f.Nesting == List {
			pairs[len(pairs)-1].steps = []string{strconv.Itoa(len(pairs) - 1)}
		}
	}
	var added []item
	for _, b := range now {
		if i := slices.IndexFunc(was, func(a item) bool { return same(a, b) }); i >= 0 {
			add(b.key, was[i].value, b.value)
			was = slices.Delete(was, i, i+1)
		} else {
			added = append(added, b)
		}
	}
	if f.Nesting == Set && len(was) == 1 && len(added) == 1 {
		add("", was[0].value, added[0].value)
		return pairs
	}
	for _, a := range was {
		add(a.key, a.value, null)
	}
	for _, b := range added {
		add(b.key, null, b.value)
	}
	return pairs
}
