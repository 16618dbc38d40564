// Package model holds what readers produce and writers consume: resources, their types, and the named API.
package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Given is a value written in gen.hcl, with its place there. A nil *Given means that none was written.
type Given[T any] struct {
	Value T
	Range hcl.Range
}

// Or returns the given value, or fallback if there is none.
func (g *Given[T]) Or(fallback T) T {
	if g == nil {
		return fallback
	}
	return g.Value
}

// At returns the place of the given value, or nil if there is none.
func (g *Given[T]) At() *hcl.Range {
	if g == nil {
		return nil
	}
	return &g.Range
}

// Form is what sort of value a Type describes. Its text is its spelling in a type hint.
type Form string

// The forms.
const (
	String      Form = "string"
	Bool        Form = "bool"
	Number      Form = "number"
	Int         Form = "int"
	Int32       Form = "int32"
	IntOrString Form = "int_or_string"
	Quantity    Form = "quantity"
	Duration    Form = "duration"
	Time        Form = "time"
	Any         Form = "any"
	Object      Form = "object"
	List        Form = "list"
	Set         Form = "set"
	Map         Form = "map"

	// These are types of metav1. No hint spells them.
	Condition     Form = "metav1.Condition"
	LabelSelector Form = "metav1.LabelSelector"
	ObjectMeta    Form = "metav1.ObjectMeta"
)

// Scalars lists the forms that hold one string, number or boolean.
var Scalars = []Form{String, Bool, Number, Int, Int32, IntOrString, Quantity, Duration, Time}

// Type describes a value. Only Struct.Fields are ever changed in place; a stage that wants another Type makes one.
type Type struct {
	Form Form
	// Elem is the element of a List, Set or Map.
	Elem *Type
	// Struct holds an Object's members. An Object without one is free-form.
	Struct *Struct
	// MinItems and MaxItems limit a List, Set or Map.
	MinItems int64
	MaxItems *int64
	// Keys names the members that identify an item of a List.
	Keys []string
	// Unordered says that a List in spec stands for a set.
	Unordered bool
	// Limits is what a scalar must satisfy.
	Limits Limits
	// Enum gives a String a Go type of its own.
	Enum *Enum
	// GoType is an existing Go type that stands for a leaf.
	GoType *GoType
	// Nullable says that null is a value, and Atomic that server-side apply replaces an object or map whole.
	Nullable, Atomic bool
}

// GoType names a Go type. A predeclared one has no Import.
type GoType struct {
	Import, Name string
	// Builders is the package with its apply configuration. Only a type that known_types chose has one.
	Builders string
}

// IsScalar reports whether t holds one string, number or boolean.
func (t *Type) IsScalar() bool { return slices.Contains(Scalars, t.Form) }

// IsSequence reports whether t is a List or a Set.
func (t *Type) IsSequence() bool { return t.Form == List || t.Form == Set }

// ListType returns how server-side apply merges t, or nothing if it replaces it whole or t is no list.
func (t *Type) ListType() string {
	switch {
	case len(t.Keys) > 0:
		return "map"
	case t.Form == Set && t.Elem.IsScalar():
		return "set"
	default:
		return ""
	}
}

// Leaf returns what t holds once every list, set and map is opened.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// WithLeaf returns t's lists, sets and maps around another leaf.
func (t *Type) WithLeaf(leaf *Type) *Type {
	if t.Elem == nil {
		return leaf
	}
	c := *t
	c.Elem = t.Elem.WithLeaf(leaf)
	return &c
}

// WithStruct returns t with the members of s in the object at its leaf.
func (t *Type) WithStruct(s *Struct) *Type {
	leaf := *t.Leaf()
	leaf.Struct = s
	return t.WithLeaf(&leaf)
}

// Members returns the fields of the object at t's leaf, if it is one.
func (t *Type) Members() []*Field {
	if s := t.Leaf().Struct; s != nil {
		return s.Fields
	}
	return nil
}

// Any reports whether a field at any depth below t satisfies the test.
func (t *Type) Any(test func(*Field) bool) bool {
	return slices.ContainsFunc(t.Members(), func(f *Field) bool { return test(f) || f.Type.Any(test) })
}

// HasSecret reports whether a field at any depth below t is secret.
func (t *Type) HasSecret() bool { return t.Any(func(f *Field) bool { return f.Secret }) }

// String spells t as a type hint would, without members.
func (t *Type) String() string {
	if t.Elem != nil {
		return string(t.Form) + "(" + t.Elem.String() + ")"
	}
	return string(t.Form)
}

// Decl is what naming gives a Go type. Below a GoType it stays empty, since nothing there is declared.
type Decl struct {
	// Name is the type's name, and ObservationName that of its counterpart in status, where it has one.
	Name, ObservationName string
	// InitName is the name of its counterpart in a managed resource's initProvider.
	InitName string
	// Doc completes a sentence that starts with the name.
	Doc string
}

// Struct is the members of an object. Readers give each use its own; naming makes equal ones one. Structs that differ
// may still have one name, and so be uses of one Go type.
type Struct struct {
	Decl
	Fields []*Field
	// Open says that the object keeps keys that are not among its fields.
	Open bool
	// KnownType is the type of metav1 that can stand for it, if one can. Naming puts that in its place.
	KnownType Form
	// Candidates holds, with known_types, the types of Kubernetes' own that it may be, the likeliest first.
	Candidates []Candidate
	// Description is what a CRD says of the items of a list, or the values of a map, apart from the field that holds them.
	Description string
	// IsSecretRef says that it names a Secret, and stands in spec for one value of the source.
	IsSecretRef bool
	// Rules are set only in spec, once the kind is laid out.
	Rules []Rule
}

// Field returns the field that the source calls name, or nil.
func (s *Struct) Field(name string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Name == name && !f.Companion }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// JSONField returns the field with this JSON name, or nil.
func (s *Struct) JSONField(name string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.JSONName == name }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Clone returns a copy of s whose fields and rules can be changed without changing those of s.
func (s *Struct) Clone() *Struct {
	c := *s
	c.Rules, c.Fields = slices.Clip(s.Rules), make([]*Field, len(s.Fields))
	for i, f := range s.Fields {
		c.Fields[i] = new(*f)
		c.Fields[i].Rules = slices.Clip(f.Rules)
	}
	return &c
}

// OpenField is the Go field that holds the other keys of an Open struct.
const OpenField = "AdditionalProperties"

var tagName = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+\-./:;<=>?@\[\]^_{|}~ ]+$`)

// Taggable reports whether encoding/json takes the name from a struct tag, so that a Field can have it.
func Taggable(jsonName string) bool { return jsonName != "-" && tagName.MatchString(jsonName) }

// Enum is the values of a string, and the Go constant for each.
type Enum struct {
	Decl
	Values, Constants []string
}

// Field is a member of an object.
type Field struct {
	// Name is the source's own name, which gen.hcl paths use.
	Name        string
	Type        *Type
	Description string
	// Documented is what the provider's docs say of a field that its schema does not describe. Unlike a Description, it
	// never makes two objects different Go types.
	Documented string
	// Bounds tells, in sentences, the default and the limits that a published CRD gives it. Nor does this make two types.
	Bounds     string
	Deprecated bool
	Required   bool
	// Settable fields are in spec, provided that every field above them is.
	Settable bool
	// Secret fields are not in status. On an object it only says that its members inherited it.
	Secret bool
	// WriteOnly fields are never reported back.
	WriteOnly bool
	// Origin says where Settable and Secret came from, which decides how hints combine with them.
	Origin Origin
	// Default, which is JSON, and Rules hold in spec. Until the kind is laid out, Default has the source's names, and
	// there are no Rules.
	Default any
	Rules   []Rule
	// Pending is set if hints or Facts may give it rules.
	Pending *Pending
	Facts   *Facts
	Managed *ManagedField

	// Overrides from gen.hcl.
	GivenJSONName, GivenGoName, GivenTypeName *Given[string]
	// RenamedFrom is the name that the source had for it in older versions of its kind.
	RenamedFrom *Given[string]

	// JSONName and GoName are set by naming, unless the source dictates the first.
	JSONName, GoName string
	// Companion marks a field that is not the source's, but the reference or selector beside the one called CompanionOf.
	// CompanionRole is its place among that field's CompanionNames.
	Companion     bool
	CompanionOf   string
	CompanionRole int
	// ByValue makes the Go field a value where it would be a pointer.
	ByValue bool
	// NullDiffers says that a server keeps a null in it, but fills in a default if it is absent.
	NullDiffers bool
	// Empty and Fits32 are set with known_types. The second says that the limits of its integers keep them within 32 bits.
	Empty  *Emptiness
	Fits32 bool
}

// Origin is how much a source says about a field.
type Origin uint8

// The origins.
const (
	// Attribute fields carry flags of their own.
	Attribute Origin = iota
	// Block fields have no flags: they are settable if a member is.
	Block
	// Member fields belong to an object type, where a dump drops every flag, sensitive included.
	Member
)

// IsSecretRef reports whether spec holds a reference to a Secret in place of the field's value.
func (f *Field) IsSecretRef() bool { return f.Secret && f.Type.Leaf().Struct == nil }

// SourceStruct returns the members of a field of spec that come from the source, and nil for a reference to a Secret.
func (f *Field) SourceStruct() *Struct {
	if s := f.Type.Leaf().Struct; s != nil && !s.IsSecretRef {
		return s
	}
	return nil
}

// IsAlwaysWritten reports whether Go writes the field even when it has its zero value.
func (f *Field) IsAlwaysWritten() bool {
	return f.Required && (f.Type.Nullable || f.ByValue && f.Type.Elem == nil)
}

// IsObserved reports whether status has the field. An object is left out when all of its members are.
func (f *Field) IsObserved() bool {
	if members := f.Type.Members(); len(members) > 0 && !f.WriteOnly {
		return slices.ContainsFunc(members, (*Field).IsObserved)
	}
	return !f.Secret && !f.WriteOnly
}

// Doc returns the field's description, with a paragraph that says so if it is deprecated.
func (f *Field) Doc() string {
	if f.Bounds != "" {
		return strings.TrimSpace(f.Description + "\n\n" + f.Bounds)
	} else if f.Documented == "" {
		return withDeprecation(f.Description, f.Deprecated, "field")
	}
	return withDeprecation(strings.TrimSpace(f.Documented+"\n\n"+f.Description), f.Deprecated, "field")
}

func withDeprecation(text string, deprecated bool, what string) string {
	if !deprecated {
		return text
	}
	if text != "" {
		text += "\n\n"
	}
	return text + "Deprecated: the provider has deprecated this " + what + "."
}
