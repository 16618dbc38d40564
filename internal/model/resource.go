package model

import (
	"github.com/hashicorp/hcl/v2"
)

// Resource is what a source describes: a Terraform resource or data source, a provider's settings, or one version of
// a CRD. It has no names in Go yet.
type Resource struct {
	// Name is what gen.hcl calls it: the name of a CRD, or the label of its Terraform.
	Name        string
	Description string
	Deprecated  bool
	Body        *Struct
	// Block is the gen.hcl block that selected it.
	Block hcl.Range

	// Published is set for a version of an existing CRD. The other fields below, but for Version and Scope, are
	// for a kind that kindgen defines.
	Published *Published

	Terraform *Terraform
	// Managed is set for a resource of a Crossplane provider.
	Managed *Managed
	Dialect Dialect
	// ConfigOf is set for the stored version of a CRD that holds provider configs, or their usages. It is the name, in
	// required_providers, of the provider that they are for.
	ConfigOf string
	// HasFacts says that its fields may have Facts.
	HasFacts bool
	// Examples and Page are from its provider's docs. They are set only for a run that needs them.
	Examples []*Example
	Page     *Page
	// NamesOnly says that its fields were not read, since only its names are needed.
	NamesOnly bool
	// Hints holds the places of the resource keys that applied, and Traces what became of the fields that hints name, by label.
	Hints  []hcl.Range
	Traces map[string]*Trace

	// Domain ends its group, and ConfigGroup is the group of its provider configs.
	Domain, ConfigGroup string
	// NamespacedDomain takes the place of Domain for a namespaced kind, if SplitsDomains is set.
	NamespacedDomain string
	SplitsDomains    bool
	// InBothScopes says that the same resource is there in the other scope too.
	InBothScopes bool
	// GroupByFirstWord takes the group from the name's second word, the first after the provider's.
	GroupByFirstWord       bool
	Version                string
	Scope                  Scope
	ShortNames, Categories *Given[[]string]
	Columns                []Column
	// OlderVersions are the other versions of its kind, oldest first once it has had its hints. Each of those is a resource
	// too, with Superseded set.
	OlderVersions  *Given[[]string]
	StorageVersion *Given[string]
	Superseded     *Superseded

	// Overrides from gen.hcl.
	GivenGroup, GivenKind, GivenGoName, GivenPlural, TrimPrefix *Given[string]
}

// Dialect says whose conventions the spec and status of a kind follow.
type Dialect string

// The dialects.
const (
	OwnDialect   Dialect = ""
	UpjetDialect Dialect = "upjet"
)

// Superseded is what an older version has in place of the config's own settings.
type Superseded struct{ Naming Naming }

// Naming is what a naming block says.
type Naming struct {
	Initialisms []string
	// SingularItems names the type of a list's items, or of a map's values, in the singular.
	SingularItems bool
}

// Trace is what hints did to the field at one path.
type Trace struct {
	Path []string
	// Source spells the type that it had before.
	Source           string
	Hints            []hcl.Range
	Retyped, Omitted bool
}

// Published is what an existing CRD says about one of its versions.
type Published struct {
	Group, Kind, ListKind, Plural, Singular string
	ShortNames                              []string
	// Status and Scale say which subresources it has.
	Status, Scale bool
	// Stored says that it is the version that a server stores.
	Stored bool
	// Manifest is the whole CRD.
	Manifest map[string]any
	Typing
}

// Typing is the keys of a crds block that decide which Go types its objects get.
type Typing struct {
	KnownTypes bool
	// ShareInGroup makes equal objects one Go type in all the kinds of a package.
	ShareInGroup bool
}

// Doc returns the resource's description, with a paragraph that says so if it is deprecated.
func (r *Resource) Doc() string { return withDeprecation(r.Description, r.Deprecated, "resource") }

// HasInitProvider reports whether its kind has settings for creation alone.
func (r *Resource) HasInitProvider() bool { return r.Managed != nil && !r.Terraform.IsData() }

// Clone returns a copy of a resource that no hint has changed yet, with fields of its own.
func (r *Resource) Clone() *Resource {
	c := *r
	c.Body = cloneTree(r.Body)
	return &c
}

func cloneTree(s *Struct) *Struct {
	c := s.Clone()
	for _, f := range c.Fields {
		if f.Facts != nil {
			f.Facts = new(*f.Facts)
		}
		if held := f.Type.Leaf().Struct; held != nil {
			f.Type = f.Type.WithStruct(cloneTree(held))
		}
	}
	return c
}
