package model

// Rule is a CEL rule that a value must satisfy.
type Rule struct {
	Text, Message string
	// Paths, if there are any, lead from a struct to fields, in the source's names. Text and Message are then formats,
	// which take the JSON names of the paths.
	Paths [][]string
	// Names holds the JSON names of the fields that the rule names, at any depth below the value.
	Names []string
}

// Facts is what a provider's Go code says of a field that a CRD may, or may not, be able to carry.
type Facts struct {
	// Block says that the field has members of its own in the provider.
	ForceNew, Block bool
	// Default is JSON.
	Default   any
	Relations []Relation
}

// Relation ties a field to others. A key leads from the resource to one, with a 0 after each block.
type Relation struct {
	Kind RelationKind
	Keys []string
}

// RelationKind is named as in the SDK.
type RelationKind int

// The kinds of relation.
const (
	ConflictsWith RelationKind = iota
	ExactlyOneOf
	AtLeastOneOf
	RequiredWith
)

// Column is a column that kubectl get prints.
type Column struct {
	Name string
	// Path leads to a scalar: in a Resource by the source's names, and in a Kind by JSON names from the object's root.
	Path []string
	// Type is as a CRD spells it.
	Type   string
	InSpec bool
}

// JSONPath returns the JSON names of a path in the source's names.
func (s *Struct) JSONPath(path []string) []string {
	names := make([]string, len(path))
	for i, name := range path {
		f := s.Field(name)
		names[i], s = f.JSONName, f.Type.Leaf().Struct
	}
	return names
}

// Convert returns a JSON value of type t, which has the source's names, with other names for its members and with each
// item or member converted. Anything else is returned as it is.
func (t *Type) Convert(value any, name func(*Field) string, convert func(*Type, any) any) any {
	items, isList := value.([]any)
	entries, isObject := value.(map[string]any)
	switch {
	case isList && t.Elem != nil:
		out := make([]any, len(items))
		for i, item := range items {
			out[i] = convert(t.Elem, item)
		}
		return out
	case isObject && (t.Elem != nil || t.Struct != nil):
		out := make(map[string]any, len(entries))
		for key, entry := range entries {
			if t.Elem != nil {
				out[key] = convert(t.Elem, entry)
			} else if f := t.Struct.Field(key); f != nil {
				out[name(f)] = convert(f.Type, entry)
			}
		}
		return out
	default:
		return value
	}
}
