package model

import "strings"

// Scope says whether objects live in a namespace. It is spelled as in a CRD.
type Scope string

// The scopes. Both is only for a resource that has yet to be made into one of each.
const (
	Namespaced Scope = "Namespaced"
	Cluster    Scope = "Cluster"
	Both       Scope = "Both"
)

// Kind is what one CRD defines: names in a group, a scope, and a list of versions.
type Kind struct {
	Group                  string
	Scope                  Scope
	Name, ListKind, Plural string
	ShortNames, Categories []string
	Annotations            map[string]string
	// Manifest is the CRD, if that is to be written as it came. It then says more than the Go types do.
	Manifest map[string]any
	// Versions ends with the current one, unless the kind has a Manifest.
	Versions []*KindVersion
	// Storage is the version that a server stores, and Pairing how the versions convert. Only a kind that kindgen defines
	// in several versions has them.
	Storage string
	Pairing *Pairing
}

// Current returns the newest version of a kind that kindgen defines.
func (k *Kind) Current() *KindVersion { return k.Versions[len(k.Versions)-1] }

// IsNamespaced reports whether the kind's objects live in a namespace.
func (k *Kind) IsNamespaced() bool { return k.Scope == Namespaced }

// KindVersion is one version of a kind: the shape of its objects, and their Go types.
type KindVersion struct {
	*Kind
	Version string
	// Superseded says that it is an older version, which is served but has no controller, example or references.
	Superseded bool
	// Resource is what it was made from, for the stages that decide the API and the commands that explain it. No writer
	// reads it: what they need is a field here.
	Resource *Resource
	// GoName is the name of its Go type, and GoPlural the plural in a client's methods.
	GoName, GoPlural string
	// Status and Scale say which subresources it has.
	Status, Scale bool
	Columns       []Column
	Description   string
	// Root holds an object's members, less apiVersion, kind and metadata.
	Root *Struct
	// Structs and Enums hold the types below Root that its Go file declares, in order.
	Structs []*Struct
	Enums   []*Enum

	// Parameters and Observation are spec.forProvider and status.atProvider, if it has those. Fields then has the fields
	// of both, under the labels that gen.hcl uses, and Terraform says what they convert to. A provider config has
	// spec.settings for its Parameters, and no Observation.
	Parameters, Observation *Field
	Fields                  *Struct
	Terraform               *Terraform
	// Managed is set if a Crossplane provider reconciles it.
	Managed    *Managed
	References []ResolvedReference
	// ConfigOf names a provider, if the kind holds that one's configs or their usages and has a Manifest.
	ConfigOf string
	// Examples are Terraform configs that show its use.
	Examples []*Example
}

// Package is one version of one API group, and the Go package for it.
type Package struct {
	Group, Version string
	// Folder is the group's folder, and Name the version's folder in it, which is also the Go package's name.
	Folder, Name string
	// Kinds are sorted by name.
	Kinds []*KindVersion
	// Structs and Enums hold the types that several kinds share, and SecretRefs the types of references to Secrets.
	Structs, SecretRefs []*Struct
	Enums               []*Enum
}

// Dir returns the package's folder below the folder of all APIs.
func (p *Package) Dir() string { return p.Folder + "/" + p.Name }

// GroupGoName returns the group's name in a clientset's and an informer factory's methods.
func (p *Package) GroupGoName() string { return strings.ToUpper(p.Folder[:1]) + p.Folder[1:] }

// Kinds returns every version of every kind in the packages.
func Kinds(packages []*Package) (all []*KindVersion) {
	for _, p := range packages {
		all = append(all, p.Kinds...)
	}
	return all
}

// ByScope returns, for each scope, the kind that an object of that scope means by a resource's label: the one of its own
// scope, or else the only one. The kinds must be made from Terraform's resources.
func ByScope(kinds []*KindVersion) map[Scope]map[string]*KindVersion {
	all := map[Scope]map[string]*KindVersion{Namespaced: {}, Cluster: {}}
	for scope, byLabel := range all {
		for _, k := range kinds {
			if other := byLabel[k.Terraform.Label()]; !k.Superseded && (other == nil || k.Scope == scope || other.Scope != scope) {
				byLabel[k.Terraform.Label()] = k
			}
		}
	}
	return all
}

// IsResourceField reports whether every Kubernetes object has a field of this name, whether or not its schema lists it.
func IsResourceField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}
