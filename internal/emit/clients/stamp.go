package clients

import (
	"bytes"
	"slices"
	"strings"

	applygen "k8s.io/code-generator/cmd/applyconfiguration-gen/generators"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/types"

	"github.com/kindgen/kindgen/internal/gofile"
)

// stamp writes the formatted text for a struct from stencils. It reports false, having written nothing, if it cannot.
type stamp func(g generator.Generator, c *generator.Context, target string, t *types.Type, to *bytes.Buffer) bool

// fillings names the members of t. It spells their types in the generator's own order, which decides the names of imports.
func fillings(c *generator.Context, target string, t *types.Type, all []*stencil) []filling {
	out := make([]filling, len(all))
	for i, m := range t.Members {
		out[i] = filling{structName: t.Name.Name, member: m.Name}
		out[i].json, _ = jsonName(m)
		switch leaf := leafOf(m.Type); {
		case all[i].leaf == nil:
		case leaf.Name.Package != t.Name.Package:
			out[i].leaf = c.Namers["raw"].Name(all[i].leaf)
		case all[i].builder:
			out[i].leaf = c.Namers["raw"].Name(types.Ref(target, leaf.Name.Name+applygen.ApplyConfigurationTypeSuffix))
		default:
			out[i].leaf = c.Namers["raw"].Name(leaf)
		}
	}
	return out
}

func applyStamp() stamp {
	s := &stencils{before: []string{"}\n", ""}, patch: patchTags}
	return func(g generator.Generator, c *generator.Context, target string, t *types.Type, to *bytes.Buffer) bool {
		// A kind, and a struct that keeps unknown keys, get more than the sum of their members.
		if slices.ContainsFunc(t.Members, func(m types.Member) bool { return m.Embedded || m.Tags == openStandIn }) {
			return false
		}
		all, ok := s.forStruct(g, t)
		if !ok || len(t.CommentLines) != 1 || !gofile.IsPlainDoc(t.CommentLines[0]) {
			return false
		}
		for _, piece := range s.framed[0] {
			switch piece {
			case docHole:
				piece = t.CommentLines[0]
			case structHole:
				piece = t.Name.Name
			}
			to.WriteString(piece)
		}
		filled := fillings(c, target, t, all)
		writeFields(to, t, all, filled)
		s.framed[1].write(to, filling{structName: t.Name.Name})
		for i, f := range filled {
			all[i].places[1].write(to, f)
		}
		return true
	}
}

// writeFields writes a struct's fields with their comments. gofmt aligns those that have no comment between them.
func writeFields(to *bytes.Buffer, t *types.Type, all []*stencil, filled []filling) {
	var line bytes.Buffer
	for start, end := 0, 1; start < len(all); start, end = end, end+1 {
		for end < len(all) && len(t.Members[end].CommentLines) == 0 {
			end++
		}
		for _, comment := range t.Members[start].CommentLines {
			gofile.Comment(to, "\t", strings.TrimSpace(comment))
		}
		var rows [][]string
		var widths [2]int
		for i := start; i < end; i++ {
			line.Reset()
			all[i].places[0].write(&line, filled[i])
			cells := strings.SplitN(line.String(), " ", 3)
			rows, widths = append(rows, cells), [2]int{max(widths[0], len(cells[0])), max(widths[1], len(cells[1]))}
		}
		for _, cells := range rows {
			for i, width := range widths {
				to.WriteString(cells[i])
				to.WriteString(strings.Repeat(" ", width+1-len(cells[i])))
			}
			to.WriteString(cells[2])
		}
	}
}
