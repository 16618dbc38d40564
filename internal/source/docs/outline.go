package docs

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"github.com/kindgen/kindgen/internal/crash"
)

var (
	markdown    = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	plainSpaces = strings.NewReplacer("\r", "\n", "\u00a0", " ")
	frontMatter = regexp.MustCompile(`\A\s*---[ \t]*\n(?s:.*?)\n---[ \t]*(\n|\z)`)
)

// Past these limits, the time to parse Markdown grows faster than its length.
const (
	maxIndent    = 200
	maxLineBytes = 64 << 10
)

// outline returns what a page says, less its prose. An error completes a sentence that starts with the page's name.
func outline(source []byte) (*page, error) {
	source = []byte(plainSpaces.Replace(string(source)))
	number := 0
	for line := range bytes.Lines(source) {
		switch number++; {
		case len(line) > maxLineBytes:
			return nil, fmt.Errorf("has more than %d KiB on line %d, which is the limit", maxLineBytes>>10, number)
		case len(line)-len(bytes.TrimLeft(line, " \t>*+-.)0123456789")) > maxIndent && len(bytes.Trim(line, " \t\n*-")) > 0:
			return nil, fmt.Errorf("is nested more than %d columns deep on line %d, which is the limit", maxIndent, number)
		}
	}
	o, front := &outliner{}, frontMatter.Find(source)
	if p := crash.Catch(func() { o.document(source[len(front):]) }); p != nil {
		return nil, fmt.Errorf("cannot be parsed: %w", p)
	}
	if o.Description == "" {
		var keys struct{ Description string }
		_ = yaml.Unmarshal(front, &keys) // then the page has no description
		o.Description = strings.TrimSpace(keys.Description)
	}
	return &o.page, nil
}

// outliner walks the blocks of a page in order.
type outliner struct {
	page
	headings []heading
	// next is what has been seen of the section that the next list starts.
	next section
	// ruled says that a rule has ended the last section.
	ruled bool
}

type heading struct {
	level int
	text  string
}

var (
	// callout starts a note or a warning in the registry's Markdown.
	callout      = regexp.MustCompile(`^(?:[-~!]>|(?i:note|notice|warning|important)\b)`)
	declaration  = regexp.MustCompile(`(?m)^\s*(resource|data)\s+"?\w`)
	resourceName = regexp.MustCompile(`\b[a-z][a-z0-9]*(_[a-z0-9]+)+\b`)
	bulleted     = regexp.MustCompile("^\\s*[*+-] +`")
	// unbulleted is a paragraph that was meant to be an item.
	unbulleted = regexp.MustCompile("^[*-]? ?`[\\w.]+` *(-|–|\\((?i:optional|required))")
)

func (o *outliner) document(source []byte) {
	for n := markdown.Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			o.heading(n.Level, plain(n, source))
		case *ast.Paragraph:
			in, list := cutList(n, source)
			if o.paragraph(in); list != nil {
				o.document(list)
			}
		case *ast.ThematicBreak:
			o.ruled = true
		case *ast.HTMLBlock:
			o.next.Anchors = append(o.next.Anchors, anchorsIn(n.Lines().Value(source))...)
		case *ast.List:
			o.list(n, source)
		case *east.Table:
			o.table(n, source)
		case *ast.FencedCodeBlock:
			o.code(string(n.Lines().Value(source)))
		case *ast.CodeBlock:
			// A list that is indented too far is code to Markdown.
			if code := n.Lines().Value(source); bulleted.Match(code) {
				o.document(outdented(code))
			} else {
				o.code(string(code))
			}
		}
	}
}

func (o *outliner) isImport() bool {
	return slices.ContainsFunc(o.headings, func(h heading) bool { return importHeading.MatchString(h.text) })
}

var (
	importHeading = regexp.MustCompile(`^(?i)import(s|ing)?:?$`)
	notInSlug     = regexp.MustCompile(`[^\w -]`)
)

func (o *outliner) heading(level int, in inline) {
	isTitle := level == 1 && o.Sections == nil && o.headings == nil
	if name := resourceName.FindString(in.text); name != "" && (isTitle || level <= 2 && name == strings.Trim(in.text, "`")) {
		o.Names = append(o.Names, name)
	}
	if isTitle {
		return
	}
	o.headings = append(slices.DeleteFunc(o.headings, func(h heading) bool { return h.level >= level }), heading{level, in.text})
	slug := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(in.text), ""), " ", "-")
	// An anchor may stand on a line of its own above its heading.
	if o.next.Fresh || o.next.Lead != nil {
		o.next.Anchors = nil
	}
	o.next = section{Fresh: true, Anchors: slices.Concat(o.next.Anchors, in.anchors, []string{slug})}
}

func (o *outliner) paragraph(in inline) {
	o.next.Anchors = append(o.next.Anchors, in.anchors...)
	switch {
	case in.text == "" || callout.MatchString(in.text):
	case o.isImport():
		o.Import = append(o.Import, in.text)
	case o.headings == nil && o.Description == "":
		o.Description = in.text
	case unbulleted.MatchString(in.text) && !strings.HasSuffix(in.text, ":"):
		o.add(item{Text: strings.TrimLeft(in.text, "*- "), Links: in.links})
	default:
		// Only the last few can be about the list.
		const most = 3
		o.next.Lead = append(o.next.Lead[max(0, len(o.next.Lead)-most+1):], in.text)
	}
}

func (o *outliner) code(code string) {
	if o.isImport() {
		o.Import = append(o.Import, code)
	} else if declaration.MatchString(code) {
		o.Examples = append(o.Examples, code)
	}
}

// add adds an item to the last section, or starts one if something has come between them.
func (o *outliner) add(it item) {
	if o.isImport() {
		o.Import = append(o.Import, it.Text)
		return
	}
	if o.next.Fresh || o.next.Lead != nil || o.ruled || o.Sections == nil {
		for _, h := range o.headings {
			o.next.Headings = append(o.next.Headings, h.text)
		}
		o.Sections, o.next, o.ruled = append(o.Sections, o.next), section{}, false
	}
	last := &o.Sections[len(o.Sections)-1]
	last.Items = append(last.Items, it)
}

// runOn is an introduction that Markdown takes for the end of the item before it, for want of a blank line.
var runOn = regexp.MustCompile("[.)] ((?:(?:The|An?|Each) )?`\\w+` (?:block |object )?(?:supports?|contains|exports)[\\w ]*:)$")

func (o *outliner) list(list *ast.List, source []byte) {
	for _, it := range items(list, source) {
		var m []string
		if it.Items == nil && strings.HasSuffix(it.Text, ":") {
			m = runOn.FindStringSubmatch(it.Text)
		}
		if m == nil {
			o.add(it)
			continue
		}
		it.Text = strings.TrimSuffix(it.Text, " "+m[1])
		o.add(it)
		o.next.Lead = []string{m[1]}
	}
}

func items(list *ast.List, source []byte) (all []item) {
	for li := list.FirstChild(); li != nil; li = li.NextSibling() {
		var it item
		for n := li.FirstChild(); n != nil; n = n.NextSibling() {
			switch n := n.(type) {
			case *ast.Paragraph, *ast.TextBlock:
				in, list := cutList(n, source)
				it.Text, it.Links, it.Items = strings.TrimSpace(it.Text+"\n"+in.text), append(it.Links, in.links...), append(it.Items, itemsIn(list)...)
			case *ast.CodeBlock:
				if code := n.Lines().Value(source); bulleted.Match(code) {
					it.Items = append(it.Items, itemsIn(outdented(code))...)
				}
			case *ast.List:
				it.Items = append(it.Items, items(n, source)...)
			}
		}
		all = append(all, it)
	}
	return all
}

// itemsIn returns the items of the lists in some Markdown.
func itemsIn(source []byte) (all []item) {
	if source == nil {
		return nil
	}
	for n := markdown.Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		if list, ok := n.(*ast.List); ok {
			all = append(all, items(list, source)...)
		}
	}
	return all
}

// cutList returns a paragraph's text, and the Markdown of any list at its end. A list that is indented too far is more of
// the paragraph before it to Markdown.
func cutList(paragraph ast.Node, source []byte) (in inline, list []byte) {
	lines := paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		if line := lines.At(i); bulleted.Match(line.Value(source)) {
			start := bytes.LastIndexByte(source[:line.Start], '\n') + 1
			head := source[lines.At(0).Start:start]
			return plain(markdown.Parse(text.NewReader(head)), head), outdented(source[start:lines.At(lines.Len()-1).Stop])
		}
	}
	return plain(paragraph, source), nil
}

// outdented returns lines less the indent of the first.
func outdented(lines []byte) (out []byte) {
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	for line := range bytes.Lines(lines) {
		out = append(out, line[min(indent(lines), indent(line)):]...)
	}
	return out
}

// table takes the rows of a table that has a column of descriptions as items.
func (o *outliner) table(table *east.Table, source []byte) {
	column := -1
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, plain(cell, source).text)
		}
		if row == table.FirstChild() {
			column = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "description") })
		} else if column > 0 && column < len(cells) {
			o.add(item{Text: cells[0] + " - " + cells[column]})
		}
	}
}
