// Package configfile reads gen.hcl into settings. The public package config is a thin face on it.
package configfile

import (
	"errors"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Unwritten holds texts that are read in place of files, by their absolute paths.
type Unwritten map[string][]byte

// Load reads the config at path and its saved versions, and finds the Go module that holds it. What is wrong with it is
// in the Problems of the result.
func Load(path string, unwritten Unwritten) *settings.Settings {
	d := &decoder{s: &settings.Settings{Files: map[string]*hcl.File{}, File: filepath.ToSlash(filepath.Clean(path))}, unwritten: unwritten}
	if body := d.parse(path); body != nil {
		d.locate(path)
		d.file(body)
		d.savedVersions(path)
	} else {
		d.s.Partial = true
	}
	d.s.Problems = d.All
	return d.s
}

// decoder fills Settings from a syntax tree.
type decoder struct {
	diag.List
	s *settings.Settings
	// dir is the absolute path of the config's folder.
	dir       string
	unwritten Unwritten
}

func (d *decoder) read(path string) ([]byte, error) {
	if abs, err := filepath.Abs(path); err == nil && d.unwritten[abs] != nil {
		return d.unwritten[abs], nil
	}
	return textfile.Read(path, settings.MaxConfigMiB)
}

func (d *decoder) parse(path string) hcl.Body {
	name := filepath.ToSlash(filepath.Clean(path))
	text, err := d.read(path)
	if err != nil {
		advice := ""
		if errors.Is(err, textfile.ErrMissing) {
			advice = " Run kindgen in the folder that holds gen.hcl, or name the file with --config."
		}
		d.Errorf(nil, "Cannot read the config", "%s %v.%s", name, err, advice)
		return nil
	}
	d.s.Files[name] = &hcl.File{Bytes: text}
	if !d.checkTokens(text, name) {
		return nil
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	d.s.Files[name] = file
	d.Add(diags)
	if diags.HasErrors() {
		return nil
	}
	return file.Body
}

func (d *decoder) file(body hcl.Body) {
	top := d.open(body, nil,
		hcl.BlockHeaderSchema{Type: "provider", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "crds", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "resource", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "group", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "terraform"},
		hcl.BlockHeaderSchema{Type: "naming"},
		hcl.BlockHeaderSchema{Type: "output"},
		hcl.BlockHeaderSchema{Type: "crossplane"},
		hcl.BlockHeaderSchema{Type: "conversion"},
	)
	d.s.Partial = !top.clean
	d.crossplane(top)
	for _, block := range top.Blocks {
		switch block.Type {
		case "provider":
			d.provider(block)
		case "crds":
			d.crds(block)
		case "resource":
			d.resource(block)
		case "group":
			d.group(block)
		}
	}
	d.terraform(d.only(top, "terraform"))
	d.checkDocs()
	d.naming(d.only(top, "naming"))
	d.output(d.only(top, "output"))
	d.conversion(top)

	if len(d.s.Providers)+len(d.s.CRDSources) == 0 && !d.s.Partial {
		d.s.Partial = true
		d.Errorf(body.MissingItemRange().Ptr(), "Nothing to generate from",
			"The config has no provider or crds block. Write one, such as:\n\n  provider \"acme\" {\n    schema = \"schema.json\"\n    domain = \"acme.example.com\"\n  }")
	}
}

// only returns the body of a block that may stand once, or an empty body.
func (d *decoder) only(top body, blockType string) hcl.Body {
	blocks := top.Blocks.OfType(blockType)
	if len(blocks) == 0 {
		return hcl.EmptyBody()
	}
	for _, extra := range blocks[1:] {
		d.Errorf(&extra.DefRange, "Duplicate block", "There is one %s block already, on line %d. Move these keys into it.", blockType, blocks[0].DefRange.Start.Line)
	}
	return blocks[0].Body
}
