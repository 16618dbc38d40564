package hints

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

const ownersFormat = "a CRD's names and wire format belong to its owner. Only type, go_name, type_name, go_type and omit apply to it, in field blocks, and required to a nullable field with a default."

// refuse turns down the hints, among those written, that would change a published CRD.
func (t *hintLog) refuse(subject string, hints ...*hcl.Range) {
	for _, at := range hints {
		if at != nil {
			t.applies(at, subject, ownersFormat)
		}
	}
}

// publishedField is walker.field for a field of a published CRD, where hints change only the Go side.
func (w *walker) publishedField(f *model.Field, m match, at inherited) (omit bool) {
	for _, r := range m.blocks {
		r.refuse(m.subject(), r.JSONName.At(), r.Description.At(), r.Settable.At(), r.Sensitive.At(), r.RenamedFrom.At())
		r.refuse(m.subject(), r.Written...)
	}
	result := f.Type
	lastHint(m, func(r *fieldBlock) *model.Given[*model.Type] { return r.Type }, func(r *fieldBlock, hint *model.Type) string {
		t := sameJSON(f.Type, hint, r.Path.IsGlob())
		if t == nil {
			return fmt.Sprintf("it is %s, and the Go type for %s would not carry the same JSON. Write a type that does, such as any; a narrower one needs a label with no pattern.", f.Type, hint)
		}
		result, m.trace.Retyped = t, true
		return ""
	})
	f.Type = result
	applyGoSide(f, m)
	applyTypeName(f, m)

	hint := omitHint(m, f.Required)
	if hint.Or(false) {
		w.diags.Warnf(&hint.Range, "Omitted field", "The Go types of %s will not have %q, so an Update through a typed client erases it from the object. Apply and Patch leave it alone.",
			w.resource.Name, fieldpath.Label(m.path))
	}
	w.keepNull(f, m, hint.Or(false))
	if s := f.Type.Leaf().Struct; s != nil {
		w.members(s, at)
	}
	return hint.Or(false)
}

// keepNull settles what Go writes for a nil that may stand for null or for the default. It can write only one of the two.
func (w *walker) keepNull(f *model.Field, m match, omitted bool) {
	hint := lastHint(m, func(r *fieldBlock) *model.Given[bool] { return r.Required }, func(*fieldBlock, bool) string {
		return diag.When(!f.NullDiffers, ownersFormat)
	})
	if f.Required = hint.Or(f.Required); f.NullDiffers && hint == nil && !omitted {
		label := fieldpath.Label(m.path)
		w.diags.Warnf(nil, "Null becomes the default", "%q of %s may be null, and has a default. Go leaves a nil field out, so an Update through a typed client turns null into the default. "+
			"To have Go write null for nil, paste this block; to keep things as they are, write false in it:\n\n%s", label, w.resource.Name, diag.FieldBlock(w.resource.Name, label, "required = true"))
	}
}

var (
	texts = []model.Form{model.String, model.Time, model.Duration, model.Quantity, model.IntOrString}
	// usualRetypes holds the forms that a hint may give each form. Those in otherRetypes need a label with no glob.
	usualRetypes = map[model.Form][]model.Form{
		model.String: texts, model.Time: {model.String, model.Time}, model.Bool: {model.Bool},
		model.Int: {model.Int, model.Int32}, model.Int32: {model.Int, model.Int32}, model.Number: {model.Number, model.Int, model.Int32},
		model.IntOrString: {model.IntOrString, model.Quantity}, model.Quantity: {model.IntOrString, model.Quantity},
	}
	otherRetypes = map[model.Form][]model.Form{
		model.Int: {model.Number}, model.Int32: {model.Number}, model.Any: model.Scalars,
		model.IntOrString: {model.String, model.Duration, model.Int, model.Int32}, model.Quantity: {model.String},
	}
)

// sameJSON returns the type for a hint if its JSON has the shape of t's, and else nil.
func sameJSON(t, hint *model.Type, glob bool) *model.Type {
	out := *t
	switch {
	case hint.Form == model.Any:
		return &model.Type{Form: model.Any, Nullable: t.Nullable}
	case hint.IsScalar() && t.Elem != nil:
		out.Elem = sameJSON(t.Elem, hint, glob)
	case hint.IsScalar():
		if !slices.Contains(usualRetypes[t.Form], hint.Form) && (glob || !slices.Contains(otherRetypes[t.Form], hint.Form)) {
			return nil
		}
		return &model.Type{Form: hint.Form, Nullable: t.Nullable}
	case hint.Form == model.Object:
		return sameJSONObject(t, hint, glob)
	case t.Form == model.Any, t.Form == model.Object && t.Struct == nil && hint.Form == model.Map:
		out.Form, out.Elem = hint.Form, sameJSON(&model.Type{Form: model.Any}, hint.Elem, false)
	case t.Elem == nil, t.IsSequence() != hint.IsSequence(), hint.Elem.IsScalar() && t.Elem.Elem != nil:
		return nil
	default:
		out.Elem = sameJSON(t.Elem, hint.Elem, glob)
	}
	if out.Elem == nil {
		return nil
	}
	return &out
}

func sameJSONObject(t, hint *model.Type, glob bool) *model.Type {
	if t.Form != model.Object && t.Form != model.Any && t.Form != model.Map {
		return nil
	}
	out := &model.Type{Form: model.Object, Struct: t.Struct, Nullable: t.Nullable, Atomic: t.Atomic}
	if hint.Struct == nil {
		return out
	}
	// What the hint does not list stays, as a member or as an unknown key.
	s := model.Struct{Open: true}
	if t.Struct != nil {
		s = model.Struct{Open: t.Struct.Open, Fields: slices.Clone(t.Struct.Fields)}
	}
	for _, member := range hint.Struct.Fields {
		i := slices.IndexFunc(s.Fields, func(f *model.Field) bool { return f.Name == member.Name })
		if i < 0 && (!s.Open || !model.Taggable(member.Name)) {
			return nil
		} else if i < 0 {
			unknown := &model.Field{Name: member.Name, JSONName: member.Name, Type: &model.Type{Form: model.Any}, Settable: true}
			if t.Form == model.Map {
				unknown.Type = instantiate(t.Elem)
			}
			i, s.Fields = len(s.Fields), append(s.Fields, unknown)
		}
		f := *s.Fields[i]
		if f.Type = sameJSON(f.Type, member.Type, glob && f.Type.Form != model.Any); f.Type == nil {
			return nil
		}
		s.Fields[i] = &f
	}
	out.Struct = &s
	return out
}
