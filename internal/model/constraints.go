package model

// Rule is a CEL rule that a value must satisfy.
type Rule struct {
	Text, Message string
	// Names holds the JSON names of the fields that the rule names, at any depth below the value.
	Names []string
}

// Pending is what a field asks of the stage that makes rules, which comes after the names. Naming reads it, to give
// subtrees that will have different rules different Go types.
type Pending struct {
	// Immutable is what a hint says, if one does.
	Immutable *bool
	// Rules are those of its validation blocks.
	Rules []Rule
	// InUnkeyedList says that a list with no keys is above it, where nothing can be immutable.
	InUnkeyedList bool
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
