package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Hint is one line for gen.hcl.
type Hint struct {
	// label and path are empty for a key of the resource block.
	resource, label string
	path            *fieldpath.Pattern
	// line is the key and its value, and source the sentence or the example that it came from.
	line, source string
	// One of these does to the settings what the line would.
	onField      func(*settings.Field)
	externalName *settings.ExternalName
}

func typeHint(form model.Form, source string) *Hint {
	return &Hint{line: "type = " + string(form), source: source, onField: func(to *settings.Field) {
		to.Type = &model.Given[*model.Type]{Value: &model.Type{Form: form}, Range: to.Range}
	}}
}

// String returns the hint as it stands in a resource block.
func (h Hint) String() string {
	if h.label == "" {
		return h.line
	}
	return fmt.Sprintf("field %s { %s }", diag.Quote(h.label), h.line)
}

// Text returns resource blocks for the end of gen.hcl, with each hint's source in a comment above it.
func Text(hints []Hint) []byte {
	const most = 300
	var b strings.Builder
	for i, h := range hints {
		if i == 0 || hints[i-1].resource != h.resource {
			fmt.Fprintf(&b, "\nresource %s {\n", diag.Quote(h.resource))
		}
		source := []rune(header.OneLine(h.source))
		if len(source) > most {
			source = append(source[:most], []rune(" ...")...)
		}
		if fmt.Fprintf(&b, "# %s\n%s\n", string(source), h); i == len(hints)-1 || hints[i+1].resource != h.resource {
			b.WriteString("}\n")
		}
	}
	return hclwrite.Format([]byte(b.String()))
}

func squeezed(line string) string { return strings.Join(strings.Fields(line), "") }

// declinedHints returns the comments in each resource block. A hint that is one of them has been turned down.
func declinedHints(s *settings.Settings) map[place]bool {
	declined := map[place]bool{}
	if file := s.Files[s.File]; file != nil {
		body, ok := file.Body.(*hclsyntax.Body)
		for i := 0; ok && i < len(body.Blocks); i++ {
			block := body.Blocks[i]
			for line := range strings.Lines(string(block.Range().SliceBytes(file.Bytes))) {
				if line = squeezed(line); block.Type == "resource" && strings.TrimLeft(line, "#/") != line {
					declined[place{block.Labels[0], strings.TrimLeft(line, "#/")}] = true
				}
			}
		}
	}
	return declined
}

// proposed is the name of the file that a hint seems to be in while it is tried. Its line is its index.
const proposed = "\x00proposed"

// Applicable returns the hints less those that kindgen would refuse or warn of, such as one that would take a CRD over
// the budget of its rules. build returns the diagnostics of a config. Those that are returned are errors of no one hint.
func Applicable(s *settings.Settings, hints []Hint, build func(*settings.Settings) hcl.Diagnostics) ([]Hint, hcl.Diagnostics) {
	for len(hints) > 0 {
		with := *s
		with.Resources = slices.Clip(s.Resources)
		for i, h := range hints {
			at := hcl.Range{Filename: proposed, Start: hcl.Pos{Line: i}}
			if i == 0 || hints[i-1].resource != h.resource {
				with.Resources = append(with.Resources, &settings.Resource{Label: settings.Glob{Text: h.resource, Range: at}})
			}
			if block := with.Resources[len(with.Resources)-1]; h.externalName != nil {
				block.ExternalName = &model.Given[settings.ExternalName]{Value: *h.externalName, Range: at}
			} else {
				f := &settings.Field{Path: h.path, Range: at}
				h.onField(f)
				f.Written = slices.DeleteFunc([]*hcl.Range{f.Enum.At(), f.Immutable.At(), f.Reference.At()}, func(at *hcl.Range) bool { return at == nil })
				block.Fields = append(block.Fields, f)
			}
		}
		diags, refused := build(&with), map[int]bool{}
		for _, d := range diags {
			if d.Subject != nil && d.Subject.Filename == proposed {
				refused[d.Subject.Start.Line] = true
			}
		}
		if len(refused) == 0 {
			return hints, slices.DeleteFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity != hcl.DiagError })
		}
		var kept []Hint
		for i, h := range hints {
			if !refused[i] {
				kept = append(kept, h)
			}
		}
		hints = kept
	}
	return nil, nil
}
