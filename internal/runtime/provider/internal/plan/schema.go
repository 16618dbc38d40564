// Package plan does to a resource's values what Terraform itself does around the calls to a plugin, and decides which
// values an object's spec leaves as they are.
package plan

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Nesting says how a field holds objects that have fields of their own.
type Nesting int

// The nesting modes of the plugin protocol, with its numbers. A Plain field holds no such objects, and a Group is a
// Single block that is never null.
const (
	Plain Nesting = iota
	Single
	List
	Set
	Map
	Group
)

// Field is an attribute or a block, as the plugin describes it. A whole resource is a Single block.
type Field struct {
	Name    string
	Type    cty.Type
	Nesting Nesting
	// Members are the fields of each nested object, by name.
	Members []*Field

	Block, Required, Optional, Computed, Sensitive, WriteOnly bool
	// Hidden says that an object's status does not hold it.
	Hidden bool
	// JSONTexts is for a whole resource. It has the fields that are JSON text here and values in spec, by their names and dots.
	JSONTexts []string

	item cty.Type
	// These are about the members at any depth.
	hasBlocks, hasWriteOnly, hasComputed bool
}

// Nest gives a field its members, and so its type.
func (f *Field) Nest(nesting Nesting, members []*Field) *Field {
	slices.SortFunc(members, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	types := make(map[string]cty.Type, len(members))
	for _, m := range members {
		types[m.Name] = m.Type
		f.hasBlocks = f.hasBlocks || m.Block || m.hasBlocks
		f.hasWriteOnly = f.hasWriteOnly || m.WriteOnly || m.hasWriteOnly
		f.hasComputed = f.hasComputed || m.Computed || m.hasComputed
	}
	f.Nesting, f.Members, f.item = nesting, members, cty.Object(types)
	switch {
	case f.isSingle():
		f.Type = f.item
	case nesting == Set:
		f.Type = cty.Set(f.item)
	case f.Block && f.item.HasDynamicTypes():
		// Its items may differ in type, so it is a tuple or an object.
		f.Type = cty.DynamicPseudoType
	case nesting == List:
		f.Type = cty.List(f.item)
	default:
		f.Type = cty.Map(f.item)
	}
	return f
}

// Member returns the member with a name, or nil.
func (f *Field) Member(name string) *Field {
	if i, ok := slices.BinarySearchFunc(f.Members, name, func(m *Field, name string) int { return strings.Compare(m.Name, name) }); ok {
		return f.Members[i]
	}
	return nil
}

// Null returns the value of a field that is not there.
func (f *Field) Null() cty.Value { return cty.NullVal(f.Type) }

func (f *Field) isSingle() bool { return f.Nesting == Single || f.Nesting == Group }

// Settable reports whether a config may have the field.
func (f *Field) Settable() bool { return f.Block || f.Required || f.Optional }

// Secret reports whether the field's value must not be shown.
func (f *Field) Secret() bool { return f.Sensitive || f.WriteOnly }

// in returns the field's value in an object, which may be null or unknown.
func (f *Field) in(object cty.Value) cty.Value {
	if object.IsNull() {
		return f.Null()
	} else if !object.IsKnown() {
		return cty.UnknownVal(f.Type)
	}
	return object.GetAttr(f.Name)
}

// object returns one of the field's nested objects.
func (f *Field) object(value func(member *Field) cty.Value) cty.Value {
	values := make(map[string]cty.Value, len(f.Members))
	for _, m := range f.Members {
		values[m.Name] = value(m)
	}
	return cty.ObjectVal(values)
}

// item is a nested object. Only one in a map has a key.
type item struct {
	key   string
	value cty.Value
}

// items returns the nested objects in a value of the field.
func (f *Field) items(value cty.Value) (all []item) {
	if f.Nesting == Plain || value.IsNull() || !value.IsKnown() {
		return nil
	} else if f.isSingle() {
		return []item{{value: value}}
	}
	for key, element := range value.Elements() {
		if all = append(all, item{value: element}); f.Nesting == Map {
			all[len(all)-1].key = key.AsString()
		}
	}
	return all
}

// collect is the reverse of items.
func (f *Field) collect(items []item) cty.Value {
	if f.isSingle() {
		return items[0].value
	}
	values, byKey := make([]cty.Value, len(items)), map[string]cty.Value{}
	for i, it := range items {
		values[i], byKey[it.key] = it.value, it.value
	}
	if f.Nesting == Map {
		return mapOf(f.Type, byKey)
	}
	return sequenceOf(f.Type, values)
}

// sequenceOf returns a list or set of a type. Where the items do not agree on a type it returns a tuple, which is
// converted or refused when it is sent.
func sequenceOf(t cty.Type, values []cty.Value) cty.Value {
	switch {
	case t.IsListType() && len(values) == 0:
		return cty.ListValEmpty(t.ElementType())
	case t.IsSetType() && len(values) == 0:
		return cty.SetValEmpty(t.ElementType())
	case t.IsListType() && cty.CanListVal(values):
		return cty.ListVal(values)
	case t.IsSetType() && cty.CanSetVal(values):
		return cty.SetVal(values)
	default:
		return cty.TupleVal(values)
	}
}

// mapOf is sequenceOf for a map.
func mapOf(t cty.Type, values map[string]cty.Value) cty.Value {
	switch {
	case t.IsMapType() && len(values) == 0:
		return cty.MapValEmpty(t.ElementType())
	case t.IsMapType() && cty.CanMapVal(values):
		return cty.MapVal(values)
	default:
		return cty.ObjectVal(values)
	}
}

// rebuild returns a value of the field with each of its nested objects replaced.
func (f *Field) rebuild(value cty.Value, replace func(i int, object cty.Value) cty.Value) cty.Value {
	items := f.items(value)
	if len(items) == 0 {
		return value
	}
	for i, it := range items {
		if !it.value.IsNull() && it.value.IsKnown() {
			items[i].value = replace(i, it.value)
		}
	}
	return f.collect(items)
}

// transform replaces every member at any depth, the outer ones first. It looks only into the fields that enter picks,
// since making a set again is slow.
func (f *Field) transform(value cty.Value, enter func(*Field) bool, replace func(member *Field, value cty.Value) cty.Value) cty.Value {
	if !enter(f) {
		return value
	}
	return f.rebuild(value, func(_ int, object cty.Value) cty.Value {
		return f.object(func(m *Field) cty.Value { return m.transform(replace(m, m.in(object)), enter, replace) })
	})
}

// Walk visits every member that is not null, with its names from the top, and goes below those for which visit returns true.
func (f *Field) Walk(value cty.Value, visit func(path []string, member *Field, value cty.Value) bool) {
	f.walk(nil, value, visit)
}

func (f *Field) walk(above []string, value cty.Value, visit func([]string, *Field, cty.Value) bool) {
	for _, it := range f.items(value) {
		for _, m := range f.Members {
			if v := m.in(it.value); !v.IsNull() {
				if path := append(slices.Clip(above), m.Name); visit(path, m, v) {
					m.walk(path, v, visit)
				}
			}
		}
	}
}

// Without returns a value in which the members that drop picks are null.
func (f *Field) Without(value cty.Value, drop func(member *Field) bool) cty.Value {
	return f.transform(value, func(*Field) bool { return true }, func(m *Field, v cty.Value) cty.Value {
		if drop(m) {
			return m.Null()
		}
		return v
	})
}

// Complete makes absent blocks empty, as a plugin expects them. Until then null tells a block that spec leaves out from
// one that it sets to no items.
func (f *Field) Complete(value cty.Value) cty.Value {
	return f.transform(value, func(f *Field) bool { return f.hasBlocks }, completed)
}

func completed(m *Field, v cty.Value) cty.Value {
	switch {
	case !m.Block || !v.IsNull() || m.Nesting == Single:
		return v
	case m.Nesting == Group:
		return m.object((*Field).Null)
	default:
		return m.collect(nil)
	}
}

// AsState returns a value as a state holds it: complete, and with nothing that is write-only.
func (f *Field) AsState(value cty.Value) cty.Value {
	return f.transform(value, func(f *Field) bool { return f.hasBlocks || f.hasWriteOnly }, func(m *Field, v cty.Value) cty.Value {
		if m.WriteOnly {
			return m.Null()
		}
		return completed(m, v)
	})
}

// IsZero reports whether a value is null, or one that SDKv2 providers report for what is not set.
func IsZero(v cty.Value) bool {
	switch t := v.Type(); {
	case v.IsNull():
		return true
	case !v.IsKnown() || t.IsObjectType():
		return false
	case t.IsPrimitiveType():
		return v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
	default:
		return v.LengthInt() == 0
	}
}
