package crd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

const (
	// The size rule leaves this many levels of status, which is what people and tools read, and of spec.
	leastStatusLevels = 3
	leastSpecLevels   = 1
)

func jsonSize[T any](value T) int {
	text, _ := json.Marshal(value) // a manifest holds nothing that JSON cannot
	return len(text)
}

// size returns the bytes of a manifest's JSON, without spelling out each use of a shared object.
func (m *manifest) size() (size int) {
	bare := *m
	bare.Spec.Versions = nil
	for _, v := range m.Spec.Versions {
		size, v.Schema.Root = size+v.Schema.Root.size()-len("null"), nil
		bare.Spec.Versions = append(bare.Spec.Versions, v)
	}
	return size + jsonSize(&bare)
}

func (s *schema) size() int {
	bare := *s
	bare.Properties, bare.Items, bare.AdditionalProperties = nil, nil, nil
	size := jsonSize(&bare)
	if s.Items != nil {
		size += len(`,"items":`) + s.Items.size()
	}
	if s.AdditionalProperties != nil {
		size += len(`,"additionalProperties":`) + s.AdditionalProperties.size()
	}
	if len(s.Properties) == 0 {
		return size
	}
	known := cmp.Or(s.propertiesSize, new(0))
	if *known == 0 {
		*known = len(`,"properties":{`)
		for name, member := range s.Properties {
			*known += jsonSize(name) + len(":,") + member.size()
		}
	}
	return size + *known
}

// fit returns the fullest CRD for the kind that has at most max_crd_bytes of JSON, and its size.
func fit(k *model.Kind, out settings.Output, diags *diag.List) (*manifest, int) {
	limit := out.MaxCRDBytes
	m := build(k, out.Conversion, detail{descriptions: true, documented: true, documentedStatus: true, spec: unlimited, status: unlimited})
	whole := m.size()
	if whole <= limit {
		return m, whole
	}

	// What a provider's docs add goes first, so that with them a CRD has no less than it would without.
	for _, inSpec := range []bool{true, false} {
		m = build(k, out.Conversion, detail{descriptions: true, documented: inSpec, spec: unlimited, status: unlimited})
		if size := m.size(); size <= limit {
			diags.Warnf(nil, "CRD shortened", "The CRD of %q would have %d bytes, and max_crd_bytes is %d. It lacks the descriptions from the provider's docs%s; the Go types have them.",
				k.Versions[0].Terraform.Label(), whole, limit, diag.When(inSpec, " in status"))
			return m, size
		}
	}

	tree := measures{}
	worst := slices.MaxFunc(k.Versions, func(a, b *model.KindVersion) int { return tree.of(a.Fields).depth - tree.of(b.Fields).depth })
	deepest := tree.of(worst.Fields).depth
	d := detail{spec: deepest, status: deepest}
	// One level at a time, because making a level of small objects free-form can even add bytes.
	m = build(k, out.Conversion, d)
	size := m.size()
	for size > limit && (d.status > leastStatusLevels || d.spec > leastSpecLevels) {
		if d.status > leastStatusLevels {
			d.status--
		} else {
			d.spec--
		}
		m = build(k, out.Conversion, d)
		size = m.size()
	}

	name, advice := worst.Terraform.Label(), "Raise max_crd_bytes in the output block"
	if path := tree.heaviest(worst.Fields); len(path) > 0 {
		label := fieldpath.Label(path)
		advice = fmt.Sprintf("Its heaviest path is %s. Raise max_crd_bytes in the output block, or cut what you do not need with omit = true or:\n\n%s",
			label, diag.FieldBlock(name, label, "type = any"))
	}
	if size > limit {
		diags.Errorf(nil, "CRD too large", "The CRD of %q has %d bytes even at its smallest, and max_crd_bytes is %d. %s", name, size, limit, advice)
		return m, size
	}
	lost := "It has no descriptions"
	if d.status < deepest && worst.Observation != nil {
		lost += fmt.Sprintf(", status.atProvider is free-form below %d levels", d.status)
	}
	if d.spec < deepest {
		lost += fmt.Sprintf(", spec.%s is free-form below %d levels", worst.Parameters.JSONName, d.spec)
	}
	diags.Warnf(nil, "CRD shortened", "The CRD of %q would have %d bytes, and max_crd_bytes is %d. %s; the Go types are whole. %s", name, whole, limit, lost, advice)
	return m, size
}

// measure is the extent of a subtree with every shared part counted for each use.
type measure struct{ depth, weight int }

type measures map[*model.Struct]measure

func (ms measures) of(s *model.Struct) measure {
	m, ok := ms[s]
	if ok || s == nil {
		return m
	}
	for _, f := range s.Fields {
		below := ms.ofField(f)
		m = measure{max(m.depth, below.depth), m.weight + below.weight}
	}
	ms[s] = m
	return m
}

func (ms measures) ofField(f *model.Field) measure {
	const overhead = len(`"":{"type":"string"},`)
	below := ms.of(f.Type.Leaf().Struct)
	return measure{1 + below.depth, overhead + len(f.Name) + len(f.Description) + below.weight}
}

// heaviest returns the path to the heaviest field of s, and on down for as long as one field holds most of the weight.
func (ms measures) heaviest(s *model.Struct) (path []string) {
	for s != nil && len(s.Fields) > 0 {
		top := s.Fields[0]
		for _, f := range s.Fields {
			if ms.ofField(f).weight > ms.ofField(top).weight {
				top = f
			}
		}
		if len(path) > 0 && 2*ms.ofField(top).weight <= ms.of(s).weight {
			break
		}
		path, s = append(path, top.Name), top.Type.Leaf().Struct
	}
	return path
}

// needs says of a struct whether it must be spelled out, for a rule, key or default in it or below it.
type needs map[*model.Struct]bool

func (n needs) members(s *model.Struct) bool {
	need, ok := n[s]
	if ok || s == nil {
		return need
	}
	n[s] = s.Rules != nil || slices.ContainsFunc(s.Fields, func(f *model.Field) bool {
		return f.Rules != nil || f.Default != nil || f.Type.Keys != nil || n.members(f.Type.Leaf().Struct)
	})
	return n[s]
}
