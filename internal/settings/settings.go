// Package settings holds what gen.hcl says. Package configfile fills it, and package config hands it to callers sealed.
package settings

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

// Sealed carries Settings through the public API without making their fields part of it.
type Sealed struct{ settings *Settings }

// Seal wraps s.
func Seal(s *Settings) Sealed { return Sealed{s} }

// Open unwraps what Seal wrapped.
func Open(s Sealed) *Settings { return s.settings }

// Settings is one gen.hcl. Nothing changes it once config.Load has returned.
type Settings struct {
	// Files holds the parsed source, for printing diagnostics.
	Files map[string]*hcl.File
	// File is the name of the config among them. The others hold the hints of Saved versions, which are by SavedName.
	File  string
	Saved map[string]*SavedVersion
	// Problems holds what was wrong with it. The other fields hold the rest, so that one run can report everything.
	Problems hcl.Diagnostics
	// Partial says that a source block was dropped for its errors, so a name that matches nothing may be right.
	Partial bool

	Module Module
	// Path is the config's path in the module.
	Path       string
	Providers  []*Provider
	CRDSources []*CRDSource
	Resources  []*Resource
	Groups     []*Group
	Naming     model.Naming
	Output     Output
	// Crossplane is the place of that block, if there is one.
	Crossplane *hcl.Range
}

// LockPath returns the lock's path in the module.
func (s *Settings) LockPath() string { return strings.TrimSuffix(s.Path, ".hcl") + ".lock" }

// MaxConfigMiB limits gen.hcl.
const MaxConfigMiB = 4

// MaxGoModMiB is the go command's own limit.
const MaxGoModMiB = 16

// Module is the Go module that holds the config.
type Module struct {
	// Dir is the absolute path of the folder with go.mod.
	Dir string
	// Path is the module's import path.
	Path string
}

// ModuleRoot returns the nearest folder at or above dir that has a go.mod, or nothing.
func ModuleRoot(dir string) string {
	for {
		if info, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && !info.IsDir() {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Import returns the import path of a folder in the module.
func (m Module) Import(dir string) string { return path.Join(m.Path, dir) }

// Abs returns where a path in the module is on disk.
func (m Module) Abs(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

// Input is a file that gen.hcl names.
type Input struct {
	// Name is as written, and Abs where it is.
	Name, Abs string
	// Path is its path in the module, or nothing if it is outside.
	Path  string
	Range hcl.Range
}

// Selection is a block's include and exclude lists. A nil Include selects everything.
type Selection struct{ Include, Exclude []Glob }

// Provider is a provider block.
type Provider struct {
	Selection
	// DataSources holds patterns for the labels of data sources, which start with "data.".
	DataSources []Glob
	Name        model.Given[string]
	Schema      Input
	// Pin is the entry of required_providers for it, if there is one.
	Pin    *Pin
	Domain string
	// NamespacedDomain is the one that was written, if any was.
	NamespacedDomain *model.Given[string]
	Version          string
	Scope            model.Scope
	GroupByFirstWord bool
	Dialect          model.Dialect
	// ConfigCRDs holds the CRDs of its provider configs, if they are the user's own.
	ConfigCRDs []Input
	// Go is set if the schema comes from the provider's Go code.
	Go   *GoProvider
	Docs *Docs
}

// DomainOfNamespaced returns the domain for namespaced kinds that are kept apart from the cluster-scoped ones.
func (p *Provider) DomainOfNamespaced() string {
	return p.NamespacedDomain.Or(strings.Replace(p.Domain, ".", ".m.", 1))
}

// Docs is a docs block. It has at most one of Git and Folder.
type Docs struct {
	// The Abs of Git is what git is given: a URL as it is written, or a folder's absolute path.
	Git, Folder *Input
	File        Input
}

// GoProvider is an SDKv2 provider in the user's go.mod.
type GoProvider struct {
	Function model.Given[model.GoType]
	// Facts is the file for what its schema file cannot hold, and Wanted the sorts of those that apply.
	Facts  Input
	Wanted []Fact
}

// Fact is a sort of fact that a schema dump drops.
type Fact string

// The facts.
const (
	Integers  Fact = "integers"
	Sensitive Fact = "sensitive"
	Conflicts Fact = "conflicts"
	Immutable Fact = "immutable"
	Defaults  Fact = "defaults"
)

// PinSource and PinVersion match what a Pin can have.
var (
	PinSource  = regexp.MustCompile(`^([\w.:-]+/)?[\w-]+/[\w-]+$`)
	PinVersion = regexp.MustCompile(`^(= *)?[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)
)

// Pin is an entry of required_providers.
type Pin struct {
	Name, Source, Version string
	Range                 hcl.Range
}

// CRDSource is a crds block.
type CRDSource struct {
	Selection
	Name model.Given[string]
	// With Git, only the Name of each of the Files counts, as a path in that repository.
	Files []Input
	Git   *CRDRepository
	// Versions picks the versions that get Go types. If it is nil, all do.
	Versions []Glob
	Typing   model.Typing
}

// CRDRepository is the git and version of a crds block.
type CRDRepository struct {
	// The Abs of URL is what git is given, as in Docs.
	URL Input
	Tag model.Given[string]
	// Saved is the file that holds what was fetched.
	Saved Input
}

var (
	// Remote matches what git takes for a URL or for host:path, and not for a folder.
	Remote = regexp.MustCompile(`^[^/\\]{2,}:`)
	// Tag matches what a CRDRepository can have for one.
	Tag = regexp.MustCompile(`^\w[\w.+/-]*$`)
)

// SavedCRDs returns the file, from the config's folder, that holds the fetched CRDs of the block with a label.
func SavedCRDs(label string) string { return "crds/" + label + ".yaml" }

// Resource is a resource block.
type Resource struct {
	Label                                           Glob
	Group, Kind, Plural, TrimPrefix, Version, Scope *model.Given[string]
	ShortNames, Categories, OlderVersions           *model.Given[[]string]
	StorageVersion                                  *model.Given[string]
	GoName, OneItemBlocks                           *model.Given[string]
	// InScope limits the block to the kinds of one scope.
	InScope      *model.Given[string]
	Fields       []*Field
	ExternalName *model.Given[ExternalName]
	Validations  []*model.Given[model.Rule]
}

// IsFor reports whether the block is for the kind that a resource has in a scope.
func (r *Resource) IsFor(name string, scope model.Scope) bool {
	return r.Label.Matches(name) && r.InScope.Or(string(scope)) == string(scope)
}

// ExternalName is an external_name hint.
type ExternalName struct {
	Attribute, ImportID *model.Given[string]
	ObjectName, InGo    bool
}

// Field is a field block.
type Field struct {
	Path                                    *fieldpath.Pattern
	Range                                   hcl.Range
	Type                                    *model.Given[*model.Type]
	GoType                                  *model.Given[model.GoType]
	JSONName, GoName, TypeName, Description *model.Given[string]
	RenamedFrom                             *model.Given[string]
	Omit, Required, Settable, Sensitive     *model.Given[bool]
	Constraints
}

// Constraints are the hints of a field block that wait until the shape of a resource is settled.
type Constraints struct {
	// Written holds the place of each one that the block has.
	Written []*hcl.Range

	Immutable *model.Given[bool]
	// Enum and Default hold JSON.
	Enum                                     *model.Given[[]any]
	Default                                  *model.Given[any]
	Minimum, Maximum                         *model.Given[float64]
	MinLength, MaxLength, MinItems, MaxItems *model.Given[int]
	Pattern                                  *model.Given[string]
	ListKeys                                 *model.Given[[]string]
	Column                                   *model.Given[Column]
	Validations                              []*model.Given[model.Rule]

	// These are for a Crossplane provider.
	Reference             *model.Given[[]model.Reference]
	RefName, SelectorName *model.Given[string]
	LateInit              *model.Given[bool]
	ConnectionDetail      *model.Given[string]
}

// Column is a column hint. Without a Name, the column has the field's.
type Column struct {
	Shown bool
	Name  string
}

// Group is a group block.
type Group struct {
	Name    model.Given[string]
	Package *model.Given[string]
}

// Generator is one part of the output that can be turned off.
type Generator string

// The generators.
const (
	DeepCopy           Generator = "deepcopy"
	Clientset          Generator = "clientset"
	Listers            Generator = "listers"
	Informers          Generator = "informers"
	ApplyConfiguration Generator = "applyconfiguration"
	CRDs               Generator = "crds"
)

// Helper is a sort of method that the types can be given.
type Helper string

// The helpers.
const (
	Getters    Helper = "getters"
	Conditions Helper = "conditions"
)

// Output is the output block. Its folders are paths in the module.
type Output struct {
	APIs, Client, CRDs string
	// Command and Package are for a Crossplane provider.
	Command, Package string
	// Examples is empty if there are to be none.
	Examples   string
	Generators []Generator
	Helpers    []Helper
	// PerGroup gives each group a whole tree of clients, in a folder of its own below Client.
	PerGroup    bool
	MaxCRDBytes int
	// Header is the text of the user's header file.
	Header string
	// Conversion is the block of that name.
	Conversion Conversion
}

// ManyResources is the most resources of a provider that init leaves in one group, with one clientset. More would compile slowly.
const ManyResources = 150

// ClientOf returns the folder of the tree of clients that has a group's, given the group's folder.
func (o Output) ClientOf(folder string) string {
	if o.PerGroup {
		return path.Join(o.Client, folder)
	}
	return o.Client
}

// Has reports whether g is to run.
func (o Output) Has(g Generator) bool { return slices.Contains(o.Generators, g) }

// WithoutHost returns a provider's address as it is compared: in lower case, and without the registry's host, which
// tofu and terraform fill in differently.
func WithoutHost(address string) string {
	parts := strings.Split(strings.ToLower(address), "/")
	return strings.Join(parts[max(0, len(parts)-2):], "/")
}
