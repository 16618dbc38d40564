package terraform

import (
	"encoding/json"
	"regexp"
	"strconv"
)

// member is a member of an object in Terraform's state.
type member struct {
	row
	in object
	// path has its names and indexes, each after a dot, and indexes the latter alone.
	path, indexes string
	// computed says that it, or something above it, may come from the provider.
	computed bool
}

// walk visits every member below a value of the state, and goes below those for which visit returns true.
func walk(s *step, value any, at member, visit func(member) bool) {
	below := func(key string, item any) {
		next := at
		if next.path += "." + key; s.op != InList {
			next.indexes += "." + key
		}
		walk(s.next, item, next, visit)
	}
	items, _ := value.([]any)
	members, _ := value.(object)
	switch s.op {
	case OnlyItem:
		walk(s.next, value, at, visit)
	case List, InList:
		for i, item := range items {
			below(strconv.Itoa(i), item)
		}
	case Map, Labels:
		for key, item := range members {
			below(key, item)
		}
	}
	if s.table == nil || members == nil {
		return
	}
	for _, r := range s.table.rows {
		if m := (member{r, members, at.path + "." + r.Name, at.indexes, at.computed || r.Computed}); r.step != nil && visit(m) {
			walk(r.step, members[r.Name], m, visit)
		}
	}
}

var notInKey = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// secretKey returns a member's key in the connection Secret if it is a computed secret. It is the one that upjet gives.
func (m member) secretKey() string {
	if !m.Hidden || !m.computed {
		return ""
	}
	return notInKey.ReplaceAllString("attribute"+m.path, "_")
}

// isText says whether Terraform holds the member as a string, which a connection detail has without JSON's quotes.
func (m member) isText() bool {
	s := m.step
	if s.op == SecretKey {
		s = s.next
	}
	return s.as == String || s.op == JSONText
}

// Unwrap takes out of the attributes of a state file the types that it has beside dynamic values.
func (k *Kind) Unwrap(state map[string]any) {
	walk(k.steps(), state, member{}, func(m member) bool {
		if wrapper, ok := m.in[m.Name].(object); ok && m.Dynamic {
			m.in[m.Name] = wrapper["value"]
		}
		return !m.Dynamic
	})
}

// Details returns the connection details in the attributes of a state file.
func (k *Kind) Details(state map[string]any) map[string][]byte { return k.details(state, true) }

// details takes dynamic values with their types beside them if typed is set.
func (k *Kind) details(state object, typed bool) map[string][]byte {
	details := map[string][]byte{}
	walk(k.steps(), state, member{}, func(m member) bool {
		value := m.in[m.Name]
		if wrapper, ok := value.(object); ok && m.Dynamic && typed {
			value = wrapper["value"]
		}
		keys := []string{m.secretKey()}
		if k.FromUpjet {
			if keys[0] = ""; m.isSecret() {
				m.addUpjetDetails(details, value)
			}
		}
		if m.Detail != "" {
			keys = append(keys, notInKey.ReplaceAllString(m.Detail+m.indexes, "_"))
		}
		for _, key := range keys {
			if text, ok := value.(string); key != "" && ok && (m.isText() || key != keys[0]) {
				details[key] = []byte(text)
			} else if key != "" && value != nil {
				details[key], _ = json.Marshal(value) // it came from JSON
			}
		}
		return !m.Dynamic
	})
	return details
}

// restore puts the computed secrets back into a state. If typed is set, it also gives dynamic values their types.
func (k *Kind) restore(state object, details map[string][]byte, typed bool) {
	walk(k.steps(), state, member{}, func(m member) bool {
		if text, ok := details[m.secretKey()]; k.FromUpjet && m.isSecret() {
			m.restoreUpjetDetails(details)
		} else if ok && m.isText() {
			m.in[m.Name] = string(text)
		} else if value, err := decode(text); err == nil && !k.FromUpjet {
			m.in[m.Name] = value
		}
		if value := m.in[m.Name]; value != nil && m.Dynamic && typed {
			m.in[m.Name] = object{"value": value, "type": typeOf(value)}
		}
		return !m.Dynamic
	})
}

// typeOf returns the type that Terraform gives a JSON value.
func typeOf(value any) any {
	switch v := value.(type) {
	case nil:
		return "dynamic"
	case string:
		return "string"
	case bool:
		return "bool"
	case []any:
		types := make([]any, len(v))
		for i, item := range v {
			types[i] = typeOf(item)
		}
		return []any{"tuple", types}
	case object:
		types := object{}
		for name, member := range v {
			types[name] = typeOf(member)
		}
		return []any{"object", types}
	default:
		return "number"
	}
}
