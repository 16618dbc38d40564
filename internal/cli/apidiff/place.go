package apidiff

import (
	"encoding/json"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/crd"
)

type props = apiextensionsv1.JSONSchemaProps

// step is how a place is reached from the one above.
type step uint8

const (
	toMember step = iota
	toItem
	// toValue leads to the values of a map.
	toValue
)

// place is where a value can be in the objects of one schema. Its parts are worked out when they are first needed.
type place struct {
	schema *props
	parent *place
	step   step
	name   string

	members   map[string]*place
	elem      *place
	checked   []check
	defaulted []fieldDefault
	// plain and compound are the premises.
	plain    formula
	compound []formula
}

// unknownValue is the schema of a value that a server keeps without knowing it.
var unknownValue = &props{XPreserveUnknownFields: new(true)}

// preserves reports whether the server prunes nothing here, which the items of a list inherit from it.
func (p *place) preserves() bool {
	return p.schema.XPreserveUnknownFields != nil && *p.schema.XPreserveUnknownFields || p.step == toItem && p.parent.preserves()
}

// isClosed reports whether an object here has no members but its properties.
func (p *place) isClosed() bool {
	more := p.schema.AdditionalProperties
	if more != nil {
		return !more.Allows && more.Schema == nil
	}
	return !p.preserves() && !p.isResource()
}

// isResource reports whether an object here has an apiVersion, a kind and metadata, listed or not.
func (p *place) isResource() bool { return p.parent == nil || p.schema.XEmbeddedResource }

// keepsUnknown reports whether an object here keeps members that have no schema.
func (p *place) keepsUnknown() bool {
	if more := p.schema.AdditionalProperties; more != nil {
		return more.Allows && more.Schema == nil
	}
	return p.preserves() && p.types()&objectType != 0
}

// member returns the place of an object's member, or nil if the server would drop it.
func (p *place) member(name string) *place {
	if m := p.members[name]; m != nil {
		return m
	}
	m := &place{parent: p, name: name}
	switch s, listed := p.schema.Properties[name]; {
	case name == "metadata" && p.isResource():
		s.Type, s.XPreserveUnknownFields = "object", new(true)
		m.schema = &s
	case listed:
		m.schema = &s
	case model.IsResourceField(name) && p.isResource(), p.name == "metadata" && p.parent.isResource() && (name == "name" || name == "generateName"):
		m.schema = &props{Type: "string"}
	case p.schema.Type == "object" && crd.Element(p.schema) != nil:
		m.schema = crd.Element(p.schema)
	case p.keepsUnknown():
		m.schema = unknownValue
	default:
		return nil
	}
	if p.members == nil {
		p.members = map[string]*place{}
	}
	p.members[name] = m
	return m
}

// element returns the place of a list's items or a map's values.
func (p *place) element() *place {
	if p.elem == nil {
		p.elem = &place{schema: crd.Element(p.schema), parent: p, step: toItem}
		if p.elem.schema == nil {
			p.elem.schema = unknownValue
		} else if p.schema.Items == nil {
			p.elem.step = toValue
		}
	}
	return p.elem
}

// leaf returns the place inside all lists and maps. It is nil if p is.
func (p *place) leaf() *place {
	for p != nil && crd.Element(p.schema) != nil {
		p = p.element()
	}
	return p
}

var jsonTypes = map[string]jsonType{
	"boolean": boolType, "integer": integerType, "number": numberType, "string": stringType, "array": listType, "object": objectType,
}

// types returns the types, but for null, that a value here may have.
func (p *place) types() jsonType {
	if p.schema.XIntOrString {
		return integerType | stringType
	} else if t, ok := jsonTypes[p.schema.Type]; ok {
		return t
	}
	return anyType
}

// requires reports whether a manifest has to write a member.
func (p *place) requires(name string) bool {
	return slices.Contains(p.schema.Required, name) && p.schema.Properties[name].Default == nil
}

// has returns the formula that an object has a member once the server has pruned and defaulted it.
func (p *place) has(name string) formula {
	switch {
	case p.member(name) == nil:
		return never
	case p.schema.Properties[name].Default != nil, p.parent == nil && model.IsResourceField(name):
		return always
	default:
		return written(name)
	}
}

// ifPresent returns the formula that an object lacks a member, or that its value, written or defaulted, passes a test.
func (p *place) ifPresent(name string, test func(*place) formula) formula {
	m := p.member(name)
	if m == nil {
		return always
	}
	f := test(m)
	if value := p.schema.Properties[name].Default; value != nil {
		return allOf(&member{name, f}, anyOf(written(name), settled(f, decode(*value))))
	}
	return &member{name, f}
}

func decode(value apiextensionsv1.JSON) (decoded any) {
	_ = kjson.Unmarshal(value.Raw, &decoded) // it came from JSON, and is empty for null
	return decoded
}

func text[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(b.String())
}
