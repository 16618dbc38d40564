package configfile

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var heredocStart = regexp.MustCompile(`^(<<-?)(\s*"?)([\pL_][\pL\pN_-]*)(.*)`)

// checkHeredocsEnd reports a heredoc that takes up the rest of the file, whose other errors would only mislead.
func (d *decoder) checkHeredocsEnd(tokens hclsyntax.Tokens) bool {
	var open *hclsyntax.Token
	for i, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOHeredoc:
			open = &tokens[i]
		case hclsyntax.TokenCHeredoc:
			open = nil
		}
	}
	if open != nil {
		d.Errorf(&open.Range, "Heredoc without an end", "No line closes this text. Write %s on a line of its own, with no brace, comma or comment beside it.", bytes.Trim(bytes.TrimLeft(open.Bytes, "<-"), "\r\n"))
	}
	return open == nil
}

// badHeredoc reports, if the text from a token on was meant to start a heredoc, why HCL does not take it for one.
func (d *decoder) badHeredoc(t hclsyntax.Token, rest []byte) bool {
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	m := heredocStart.FindStringSubmatch(string(line))
	if m == nil {
		return false
	}
	switch start, before, after := m[1]+m[3], m[2], m[4]; {
	case before != "":
		d.Errorf(&t.Range, "Invalid heredoc", "Write %s, with no space or quote before the marker, and end the line there.", start)
	case after == "":
		d.Errorf(&t.Range, "Invalid heredoc", "The file ends after %s. Write the text below it, and then %s on a line of its own.", start, m[3])
	case strings.TrimSpace(after) == "":
		d.Errorf(&t.Range, "Invalid heredoc", "There is white space after %s (%+q). Remove the space, so that the line ends with the marker.", start, after)
	default:
		d.Errorf(&t.Range, "Invalid heredoc", "The line must end after %s, but %+.40q follows. Start the text on the next line, and put a comment on the line above.", start, after)
	}
	return true
}
