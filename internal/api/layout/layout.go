// Package layout decides where each field stands in an object. A Terraform resource gets what can be set in spec, what
// is not secret in status, and Crossplane's fields if it is managed. A published CRD keeps the layout that it has.
package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// ResourceAnnotation holds, on a CRD, the Terraform type that it came from.
const ResourceAnnotation = "kindgen/resource"

// Build lays out every kind of a package, which must have its names.
func Build(p *model.Package) {
	b := &builder{made: map[variant]*model.Struct{}, refs: map[secretRef]*model.Struct{}, shared: map[string]*model.Struct{}, declared: map[string]bool{}}
	for _, k := range p.Kinds {
		r := k.Resource
		switch b.dialect, k.Description = dialectOf(r), r.Doc(); {
		case r.Published != nil:
			k.ConfigOf = r.ConfigOf
			k.Root, k.Manifest, k.Status, k.Scale = r.Body, r.Published.Manifest, r.Published.Status, r.Published.Scale
		case r.Terraform.IsSettings():
			b.config(k)
		default:
			b.kind(k)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.shared)) {
		p.SecretRefs = append(p.SecretRefs, b.shared[name])
	}
}

type builder struct {
	made map[variant]*model.Struct
	// refs holds the types of references to Secrets, shared the one that is declared under each name, and declared the names
	// of the other types.
	refs     map[secretRef]*model.Struct
	shared   map[string]*model.Struct
	declared map[string]bool
	// current is the kind that declares the types made next, and dialect is its own.
	current *model.KindVersion
	*dialect
}

// variant is a struct of the source as it stands in forProvider, initProvider or atProvider.
type variant struct {
	source *model.Struct
	in     string
}

func object(s *model.Struct) *model.Type { return &model.Type{Form: model.Object, Struct: s} }

func named(name, doc string) *model.Struct {
	return &model.Struct{Decl: model.Decl{Name: name, Doc: doc}}
}

func member(json, description string, t *model.Type) *model.Field {
	return &model.Field{Name: json, JSONName: json, GoName: strings.ToUpper(json[:1]) + json[1:], Description: description, Type: t}
}

// part is a member that every object of a kind has, so that Go code need not check it for nil.
func part(json, description string, s *model.Struct, required bool) *model.Field {
	f := member(json, description, object(s))
	f.ByValue, f.Required = true, required
	return f
}

func conditions() *model.Field {
	return member("conditions", "The latest observations of the object's state.",
		&model.Type{Form: model.List, Elem: &model.Type{Form: model.Condition}, Keys: []string{"type"}})
}

func (b *builder) kind(k *model.KindVersion) {
	r := k.Resource
	k.Fields, k.Terraform, k.Managed, k.Status = r.Body, r.Terraform, r.Managed, true
	k.ShortNames, k.Categories, k.Examples = r.ShortNames.Or(nil), r.Categories.Or(nil), r.Examples
	k.Annotations = map[string]string{ResourceAnnotation: r.Name}
	spec := named(k.GoName+"Spec", "is the desired state of "+k.Name+".")
	status := named(k.GoName+"Status", "is the observed state of "+k.Name+".")
	b.current = k

	k.Structs = []*model.Struct{spec}
	k.Parameters = part("forProvider", "The settings that the provider is given.", b.parameters(r.Body), true)
	k.Structs = append(k.Structs, status)
	k.Observation = part("atProvider", "The values that the provider last reported, less its secrets.", b.observation(r.Body), false)

	if spec.Fields = []*model.Field{k.Parameters}; r.HasInitProvider() {
		spec.Fields = append(spec.Fields,
			part("initProvider", "Settings for creation alone. What forProvider lacks is taken from here, and may drift afterwards.", b.initParameters(r.Body), false))
	}
	if k.Managed != nil {
		spec.Fields = append(spec.Fields, b.managed...)
		b.requireParameters(spec, k.Parameters.Type.Struct, r)
		k.Managed.HasDeletionPolicy, k.Managed.CrossplaneConditions = slices.Contains(b.managed, deletionPolicy), b.conditions == crossplaneConditions
	}
	generation := member("observedGeneration", "The generation of the object that this status describes.", &model.Type{Form: model.Int})
	generation.ByValue = true
	if status.Fields = []*model.Field{k.Observation, b.conditions, generation}; k.Managed != nil {
		status.Fields = append(status.Fields, lastHandled)
	}

	if k.Root = named(k.GoName, "is the API for the Terraform resource "+r.Name+"."); r.Terraform.IsData() {
		k.Root.Doc = "reads the Terraform data source " + r.Terraform.Name + "."
	}
	k.Root.Fields = []*model.Field{
		part("spec", "The desired state.", spec, true),
		part("status", "The observed state.", status, false),
	}
	k.Columns = columns(k)
}

// start returns a variant, which has no fields yet if it is fresh. Of several with one name, which are uses of one Go
// type, the kind declares the first.
func (b *builder) start(v variant, name, doc string) (s *model.Struct, fresh bool) {
	if done := b.made[v]; done != nil {
		return done, false
	}
	b.made[v] = named(name, doc)
	if name != "" && !b.declared[name] {
		b.declared[name], b.current.Structs = true, append(b.current.Structs, b.made[v])
	}
	return b.made[v], true
}

// specType returns the type that a field has in spec, less the keys of a list. variantOf makes the struct that it holds.
func (b *builder) specType(f *model.Field, variantOf func(*model.Struct) *model.Struct) *model.Type {
	switch held := f.Type.Leaf().Struct; {
	case held != nil:
		t := f.Type.WithStruct(variantOf(held))
		t.Keys = nil
		return t
	case f.Secret:
		return b.secretRefs(f.Type)
	default:
		return acceptingNormalForms(f.Type)
	}
}

// parameters returns the part of s that can be set, and after those fields their references and selectors.
func (b *builder) parameters(s *model.Struct) *model.Struct {
	out, fresh := b.start(variant{s, "forProvider"}, s.Name, "holds what can be set in "+s.Doc+".")
	var added []*model.Field
	for _, source := range s.Fields {
		if fresh && source.Settable {
			f := *source
			f.Default, f.Type = inSpec(f.Type, f.Default), b.specType(source, b.parameters)
			for _, key := range source.Type.Keys {
				f.Type.Keys = append(f.Type.Keys, source.Type.Leaf().Struct.Field(key).JSONName)
			}
			out.Fields, added = append(out.Fields, &f), append(added, b.companions(&f)...)
		}
	}
	out.Fields = append(out.Fields, added...)
	return out
}

// initParameters returns the part of s that can be set, with nothing required or defaulted.
func (b *builder) initParameters(s *model.Struct) *model.Struct {
	out, fresh := b.start(variant{s, "initProvider"}, s.InitName, "is "+s.Name+" for creation alone.")
	var added []*model.Field
	for _, f := range s.Fields {
		if fresh && f.Settable {
			t := b.specType(f, b.initParameters)
			if b.initSecretsAsText && f.IsSecretRef() && f.Type.Elem != nil && f.Type.Elem.IsScalar() {
				if t = (&model.Type{Form: model.List, Elem: &model.Type{Form: model.String}}); f.Type.Form == model.Map {
					t.Form = model.Map
				}
			}
			out.Fields = append(out.Fields, &model.Field{Name: f.Name, RenamedFrom: f.RenamedFrom, JSONName: f.JSONName, GoName: f.GoName, Deprecated: f.Deprecated, Type: t})
			added = append(added, b.companions(f)...)
		}
	}
	out.Fields = append(out.Fields, added...)
	return out
}

// observation returns the part of s that is not secret, with nothing in it that could refuse a provider's value.
func (b *builder) observation(s *model.Struct) *model.Struct {
	out, fresh := b.start(variant{s, "atProvider"}, s.ObservationName, "holds what the provider reports in "+s.Doc+".")
	for _, source := range s.Fields {
		if fresh && b.observes(source) {
			f := *source
			f.Required, f.Default, f.Managed, f.Type = false, nil, nil, unconstrained(f.Type)
			if held := f.Type.Leaf().Struct; held != nil && f.Settable && len(held.Fields) > 0 && !slices.ContainsFunc(held.Fields, b.observes) {
				// Only upjet has such an object in status, and gives it the type that it has in spec.
				f.Type = f.Type.WithStruct(b.parameters(held))
			} else if held != nil {
				f.Type = f.Type.WithStruct(b.observation(held))
			}
			out.Fields = append(out.Fields, &f)
		}
	}
	return out
}
