package model

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Resource is one selected thing of a source, before it has names.
type Resource struct {
	// Name is the source's own name, such as a Terraform type.
	Name        string
	Description string
	Deprecated  bool
	Body        *Struct
	// Block is the gen.hcl block that selected it.
	Block hcl.Range

	// Published is set for a version of an existing CRD. The other fields below, but for Version and Namespaced, are
	// for a kind that kindgen defines.
	Published *Published

	// Wire is the shape of a Terraform resource's values, and Provider the provider that it belongs to.
	Wire     *Wire
	Provider Provider
	// Managed is set for a resource of a Crossplane provider.
	Managed *Managed
	// HasFacts says that its fields may have Facts.
	HasFacts bool
	// Sketch says that its fields were not read, since only its names are needed.
	Sketch bool
	// Hints holds the places of the resource keys that applied, and Traces what became of the fields that hints name, by label.
	Hints  []hcl.Range
	Traces map[string]*Trace

	Domain string
	// GroupByFirstWord takes the group from the name's second word, the first after the provider's.
	GroupByFirstWord       bool
	Version                string
	Namespaced             bool
	ShortNames, Categories *Given[[]string]
	Columns                []Column

	// Overrides from gen.hcl.
	GivenGroup, GivenKind, GivenPlural, TrimPrefix *Given[string]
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
	// Manifest is the whole CRD. Only one of the versions has it.
	Manifest map[string]any
}

// Doc returns the resource's description, with a paragraph that says so if it is deprecated.
func (r *Resource) Doc() string { return withDeprecation(r.Description, r.Deprecated, "resource") }

// Package is one version of one API group, and the Go package for it.
type Package struct {
	Group, Version string
	// Folder is the group's folder, and Name the version's folder in it, which is also the Go package's name.
	Folder, Name string
	// Kinds are sorted by name.
	Kinds []*Kind
	// Shared holds the types that belong to no one kind.
	Shared []*Struct
}

// Dir returns the package's folder below the folder of all APIs.
func (p *Package) Dir() string { return p.Folder + "/" + p.Name }

// GroupGoName returns the group's name in a clientset's and an informer factory's methods.
func (p *Package) GroupGoName() string { return strings.ToUpper(p.Folder[:1]) + p.Folder[1:] }

// Kind is a Resource with its names.
type Kind struct {
	Resource               *Resource
	Name, ListKind, Plural string
	// GoName is the name of its Go type, and GoPlural the plural in a client's methods.
	GoName, GoPlural string
	// Status and Scale say which subresources it has.
	Status, Scale bool
	// Defined says that its CRD is written from Root. If not, one kind of the CRD has the Manifest to write.
	Defined     bool
	Manifest    map[string]any
	Annotations map[string]string
	Columns     []Column
	// Description is the source's text about the kind, if it has any.
	Description string
	// Root holds an object's members, less apiVersion, kind and metadata.
	Root *Struct
	// Structs and Enums hold the types below Root that this kind's file declares, in order.
	Structs []*Struct
	Enums   []*Enum
}

// Spec returns the struct of a Defined kind's spec.
func (k *Kind) Spec() *Struct { return k.Root.Field("spec").Type.Struct }

// Parameters returns the field spec.forProvider of a Defined kind.
func (k *Kind) Parameters() *Field { return k.Spec().Field("forProvider") }

// Singular returns the kind's singular resource name.
func (k *Kind) Singular() string { return strings.ToLower(k.Name) }

// Scope returns the kind's scope as a CRD spells it.
func (k *Kind) Scope() string {
	if k.Resource.Namespaced {
		return "Namespaced"
	}
	return "Cluster"
}

// File is one file of the output.
type File struct {
	// Path is relative to the root of the Go module, with forward slashes.
	Path    string
	Content []byte
}

// IsResourceField reports whether every Kubernetes object has a field of this name, whether or not its schema lists it.
func IsResourceField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}
