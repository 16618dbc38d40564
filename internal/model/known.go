package model

import "strings"

// Candidate is a type of Kubernetes' own that has been held against an object of a CRD.
type Candidate struct {
	GoType
	// Resembles says that the object looks like one of this type, and Recognized that it is surely meant to be one.
	Resembles, Recognized bool
	// Loss completes a sentence with what would go wrong if the object had this type. It is empty if nothing would.
	Loss string
	// Lacks holds the paths of the type's members that the object does not have.
	Lacks []string
}

// Short spells a type of Kubernetes' own as Go code does, such as corev1.Container.
func (t GoType) Short() string {
	parts := strings.Split(t.Import, "/")
	return strings.Join(parts[max(0, len(parts)-2):], "") + "." + t.Name
}

// String spells the type as a go_type does.
func (t GoType) String() string { return t.Import + "." + t.Name }

// IsKnown reports whether known_types has given t a type of Kubernetes' own.
func (t *Type) IsKnown() bool { return t.GoType != nil && t.GoType.Builders != "" }

// Verdict is what a CRD makes of a value.
type Verdict uint8

// The verdicts. Undecided is for a value that depends on a format or a rule.
const (
	Undecided Verdict = iota
	Accepted
	Refused
)

// Emptiness is what a CRD says about a field's empty value: "", 0, false, [] or {}. Kubernetes' own types often cannot tell
// that from no value.
type Emptiness struct {
	Verdict Verdict
	// Default is the field's default as JSON, unless it has none or that is the empty value, which IsDefault says.
	Default   string
	IsDefault bool
	// WatchedBy follows the words "the rule", if one of an object above may depend on whether the field is there.
	WatchedBy string
}
