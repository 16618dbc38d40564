// Package versioning converts objects between the versions of their kinds. What one version cannot hold travels in an
// annotation, so that an object comes back whole from any other version.
package versioning

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind says how the versions of one kind stand to each other.
type Kind struct {
	Group, Name string
	// Storage is the version that an API server stores.
	Storage string
	// Versions starts with the oldest.
	Versions []Version
	// Tables starts with that of the whole object, whose rows are spec and status.
	Tables []Table

	// custom holds the user's functions, by the indexes of the versions that each converts from and to.
	custom map[[2]int]customFunc
	once   sync.Once
	byName map[string]*Table
}

// Version is a version of a kind, and the Go type of its objects.
type Version struct {
	Name string
	Type reflect.Type
}

// Table lines up the members that an object has in each version.
type Table struct {
	Name string
	Rows []Row
}

// Row is one member, which is the same field of Terraform's in each version.
type Row struct {
	// Name is its latest name in Terraform. It is empty for a field that is not Terraform's.
	Name string
	// Same says that its values are alike in all the versions that have it, and Part that Go holds it by value, and so
	// cannot tell an empty object from none.
	Same, Part bool
	// Table is for the members of the objects in it.
	Table string
	// In has a place for each version.
	In []Place
}

// Place is a member in one version. It has no JSON name in a version that lacks it.
type Place struct {
	JSON string
	// Type has the forms from the outside in: a list of strings is List, String.
	Type []Form
	// Keys identify an item of a Keyed list.
	Keys []string
	// Default is JSON.
	Default string
}

// Form is a sort of value. Its text is the name of its constant.
type Form string

// The forms that hold other values.
const (
	List  Form = "List"
	Set   Form = "Set"   // a list of scalars that must all differ
	Keyed Form = "Keyed" // a list of objects whose keys must all differ
	Map   Form = "Map"
	Text  Form = "Text" // a value that Terraform holds as JSON text
)

// The forms that end a type.
const (
	Object      Form = "Object"
	Any         Form = "Any"
	SecretKey   Form = "SecretKey"  // a reference to one key of a Secret
	SecretData  Form = "SecretData" // a reference to all the keys of a Secret
	String      Form = "String"
	Bool        Form = "Bool"
	Number      Form = "Number"
	Int         Form = "Int"
	Int32       Form = "Int32"
	IntOrString Form = "IntOrString"
	Quantity    Form = "Quantity"
	Duration    Form = "Duration"
	Time        Form = "Time"
)

func (f Form) isList() bool { return f == List || f == Set || f == Keyed }

func (f Form) isScalar() bool {
	return !f.isList() && !slices.Contains([]Form{Map, Text, Object, SecretKey, SecretData}, f)
}

func (k *Kind) table(name string) *Table {
	k.once.Do(func() {
		k.byName = map[string]*Table{}
		for i, t := range k.Tables {
			k.byName[t.Name] = &k.Tables[i]
		}
	})
	return k.byName[name]
}

// index returns the index of a version, or -1.
func (k *Kind) index(version string) int {
	return slices.IndexFunc(k.Versions, func(v Version) bool { return v.Name == version })
}

func (k *Kind) apiVersion(index int) string { return k.Group + "/" + k.Versions[index].Name }

// Kinds are all the kinds of an API that have several versions.
type Kinds []*Kind

// named returns the kind and the version that an object's apiVersion and kind stand for.
func (all Kinds) named(apiVersion, kind string) (*Kind, int, error) {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	for _, k := range all {
		if k.Group == gvk.Group && k.Name == kind && k.index(gvk.Version) >= 0 {
			return k, k.index(gvk.Version), nil
		}
	}
	return nil, 0, fmt.Errorf("this program cannot convert %s of %s; it may be from another release than the CRD", kind, apiVersion)
}

// ofType returns the kind and the version that a Go type stands for. The kind is nil if there is none.
func (all Kinds) ofType(t reflect.Type) (*Kind, int) {
	for _, k := range all {
		if i := slices.IndexFunc(k.Versions, func(v Version) bool { return v.Type == t }); i >= 0 {
			return k, i
		}
	}
	return nil, 0
}
