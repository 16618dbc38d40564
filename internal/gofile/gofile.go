// Package gofile makes formatted Go files from templates and from unformatted source.
package gofile

import (
	"bytes"
	"fmt"
	"sync"
	"text/template"

	"golang.org/x/tools/imports"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/templates"
)

var parsed = sync.OnceValues(func() (*template.Template, error) { return template.ParseFS(templates.FS, "*.tmpl") })

// Render executes the named template and formats the result.
func Render[T any](path, header, name string, data T) (model.File, error) {
	all, err := parsed()
	if err != nil {
		return model.File{}, err
	}
	var source bytes.Buffer
	if err := all.ExecuteTemplate(&source, name+".go.tmpl", data); err != nil {
		return model.File{}, err
	}
	return Format(path, header, source.Bytes())
}

// Format formats source and puts the header above it. It adds no import, which would need the go command.
func Format(path, header string, source []byte) (model.File, error) {
	formatted, err := imports.Process(path, source, &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
	if err != nil {
		return model.File{}, fmt.Errorf("formatting generated code: %w", err)
	}
	return model.File{Path: path, Content: append([]byte(header), formatted...)}, nil
}
