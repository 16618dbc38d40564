package types

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/header"
)

// The functions here give text as gofmt would leave it, because formatting it would take longer than all else.

// imports holds, by path, the alias of each package that a file uses.
type imports map[string]string

func (all imports) add(e *Expr) {
	if leaf := e.leaf(); leaf.Alias != "" {
		all[leaf.Import] = leaf.Alias
	}
}

func (all imports) lines() (lines []string) {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		lines = append(lines, fmt.Sprintf("%s %q", all[path], path))
	}
	return lines
}

// Imports returns the file's import lines.
func (f *File) Imports() []string {
	used := imports{}
	for _, d := range f.Decls {
		for _, m := range d.Members {
			used.add(m.Type)
		}
	}
	return used.lines()
}

// comments keeps markers apart from the doc comment, which gofmt rewrites.
func comments(markers, doc []string) string {
	var b bytes.Buffer
	for _, marker := range markers {
		gofile.Comment(&b, "", marker)
	}
	if len(markers) > 0 {
		b.WriteByte('\n')
	}
	return b.String() + gofile.Doc(doc)
}

// Comments returns the lines above the declaration.
func (d *Decl) Comments() string { return comments(d.Markers, d.Doc) }

// Comments returns the lines above the declaration.
func (d *EnumDecl) Comments() string { return comments(d.Markers, d.Doc) }

// Width returns the length of the longest constant.
func (d *EnumDecl) Width() int {
	return len(slices.MaxFunc(d.Constants, func(a, b string) int { return len(a) - len(b) }))
}

// Body returns the struct's members in their braces. With a blank line between them, none is aligned with another.
func (d *Decl) Body() string {
	if len(d.Members) == 0 {
		return "{}"
	}
	b := bytes.NewBufferString(" {")
	for _, m := range d.Members {
		b.WriteByte('\n')
		for _, lines := range [][]string{m.Doc, m.Markers} {
			for _, line := range lines {
				gofile.Comment(b, "\t", line)
			}
		}
		b.WriteByte('\t')
		if !m.Embedded {
			b.WriteString(m.Name + " ")
		}
		b.WriteString(m.Type.String() + " `" + m.Tag + "`\n")
	}
	b.WriteByte('}')
	return b.String()
}

// comment turns text into comment lines that no tool reads as anything but text. Each is written after "// ", which
// rules out directives, and one that starts with a plus, as markers and build constraints do, gets a backslash.
func comment(text string) []string {
	text = strings.TrimSpace(header.Printable(text))
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if rest := strings.TrimSpace(line); strings.HasPrefix(rest, "+") {
			line = line[:len(line)-len(rest)] + `\` + rest
		}
		lines[i] = line
	}
	return lines
}

// typeComment is comment for a type. It drops indentation, which gofmt would rebuild into lists and code blocks.
func typeComment(text string) []string {
	lines := comment(text)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}
