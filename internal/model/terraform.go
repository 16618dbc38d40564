package model

import (
	"slices"
	"strings"
)

// Mode says which of a provider's schemas something is made from. Its text starts the label in gen.hcl.
type Mode string

// The modes.
const (
	ResourceMode Mode = ""
	DataMode     Mode = "data."
	// SettingsMode is for the provider's own block.
	SettingsMode Mode = "provider."
)

// Terraform is a resource as its provider knows it. Hints do not change it.
type Terraform struct {
	// Name is the resource's type, such as acme_queue. For settings it is the label of the provider block.
	Name          string
	Mode          Mode
	Provider      Provider
	SchemaVersion uint64
	Type          *TerraformType
}

// Label returns what gen.hcl calls it.
func (t *Terraform) Label() string { return string(t.Mode) + t.Name }

// IsSettings reports whether it is the provider's own block. It may be nil.
func (t *Terraform) IsSettings() bool { return t != nil && t.Mode == SettingsMode }

// IsData reports whether it is a data source, which is only read. It may be nil.
func (t *Terraform) IsData() bool { return t != nil && t.Mode == DataMode }

// Provider is an entry of required_providers. It has a Version only if it is pinned.
type Provider struct{ Name, Source, Version string }

// TerraformType is the type of a value in Terraform.
type TerraformType struct {
	// Form is String, Bool, Number, List, Set, Map, Object, or Any for a dynamic value.
	Form Form
	Elem *TerraformType
	// Tuple holds the types of a tuple's items. To the API that is a List of Any.
	Tuple []*TerraformType
	// Members are those of an Object, sorted by name. Origin is Block for a block, Member for an object type, and
	// Attribute for a nested type.
	Members []TerraformMember
	Origin  Origin
	// Computed is what an attribute's schema says.
	Computed bool
}

// TerraformMember is a member of an object.
type TerraformMember struct {
	Name string
	*TerraformType
}

// Member returns the type of the member with this name, or nil.
func (t *TerraformType) Member(name string) *TerraformType {
	i, ok := slices.BinarySearchFunc(t.Members, name, func(m TerraformMember, name string) int { return strings.Compare(m.Name, name) })
	if !ok {
		return nil
	}
	return t.Members[i].TerraformType
}

// Provenances says where the files came from that kindgen saves in the repository: schemas, docs or CRDs.
type Provenances map[SavedFile]Provenance

// SavedFile is the label of a provider or crds block, and one of its files.
type SavedFile struct{ Label, File string }

// Provenance is for a schema the provider's source, with no registry host, and its version. For docs and CRDs it is the repository
// and the version, or the word folder and a digest of the pages.
type Provenance struct{ Source, Version string }
