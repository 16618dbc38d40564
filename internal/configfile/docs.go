package configfile

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	validRepository = matching(`^[^-\pC][^\pC]*$`, `an address that git can clone, such as "https://github.com/acmecorp/terraform-provider-acme"`)
	validDocsFile   = matching(`[^/\\]\.json(\.gz)?$`, `a file whose name ends in .json or .json.gz, such as "docs.json"`)
)

// repository returns the value of a key called git. Its Abs is what the program is given.
func (d *decoder) repository(git *model.Given[string]) settings.Input {
	in := d.input(git)
	if settings.Remote.MatchString(git.Value) {
		in.Abs = git.Value
	}
	return in
}

// docs reads the docs block of a provider block, if it has one.
func (d *decoder) docs(provider body) *settings.Docs {
	blocks := provider.Blocks.OfType("docs")
	if len(blocks) == 0 {
		return nil
	}
	before := len(d.All)
	b := d.open(d.only(provider, "docs"), []string{"git", "folder", "file"})
	docs := &settings.Docs{File: d.input(cmp.Or(b.text("file", validDocsFile), &model.Given[string]{Value: "docs.json", Range: blocks[0].DefRange}))}
	if git := b.text("git", validRepository); git != nil {
		docs.Git = new(d.repository(git))
	}
	if folder := b.text("folder", nil); folder != nil {
		docs.Folder = new(d.input(folder))
	}
	switch {
	case docs.Git != nil && docs.Folder != nil:
		d.Errorf(&docs.Folder.Range, "Docs from two sources", "A docs block takes git or folder. With both, the output would depend on who has the folder. Remove one.")
	case (docs.Git != nil || docs.Folder != nil) && docs.File.Path == "" && d.s.Module.Dir != "":
		d.Errorf(&docs.File.Range, "Invalid file", "%q is outside the Go module, and kindgen writes only inside it.", docs.File.Name)
	}
	if len(d.All) > before {
		return nil
	}
	return docs
}

// checkDocs checks the docs blocks against the pins and one another.
func (d *decoder) checkDocs() {
	for _, p := range d.s.Providers {
		if p.Docs != nil && !d.docsAreUsable(p) {
			p.Docs = nil
		}
	}
}

func (d *decoder) docsAreUsable(p *settings.Provider) bool {
	if p.Docs.Git != nil && p.Pin == nil {
		if !d.s.Partial {
			d.Errorf(&p.Docs.Git.Range, "Docs with no version", "The repository is read at the tag of the pinned version, and provider %q has no pin. Add one to required_providers, or name a checkout with folder.", p.Name.Value)
		}
		return false
	}
	source := func(p *settings.Provider) string {
		none := &settings.Input{}
		return strings.Join([]string{cmp.Or(p.Docs.Git, none).Abs, cmp.Or(p.Docs.Folder, none).Abs, cmp.Or(p.Pin, &settings.Pin{}).Version}, "\n")
	}
	taken := func(by string, at hcl.Range) bool {
		d.Errorf(&p.Docs.File.Range, "One file for two things", "%s is also %s on line %d. Name another with file in the docs block.", p.Docs.File.Name, by, at.Start.Line)
		return false
	}
	for _, other := range d.s.Providers {
		switch file := filepath.Clean(p.Docs.File.Abs); {
		case file == filepath.Clean(other.Schema.Abs), other.Go != nil && file == filepath.Clean(other.Go.Facts.Abs):
			return taken("for the schema", other.Schema.Range)
		case other.Docs != nil && other.Name.Range.Start.Byte < p.Name.Range.Start.Byte && file == filepath.Clean(other.Docs.File.Abs) && source(other) != source(p):
			return taken("for the other docs", other.Docs.File.Range)
		}
	}
	return true
}
