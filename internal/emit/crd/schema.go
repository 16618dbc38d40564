package crd

import (
	"math"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// schema is the part of JSONSchemaProps that kindgen writes. That type can reach YAML only by way of JSON and a map,
// and cannot share a subtree between uses; this one is encoded directly, to YAML for the file and JSON for its size.
type schema struct {
	Description           string             `json:"description,omitempty"`
	Type                  string             `json:"type,omitempty"`
	Format                string             `json:"format,omitempty"`
	AnyOf                 []*schema          `json:"anyOf,omitempty"`
	Default               any                `json:"default,omitempty"`
	Enum                  []any              `json:"enum,omitempty"`
	Minimum               *float64           `json:"minimum,omitempty"`
	Maximum               *float64           `json:"maximum,omitempty"`
	MinLength             int64              `json:"minLength,omitempty"`
	MaxLength             *int64             `json:"maxLength,omitempty"`
	Pattern               string             `json:"pattern,omitempty"`
	MinItems              int64              `json:"minItems,omitempty"`
	MaxItems              *int64             `json:"maxItems,omitempty"`
	MinProperties         int64              `json:"minProperties,omitempty"`
	MaxProperties         *int64             `json:"maxProperties,omitempty"`
	IntOrString           bool               `json:"x-kubernetes-int-or-string,omitempty"`
	PreserveUnknownFields bool               `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	ListType              string             `json:"x-kubernetes-list-type,omitempty"`
	ListMapKeys           []string           `json:"x-kubernetes-list-map-keys,omitempty"`
	Rules                 []rule             `json:"x-kubernetes-validations,omitempty"`
	Required              []string           `json:"required,omitempty"`
	Properties            map[string]*schema `json:"properties,omitempty"`
	Items                 *schema            `json:"items,omitempty"`
	AdditionalProperties  *schema            `json:"additionalProperties,omitempty"`

	// propertiesSize is shared by the uses of an object, and zero until it is worked out.
	propertiesSize *int
}

type rule struct {
	Rule    string `json:"rule"`
	Message string `json:"message,omitempty"`
}

func withRules(s schema, rules []model.Rule) schema {
	for _, r := range rules {
		s.Rules = append(slices.Clip(s.Rules), rule{r.Text, r.Message})
	}
	return s
}

const unlimited = math.MaxInt16

// builder makes schemas from types.
type builder struct {
	descriptions bool
	objects      map[objectKey]schema
	needs        needs
}

// depth says how much of a type is spelled out: so many levels of fields, and below those what a rule above names.
type depth struct {
	levels int
	// named has a space before and after each name.
	named string
	// documented says that fields have the descriptions from a provider's docs.
	documented bool
}

func (d depth) with(rules []model.Rule) depth {
	for _, r := range rules {
		for _, name := range r.Names {
			if !d.names(name) {
				d.named += " " + name + " "
			}
		}
	}
	return d
}

func (d depth) names(name string) bool {
	return d.named != "" && strings.Contains(d.named, " "+name+" ")
}

type objectKey struct {
	members *model.Struct
	depth
}

func newBuilder(descriptions bool) *builder {
	return &builder{descriptions: descriptions, objects: map[objectKey]schema{}, needs: needs{}}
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

// value returns the schema of t.
func (b *builder) value(t *model.Type, d depth) schema {
	switch {
	case t.IsSequence():
		return schema{
			Type: "array", Items: new(b.value(t.Elem, d)),
			MinItems: t.MinItems, MaxItems: t.MaxItems, ListType: t.ListType(), ListMapKeys: t.Keys,
		}
	case t.Form == model.Map:
		return schema{Type: "object", AdditionalProperties: new(b.value(t.Elem, d)), MinProperties: t.MinItems, MaxProperties: t.MaxItems}
	case t.Form == model.Condition:
		return b.condition()
	case t.Struct != nil && (d.levels > 0 || len(t.Struct.Fields) == 0 || t.Struct.IsSecretRef):
		// A reference to a Secret stands for one value, and so is no level of its own.
		return b.object(t.Struct, d)
	}
	s, limits := leaves[t.Form], t.Limits
	s.Minimum, s.Maximum, s.Enum = limits.Minimum, limits.Maximum, limits.Values
	s.Pattern, s.MinLength, s.MaxLength = limits.Pattern, limits.MinLength, limits.MaxLength
	return s
}

func (b *builder) object(members *model.Struct, d depth) schema {
	d = d.with(members.Rules)
	key := objectKey{members, d}
	if s, ok := b.objects[key]; ok {
		return s
	}
	s := schema{Type: "object", Properties: make(map[string]*schema, len(members.Fields)), propertiesSize: new(0)}
	for _, f := range members.Fields {
		s.Properties[f.JSONName] = b.field(f, depth{d.levels - 1, d.named, d.documented})
		if f.Required {
			s.Required = append(s.Required, f.JSONName)
		}
	}
	slices.Sort(s.Required)
	s = withRules(s, members.Rules)
	b.objects[key] = s
	return s
}

func (b *builder) field(f *model.Field, d depth) *schema {
	if !d.names(f.JSONName) {
		d.named = ""
	}
	if d = d.with(f.Rules); d.levels < 1 && (d.named != "" || f.Type.Keys != nil || b.needs.members(f.Type.Leaf().Struct)) {
		d.levels = 1
	}
	s := withRules(b.value(f.Type, d), f.Rules)
	if s.Default = f.Default; !d.documented && f.Documented != "" {
		f = new(*f)
		f.Documented = ""
	}
	return b.described(f.Doc(), s)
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
			"message":            b.described("Details for people to read.", schema{Type: "string", MaxLength: new(int64(32768))}),
			"observedGeneration": b.described("The generation that the condition describes.", schema{Type: "integer", Format: "int64", Minimum: new(0.0)}),
			"reason": b.described("Why status last changed, in CamelCase.",
				schema{Type: "string", MinLength: 1, MaxLength: new(int64(1024)), Pattern: `^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`}),
			"status": b.described("Whether the condition holds.", schema{Type: "string", Enum: []any{"True", "False", "Unknown"}}),
			"type": b.described("What the condition is about, in CamelCase.", schema{
				Type: "string", MaxLength: new(int64(316)),
				Pattern: `^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
			}),
		},
	}
}
