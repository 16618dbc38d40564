package promote

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// splice puts text in place of some bytes. The config is edited so, since hclwrite would format all of it.
type splice struct {
	start, end int
	text       string
}

var globSyntax = regexp.MustCompile(`[\\*?\[\]{}]`)

// edited returns the text of a config with the versions of some promotions in it.
func edited(s *settings.Settings, promotions []Promotion) []byte {
	blocks, text := blocksOf(s)
	var splices []splice
	var added strings.Builder
	for _, p := range promotions {
		if block := ownBlock(blocks, p.Resource, p.Scope); block != nil {
			splices = append(splices, p.splices(block, text)...)
			continue
		}
		label := p.Resource
		if (settings.Glob{Text: label}).IsGlob() {
			label = globSyntax.ReplaceAllString(label, `\$0`)
		}
		scope := diag.When(p.Scope != "", fmt.Sprintf("  in_scope       = %q\n", p.Scope))
		fmt.Fprintf(&added, "\nresource %s {\n%s  api_version    = %q\n  older_versions = %s\n}\n", diag.Quote(label), scope, p.To, diag.QuoteList(p.older))
	}
	// From the end, so that the places of the others stay. Of two at one place, the first ends up first.
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	for _, one := range slices.Backward(splices) {
		text = slices.Concat(text[:one.start], []byte(one.text), text[one.end:])
	}
	if added.Len() > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	return append(slices.Clip(text), added.String()...)
}

// ownBlock returns the last block for just this resource and scope that has room for more lines, and that no later one would overrule.
func ownBlock(blocks hclsyntax.Blocks, resource string, scope model.Scope) *hclsyntax.Block {
	for _, block := range slices.Backward(blocks) {
		var own model.Scope
		if attribute := block.Body.Attributes["in_scope"]; attribute != nil {
			value, _ := attribute.Expr.Value(nil) // the config has no errors
			own = model.Scope(value.AsString())
		}
		if !isFor(block, resource) || own != scope && own != "" && scope != "" {
			continue
		}
		if block.Labels[0] == resource && own == scope && startsOnItsOwnLine(block) {
			return block
		} else if block.Body.Attributes["api_version"] != nil || block.Body.Attributes["older_versions"] != nil {
			return nil
		}
	}
	return nil
}

// startsOnItsOwnLine tells a block of several lines from one with a single key, whose value may still have several.
func startsOnItsOwnLine(block *hclsyntax.Block) bool {
	line := block.OpenBraceRange.Start.Line
	for _, attribute := range block.Body.Attributes {
		if attribute.Range().Start.Line == line {
			return false
		}
	}
	return block.CloseBraceRange.Start.Line > line
}

func (p Promotion) splices(block *hclsyntax.Block, text []byte) (all []splice) {
	// New lines go after that of the brace, and after any comment that starts on it.
	top := block.OpenBraceRange.End.Byte
	tokens, _ := hclsyntax.LexConfig(text[top:block.CloseBraceRange.Start.Byte], "", block.OpenBraceRange.End)
	for _, token := range tokens {
		if top = token.Range.End.Byte; bytes.HasSuffix(token.Bytes, []byte("\n")) {
			break
		}
	}
	version, older := block.Body.Attributes["api_version"], block.Body.Attributes["older_versions"]
	if version == nil {
		all = append(all, splice{top, top, fmt.Sprintf("  api_version    = %q\n", p.To)})
	} else {
		at := version.Expr.Range()
		all = append(all, splice{at.Start.Byte, at.End.Byte, fmt.Sprintf("%q", p.To)})
	}
	if older == nil {
		return append(all, splice{top, top, fmt.Sprintf("  older_versions = %s\n", diag.QuoteList(p.older))})
	}
	// The list may hold comments, so it is only added to.
	switch items := older.Expr.(*hclsyntax.TupleConsExpr); {
	case p.listed:
	case len(items.Exprs) == 0:
		all = append(all, splice{items.OpenRange.End.Byte, items.OpenRange.End.Byte, fmt.Sprintf("%q", p.From)})
	default:
		end := items.Exprs[len(items.Exprs)-1].Range().End.Byte
		all = append(all, splice{end, end, fmt.Sprintf(", %q", p.From)})
	}
	return all
}
