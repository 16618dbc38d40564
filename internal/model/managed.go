package model

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
)

// Managed is what a Crossplane provider needs to know of a resource.
type Managed struct {
	// NameAttribute is the top-level field that holds the external name, if any does.
	NameAttribute string
	// NameIsSettable says that it is an argument, and HasID that Terraform's state has an id that is text.
	NameIsSettable, HasID bool
	// ImportID has {external_name} and the names of top-level fields in braces. It is empty if there is no import.
	ImportID string
	// ObjectName says that the external name starts as the object's own name, and NameInGo that only the user's Go code
	// can say what it is.
	ObjectName, NameInGo bool
	// ConfigGroup is the API group of its provider configs.
	ConfigGroup string
	// FromUpjet says that its objects and their Secrets may come from a provider that ran on upjet, and may go back to it.
	FromUpjet bool
	// HasDeletionPolicy says that spec has that field, and a providerConfigRef with no kind. CrossplaneConditions says that
	// the conditions have Crossplane's Go type, and not that of metav1. Both are set with the layout.
	HasDeletionPolicy, CrossplaneConditions bool
}

// ManagedField is what a Crossplane provider needs to know of a field.
type ManagedField struct {
	// Needed says that the provider requires it, though spec may leave it out.
	Needed     bool
	NoLateInit bool
	// Detail is its key in the connection Secret.
	Detail string
	// References has one entry for each kind that the field can take its value from.
	References []Reference
	// GivenCompanions holds the JSON names that hints give to its reference and its selector.
	GivenCompanions [3]string
	// CompanionGoNames are set by naming, for the fields that CompanionSuffixes stands for.
	CompanionGoNames [3]string
	// HoldsRules says that the object in the field has rules, which one that late initialisation makes might break.
	HoldsRules bool
}

// Reference says which objects a field can take its value from.
type Reference struct {
	// Attribute is a field's label, or empty for the external name.
	Resource, Attribute string
	// Extractor, if set, names a Go function that gives the value instead.
	Extractor string
	Range     hcl.Range `json:"-"`
}

// ResolvedReference is a field's References with the paths and the kinds that their names stand for.
type ResolvedReference struct {
	// Path has JSON names from spec.forProvider. A * stands for a list or map.
	Path    []string
	Targets []ReferenceTarget
	// Ref and Selector are the JSON names of the fields beside it, where those do not follow from its own.
	Ref, Selector string
	// Many says that the field is a list, and Number that it holds numbers.
	Many, Number bool
}

// ReferenceTarget is a version of a kind.
type ReferenceTarget struct {
	Group, Version, Name string
	Namespaced           bool
	// From is a path like a ResolvedReference's, from status.atProvider. It is nil for the external name.
	From      []string
	Extractor string
}

// EnsureManaged returns the field's ManagedField, which it makes if there is none.
func (f *Field) EnsureManaged() *ManagedField {
	if f.Managed == nil {
		f.Managed = &ManagedField{}
	}
	return f.Managed
}

// IsNeeded reports whether the provider requires the field.
func (f *Field) IsNeeded() bool { return f.Required || f.Managed != nil && f.Managed.Needed }

// IsReferenced reports whether the field has a reference beside it.
func (f *Field) IsReferenced() bool { return f.Managed != nil && f.Managed.References != nil }

// CompanionSuffixes returns what the names of the fields beside a referenced one have after its own: those of its reference,
// of its selector and, if it can refer to several kinds, of the field that picks one.
func (f *Field) CompanionSuffixes() []string {
	if !f.IsReferenced() {
		return nil
	}
	suffixes := []string{"Ref", "Selector"}
	if f.Type.Elem != nil {
		suffixes[0] = "Refs"
	}
	if len(f.Managed.References) > 1 {
		suffixes = append(suffixes, "RefKind")
	}
	return suffixes
}

// CompanionNames returns the JSON names of the fields that CompanionSuffixes stands for.
func (f *Field) CompanionNames() []string {
	names := f.CompanionSuffixes()
	for i, suffix := range names {
		names[i] = cmp.Or(f.Managed.GivenCompanions[i], f.JSONName+suffix)
	}
	return names
}
