// Package gofile makes formatted Go files from templates and from unformatted source.
package gofile

import (
	"bytes"
	"fmt"
	"go/format"
	"slices"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/templates"
)

var parsed = sync.OnceValues(func() (*template.Template, error) { return template.ParseFS(templates.FS, "*.tmpl") })

// Execute executes a template whose text needs no formatting.
func Execute[T any](path, header, name string, data T) (model.File, error) {
	all, err := parsed()
	if err != nil {
		return model.File{}, err
	}
	var source bytes.Buffer
	err = all.ExecuteTemplate(&source, name+".tmpl", data)
	return model.File{Path: path, Content: slices.Concat([]byte(header), source.Bytes())}, err
}

// Render executes the named template of a Go file and formats the result.
func Render[T any](path, header, name string, data T) (model.File, error) {
	f, err := Execute(path, "", name+".go", data)
	if err == nil {
		f.Content, err = Format(f.Content)
	}
	return model.File{Path: path, Content: slices.Concat([]byte(header), f.Content)}, err
}

// Format formats a file.
func Format(source []byte) ([]byte, error) {
	formatted, err := format.Source(source)
	if err != nil {
		return nil, fmt.Errorf("formatting generated code: %w", err)
	}
	return formatted, nil
}

// Comment writes one line of a comment.
func Comment(to *bytes.Buffer, indent, line string) {
	to.WriteString(indent)
	to.WriteString("//")
	if line != "" {
		to.WriteByte(' ')
		to.WriteString(line)
	}
	to.WriteByte('\n')
}

// IsPlainDoc reports whether gofmt is sure to leave a line of a doc comment as it is.
func IsPlainDoc(line string) bool {
	return strings.HasSuffix(line, ".") && unicode.IsLetter(rune(line[0])) && !strings.ContainsAny(line, "`[]\t") && !strings.Contains(line, "''")
}

// Doc returns the doc comment of a declaration as gofmt leaves it.
func Doc(lines []string) string {
	var b bytes.Buffer
	for _, line := range lines {
		Comment(&b, "", line)
	}
	if len(lines) == 1 && IsPlainDoc(lines[0]) {
		return b.String()
	}
	const before, after = "package p\n\n", "type t int\n"
	formatted, _ := format.Source([]byte(before + b.String() + after)) // comments parse
	return strings.TrimSuffix(strings.TrimPrefix(string(formatted), before), after)
}
