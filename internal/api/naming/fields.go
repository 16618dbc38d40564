package naming

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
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
	// jsonNumbers and goNumbers are for the names that need a number.
	jsonNumbers, goNumbers counters
}

func newSiblings(k *kindNames, s *model.Struct) siblings {
	taken := siblings{map[string]*model.Field{}, map[string]*model.Field{}, methods, counters{}, counters{}}
	if k.published && s == k.Resource.Body {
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

// fields names the fields of a struct: those in the lock, then overrides, then the usual names, and last the rest.
func (n *namer) fields(k *kindNames, s *model.Struct, path []string, recorded lock.Members) {
	r, taken := k.Resource, newSiblings(k, s)
	for _, f := range s.Fields {
		json, golang := n.wantedNames(f)
		if old := recorded.JSONNames[f.Name]; !k.published && stillValid(old, json) {
			taken.tryJSON(f, old.Name)
		}
		if old := recorded.GoNames[f.Name]; stillValid(old, golang) {
			taken.tryGo(f, old.Name)
		}
	}
	added := companions(s)
	n.keepCompanions(added, recorded, taken)
	for _, f := range s.Fields {
		n.givenFieldNames(r, f, taken)
	}
	order := slices.Clone(s.Fields)
	slices.SortStableFunc(order, func(a, b *model.Field) int {
		x, y := n.spellings.of(n.speller, a.Name), n.spellings.of(n.speller, b.Name)
		return cmp.Or(rank(x.canClash(!k.published))-rank(y.canClash(!k.published)), x.words-y.words, x.unusual-y.unusual)
	})
	for _, f := range order {
		json, golang := n.usualNames(f)
		taken.tryJSON(f, json)
		taken.tryGo(f, golang)
	}
	for _, f := range order {
		n.renameField(k, f, path, taken)
	}
	n.nameCompanions(added, taken, path == nil)
}

// tryJSON gives a field that has no JSON name this one, if it is free.
func (s siblings) tryJSON(f *model.Field, name string) {
	if f.JSONName == "" && name != "" && s.json[name] == nil {
		f.JSONName, s.json[name] = name, f
	}
}

// tryGo gives a field that has no Go name this one, if it is usable and free. applyconfiguration-gen leaves out fields
// that start with ZZZ_.
func (s siblings) tryGo(f *model.Field, name string) {
	if f.GoName == "" && name == exported(name) && !strings.HasPrefix(name, "ZZZ_") && !slices.Contains(s.reserved, name) && s.goRival(name) == nil {
		f.GoName, s.golang[name] = name, f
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
		return JSONName(f), n.pascal(words.Split(JSONName(f)))
	}
	s := n.spellings.of(n.speller, f.Name)
	return withSuffix(f, s.json), withSuffix(f, s.golang)
}

// JSONName returns the JSON name that a field of a Terraform resource has when nothing clashes.
func JSONName(f *model.Field) string {
	if f.GivenJSONName != nil {
		return givenName(f, f.GivenJSONName)
	}
	return withSuffix(f, lowerCamel(words.Split(f.Name)))
}

// wantedNames is usualNames with an override of the Go name.
func (n *namer) wantedNames(f *model.Field) (json, golang string) {
	if json, golang = n.usualNames(f); f.GivenGoName != nil {
		golang = givenName(f, f.GivenGoName)
	}
	return json, golang
}

func (n *namer) givenFieldNames(r *model.Resource, f *model.Field, taken siblings) {
	json, golang := n.wantedNames(f)
	if given := f.GivenJSONName; given != nil {
		if taken.tryJSON(f, json); f.JSONName == "" {
			n.Errorf(&given.Range, "Field name clash", "In %q, both %q and %q are given the name %s. Write another.", r.Name, taken.json[json].Name, f.Name, json)
			f.JSONName = json
		}
	}
	if given := f.GivenGoName; given != nil {
		if taken.tryGo(f, golang); f.GoName != "" {
			return
		}
		if f.GoName = golang; taken.goRival(golang) == nil {
			n.Errorf(&given.Range, "Field name clash", "Generated code reserves the name %s. Write another.", golang)
		} else {
			n.Errorf(&given.Range, "Field name clash", "In %q, the Go names given to %q and %q clash. Write another.", r.Name, taken.goRival(golang).Name, f.Name)
		}
	}
}

// renameField gives a field the names that it could not have by the usual rule, and warns of any that is not usual.
func (n *namer) renameField(k *kindNames, f *model.Field, path []string, taken siblings) {
	json, golang := n.wantedNames(f)
	warn := func(key, name, why string) {
		label, resource := fieldpath.Label(append(slices.Clip(path), f.Name)), k.Resource.Name
		n.Warnf(nil, "Field renamed", "%q of %q has the %s %s, because %s. To choose, write:\n\n%s",
			label, resource, key, name, why, diag.FieldBlock(resource, label, fmt.Sprintf("%s = %q", key, name)))
	}
	if !k.published && (f.JSONName != json || json == "") {
		why := becauseRecorded
		if json == "" {
			json, why = withSuffix(f, "x"), "its own has no ASCII letter or digit"
		} else if rival := taken.json[json]; rival != nil {
			why = fmt.Sprintf("%q is %s too", rival.Name, json)
		}
		if f.JSONName == "" {
			taken.tryJSON(f, taken.jsonNumbers.next(json, func(name string) bool { return taken.json[name] != nil }))
		}
		warn("name", f.JSONName, why)
	}
	if f.GoName != golang || golang == "" {
		why := becauseRecorded
		switch rival := taken.goRival(golang); {
		case golang != exported(golang):
			golang, why = exported(golang), "a Go name must start with a letter"
		case slices.Contains(taken.reserved, golang):
			golang, why = golang+"Field", golang+" is reserved"
		case rival != nil:
			why = fmt.Sprintf("%s clashes with %q", golang, rival.Name)
		}
		if golang == "ZZZ" {
			golang += "Field"
		}
		if f.GoName == "" {
			taken.tryGo(f, taken.goNumbers.next(golang, func(name string) bool { return taken.goRival(name) != nil }))
		}
		warn("go_name", f.GoName, why)
	}
}

// counters holds, for each name, the number that it last had after it. What is taken stays taken, so a search for a
// free number goes on from there, and a thousand clashes take no more than a thousand tries.
type counters map[string]int

// next returns name, or else name_2, name_3 and so on, whichever is the first not taken.
func (c counters) next(name string, taken func(string) bool) string {
	candidate := name
	for taken(candidate) {
		c[name] = max(c[name], 1) + 1
		candidate = name + "_" + strconv.Itoa(c[name])
	}
	return candidate
}
