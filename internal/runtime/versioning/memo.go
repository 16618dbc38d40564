package versioning

// memo is what converting a value from the version that an object has would not give back of another version. It has
// either If, or some of the fields after Was. Memos are stored in clusters.
type memo struct {
	// Was is the other version's value, or nil for none. It counts only while this version has the value that If is the
	// digest of, so that it never takes the place of an edit.
	If  string `json:"if,omitempty"`
	Was any    `json:"was,omitempty"`
	// Fields holds the memos of the members of an object, by the other version's names, or of the entries of a map.
	Fields map[string]*memo `json:"fields,omitempty"`
	// Items has an entry for each item of a list. Rest holds the other version's further items, if this one has room for one.
	Items []item `json:"items,omitempty"`
	Rest  []any  `json:"rest,omitempty"`
}

func digest(value any) string {
	if value == nil {
		return "absent"
	}
	return hash(spell(value), 11)
}

// The methods of a memo take nil for one that has nothing.

func (m *memo) holdsFor(value any) bool { return m != nil && m.If != "" && m.If == digest(value) }

func (m *memo) fields() map[string]*memo {
	if m == nil {
		return nil
	}
	return m.Fields
}

func (m *memo) of(name string) *memo { return m.fields()[name] }

// with returns the memo with that of a member, which may be nil.
func (m *memo) with(name string, member *memo) *memo {
	if member == nil {
		return m
	} else if m == nil {
		m = &memo{Fields: map[string]*memo{}}
	}
	m.Fields[name] = member
	return m
}

// remember returns the memo with which convert gives want. It is as fine as it can be, so that an edit of one part leaves
// what is remembered of the others.
func (c converter) remember(at cursor, value, want any, convert func(*memo) any) *memo {
	if equal(convert(nil), want) {
		return nil
	}
	if value != nil && !at.Same {
		if m := c.rememberParts(at.settled(value), value, want); m != nil && equal(convert(m), want) {
			return m
		}
	}
	return &memo{If: digest(value), Was: want}
}

func (c converter) rememberValue(at cursor, value, want any) *memo {
	return c.remember(at, value, want, func(m *memo) any { return c.value(at, value, m) })
}

func (c converter) rememberParts(at cursor, value, want any) (m *memo) {
	members, isObject := value.(object)
	wanted, wantsObject := want.(object)
	switch {
	case at.hasItems():
		return c.rememberItems(at, value, want)
	case !isObject || !wantsObject:
	case at.hasMembers():
		return c.rememberMembers(c.table(at.Table), members, wanted)
	case at.hasEntries():
		for _, key := range keysOfBoth(members, wanted) {
			m = m.with(key, c.rememberValue(at.entry(), members[key], wanted[key]))
		}
	}
	return m
}

func (c converter) rememberMembers(t *Table, members, wanted object) (m *memo) {
	for i := range t.Rows {
		if r := &t.Rows[i]; r.In[c.to].JSON != "" {
			value, want := r.In[c.from].in(members), r.In[c.to].in(wanted)
			m = m.with(r.In[c.to].JSON, c.remember(c.start(r), value, want, func(m *memo) any {
				if out := c.field(r, value, m); !r.Part || want != nil || !isEmpty(out) {
					return out
				}
				// Go would leave it out.
				return nil
			}))
		}
	}
	return m
}

// isEmpty reports whether a value is an object with nothing in it but empty objects.
func isEmpty(value any) bool {
	members, isObject := value.(object)
	for _, member := range members {
		if !isEmpty(member) {
			return false
		}
	}
	return isObject
}

func (c converter) rememberItems(at cursor, value, want any) *memo {
	items, _ := at.items(value)
	wanted, _ := want.([]any)
	if !at.to[0].isList() {
		wanted = []any{want}
	}
	m := &memo{}
	if !at.from[0].isList() && len(wanted) > 1 {
		wanted, m.Rest = wanted[:1], wanted[1:]
	}
	for i, one := range items {
		if m.Items = append(m.Items, item{Marks: marksOf(one, at.In[c.from].Keys)}); i < len(wanted) {
			m.Items[i].Memo = c.rememberValue(at.item(), one, wanted[i])
		}
	}
	return m
}
