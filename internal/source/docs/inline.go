package docs

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// inline is a paragraph, a heading or a cell as one line of plain text. Code keeps its backticks, as it does in a schema's
// descriptions, and a link to another site has its address after it in brackets.
type inline struct {
	text string
	// links holds the anchors on the same page that it links to, and anchors those that it defines.
	links, anchors []string
}

var (
	anchorTag = regexp.MustCompile(`<a\s+(?:name|id)\s*=\s*["']?#?([^"'\s>]+)`)
	// htmlTag matches the tags that pages use. Anything else in angle brackets is a placeholder, as in <name>, and stays.
	htmlTag = regexp.MustCompile(`(?i)^(<!--|</?(a|b|i|u|p|br|em|strong|sup|sub|span|div|ul|ol|li|img|code|pre)[\s/>])`)
)

func anchorsIn(html []byte) (names []string) {
	for _, m := range anchorTag.FindAllSubmatch(html, -1) {
		names = append(names, strings.ToLower(string(m[1])))
	}
	return names
}

func plain(block ast.Node, source []byte) (in inline) {
	var b bytes.Buffer
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it fails only if this function does
		switch n := n.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.CodeSpan:
			b.WriteByte('`')
		case *ast.Link:
			to := string(n.Destination)
			switch {
			case entering:
			case strings.HasPrefix(to, "#"):
				in.links = append(in.links, strings.ToLower(to[1:]))
			case strings.HasPrefix(to, "http") && !bytes.HasSuffix(b.Bytes(), n.Destination):
				b.WriteString(" (" + to + ")")
			}
		default:
			if entering {
				in.leaf(&b, n, source)
			}
		}
		return ast.WalkContinue, nil
	})
	in.text = strings.Join(strings.Fields(b.String()), " ")
	return in
}

func (in *inline) leaf(b *bytes.Buffer, n ast.Node, source []byte) {
	switch n := n.(type) {
	case *ast.Text:
		text := n.Value(source)
		if !n.IsRaw() {
			text = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
		}
		if b.Write(text); n.SoftLineBreak() || n.HardLineBreak() {
			b.WriteByte(' ')
		}
	case *ast.AutoLink:
		b.Write(n.Label(source))
	case *ast.RawHTML:
		switch html := n.Segments.Value(source); {
		case !htmlTag.Match(html):
			b.Write(html)
		case bytes.HasPrefix(html, []byte("<br")), bytes.HasPrefix(html, []byte("<li")):
			b.WriteByte(' ')
		default:
			in.anchors = append(in.anchors, anchorsIn(html)...)
		}
	}
}
