// Package upjet reads the repository of a provider that upjet generated: its CRDs, its generated Go files, and as much of its Go
// config as can be told without running it. It builds, runs and changes nothing.
package upjet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Place is a line of a file. The path starts at the repository's root, and has forward slashes.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Repository is what a provider has published.
type Repository struct {
	Dir string
	// Module is empty if there is no go.mod.
	Module string
	// Source, Version and Docs are what the Makefile says of the Terraform provider, and Schema is the path of its schema.
	Source, Version, Docs, Schema string
	// Linked is set if the provider has a Terraform provider built in that is not the release in the Makefile.
	Linked *Linked
	// CRDs are sorted by name.
	CRDs []*CRD
	// Setup is the function that turns a provider config into settings, if it was found.
	Setup Place
	// Handwritten holds the Go files beside the generated types that upjet did not write.
	Handwritten []Place

	code *code
}

// Linked is a Go module in go.mod.
type Linked struct {
	Place
	Module string
}

// CRD is a published kind.
type CRD struct {
	crd.Definition
	Place Place
	// Resource is the Terraform type that it was made from. If it is empty, there are no Versions.
	Resource string
	// Versions ends with the newest.
	Versions []*Version
	// NamesResource says whether its controller gives an object's name to its resource. It is nil if there is no controller.
	NamesResource *bool
}

// Read reads the repository in a folder. An error is a sentence without its full stop.
func Read(ctx context.Context, dir string) (*Repository, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is no folder. Name a checkout of the provider's repository", dir)
	}
	r := &Repository{Dir: dir}
	files, err := r.list()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(r.readMakefile(), r.readGoMod()); err != nil {
		return nil, err
	} else if err := r.readCRDs(ctx, files); err != nil {
		return nil, err
	} else if r.code, err = r.parse(ctx, files); err != nil {
		return nil, err
	}
	r.addTypes()
	r.Setup = r.code.setup()
	if !slices.ContainsFunc(r.CRDs, func(c *CRD) bool { return c.Resource != "" }) {
		return nil, fmt.Errorf("no CRD in %s belongs to a Go type with the method GetTerraformResourceType. Name a provider that upjet generated, with its zz_ files", dir)
	}
	return r, nil
}

// list returns the paths of the repository's own files.
func (r *Repository) list() (files []string, err error) {
	err = fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && entry.IsDir() && (strings.ContainsAny(entry.Name()[:1], "._") || entry.Name() == "vendor" || entry.Name() == "testdata"):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.':
			files = append(files, name)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", r.Dir, err)
	}
	return files, nil
}

func (r *Repository) abs(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// maxMiB limits a Go file and the Makefile.
const maxMiB = 64

// read returns the text of a file, which is nil if there is none.
func (r *Repository) read(name string) ([]byte, error) {
	text, err := textfile.Read(r.abs(name), maxMiB)
	if err != nil && !errors.Is(err, textfile.ErrMissing) {
		return nil, fmt.Errorf("%s %w", r.abs(name), err)
	}
	return text, nil
}

const crdFolder = "package/crds/"

func (r *Repository) readCRDs(ctx context.Context, files []string) error {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return !strings.HasPrefix(name, crdFolder) || !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
	})
	found, errs := make([][]crd.Definition, len(files)), make([]error, len(files))
	if err := jobs.Each(ctx, len(files), func(i int) error {
		found[i], errs[i] = crd.Definitions(settings.Input{Name: files[i], Abs: r.abs(files[i])})
		return nil
	}); err != nil {
		return err
	}
	byName := map[string]*CRD{}
	for i, name := range files {
		if errs[i] != nil {
			return fmt.Errorf("%s %w", r.abs(name), errs[i])
		}
		for _, d := range found[i] {
			if first := byName[d.Name]; first == nil {
				byName[d.Name] = &CRD{Definition: d, Place: Place{name, d.Line}}
			} else if !reflect.DeepEqual(first.Spec, d.Spec) {
				return fmt.Errorf("%s and %s hold different CRDs called %s. Remove the one that is not published", r.abs(first.Place.File), r.abs(name), d.Name)
			}
		}
	}
	if r.CRDs = slices.SortedFunc(maps.Values(byName), func(a, b *CRD) int { return strings.Compare(a.Name, b.Name) }); r.CRDs == nil {
		return fmt.Errorf("there is no CRD in %s. Name the root of an upjet provider's repository, in which make generate has run", r.abs(crdFolder))
	}
	return nil
}
