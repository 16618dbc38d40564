package rules

import (
	"fmt"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// The rules here are made without the compiler, which takes a millisecond for each. A test holds their costs to its own.

const unkeyed = "it is in a list with no keys, whose items have no old value. Write list_keys on the list, or make the whole list immutable."

// Unchanged returns the rule that keeps a field's value as it is.
func (v View) Unchanged(f *model.Field, p Place) (model.Rule, Cost, string) {
	if p.Unkeyed {
		return model.Rule{}, 0, unkeyed
	}
	t := v.Type(f)
	if isRaw(t) {
		return model.Rule{}, 0, raw
	}
	cost, problem := v.priced(2+(v.maxSize(t)+9)/10, t, p)
	return model.Rule{Text: "self == oldSelf", Message: "cannot be changed once set"}, cost, problem
}

// Path leads from a struct down through objects to a field.
type Path []*model.Field

// maker makes a rule on a struct, and adds up its cost.
type maker struct {
	View
	rule    model.Rule
	cost    uint64
	problem string
}

// name returns what stands for a path in the rule's text and message.
func (m *maker) name(path Path) string {
	names := make([]string, len(path))
	for i, f := range path {
		if names[i] = f.Name; m.problem == "" {
			m.problem = m.Unseen(f)
		}
	}
	m.rule.Paths = append(m.rule.Paths, names)
	return fmt.Sprintf("%%[%d]s", len(m.rule.Paths))
}

// has returns the test that self or oldSelf has the path.
func (m *maker) has(root string, path Path) string {
	var tests []string
	for i, f := range path {
		if !f.Required || i == len(path)-1 {
			tests = append(tests, "has("+root+"."+m.name(path[:i+1])+")")
			m.cost += uint64(i + 1)
		}
	}
	return strings.Join(tests, " && ")
}

func (m *maker) not(test string) string {
	if m.cost++; strings.Contains(test, " ") {
		return "!(" + test + ")"
	}
	return "!" + test
}

func (m *maker) done(holder *model.Struct, p Place) (model.Rule, Cost, string) {
	if m.problem != "" {
		return model.Rule{}, 0, m.problem
	}
	cost, problem := m.priced(m.cost, &model.Type{Form: model.Object, Struct: holder}, p)
	return m.rule, cost, problem
}

// Kept returns the rule that keeps the first field of a path for as long as it holds the last. A rule on a value does
// not run when the value, or an object above it, is removed.
func (v View) Kept(holder *model.Struct, path Path, p Place) (model.Rule, Cost, string) {
	m := &maker{View: v}
	m.rule.Text = m.not(m.has("oldSelf", path)) + " || " + m.has("self", path[:1])
	m.rule.Message = m.name(path) + " cannot be removed once set"
	return m.done(holder, p)
}

// Spell returns a rule of a struct with the JSON names of its paths in its text and message.
func Spell(rule model.Rule, s *model.Struct) model.Rule {
	if rule.Paths == nil {
		return rule
	}
	var escaped, plain []any
	for _, path := range rule.Paths {
		names := s.JSONPath(path)
		plain, rule.Names = append(plain, strings.Join(names, ".")), append(rule.Names, names...)
		for i, name := range names {
			names[i] = Escape(name)
		}
		escaped = append(escaped, strings.Join(names, "."))
	}
	return model.Rule{Text: fmt.Sprintf(rule.Text, escaped...), Message: fmt.Sprintf(rule.Message, plain...), Names: rule.Names}
}
