// Package docs reads a Terraform provider's documentation. Refresh boils its Markdown down to a file that is checked in,
// and needs no schema for that. Apply then finds in the file what belongs to each resource and each field.
package docs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/kindgen/kindgen/internal/textfile"
)

const (
	format = 1
	// maxFileMiB limits the saved file, and all the pages together. Those of the google provider have 19 MB.
	maxFileMiB = 128
)

// file is what was extracted from one provider's docs. Users check it in, so every later release must read this format.
type file struct {
	Format int `json:"kindgen_docs"`
	origin
	// Pages are by "resources/" or "data-sources/" and the file's name less its endings. The provider's own is "index".
	Pages map[string]*page `json:"pages"`
}

// origin is where a file came from: a repository and a version, or a folder whose pages have a digest.
type origin struct {
	Git     string `json:"git,omitempty"`
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest,omitempty"`
}

// page is the outline of one page. Its texts are plain, but for the backticks around code.
type page struct {
	// Names holds what looks like a resource's name in its headings.
	Names       []string  `json:"names,omitempty"`
	Description string    `json:"description,omitempty"`
	Sections    []section `json:"sections,omitempty"`
	// Examples holds the blocks of code that declare a resource or a data source.
	Examples []string `json:"examples,omitempty"`
	// Import holds the paragraphs, list items and blocks of code below the heading "Import".
	Import []string `json:"import,omitempty"`
}

// section is a list, with what introduces it.
type section struct {
	// Headings are those above it, from the outermost, less the page's title. Fresh says that it is the first list below the last.
	Headings []string `json:"headings,omitempty"`
	Fresh    bool     `json:"fresh,omitempty"`
	// Lead holds the paragraphs between it and the list or heading before it, less notes and warnings.
	Lead []string `json:"lead,omitempty"`
	// Anchors are the names by which links reach it.
	Anchors []string `json:"anchors,omitempty"`
	Items   []item   `json:"items"`
}

// item is an item of a list, or a row of a table.
type item struct {
	Text string `json:"text"`
	// Links holds the anchors on the same page that it links to.
	Links []string `json:"links,omitempty"`
	Items []item   `json:"items,omitempty"`
}

var errNewer = errors.New("has a newer format than this kindgen reads. Upgrade kindgen")

// readFile reads a saved file. Errors complete a sentence that starts with its name.
func readFile(path string) (*file, error) {
	text, err := textfile.Read(path, maxFileMiB)
	if err != nil {
		return nil, err
	}
	if line, problem := textfile.CheckJSON(text); problem != "" {
		return nil, fmt.Errorf("%s, on line %d", problem, line)
	}
	var f file
	err = json.Unmarshal(text, &f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("is not valid JSON on line %d", textfile.Line(text, syntax.Offset-1))
	}
	switch {
	case f.Format > format:
		return nil, errNewer
	case f.Format != format || err != nil:
		return nil, errors.New("does not hold docs that kindgen extracted")
	}
	return &f, nil
}

// bytes returns the file with a value on each line, so that it diffs well.
func (f *file) bytes() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(f) // it holds only text
	return text.Bytes()
}
