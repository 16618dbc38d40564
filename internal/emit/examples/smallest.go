package examples

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindgen/kindgen/internal/model"
)

// maker makes the smallest values for the types of spec.
type maker struct {
	refusal Refusal
	// broken holds the rules that no value was found for.
	broken []string
}

// value returns a small value of a type. Values for different n differ, if the type has so many.
func (m *maker) value(t *model.Type, n int) any {
	switch {
	case t.Elem != nil:
		// An empty list would be smaller, but shows nothing, and a provider that requires one wants an item.
		return m.collection(t, max(t.MinItems, 1))
	case t.Struct != nil:
		return m.object(t.Struct, nil, n)
	default:
		return scalar(t, n)
	}
}

// mostItems bounds a collection, since a schema may ask for any number of items.
const mostItems = 1000

func (m *maker) collection(t *model.Type, count int64) any {
	if count = min(count, mostItems); t.MaxItems != nil {
		count = min(count, *t.MaxItems)
	}
	items, entries := []any{}, object{}
	for i := range int(count) {
		var item any
		if t.Keys != nil {
			item = m.object(t.Elem.Struct, t.Keys, i)
		} else {
			item = m.value(t.Elem, i)
		}
		items, entries[nth("key", i)] = append(items, item), item
	}
	if t.Form == model.Map {
		return entries
	}
	return items
}

func (m *maker) object(s *model.Struct, keys []string, n int) object {
	members := object{}
	for _, f := range s.Fields {
		if f.IsNeeded() && f.Default == nil || slices.Contains(keys, f.JSONName) {
			members[f.JSONName] = m.field(f, n)
		}
	}
	// Each round takes the first change of one member that leaves fewer rules broken.
	self := &model.Type{Form: model.Object, Struct: s}
	for broken := m.refusing(self, nil, members); len(broken) > 0; {
		before := len(broken)
		for changed := range m.changes(s, members, broken[0]) {
			if left := m.refusing(self, nil, changed); len(left) < before {
				members, broken = changed, left
				break
			}
		}
		if len(broken) == before {
			break
		}
	}
	return members
}

// field returns a value that passes the field's own rules, if one is found.
func (m *maker) field(f *model.Field, n int) any {
	t := f.Type
	value := m.value(t, n)
	if broken := m.refusing(t, f.Rules, value); len(broken) > 0 {
		for _, other := range m.variants(t, broken[0]) {
			if len(m.refusing(t, f.Rules, other)) == 0 {
				return other
			}
		}
	}
	return value
}

// changes yields an object with one of the members that a rule names set to another value.
func (m *maker) changes(s *model.Struct, members object, rule model.Rule) func(yield func(object) bool) {
	return func(yield func(object) bool) {
		for _, f := range s.Fields {
			if !slices.Contains(rule.Names, f.JSONName) {
				continue
			}
			for _, value := range append([]any{m.field(f, 0)}, m.variants(f.Type, rule)...) {
				changed := maps.Clone(members)
				if changed[f.JSONName] = value; len(m.refusing(f.Type, f.Rules, value)) == 0 && !yield(changed) {
					return
				}
			}
		}
	}
}

// variants returns values of a type that may pass a rule.
func (m *maker) variants(t *model.Type, rule model.Rule) (values []any) {
	const most = 40
	switch {
	case t.IsSequence():
		for count := range int64(4) {
			values = append(values, m.collection(t, t.MinItems+count))
		}
		if t.MinItems <= 1 && (t.MaxItems == nil || *t.MaxItems > 0) {
			for _, item := range m.variants(t.Elem, rule) {
				values = append(values, []any{item})
			}
		}
	case t.Elem != nil:
		values = []any{m.collection(t, t.MinItems), m.collection(t, t.MinItems+2)}
	case t.Struct != nil:
		for changed := range m.changes(t.Struct, m.object(t.Struct, nil, 0), rule) {
			if values = append(values, changed); len(values) == most {
				break
			}
		}
	default:
		values = scalarsIn(t, rule.Text)
	}
	return values
}

// refusing returns the rules of a value and of its struct that refuse it once it has its defaults.
func (m *maker) refusing(t *model.Type, own []model.Rule, value any) (broken []model.Rule) {
	if t.Struct != nil {
		own = slices.Concat(own, t.Struct.Rules)
	}
	for _, rule := range own {
		// A rule about change does not run on a new object.
		if !strings.Contains(rule.Text, "oldSelf") && m.refusal(rule, t, defaulted(t, value)) != "" {
			broken = append(broken, rule)
		}
	}
	return broken
}

// defaulted returns a copy of a value with the defaults that a server would fill in.
func defaulted(t *model.Type, value any) any {
	var fill func(_ *model.Field, t *model.Type, value any)
	fill = func(_ *model.Field, t *model.Type, value any) {
		if members, ok := value.(object); ok && t.Struct != nil {
			for _, f := range t.Struct.Fields {
				if members[f.JSONName] == nil && f.Default != nil {
					members[f.JSONName] = runtime.DeepCopyJSONValue(f.Default)
				}
			}
		}
		t.Visit(value, fill)
	}
	value = runtime.DeepCopyJSONValue(value)
	fill(nil, t, value)
	return value
}

// check notes the rules that a value, or any below it, breaks once it has its defaults.
func (m *maker) check(t *model.Type, value any) { m.checkBelow(t, nil, defaulted(t, value)) }

func (m *maker) checkBelow(t *model.Type, own []model.Rule, value any) {
	for _, rule := range m.refusing(t, own, value) {
		m.broken = append(m.broken, rule.Text)
	}
	t.Visit(value, func(f *model.Field, t *model.Type, below any) {
		if f == nil {
			m.checkBelow(t, nil, below)
		} else {
			m.checkBelow(f.Type, f.Rules, below)
		}
	})
}
