package hints

import (
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// metaTypes holds the types of metav1 that replace a struct, by the outline that the struct must have.
var metaTypes = map[string]model.Form{
	"{lastTransitionTime!time message!string observedGeneration:int reason!string status!string type!string}": model.Condition,
	"{matchExpressions:list({key!string operator!string values:list(string)}) matchLabels:map(string)}":       model.LabelSelector,
}

// markKnownTypes marks the structs that one of metav1's types can stand for. It runs after hints, so that a hint on a
// struct or its members keeps the struct.
func markKnownTypes(s *model.Struct) {
	for _, f := range s.Fields {
		leaf := f.Type.Leaf()
		if leaf.Struct == nil || leaf.GoType != nil {
			continue
		}
		if form, ok := metaTypes[outline(leaf, 2)]; ok && f.GivenTypeName == nil {
			leaf.Struct.KnownType = form
		} else {
			markKnownTypes(leaf.Struct)
		}
	}
}

// outline spells out a type to a depth of structs, with a ? for whatever a known type could not stand for.
func outline(t *model.Type, depth int) string {
	switch {
	case t.GoType != nil, t.Elem != nil && t.Elem.Nullable, t.Struct != nil && (t.Struct.Open || depth == 0):
		return "?"
	case t.Elem != nil:
		return strings.Replace(string(t.Form), "set", "list", 1) + "(" + outline(t.Elem, depth) + ")"
	case t.Struct == nil:
		return string(t.Form)
	}
	var members []string
	for _, f := range t.Struct.Fields {
		mark := ":"
		if f.GivenGoName != nil || f.GivenTypeName != nil || f.Required && !f.ByValue {
			mark = "?"
		} else if f.Required {
			mark = "!"
		}
		members = append(members, f.Name+mark+outline(f.Type, depth-1))
	}
	return "{" + strings.Join(members, " ") + "}"
}
