package known

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindgen/kindgen/internal/model"
)

// fit is what would become of an object's values in a struct of Kubernetes.
type fit struct {
	// loss is the first thing that would go wrong, as the rest of a sentence that starts with the member at the path.
	path, loss string
	// lacks holds the paths of the members that the object does not have, and cut says that an older Kubernetes had some of them.
	lacks []string
	cut   bool
}

type pairing struct {
	object *model.Struct
	with   *goStruct
}

func below(name, path string) string {
	if path == "" {
		return name
	}
	return name + "." + path
}

// fit compares an object with a struct, at every depth.
func (m *matcher) fit(object *model.Struct, s *goStruct) fit {
	key := pairing{object, s}
	result, done := m.fits[key]
	if !done {
		result = m.compare(object, s)
		m.fits[key] = result
	}
	return result
}

func (m *matcher) compare(object *model.Struct, s *goStruct) (result fit) {
	if object.Open {
		return fit{loss: "keeps unknown keys"}
	} else if name := m.omitted[object]; name != "" {
		return fit{path: name, loss: "has the hint omit"}
	}
	for _, f := range object.Fields {
		if s.members[f.Name] == nil {
			return fit{path: f.Name, loss: "is not in the Go type"}
		}
	}
	for _, name := range s.names {
		f, own := object.Field(name), s.members[name]
		if f == nil && !own.omitted {
			return fit{path: name, loss: "is not in the CRD, and Go always writes it"}
		} else if f == nil {
			result.lacks, result.cut = append(result.lacks, name), result.cut || len(s.names) < manyMembers && !slices.Contains(later, own.id)
			continue
		}
		held := m.value(f, f.Type, own.goType)
		if held.loss == "" {
			held.loss = m.emptyLoss(f, own)
		}
		if held.loss != "" {
			return fit{path: below(name, held.path), loss: held.loss}
		}
		result.cut = result.cut || held.cut
		for _, path := range held.lacks {
			result.lacks = append(result.lacks, below(name, path))
		}
	}
	if len(object.Fields) == 0 {
		result.lacks = []string{"*"}
	}
	return result
}

// holds lists, for each kind of Go type, the forms whose every value it can hold.
var holds = map[reflect.Kind][]model.Form{
	reflect.String: {model.String, model.Time}, reflect.Bool: {model.Bool}, reflect.Int32: {model.Int32}, reflect.Int64: {model.Int32, model.Int},
}

// value compares a type, which is that of the field f or of its elements, with a Go type.
func (m *matcher) value(f *model.Field, t *model.Type, goType reflect.Type) fit {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch kind := goType.Kind(); {
	case f.GivenGoName != nil || f.GivenTypeName != nil || t.GoType != nil:
		return fit{loss: "has a hint that needs a generated struct"}
	case t != f.Type && t.Nullable:
		return fit{loss: "may hold null"}
	case t.IsSequence() && kind == reflect.Slice, t.Form == model.Map && kind == reflect.Map:
		return m.value(f, t.Elem, goType.Elem())
	case t.Struct != nil && m.structs[goType] != nil:
		return m.fit(t.Struct, m.structs[goType])
	case t.Form == encoded[goType], slices.Contains(holds[kind], t.Form), t.Form == model.Int && kind == reflect.Int32 && f.Fits32,
		t.Form == model.ObjectMeta && goType == reflect.TypeFor[metav1.ObjectMeta]():
		return fit{}
	case t.Form == model.Any, t.Form == model.Object && t.Struct == nil:
		return fit{loss: "is free-form"}
	default:
		return fit{loss: fmt.Sprintf("is %s, which Go's %s cannot always hold", t, goType)}
	}
}

// emptyLoss says what goes wrong with a field that is empty, null or absent, in a member that can hold its other values.
func (m *matcher) emptyLoss(f *model.Field, own *member) string {
	kind, empty := own.goType.Kind(), emptiness(f)
	// A server takes such a null for no value.
	writesNull := kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || encoded[own.goType] == model.Time
	switch {
	case f.NullDiffers, f.Type.Nullable && (f.Required && (own.omitted || !writesNull) || empty.WatchedBy != ""):
		return "may be null, which Go does not keep"
	case own.omitted && (kind == reflect.Pointer || kind == reflect.Struct || empty.Verdict == model.Refused || empty.IsDefault):
		return ""
	case own.omitted && f.Required && !slices.Contains(neverEmpty, own.id):
		return "is required and may be empty, and Go leaves it out then"
	case own.omitted && empty.Default != "" && empty.Default != ownDefaults[own.id]:
		return "would get its default, " + empty.Default + ", when it is empty, since Go leaves it out then"
	case own.omitted && empty.WatchedBy != "":
		return "is left out by Go when it is empty, which may matter to the rule " + empty.WatchedBy
	case own.omitted, f.Required, writesNull && !f.Type.Nullable, empty.IsDefault && !f.Type.Nullable:
		return ""
	case empty.WatchedBy != "":
		return "is written by Go even when it is not set, which may matter to the rule " + empty.WatchedBy
	case !writesNull && !m.takesEmpty(f, own.goType):
		return "is optional, and Go would write an empty value that the CRD refuses or has a default for"
	default:
		return ""
	}
}

// takesEmpty reports whether a field takes the zero value of a Go type, and means by it what it does by no value.
func (m *matcher) takesEmpty(f *model.Field, goType reflect.Type) bool {
	if empty := emptiness(f); empty.Verdict != model.Accepted || empty.Default != "" {
		return false
	}
	s := m.structs[goType]
	return s == nil || !slices.ContainsFunc(f.Type.Members(), func(held *model.Field) bool {
		own := s.members[held.Name]
		if own.omitted || own.goType.Kind() == reflect.Pointer || own.goType.Kind() == reflect.Slice || own.goType.Kind() == reflect.Map {
			return held.Required || emptiness(held).Default != ""
		}
		return !m.takesEmpty(held, own.goType)
	})
}

// emptiness returns what the CRD says of a field's empty value, which is nothing for one that a hint has added.
func emptiness(f *model.Field) *model.Emptiness { return cmp.Or(f.Empty, &model.Emptiness{}) }
