// Package migrate writes the inputs of a repository that has the API of a published upjet provider, and says where it does not.
//
// It works by trial. It builds the API from the hints so far, adds one for each field that is not as published, and builds again.
// So it need not know what kindgen makes of a schema, and what it reports is what the last build gave.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/emit/yamlfile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/terraform"
	"github.com/kindgen/kindgen/internal/source/upjet"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Result is a repository's inputs, and what is left to do.
type Result struct {
	// Config is gen.hcl. The paths of Files start in its folder.
	Config []byte
	Files  []model.File
	// Extractors holds the Go functions that the hints name.
	Extractors []upjet.Extractor
	Report     Report
}

// migration is the work on one provider.
type migration struct {
	*upjet.Repository
	config *upjet.Config
	// label is that of the provider block, and names holds every resource in the schema.
	label  string
	names  []string
	schema []byte
	pin    *settings.Pin
	// domains holds the domain of each scope.
	domains map[model.Scope]string
	// kinds holds those that are made from the schema, and kept the CRDs that are carried over as they are.
	kinds      []*kind
	kept       []*upjet.CRD
	extractors map[string]upjet.Extractor
	tasks      []Finding
	// folders holds the Go package of each group that cannot have the usual one.
	folders map[string]string
}

// Options are what the user, or the network, adds to the repository's own word.
type Options struct {
	// Docs is the repository of the Terraform provider, if its docs can be had from there.
	Docs string
	// Schema is the path of the schema, if it is not where the Makefile says.
	Schema string
}

// Pin returns the Terraform provider that a repository's Makefile names, or nil.
func Pin(r *upjet.Repository) *settings.Pin {
	if !settings.PinSource.MatchString(r.Source) || !settings.PinVersion.MatchString(r.Version) {
		return nil
	}
	return &settings.Pin{Name: settings.LocalName(r.Source), Source: r.Source, Version: r.Version}
}

// New works out the inputs for a provider. An error is a sentence without its full stop.
func New(ctx context.Context, r *upjet.Repository, o Options) (*Result, error) {
	m := &migration{Repository: r, config: r.Config(), pin: Pin(r), extractors: map[string]upjet.Extractor{}}
	if err := m.readSchema(cmp.Or(o.Schema, r.Schema)); err != nil {
		return nil, err
	} else if err := m.selectKinds(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	t, err := m.settle(ctx, dir)
	if err != nil {
		return nil, err
	}
	m.folders = naming.UnusualFolders(t.packages)
	result := &Result{Files: t.files}
	if result.Report, err = m.report(ctx, t); err != nil {
		return nil, err
	}
	result.Config, result.Extractors = m.configFile(o.Docs).bytes(), m.usedExtractors()
	return result, nil
}

func (m *migration) readSchema(file string) (err error) {
	if m.schema, err = textfile.Read(file, terraform.MaxMiB); errors.Is(err, textfile.ErrMissing) {
		return fmt.Errorf("%s does not exist. Run make generate in that repository, or name the schema with --schema", file)
	} else if err != nil {
		return fmt.Errorf("%s %w", file, err)
	}
	providers, err := terraform.Providers(file, m.schema)
	if err != nil {
		return fmt.Errorf("%s %w", file, err)
	}
	most := 0
	for _, label := range slices.Sorted(maps.Keys(providers)) {
		used := 0
		for _, c := range m.CRDs {
			if _, has := slices.BinarySearch(providers[label], c.Resource); has {
				used++
			}
		}
		if used > most {
			most, m.label, m.names = used, label, providers[label]
		}
	}
	if most == 0 {
		return fmt.Errorf("%s has none of the resources that the published kinds were made from. Name the right schema with --schema", file)
	} else if m.pin != nil && !strings.EqualFold(path.Base(m.pin.Source), path.Base(m.label)) {
		m.pin = nil
	}
	return nil
}

// trial is the API that some hints give.
type trial struct {
	*settings.Settings
	files    []model.File
	packages []*model.Package
}

// mostTrials is far more than it takes. Each settles one more level of the fields whose hints depend on one another.
const mostTrials = 50

// settle adds hints until there is none to add. dir is an empty folder to build in.
func (m *migration) settle(ctx context.Context, dir string) (*trial, error) {
	for range mostTrials {
		t, err := m.try(ctx, dir)
		if err != nil {
			return nil, err
		} else if t != nil && !m.infer(t.packages) {
			return t, nil
		}
	}
	return nil, fmt.Errorf("the hints did not settle in %d trials, which is a fault in kindgen", mostTrials)
}

// try builds the API. It returns nil if some hints were refused, and has then taken them back.
func (m *migration) try(ctx context.Context, dir string) (*trial, error) {
	texts := m.savedHints()
	files, err := m.inputs(texts)
	if err != nil {
		return nil, err
	}
	texts["gen.hcl"] = m.configFile("")
	scratch := append(slices.Clip(files), model.File{Path: "gen.hcl", Content: texts["gen.hcl"].bytes()}, model.File{Path: "go.mod", Content: []byte("module example.com/provider\n")})
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	} else if _, err := output.Create(dir, scratch); err != nil {
		return nil, err
	}
	s := configfile.Load(filepath.Join(dir, "gen.hcl"), nil)
	api, diags := pipeline.Build(ctx, s, pipeline.Options{Frozen: true})
	if !diags.HasErrors() {
		return &trial{s, files, api.Packages}, nil
	}
	refused := false
	for _, d := range diags {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			name, _ := filepath.Rel(dir, filepath.FromSlash(d.Subject.Filename)) // another file has no text here
			refused = texts[filepath.ToSlash(name)].refuse(d.Subject.Start.Line, d.Detail) || refused
		}
	}
	if refused {
		return nil, nil
	}
	first := diags[slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })]
	return nil, cmp.Or(ctx.Err(), fmt.Errorf("the published API cannot be made from the schema. %s: %s", first.Summary, first.Detail))
}

// configFolder holds the CRDs that are carried over.
const configFolder = "provider-configs"

// inputs returns the files that the config reads, given the hints of the older versions.
func (m *migration) inputs(saved map[string]*text) ([]model.File, error) {
	files := []model.File{{Path: "schema.json", Content: m.schema}}
	for _, c := range m.kept {
		content, err := yamlfile.Marshal(c.Manifest)
		if err != nil {
			return nil, err
		}
		files = append(files, model.File{Path: path.Join(configFolder, c.Spec.Group+"_"+c.Spec.Names.Plural+".yaml"), Content: content})
	}
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		files = append(files, model.File{Path: name, Content: saved[name].bytes()}, model.File{Path: strings.TrimSuffix(name, ".hcl") + ".json", Content: saved[name].schema})
	}
	return files, nil
}
