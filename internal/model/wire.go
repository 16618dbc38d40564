package model

import (
	"slices"
	"strings"
)

// Wire is the shape in which Terraform holds a value. Hints do not change it.
type Wire struct {
	// Form is String, Bool, Number, Any, List, Map or Object.
	Form Form
	Elem *Wire
	// Members are those of an Object, sorted by name. Origin is Block for a block, Member for an object type, and
	// Attribute for a nested type.
	Members []WireMember
	Origin  Origin
	// Computed is what an attribute's schema says, and Set that a List is a set of objects.
	Computed, Set bool
}

// WireMember is a member of an object.
type WireMember struct {
	Name string
	*Wire
}

// Member returns the member with this name, or nil.
func (w *Wire) Member(name string) *Wire {
	i, ok := slices.BinarySearchFunc(w.Members, name, func(m WireMember, name string) int { return strings.Compare(m.Name, name) })
	if !ok {
		return nil
	}
	return w.Members[i].Wire
}

// Provider is an entry of required_providers. It has a Version only if it is pinned.
type Provider struct{ Name, Source, Version string }
