// Package known finds the objects of a CRD that are Kubernetes' own types, such as corev1.Container, and decides whether
// those Go types can stand for them with nothing lost.
package known

import (
	"cmp"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

type matcher struct {
	*catalog
	fits map[pairing]fit
	// omitted holds a member that a hint has taken from each struct that has lost any.
	omitted map[*model.Struct]string
}

// Mark gives each object of a CRD's version, which has had its hints, its Candidates. Naming chooses among them, since the
// lock has a say.
func Mark(r *model.Resource) {
	m := &matcher{catalog: theCatalog(), fits: map[pairing]fit{}, omitted: map[*model.Struct]string{}}
	for _, trace := range r.Traces {
		last, s := len(trace.Path)-1, r.Body
		for i := 0; i < last && s != nil; i++ {
			s = cmp.Or(s.Field(trace.Path[i]), &model.Field{Type: &model.Type{}}).Type.Leaf().Struct
		}
		if trace.Omitted {
			m.omitted[s] = max(m.omitted[s], trace.Path[last])
		}
	}
	m.mark(r.Body, nil)
}

func (m *matcher) mark(s *model.Struct, path []string) {
	for _, f := range s.Fields {
		if leaf, path := f.Type.Leaf(), append(slices.Clip(path), f.Name); leaf.Struct != nil && leaf.GoType == nil {
			if f.GivenTypeName == nil {
				leaf.Struct.Candidates = m.candidates(leaf, path)
			}
			m.mark(leaf.Struct, path)
		}
	}
}

// candidates returns the structs that have at least half of an object's members.
func (m *matcher) candidates(leaf *model.Type, path []string) []model.Candidate {
	object, shared := leaf.Struct, map[*goStruct]int{}
	for _, f := range object.Fields {
		for _, s := range m.having[f.Name] {
			shared[s]++
		}
	}
	var all []likeness
	for s, count := range shared {
		if 2*count >= len(object.Fields) {
			all = append(all, compareLooks(leaf, s, m.fit(object, s), path))
		}
	}
	slices.SortFunc(all, likeness.compare)
	var candidates []model.Candidate
	for _, l := range all {
		c := model.Candidate{GoType: l.GoType, Resembles: l.resembles(), Recognized: l.isRecognized(), Lacks: l.lacks}
		if l.loss != "" {
			c.Loss = cmp.Or(l.path, "it") + " " + l.loss
		}
		candidates = append(candidates, c)
	}
	return candidates
}
