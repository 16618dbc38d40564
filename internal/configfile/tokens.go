package configfile

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const maxDepth = 64

// checkTokens refuses deep nesting, and every expression but plain values and types. It runs before the parser,
// which recurses without limit, and evaluation, where a few nested for expressions would never finish.
func (d *decoder) checkTokens(text []byte, name string) bool {
	// The parser reports what the lexer finds.
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if !d.checkHeredocsEnd(tokens) {
		return false
	}
	depth := 0
	var previous hclsyntax.TokenType
	for i, t := range tokens {
		plain := true
		switch t.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline:
			continue
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen:
			plain = t.Type != hclsyntax.TokenOBrack || previous != hclsyntax.TokenCBrack
			if depth++; depth > maxDepth {
				d.Errorf(&t.Range, "Nested too deeply", "A config may nest brackets %d deep.", maxDepth)
				return false
			}
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
			depth = max(0, depth-1)
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			d.Errorf(&t.Range, "Not a plain value", "A config has no variables or templates. For these characters as text, write %s.", string(t.Bytes[:1])+string(t.Bytes[:2]))
			return false
		case hclsyntax.TokenInvalid:
			if c := t.Bytes[0]; c < ' ' || c > '~' {
				d.Errorf(&t.Range, "Invalid character", "%+q cannot stand outside quotes. Write plain spaces, line ends and quotes.", t.Bytes)
				return false
			}
		case hclsyntax.TokenMinus:
			plain = tokens[i+1].Type == hclsyntax.TokenNumberLit && previous != hclsyntax.TokenNumberLit
		case hclsyntax.TokenIdent:
			plain = string(t.Bytes) != "for" || tokens[i+1].Type == hclsyntax.TokenEqual
		case hclsyntax.TokenDot, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPlus, hclsyntax.TokenPercent,
			hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			plain = false
		}
		if !plain {
			d.notPlain(t, text)
			return false
		}
		previous = t.Type
	}
	return true
}

func (d *decoder) notPlain(t hclsyntax.Token, text []byte) {
	const marker = "<<<<<<<"
	if rest := text[t.Range.Start.Byte:]; len(rest) >= len(marker) && string(rest[:len(marker)]) == marker {
		d.Errorf(&t.Range, "Unresolved merge conflict", "Resolve the conflict and remove its markers.")
		return
	}
	if d.badHeredoc(t, text[t.Range.Start.Byte:]) {
		return
	}
	d.Errorf(&t.Range, "Not a plain value", "A config holds plain values, with no operators or references. If this is text, put it in double quotes.")
}
