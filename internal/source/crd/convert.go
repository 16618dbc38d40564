package crd

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

type props = apiextensionsv1.JSONSchemaProps

// Element returns the schema of a list's items or a map's values, or nil.
func Element(s *apiextensionsv1.JSONSchemaProps) *apiextensionsv1.JSONSchemaProps {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	default:
		return nil
	}
}

// converter turns the schema of one CRD into types.
type converter struct {
	crd   string
	diags *diag.List
}

// root returns an object's members, less the three that every object has.
func (c converter) root(s *props) *model.Struct {
	root := *s
	root.XEmbeddedResource, root.Properties = false, maps.Clone(s.Properties)
	maps.DeleteFunc(root.Properties, func(name string, _ props) bool { return model.IsResourceField(name) })
	return c.members(&root, preserves(s) || s.AdditionalProperties != nil)
}

func preserves(s *props) bool { return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields }

// value returns the type for a schema. open says that a list above it preserves unknown fields, which its items inherit.
func (c converter) value(s *props, open bool) *model.Type {
	t := &model.Type{Nullable: s.Nullable, Atomic: s.XMapType != nil && *s.XMapType == "atomic"}
	open = open || preserves(s)
	switch {
	case s.XIntOrString && isQuantity(s):
		t.Form = model.Quantity
	case s.XIntOrString:
		t.Form = model.IntOrString
	case s.Type == "object":
		c.object(t, s, open)
	case s.Type == "array":
		c.array(t, s, open)
	case s.Type == "string":
		if t.Form, t.Enum = model.String, enum(s); t.Enum == nil && s.Format == "date-time" {
			t.Form = model.Time
		}
	case s.Type == "integer":
		// controller-gen gives a uint32 the format int32, and then only the bounds tell.
		beyond := s.Maximum != nil && *s.Maximum > math.MaxInt32 || s.Minimum != nil && *s.Minimum < math.MinInt32
		if t.Form = model.Int; s.Format == "int32" && !beyond {
			t.Form = model.Int32
		}
	case s.Type == "number":
		t.Form = model.Number
	case s.Type == "boolean":
		t.Form = model.Bool
	default:
		t.Form = model.Any
	}
	return t
}

// element returns the type for the items of a list or the values of a map.
func (c converter) element(s *props, open bool) *model.Type {
	t := c.value(s, open)
	if t.Struct != nil {
		t.Struct.Description = s.Description
	}
	return t
}

// isQuantity looks for the suffixes that every spelling of the quantity pattern has.
func isQuantity(s *props) bool {
	return strings.Contains(s.Pattern, "[KMGTPE]i") && strings.Contains(s.Pattern, "[numkMGTPE]") ||
		slices.ContainsFunc(s.AllOf, func(part props) bool { return isQuantity(&part) })
}

func enum(s *props) *model.Enum {
	var values []string
	for _, raw := range s.Enum {
		var value *string
		if json.Unmarshal(raw.Raw, &value) == nil && value != nil {
			values = append(values, *value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	return &model.Enum{Values: slices.Compact(values)}
}

func (c converter) array(t *model.Type, s *props, open bool) {
	t.Form, t.Elem = model.List, &model.Type{Form: model.Any}
	if s.Items != nil && s.Items.Schema != nil {
		t.Elem = c.element(s.Items.Schema, open)
	}
	switch {
	case s.XListType == nil:
	case *s.XListType == "set":
		t.Form = model.Set
	case *s.XListType == "map":
		t.Keys = s.XListMapKeys
	}
}

func (c converter) object(t *model.Type, s *props, open bool) {
	more := s.AdditionalProperties
	open = open || more != nil && more.Allows
	switch t.Form = model.Object; {
	case len(s.Properties) > 0 || !open:
		t.Struct = c.members(s, open)
	case more != nil && more.Schema != nil:
		t.Form, t.Elem = model.Map, c.element(more.Schema, false)
	case more != nil && more.Allows:
		t.Form, t.Elem = model.Map, &model.Type{Form: model.Any}
	}
}

func (c converter) members(s *props, open bool) *model.Struct {
	out := &model.Struct{Open: open}
	properties := s.Properties
	if s.XEmbeddedResource {
		properties = map[string]props{"apiVersion": {Type: "string"}, "kind": {Type: "string"}, "metadata": {}}
		maps.Copy(properties, s.Properties)
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !model.Taggable(name) {
			out.Open = true
			c.diags.Warnf(nil, "No Go field", "Go cannot give a field the JSON name %q, which %s has. Its value is kept in the struct's %s.", name, c.crd, model.OpenField)
			continue
		}
		p := properties[name]
		f := &model.Field{Name: name, JSONName: name, Description: p.Description, Bounds: bounds(&p), Type: c.value(&p, false), Settable: true}
		if s.XEmbeddedResource && name == "metadata" {
			f.Type = &model.Type{Form: model.ObjectMeta}
		}
		// A server fills in a default before it looks for required fields, so a field that has one may be left out.
		f.Required = slices.Contains(s.Required, name) && p.Default == nil
		f.ByValue, f.NullDiffers = f.Required && !p.Nullable, p.Nullable && p.Default != nil
		out.Fields = append(out.Fields, f)
	}
	return out
}
