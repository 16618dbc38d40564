package crdout

import (
	"math"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// schema is the part of JSONSchemaProps that kindgen writes. That type can reach YAML only by way of JSON and a map,
// and cannot share a subtree between uses; this one is encoded directly, to YAML for the file and JSON for its size.
type schema struct {
	Description           string             `json:"description,omitempty" yaml:"description,omitempty"`
	Type                  string             `json:"type,omitempty" yaml:"type,omitempty"`
	Format                string             `json:"format,omitempty" yaml:"format,omitempty"`
	AnyOf                 []*schema          `json:"anyOf,omitempty" yaml:"anyOf,omitempty"`
	Enum                  []string           `json:"enum,omitempty" yaml:"enum,omitempty"`
	Minimum               *int64             `json:"minimum,omitempty" yaml:"minimum,omitempty"`
	Maximum               *int64             `json:"maximum,omitempty" yaml:"maximum,omitempty"`
	MinLength             int64              `json:"minLength,omitempty" yaml:"minLength,omitempty"`
	MaxLength             int64              `json:"maxLength,omitempty" yaml:"maxLength,omitempty"`
	Pattern               string             `json:"pattern,omitempty" yaml:"pattern,omitempty"`
	MinItems              int64              `json:"minItems,omitempty" yaml:"minItems,omitempty"`
	MaxItems              *int64             `json:"maxItems,omitempty" yaml:"maxItems,omitempty"`
	IntOrString           bool               `json:"x-kubernetes-int-or-string,omitempty" yaml:"x-kubernetes-int-or-string,omitempty"`
	PreserveUnknownFields bool               `json:"x-kubernetes-preserve-unknown-fields,omitempty" yaml:"x-kubernetes-preserve-unknown-fields,omitempty"`
	ListType              string             `json:"x-kubernetes-list-type,omitempty" yaml:"x-kubernetes-list-type,omitempty"`
	ListMapKeys           []string           `json:"x-kubernetes-list-map-keys,omitempty" yaml:"x-kubernetes-list-map-keys,omitempty"`
	Required              []string           `json:"required,omitempty" yaml:"required,omitempty"`
	Properties            map[string]*schema `json:"properties,omitempty" yaml:"properties,omitempty"`
	Items                 *schema            `json:"items,omitempty" yaml:"items,omitempty"`
	AdditionalProperties  *schema            `json:"additionalProperties,omitempty" yaml:"additionalProperties,omitempty"`
}

const unlimited = math.MaxInt16

// builder makes schemas from types.
type builder struct {
	descriptions bool
	// shared holds the references to Secrets, which stand for one value and so are no level of their own.
	shared  []*model.Struct
	objects map[objectKey]schema
}

type objectKey struct {
	members *model.Struct
	levels  int
}

func newBuilder(p *model.Package, descriptions bool) *builder {
	return &builder{descriptions: descriptions, shared: p.Shared, objects: map[objectKey]schema{}}
}

var intOrString = []*schema{{Type: "integer"}, {Type: "string"}}

var leaves = map[model.Form]schema{
	model.String:      {Type: "string"},
	model.Bool:        {Type: "boolean"},
	model.Number:      {Type: "number"},
	model.Int:         {Type: "integer", Format: "int64"},
	model.Int32:       {Type: "integer", Format: "int32"},
	model.IntOrString: {AnyOf: intOrString, IntOrString: true},
	model.Quantity:    {AnyOf: intOrString, IntOrString: true},
	model.Duration:    {Type: "string"},
	model.Time:        {Type: "string", Format: "date-time"},
	model.Any:         {PreserveUnknownFields: true},
	model.Object:      {Type: "object", PreserveUnknownFields: true},
}

// value returns the schema of t, in which only so many levels of fields are spelled out.
func (b *builder) value(t *model.Type, levels int) schema {
	switch {
	case t.IsSequence():
		return schema{
			Type: "array", Items: new(b.value(t.Elem, levels)),
			MinItems: t.MinItems, MaxItems: t.MaxItems, ListType: t.ListType(), ListMapKeys: t.Keys,
		}
	case t.Form == model.Map:
		return schema{Type: "object", AdditionalProperties: new(b.value(t.Elem, levels))}
	case t.Form == model.Condition:
		return b.condition()
	case t.Struct != nil && (levels > 0 || len(t.Struct.Fields) == 0 || slices.Contains(b.shared, t.Struct)):
		return b.object(t.Struct, levels)
	}
	s, limits := leaves[t.Form], t.Limits
	s.Minimum, s.Maximum, s.Pattern, s.MinLength = limits.Minimum, limits.Maximum, limits.Pattern, limits.MinLength
	return s
}

func (b *builder) object(members *model.Struct, levels int) schema {
	key := objectKey{members, levels}
	if s, ok := b.objects[key]; ok {
		return s
	}
	s := schema{Type: "object", Properties: make(map[string]*schema, len(members.Fields))}
	for _, f := range members.Fields {
		s.Properties[f.JSONName] = b.field(f, levels-1)
		if f.Required {
			s.Required = append(s.Required, f.JSONName)
		}
	}
	slices.Sort(s.Required)
	b.objects[key] = s
	return s
}

func (b *builder) field(f *model.Field, levels int) *schema {
	return b.described(f.Doc(), b.value(f.Type, levels))
}

func (b *builder) described(description string, s schema) *schema {
	if b.descriptions {
		s.Description = description
	}
	return &s
}

// condition returns the schema that the markers on metav1.Condition call for.
func (b *builder) condition() schema {
	return schema{
		Type:     "object",
		Required: []string{"lastTransitionTime", "message", "reason", "status", "type"},
		Properties: map[string]*schema{
			"lastTransitionTime": b.described("When status last changed.", leaves[model.Time]),
			"message":            b.described("Details for people to read.", schema{Type: "string", MaxLength: 32768}),
			"observedGeneration": b.described("The generation that the condition describes.", schema{Type: "integer", Format: "int64", Minimum: new(int64(0))}),
			"reason": b.described("Why status last changed, in CamelCase.",
				schema{Type: "string", MinLength: 1, MaxLength: 1024, Pattern: `^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`}),
			"status": b.described("Whether the condition holds.", schema{Type: "string", Enum: []string{"True", "False", "Unknown"}}),
			"type": b.described("What the condition is about, in CamelCase.", schema{
				Type: "string", MaxLength: 316,
				Pattern: `^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
			}),
		},
	}
}
