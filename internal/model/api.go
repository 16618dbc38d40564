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

	Domain string
	// GroupByFirstWord takes the group from the name's second word, the first after the provider's.
	GroupByFirstWord       bool
	Version                string
	Namespaced             bool
	ShortNames, Categories *Given[[]string]

	// Overrides from gen.hcl.
	GivenGroup, GivenKind, GivenPlural, TrimPrefix *Given[string]
}

// Doc returns the resource's description, with a paragraph that says so if it is deprecated.
func (r *Resource) Doc() string { return withDeprecation(r.Description, r.Deprecated, "resource") }

// Package is one version of one API group, and the Go package for it.
type Package struct {
	Group, Version string
	// Folder is the group's folder, which holds a folder for each version.
	Folder string
	// Kinds are sorted by name.
	Kinds []*Kind
	// Shared holds the types that belong to no one kind.
	Shared []*Struct
}

// Dir returns the package's folder below the folder of all APIs.
func (p *Package) Dir() string { return p.Folder + "/" + p.Version }

// GroupGoName returns the group's name in a clientset's and an informer factory's methods.
func (p *Package) GroupGoName() string { return strings.ToUpper(p.Folder[:1]) + p.Folder[1:] }

// Kind is a Resource with its names.
type Kind struct {
	Resource *Resource
	Name     string
	Plural   string
	// GoPlural is the plural in a client's methods.
	GoPlural    string
	Annotations map[string]string
	// Description is the source's text about the kind, if it has any.
	Description string
	// Root holds an object's members, less apiVersion, kind and metadata.
	Root *Struct
	// Structs holds the types below Root that this kind's file declares, in order.
	Structs []*Struct
}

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
