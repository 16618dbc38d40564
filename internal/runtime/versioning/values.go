package versioning

import (
	"maps"
	"slices"
	"strconv"

	"github.com/kindgen/kindgen/internal/runtime/terraform"
)

// converter converts values from one version of a kind to another, which it knows by their indexes.
type converter struct {
	*Kind
	from, to int
	// losses, if it is set, is told of each value that does not arrive.
	losses *losses
}

// cursor is a place in the types of a row: what is left of them in the two versions, once the outer lists and maps are opened.
type cursor struct {
	*Row
	from, to []Form
}

func (c converter) start(r *Row) cursor { return cursor{r, r.In[c.from].Type, r.In[c.to].Type} }

var anyJSON = []Form{Any}

// settled returns the cursor with the forms that apply to a value. Where one version takes any JSON, that is the form of
// the value or of the other version.
func (at cursor) settled(value any) cursor {
	if at.from[0] == Text && at.to[0] != String {
		at.from = at.from[1:]
	}
	if at.to[0] == Text && at.from[0] != String {
		at.to = at.to[1:]
	}
	_, isList := value.([]any)
	_, isObject := value.(object)
	switch from, to := at.from[0], at.to[0]; {
	case from == to:
	case from == Any && isList:
		at.from = []Form{List, Any}
	case from == Any && isObject:
		at.from = []Form{Map, Any}
	case to == Any && from.isList():
		at.to = []Form{List, Any}
	case to == Any && (from == Map || from == Object):
		at.to = []Form{Map, Any}
	}
	return at
}

// hasItems reports whether either side is a list. The other then counts as a list of one.
func (at cursor) hasItems() bool { return at.from[0].isList() || at.to[0].isList() }

func (at cursor) item() cursor {
	if at.from[0].isList() {
		at.from = at.from[1:]
	}
	if at.to[0].isList() {
		at.to = at.to[1:]
	}
	return at
}

// items returns a value as the list that it counts as.
func (at cursor) items(value any) ([]any, bool) {
	if !at.from[0].isList() {
		return []any{value}, true
	}
	items, ok := value.([]any)
	return items, ok
}

// hasMembers reports whether one side is an object, and the other an object or a map that can stand for one.
func (at cursor) hasMembers() bool {
	fits := func(t []Form) bool { return t[0] == Object || t[0] == Map && t[1].isScalar() }
	return fits(at.from) && fits(at.to) && (at.from[0] == Object || at.to[0] == Object)
}

func (at cursor) hasEntries() bool { return at.from[0] == Map && at.to[0] == Map }

func (at cursor) entry() cursor { return cursor{at.Row, at.from[1:], at.to[1:]} }

// field converts a member, which is nil if it is absent. So is the result.
func (c converter) field(r *Row, value any, m *memo) any {
	switch {
	case m.holdsFor(value):
		return m.Was
	case value == nil && r.Part && m != nil:
		if members, _ := c.value(c.start(r), object{}, m).(object); len(members) > 0 {
			return members
		}
	case value != nil:
		if out := c.value(c.start(r), value, m); out != nil {
			return out
		}
	}
	return c.defaultOf(r)
}

// defaultOf returns the value of a member that is absent. An object from before the member was added keeps the default
// that it got then, whatever later versions have.
func (c converter) defaultOf(r *Row) any {
	c.losses = nil
	if r.In[c.from].JSON == "" {
		for c.from++; c.from < c.to; c.from++ {
			if value, ok := parse(r.In[c.from].Default); ok {
				return c.value(c.start(r), value, nil)
			}
		}
	}
	value, _ := parse(r.In[c.to].Default)
	return value
}

// value converts a value with what a memo, which may be nil, remembers of it. It returns nil if there is no way to.
func (c converter) value(at cursor, value any, m *memo) any {
	if m.holdsFor(value) {
		return m.Was
	} else if value == nil || at.Same {
		return value
	}
	at = at.settled(value)
	members, isObject := value.(object)
	text, isText := value.(string)
	switch from, to := at.from[0], at.to[0]; {
	case from == Text:
		if held := c.value(cursor{at.Row, at.from[1:], anyJSON}, value, nil); held != nil {
			return spell(held)
		}
		return nil
	case to == Text:
		if held, ok := parse(text); ok || isText && text == "" {
			return c.value(cursor{at.Row, anyJSON, at.to[1:]}, held, nil)
		}
	case at.hasItems():
		return c.list(at, value, m)
	case at.hasMembers() && isObject:
		if members = c.members(c.table(at.Table), members, m); to == Map {
			// The table may take its values for any JSON, if a third version has JSON text here.
			return c.entries(cursor{at.Row, anyJSON, at.to[1:]}, members, nil)
		}
		return members
	case at.hasEntries() && isObject:
		return c.entries(at.entry(), members, m)
	case from == to && from != Object && from != Map, from.isScalar() && to == Any:
		return value
	case from.isScalar() && to.isScalar():
		if out, err := terraform.Rescale(value, terraform.Op(from), terraform.Op(to)); err == nil {
			return out
		}
	}
	c.losses.add(false)
	return nil
}

// list converts a value that is a list in either version. A list is given whole or not at all, since one with an item
// missing would pass for a whole one.
func (c converter) list(at cursor, value any, m *memo) any {
	items, ok := at.items(value)
	memos := m.ofItems(items, at.In[c.from].Keys)
	if !ok || len(items) > 1 && !at.to[0].isList() {
		c.losses.add(false)
	}
	if !ok || len(items) == 0 && !at.to[0].isList() {
		return nil
	} else if !at.to[0].isList() {
		defer c.losses.enter("[0]", "")()
		return c.value(at.item(), items[0], memos[0])
	}
	out := make([]any, len(items))
	for i, item := range items {
		leave := func() {}
		if at.from[0].isList() {
			leave = c.losses.enter("["+strconv.Itoa(i)+"]", "")
		}
		out[i] = c.value(at.item(), item, memos[i])
		if out[i] == nil && (item != nil || at.to[1] != Any) || at.to[0] == Keyed && lacksKey(out[i], at.In[c.to].Keys) {
			c.losses.add(false)
			leave()
			return nil
		}
		leave()
	}
	if m != nil && !at.from[0].isList() {
		out = append(out, m.Rest...)
	}
	return c.distinct(at, out)
}

// lacksKey reports whether an API server could not tell an item from the others, and so would refuse any update of the object.
func lacksKey(item any, keys []string) bool {
	members, _ := item.(object)
	return slices.ContainsFunc(keys, func(key string) bool { return members[key] == nil })
}

// distinct drops the items that an API server would refuse as repeats.
func (c converter) distinct(at cursor, items []any) []any {
	if at.to[0] == List {
		return items
	}
	seen := map[string]string{}
	return slices.DeleteFunc(items, func(item any) bool {
		identity := []any{item}
		if members, ok := item.(object); ok {
			identity = nil
			for _, key := range at.In[c.to].Keys {
				identity = append(identity, members[key])
			}
		}
		first, repeated := seen[spell(identity)]
		if !repeated {
			seen[spell(identity)] = spell(item)
		} else if first != spell(item) {
			c.losses.add(false)
		}
		return repeated
	})
}

func (c converter) members(t *Table, members object, m *memo) object {
	out, listed := object{}, map[string]bool{}
	for i := range t.Rows {
		r := &t.Rows[i]
		from, to := r.In[c.from], r.In[c.to]
		value := from.in(members)
		listed[from.JSON] = true
		leave := c.losses.enter("."+from.JSON, r.Name)
		if to.JSON != "" {
			if converted := c.field(r, value, m.of(to.JSON)); converted != nil {
				out[to.JSON] = converted
			}
		} else if value != nil && spell(value) != from.Default {
			c.losses.add(true)
		}
		leave()
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !listed[key] {
			leave := c.losses.enter("."+key, key)
			c.losses.add(true)
			leave()
		}
	}
	return out
}

// in returns the member's value in an object of its version.
func (p Place) in(members object) any {
	if p.JSON == "" {
		return nil
	}
	return members[p.JSON]
}

func (c converter) entries(at cursor, entries object, m *memo) object {
	out := object{}
	for _, key := range keysOfBoth(entries, m.fields()) {
		leave := c.losses.enter("["+strconv.Quote(key)+"]", "")
		if value := c.value(at, entries[key], m.of(key)); value != nil {
			out[key] = value
		}
		leave()
	}
	return out
}

func keysOfBoth[A, B any](a map[string]A, b map[string]B) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
