// Package scaffold makes the files that start a repository.
package scaffold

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

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/crossplane"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/naming"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/terraform"
)

// Request is what the user asks for. It has one of Schema, Pin and CRDs.
type Request struct {
	// Config is the absolute path of the config to write. Schema and CRDs are absolute too.
	Config, Schema, CRDs string
	Pin                  *settings.Pin
	Domain, Module       string
	Crossplane           bool
}

// Repository is the files to write, where there are none of their names yet.
type Repository struct {
	// Dir is the module's folder, which the paths start from.
	Dir   string
	Files []model.File
	// Commands are what go.mod, if it was there, needs before go generate.
	Commands []string
}

const (
	// One package of more resources than this compiles slowly.
	large = 150
	// With more, there are so many groups that their informers take an hour to compile.
	huge = 500
)

// config is what the template of gen.hcl takes. Its strings are quoted already, but for the domain and the pin.
type config struct {
	Request
	Providers                                []provider
	CRDs, Example, Generators, WhyGenerators string
}

type provider struct {
	Label, Schema, Domain, Example string
	Count                          int
	Large                          bool
}

// New returns the files for a request. An error is a sentence without its full stop.
func New(ctx context.Context, r Request) (*Repository, error) {
	repo, err := newModule(r)
	if err != nil {
		return nil, err
	}
	dir, c := filepath.Dir(r.Config), config{Request: r, Example: `"*"`}
	inModule := func(name string) string { return relative(repo.Dir, filepath.Join(dir, name)) }
	var dumped []byte
	if r.Pin != nil {
		if r.Schema = filepath.Join(dir, "schema.json"); exists(r.Schema) {
			return nil, errors.New("schema.json exists, and may be of another version. Remove it, or start from it with --schema")
		}
		if dumped, err = terraform.Dump(ctx, r.Pin); err != nil {
			return nil, fmt.Errorf("the provider's schema is needed, and %w", err)
		}
		repo.Files = append(repo.Files, model.File{Path: inModule("schema.json"), Content: dumped})
	}
	if r.CRDs != "" {
		if c.CRDs = diag.Quote(relative(dir, r.CRDs)); !exists(r.CRDs) && !strings.ContainsAny(r.CRDs, "*?[{") {
			return nil, fmt.Errorf("%s does not exist. Name a file, a folder or a pattern", r.CRDs)
		}
	} else if err := c.addProviders(r.Schema, relative(dir, r.Schema), dumped); err != nil {
		return nil, err
	}

	hcl, err := gofile.Execute(inModule(filepath.Base(r.Config)), "", "gen.hcl", c)
	hcl.Content = hclwrite.Format(hcl.Content)
	generate, err2 := gofile.Execute(inModule("generate.go"), "", "generate.go", packageIn(dir))
	renovate, err3 := gofile.Execute("renovate.json", "", "renovate.json", 0)
	workflow, err4 := gofile.Execute(".github/workflows/regenerate.yml", "", "regenerate.yml", 0)
	if name := filepath.Base(r.Config); name != "gen.hcl" {
		generate.Content = []byte(strings.Replace(string(generate.Content), "tool kindgen", fmt.Sprintf("tool kindgen --config %q", name), 1))
	}
	if repo.Files = append(repo.Files, hcl, generate, renovate, workflow); r.Crossplane && err == nil {
		// Its import keeps upjet's version in go.mod through the first go mod tidy.
		var configure model.File
		configure, err = crossplane.Configure(inModule("cmd/provider/configure.go"))
		repo.Files = append(repo.Files, configure)
	}
	return repo, errors.Join(err, err2, err3, err4)
}

func (c *config) addProviders(schema, name string, dumped []byte) error {
	all, err := terraform.Providers(schema, dumped)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	total := 0
	for _, label := range slices.Sorted(maps.Keys(all)) {
		resources := all[label]
		if len(resources) == 0 {
			continue
		}
		word := strings.ToLower(strings.Join(naming.Words(path.Base(label)), "-"))
		p := provider{Label: diag.Quote(label), Schema: diag.Quote(name), Example: diag.Quote(resources[0]), Count: len(resources), Large: len(resources) > large}
		if p.Domain = c.Domain; p.Domain == "" || len(all) > 1 {
			p.Domain = strings.TrimPrefix(word+"."+cmp.Or(c.Domain, "example.com"), ".")
		}
		c.Providers, c.Example, total = append(c.Providers, p), p.Example, total+p.Count
	}
	if total == 0 {
		return fmt.Errorf("%s lists no resources", name)
	} else if total > huge {
		c.Generators = `"deepcopy", "clientset", "listers", "applyconfiguration", "crds"`
		c.WhyGenerators = "The informers of so many groups would take an hour to compile. Add them once include selects fewer."
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func relative(dir, name string) string {
	if rel, err := filepath.Rel(dir, name); err == nil {
		name = rel
	}
	return filepath.ToSlash(name)
}
