package apidiff

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// defaults compares two defaults. What another default makes an object fail is told with the check that it fails.
func (f *findings) defaults(a, b *place) {
	switch was, is := a.schema.Default, b.schema.Default; {
	case was == nil && is == nil:
	case was == nil:
		f.add(Default, false, "now has the default %s", text(decode(*is)))
	case is == nil && b.parent.isFrozen():
		f.add(Default, true, "no longer has the default %s, which an update that leaves it out would remove from an immutable object", text(decode(*was)))
	case is == nil:
		f.add(Default, false, "no longer has the default %s", text(decode(*was)))
	case b.isFrozen() && normalDefault(a.schema) != normalDefault(b.schema):
		f.add(Default, true, "the default was %s, is %s, which an update that leaves it out would put in an immutable field", text(decode(*was)), text(decode(*is)))
	case text(decode(*was)) != text(decode(*is)):
		f.add(Default, false, "the default was %s, is %s", text(decode(*was)), text(decode(*is)))
	}
}

// storedDefault compares two defaults in a version that is converted from another. A stored object does not record a value
// that the conversion would fill in anyway.
func (f *findings) storedDefault(a, b *place) {
	if a.schema.Default != nil && (b.schema.Default == nil || normalDefault(a.schema) != normalDefault(b.schema)) {
		f.add(Default, true, "objects are stored in another version, so those that have the old default may lose it")
	}
}

// fieldDefault is the name of a field that has a default, and a line with its path and that default.
type fieldDefault struct{ name, line string }

// defaults spells out the defaults of the wanted fields below p. Where it is the same for two schemas, a test that reads
// only those fields sees the same in one manifest.
func (p *place) defaults(wanted func(name string) bool) string {
	if p.defaulted == nil {
		p.defaulted = appendDefaults([]fieldDefault{}, "", p.schema)
	}
	var b strings.Builder
	for _, d := range p.defaulted {
		if wanted(d.name) {
			b.WriteString(d.line)
		}
	}
	return b.String()
}

func everyName(string) bool { return true }

func appendDefaults(all []fieldDefault, path string, s *props) []fieldDefault {
	for ; s != nil; s = crd.Element(s) {
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			m := s.Properties[name]
			if m.Default != nil {
				all = append(all, fieldDefault{name, "\n" + path + name + "=" + normalDefault(&m)})
			}
			all = appendDefaults(all, path+name+".", &m)
		}
	}
	return all
}

// normalDefault spells a default with its durations, quantities and times as Go types write them.
func normalDefault(s *props) string { return text(normalForm(decode(*s.Default), s)) }

func normalForm(value any, s *props) any {
	if s == nil {
		return value
	}
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = normalForm(v[i], crd.Element(s))
		}
	case map[string]any:
		for key := range v {
			if m, ok := s.Properties[key]; ok {
				v[key] = normalForm(v[key], &m)
			} else {
				v[key] = normalForm(v[key], crd.Element(s))
			}
		}
	case int64:
		if s.XIntOrString {
			return resource.NewQuantity(v, resource.DecimalSI).String()
		}
	case string:
		return normalString(v, s)
	}
	return value
}

func normalString(value string, s *props) string {
	switch {
	case s.XIntOrString:
		if q, err := cel.ParseQuantity(value); err == nil {
			return q.String()
		}
	case s.Format == "date-time":
		if t, err := time.Parse(time.RFC3339, value); err == nil {
			return t.UTC().Format(time.RFC3339)
		}
	default:
		if d, err := time.ParseDuration(value); err == nil {
			return d.String()
		}
	}
	return value
}
