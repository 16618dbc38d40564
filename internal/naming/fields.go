package naming

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

const secretSuffix = "SecretRef"

// methods are the names that a field cannot have, because its struct has, or may get, such a method.
var methods = []string{"DeepCopy", "DeepCopyInto", "MarshalJSON", "UnmarshalJSON"}

// rootNames are the names that a field cannot have at the top of an object, where metav1's are promoted.
var rootNames = func() []string {
	names := strings.Fields(`TypeMeta ObjectMeta Kind APIVersion GetKind GetAPIVersion GetObjectKind GetObjectMeta GroupVersionKind SetGroupVersionKind
		DeepCopyObject IsApplyConfiguration TypeMetaApplyConfiguration ObjectMetaApplyConfiguration WithKind WithAPIVersion`)
	for f := range reflect.TypeFor[metav1.ObjectMeta]().Fields() {
		names = append(names, f.Name, "Get"+f.Name, "Set"+f.Name, "With"+f.Name)
	}
	return names
}()

// siblings holds which field of one struct has each name, and the Go names that none can have.
type siblings struct {
	json, golang map[string]*model.Field
	reserved     []string
}

func newSiblings(k *model.Kind, s *model.Struct) siblings {
	taken := siblings{map[string]*model.Field{}, map[string]*model.Field{}, methods}
	if s == k.Root {
		taken.reserved = slices.Concat(taken.reserved, rootNames)
	}
	if s.Open {
		taken.reserved = slices.Concat(taken.reserved, []string{model.OpenField, "With" + model.OpenField})
	}
	return taken
}

// goRival returns the field that stands in the way of a Go name. An apply configuration has a method WithX for field X.
func (s siblings) goRival(name string) *model.Field {
	return cmp.Or(s.golang[name], s.golang["With"+name], s.golang[strings.TrimPrefix(name, "With")])
}

// fields names the fields of a struct. Overrides come first; of the others, the name of fewer words, and then the
// more usual one, keeps its spelling.
func (n *namer) fields(k *model.Kind, s *model.Struct, path []string) {
	r, taken := k.Resource, newSiblings(k, s)
	for _, f := range s.Fields {
		n.givenFieldNames(r, f, taken)
	}
	order := slices.Clone(s.Fields)
	slices.SortStableFunc(order, func(a, b *model.Field) int {
		return cmp.Or(len(Words(a.Name))-len(Words(b.Name)), unusual(a.Name)-unusual(b.Name))
	})

	var clashed []*model.Field
	for _, f := range order {
		json, golang := n.usualNames(f)
		if f.JSONName == "" && json != "" && taken.json[json] == nil {
			f.JSONName, taken.json[json] = json, f
		}
		if f.GoName == "" && golang == exported(golang) && !slices.Contains(taken.reserved, golang) && taken.goRival(golang) == nil {
			f.GoName, taken.golang[golang] = golang, f
		}
		if f.JSONName == "" || f.GoName == "" {
			clashed = append(clashed, f)
		}
	}
	for _, f := range clashed {
		n.renameField(r, f, fieldpath.Label(append(slices.Clip(path), f.Name)), taken)
	}
}

// unusual ranks a name: lower camel case, then snake case, then the rest.
func unusual(name string) int {
	switch words := Words(name); name {
	case lowerCamel(words):
		return 0
	case strings.ToLower(strings.Join(words, "_")):
		return 1
	default:
		return 2
	}
}

// withSuffix ends the name of a reference to a Secret in SecretRef.
func withSuffix(f *model.Field, name string) string {
	if name != "" && f.IsSecretRef() {
		return name + secretSuffix
	}
	return name
}

// givenName returns an override, which for a reference to a Secret may be written with or without its suffix.
func givenName(f *model.Field, given *model.Given[string]) string {
	if strings.HasSuffix(given.Value, secretSuffix) {
		return given.Value
	}
	return withSuffix(f, given.Value)
}

// usualNames returns the names that a field has when nothing clashes. The Go name follows an override of the JSON name.
func (n *namer) usualNames(f *model.Field) (json, golang string) {
	if f.GivenJSONName != nil {
		json = givenName(f, f.GivenJSONName)
		return json, n.pascal(Words(json))
	}
	words := Words(f.Name)
	return withSuffix(f, lowerCamel(words)), withSuffix(f, n.pascal(words))
}

func (n *namer) givenFieldNames(r *model.Resource, f *model.Field, taken siblings) {
	if given := f.GivenJSONName; given != nil {
		f.JSONName = givenName(f, given)
		if rival := taken.json[f.JSONName]; rival != nil {
			n.Errorf(&given.Range, "Field name clash", "In %q, both %q and %q are given the name %s. Write another.", r.Name, rival.Name, f.Name, f.JSONName)
		}
		taken.json[f.JSONName] = f
	}
	if given := f.GivenGoName; given != nil {
		f.GoName = givenName(f, given)
		// applyconfiguration-gen leaves out fields that start with ZZZ_.
		if slices.Contains(taken.reserved, f.GoName) || strings.HasPrefix(f.GoName, "ZZZ_") {
			n.Errorf(&given.Range, "Field name clash", "Generated code reserves the name %s. Write another.", f.GoName)
		} else if rival := taken.goRival(f.GoName); rival != nil {
			n.Errorf(&given.Range, "Field name clash", "In %q, the Go names given to %q and %q clash. Write another.", r.Name, rival.Name, f.Name)
		}
		taken.golang[f.GoName] = f
	}
}

// renameField gives a field the names that it could not have by the usual rule.
func (n *namer) renameField(r *model.Resource, f *model.Field, label string, taken siblings) {
	json, golang := n.usualNames(f)
	warn := func(key, name, why string) {
		n.Warnf(nil, "Field renamed", "%q of %q has the %s %s, because %s. To choose, write:\n\n%s",
			label, r.Name, key, name, why, diag.FieldBlock(r.Name, label, fmt.Sprintf("%s = %q", key, name)))
	}
	if f.JSONName == "" {
		why := "its own has no ASCII letter or digit"
		if json == "" {
			json = withSuffix(f, "x")
		} else {
			why = fmt.Sprintf("%q is %s too", taken.json[json].Name, json)
		}
		f.JSONName = numbered(json, func(name string) bool { return taken.json[name] != nil })
		taken.json[f.JSONName] = f
		warn("name", f.JSONName, why)
	}
	if f.GoName == "" {
		var why string
		switch {
		case golang != exported(golang):
			golang, why = exported(golang), "a Go name must start with a letter"
		case slices.Contains(taken.reserved, golang):
			golang, why = golang+"Field", golang+" is reserved"
		default:
			why = fmt.Sprintf("%s clashes with %q", golang, taken.goRival(golang).Name)
		}
		if golang == "ZZZ" {
			golang += "Field"
		}
		f.GoName = numbered(golang, func(name string) bool { return taken.goRival(name) != nil })
		taken.golang[f.GoName] = f
		warn("go_name", f.GoName, why)
	}
}

// numbered returns name, or else name_2, name_3 and so on, whichever is the first not taken.
func numbered(name string, taken func(string) bool) string {
	candidate := name
	for number := 2; taken(candidate); number++ {
		candidate = name + "_" + strconv.Itoa(number)
	}
	return candidate
}
