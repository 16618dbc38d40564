package provider

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// Program is a generated provider.
type Program struct {
	Name, Module string
	Kinds        []Kind
	ConfigGroups []ConfigGroup
	AddToScheme  func(*runtime.Scheme) error
	Hooks        []func(*Options)
	// These two are set if the API converts between versions.
	Conversion  http.Handler
	Unconverted func(metav1.Object) []UnconvertedField
}

// ConfigGroup is an API group that has provider configs.
type ConfigGroup struct {
	// Provider is the one whose settings are in spec.settings, by its name in required_providers.
	Name, Provider string
	// Published lists the configs and usages, if their CRDs are those of a provider that ran on upjet.
	Published []ConfigKind
}

// ConfigKind is a kind in a ConfigGroup.
type ConfigKind struct {
	Version, Name string
	Namespaced    bool
}

// Kind is one kind of managed resource.
type Kind struct {
	Group, Version, Name string
	// Resource is its Terraform type, with "data." before that of a data source. ConfigGroup is the API group of its provider configs.
	Resource, ConfigGroup string
	// NameAttribute holds the external name, if any attribute does. ImportID is a template, or empty if there is no import.
	NameAttribute, ImportID string
	// NameIsSettable says that spec may have that attribute, and HasID that the resource has an id that is text.
	NameIsSettable, HasID bool
	// ObjectName says that the external name starts as the object's name, and NameInGo that a hook must say what it is.
	ObjectName, NameInGo bool
	// FromUpjet says that its objects may come from a provider that ran on upjet, and may go back to it.
	FromUpjet  bool
	References []Reference
	// OlderVersions are served beside Version. They start with the oldest.
	OlderVersions []string
}

func (k Kind) gvk() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: k.Group, Version: k.Version, Kind: k.Name}
}

func (k Kind) isData() bool { return strings.HasPrefix(k.Resource, plugin.DataPrefix) }

// secretGetter returns the data of a Secret.
type secretGetter = func(namespace, name string) (map[string][]byte, error)

// object is a managed resource of any of the kinds.
type object interface {
	resource.Managed
	GetTerraformSchemaVersion() int
	FromTerraform(values map[string]any) error
	Terraform() workspace
}

// workspace is what the method Terraform of every kind returns. The API's own package for conversions is internal to it,
// so the type is spelled out again here.
type workspace = interface {
	Body(get secretGetter, hide func(string) string) (body map[string]any, ignore []string, err error)
	State(get secretGetter, details map[string][]byte) (map[string]any, error)
	Details(state map[string]any) map[string][]byte
	Requirement() (name, source, version string)
	Parameters(forProvider, initProvider bool) (map[string]any, error)
	SetParameters(values map[string]any) error
	Observation() (map[string]any, error)
	LateInitialize() (bool, error)
	ID() string
}

// converter converts between an object and Terraform's values. Every workspace is one.
type converter interface {
	workspace
	Arguments(forProvider, initProvider, optional bool, get secretGetter, seen func(string)) (map[string]any, error)
	ConnectionDetails(values map[string]any) map[string][]byte
	Restore(values map[string]any, details map[string][]byte)
	Describe(names []string) (exists, observed, secret bool)
	FieldPaths() [][]string
	JSONTexts() []string
	SpecPath(steps []string) string
}

func converterOf(o object) converter { return o.Terraform().(converter) }

// part returns a field that every kind has, such as Status.AtProvider. It can be set.
func part(o runtime.Object, names ...string) reflect.Value {
	value := reflect.ValueOf(o).Elem()
	for _, name := range names {
		value = value.FieldByName(name)
	}
	return value
}

// policyOf returns what an object lets the provider do. It decides as Crossplane's reconciler does.
func policyOf(o object, enabled bool) managed.ManagementPoliciesChecker {
	if older, ok := o.(resource.Orphanable); ok {
		return managed.NewLegacyManagementPoliciesResolver(enabled, o.GetManagementPolicies(), older.GetDeletionPolicy()) //nolint:staticcheck // The field is as old.
	}
	return managed.NewManagementPoliciesResolver(enabled, o.GetManagementPolicies())
}

// dropCondition removes a condition. Its Go type is Crossplane's or that of metav1.
func dropCondition(o object, which xpv2.ConditionType) {
	switch all := part(o, "Status", "Conditions").Addr().Interface().(type) {
	case *[]metav1.Condition:
		kmeta.RemoveStatusCondition(all, string(which))
	case *[]xpv2.Condition:
		*all = slices.DeleteFunc(*all, func(c xpv2.Condition) bool { return c.Type == which })
	}
}

func copyOf(o object) object { return o.DeepCopyObject().(object) }

// text returns a scalar of JSON as text, and nothing for null.
func text(value any) string {
	if s, ok := value.(string); ok || value == nil {
		return s
	}
	plain, _ := json.Marshal(value) // it came from JSON
	return string(plain)
}
