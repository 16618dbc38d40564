package examples

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kindgen/kindgen/internal/model"
)

// valueConverter turns the arguments of one block into spec.forProvider. Its methods take the path of a value in the
// manifest, for the notes, and return false for a value that its field cannot hold.
type valueConverter struct {
	*converter
	*manifest
	// ownSecret names the Secret with the object's secret values, once it has any.
	ownSecret string
}

// members converts an object. It leaves out what it cannot convert, and fails only if that is needed.
func (c *valueConverter) members(s *model.Struct, v *model.ExampleValue, path string) (object, bool) {
	out, unknown := object{}, 0
	for _, name := range slices.Sorted(maps.Keys(v.Members)) {
		f, member := s.Field(name), v.Members[name]
		switch {
		case member.IsNull():
		case f == nil && s.Open:
			out[name] = member.JSON()
		case f == nil:
			unknown++
			c.note("%s lacks %q, which is not in the API.", path, name)
		case c.field(out, f, member, path+"."+f.JSONName):
		case f.IsNeeded():
			return nil, false
		default:
			c.note("%s.%s is left out. The docs have %s.", path, f.JSONName, shown(member))
		}
	}
	if unknown > 1 && unknown > len(out) {
		// The page shows another resource's arguments, or another version's.
		return nil, false
	}
	for _, f := range s.Fields {
		if f.IsNeeded() && f.Default == nil && !f.Companion && v.Members[f.Name].IsNull() {
			// The page shows only a part of the block. A made-up object or Secret would teach nothing.
			if !f.Type.IsScalar() {
				return nil, false
			}
			out[f.JSONName] = (&maker{refusal: c.refusal}).field(f, 0)
			c.note("%s.%s is made up, since the docs leave it out.", path, f.JSONName)
		}
	}
	return out, true
}

// field sets a field of an object, or the reference beside it.
func (c *valueConverter) field(in object, f *model.Field, v *model.ExampleValue, path string) bool {
	if refs := c.references(f, v); refs != nil {
		maps.Copy(in, refs)
		return true
	}
	// A file's content cannot be made up, but the other entries of a map stand without it.
	if v.FromFile && v.Members != nil && (f.Type.Form == model.Map || f.IsSecretRef()) {
		rest := &model.ExampleValue{Members: map[string]*model.ExampleValue{}, Code: v.Code}
		for _, key := range slices.Sorted(maps.Keys(v.Members)) {
			if entry := v.Members[key]; entry.FromFile {
				c.note("%s lacks %q. The docs have %s.", path, key, shown(entry))
			} else {
				rest.Members[key] = entry
			}
		}
		if v = rest; len(rest.Members) == 0 {
			return !f.IsNeeded()
		}
	}
	value, ok := c.value(f, f.Type, v, path)
	if ok {
		in[f.JSONName] = value
	}
	return ok
}

// value converts what a field holds, or an item of that.
func (c *valueConverter) value(f *model.Field, t *model.Type, v *model.ExampleValue, path string) (any, bool) {
	switch {
	case t.Struct != nil && t.Struct.IsSecretRef:
		return c.secret(f, t.Struct, v, path)
	case v.IsNull():
		return nil, false
	case t.Elem == nil && t.Struct == nil:
		return c.leaf(t, v, path)
	}
	if parsed := parsedText(v); parsed != nil {
		c.noteOpen(v, path)
		v = parsed
	}
	if !t.IsSequence() && len(v.Items) == 1 {
		// It is a block of which there can be only one.
		v = v.Items[0]
	} else if t.IsSequence() && (v.Members != nil || v.Open && v.Scalar != nil && t.Elem.IsScalar()) {
		v = &model.ExampleValue{Items: []*model.ExampleValue{v}}
	}
	// The items have been checked, so this is left with their number and their keys.
	shallow := *t
	shallow.Elem = &model.Type{Form: model.Any}
	if t.Elem != nil && t.Elem.IsScalar() {
		shallow.Elem = t.Elem
	}
	switch {
	case t.IsSequence() && v.Items != nil:
		items := []any{}
		for i, one := range v.Items {
			item, ok := c.value(f, t.Elem, inherit(one, v), fmt.Sprintf("%s[%d]", path, i))
			if members, _ := item.(object); !ok || slices.ContainsFunc(t.Keys, func(key string) bool { return members[key] == nil }) {
				return nil, false
			}
			if text, _ := item.(string); strings.Contains(text, model.Placeholder) && slices.Contains(items, item) {
				item = nth(text, i)
			}
			if t.ListType() != "set" || !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
		return items, shallow.Problem(items, "") == ""
	case t.Form == model.Map && v.Members != nil:
		entries := object{}
		for _, key := range slices.Sorted(maps.Keys(v.Members)) {
			entry, ok := c.value(f, t.Elem, inherit(v.Members[key], v), path+"."+key)
			if entries[key] = entry; !ok {
				return nil, false
			}
		}
		return entries, shallow.Problem(entries, "") == ""
	case t.Struct != nil && v.Members != nil:
		return c.members(t.Struct, v, path)
	default:
		return nil, false
	}
}

// inherit gives a part of a function's result the code of the whole, since it has none of its own.
func inherit(part, whole *model.ExampleValue) *model.ExampleValue {
	if part.Code != "" || whole.Code == "" {
		return part
	}
	v := *part
	v.Code, v.Uses = whole.Code, whole.Uses
	return &v
}

// parsedText returns the object or list that a value holds as JSON text, or nil.
func parsedText(v *model.ExampleValue) *model.ExampleValue {
	var convert func(value any) *model.ExampleValue
	convert = func(value any) *model.ExampleValue {
		out := &model.ExampleValue{}
		switch value := value.(type) {
		case []any:
			out.Items = []*model.ExampleValue{}
			for _, item := range value {
				out.Items = append(out.Items, convert(item))
			}
		case object:
			out.Members = map[string]*model.ExampleValue{}
			for name, member := range value {
				out.Members[name] = convert(member)
			}
		default:
			out.Scalar = value
		}
		return out
	}
	var value any
	if text, ok := v.Scalar.(string); !ok || json.Unmarshal([]byte(text), &value) != nil {
		return nil
	}
	if parsed := convert(value); parsed.Items != nil || parsed.Members != nil {
		return parsed
	}
	return nil
}

// leaf converts a scalar or free-form JSON. Like Terraform, it takes "80" for a number and 80 for text.
func (c *valueConverter) leaf(t *model.Type, v *model.ExampleValue, path string) (any, bool) {
	if v.FromFile {
		return nil, false
	}
	candidates := []any{v.JSON()}
	text, isText := v.Scalar.(string)
	switch parsed := parsedText(v); {
	case !t.IsScalar() && parsed != nil:
		candidates = []any{parsed.JSON()}
	case !t.IsScalar() && len(v.Items) == 1 && v.Code == "":
		candidates = []any{v.Items[0].JSON()}
	case isText:
		var value any
		if json.Unmarshal([]byte(text), &value) == nil {
			candidates = append(candidates, value)
		}
	case v.Scalar != nil:
		candidates = append(candidates, asText(v))
	}
	if v.Open && t.IsScalar() && text == model.Placeholder {
		candidates = append(candidates, scalar(t, 0))
	}
	for _, value := range candidates {
		if t.Problem(value, "") == "" {
			c.noteOpen(v, path)
			return value, true
		}
	}
	return nil, false
}

func asText(v *model.ExampleValue) string {
	switch scalar := v.Scalar.(type) {
	case string:
		return scalar
	case float64:
		return strconv.FormatFloat(scalar, 'f', -1, 64)
	default:
		return model.Spell(v.JSON())
	}
}

// noteOpen brings in the objects that a value is made from, and tells the reader if it has to be filled in.
func (c *valueConverter) noteOpen(v *model.ExampleValue, path string) {
	var source *manifest
	for _, at := range v.Uses {
		if m := c.depend(at, false); v.Link != nil && at == v.Link.Address {
			source = m
		}
	}
	switch {
	case !v.Open:
	case source != nil && len(v.Link.Path) == 1 && cmp.Or(source.kind.Fields.Field(v.Link.Path[0]), &model.Field{Type: &model.Type{}, Secret: true}).IsObserved():
		c.note("fill in %s, from status.atProvider.%s of %s %s.", path, source.kind.Fields.Field(v.Link.Path[0]).JSONName, source.kind.Name, source.name)
	case v.Code != "":
		c.note("fill in %s. The docs have %s.", path, shown(v))
	}
}

// shown returns a value's code, cut to a part of one line.
func shown(v *model.ExampleValue) string {
	const most = 60
	code := []rune(strings.Join(strings.Fields(cmp.Or(v.Code, "a block that does not fit it")), " "))
	if len(code) > most {
		return string(code[:most]) + " ..."
	}
	return string(code)
}
