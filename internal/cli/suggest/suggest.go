// Package suggest finds hints that a schema's names and descriptions call for.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

// use is a field at one of its paths, and the hints for it.
type use struct {
	path  []string
	hints []string
}

// finder walks one resource.
type finder struct {
	*model.Resource
	uses []use
	// clues holds what the fields of shared structs gave.
	clues map[*model.Field][2]string
}

// walk visits the fields of s. spec is the struct that stands for it in spec, which is empty if none does.
func (w *finder) walk(s, spec *model.Struct, above []string, ruled bool) {
	for _, f := range s.Fields {
		u := use{path: append(slices.Clip(above), f.Name)}
		clues, known := w.clues[f]
		if !known {
			if clues[0] = enum(f); clues[0] == "" || f.Type.Leaf().Form != model.String {
				clues[1] = integer(f) + json(f)
			}
			w.clues[f] = clues
		}
		// A rule or a default was written for the type that the field has now.
		inSpec := cmp.Or(spec.Field(f.Name), &model.Field{Type: &model.Type{}})
		ruled := ruled || inSpec.Default != nil || len(inSpec.Rules) > 0 ||
			slices.ContainsFunc(spec.Rules, func(r model.Rule) bool { return slices.Contains(r.Names, f.JSONName) })
		if clues[0] != "" && inSpec.Settable && !f.Secret && inSpec.Default == nil {
			u.hints = append(u.hints, clues[0])
		}
		if trace := w.Traces[fieldpath.Label(u.path)]; clues[1] != "" && !f.Secret && !ruled && (trace == nil || !trace.Retyped) {
			u.hints = append(u.hints, clues[1])
		}
		w.uses = append(w.uses, u)
		if held := f.Type.Leaf().Struct; held != nil && f.Type.Leaf().GoType == nil {
			w.walk(held, cmp.Or(inSpec.SourceStruct(), &model.Struct{}), u.path, ruled)
		}
	}
}

// blocks returns the field blocks of a resource. Many fields of one name that all get the same hints get a pattern.
func (w *finder) blocks() (lines []string) {
	const many = 4
	byName := map[string][]use{}
	for _, u := range w.uses {
		byName[u.path[len(u.path)-1]] = append(byName[u.path[len(u.path)-1]], u)
	}
	alike := map[string]bool{}
	for name, all := range byName {
		alike[name] = len(all) >= many && !slices.ContainsFunc(all, func(u use) bool { return !slices.Equal(u.hints, all[0].hints) })
	}
	for _, u := range w.uses {
		name, label := u.path[len(u.path)-1], fieldpath.Label(u.path)
		if alike[name] {
			if label = "**." + fieldpath.Label([]string{name}); !slices.Equal(u.path, byName[name][0].path) {
				continue
			}
		}
		for _, hint := range u.hints {
			if _, err := fieldpath.Parse(label); err == nil {
				lines = append(lines, fmt.Sprintf("field %s { %s }\n", diag.Quote(label), hint))
			}
		}
	}
	return lines
}

// Hints returns resource blocks to paste at the end of gen.hcl, and the number of hints in them.
func Hints(kinds []*model.KindVersion) (text []byte, count int) {
	var blocks []string
	for _, k := range kinds {
		r := k.Resource
		w := &finder{Resource: r, clues: map[*model.Field][2]string{}}
		// The two kinds of provider config have the same settings.
		if k.Parameters != nil && (!r.Terraform.IsSettings() || k.IsNamespaced()) && !strings.ContainsAny(r.Name, "*?[{") {
			w.walk(r.Body, k.Parameters.Type.Struct, nil, false)
		}
		if lines := w.blocks(); len(lines) > 0 {
			blocks, count = append(blocks, fmt.Sprintf("resource %s {\n%s}\n", diag.Quote(r.Name), strings.Join(lines, ""))), count+len(lines)
		}
	}
	return hclwrite.Format([]byte(strings.Join(blocks, "\n"))), count
}
