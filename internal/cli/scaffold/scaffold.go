// Package scaffold makes the files that start a repository.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/shell"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// Request is what the user asks for. It has one of Schema, Pin and CRDs, or else Upjet and perhaps Schema.
type Request struct {
	// Config is the absolute path of the config to write. Schema, CRDs and Upjet are absolute too.
	Config, Schema, CRDs, Upjet string
	// Tag makes CRDs a repository, which may be a URL.
	Tag            string
	Pin            *settings.Pin
	Domain, Module string
	Crossplane     bool
}

// Repository is the files to write, where there are none of their names yet.
type Repository struct {
	// Dir is the folder that the paths start from: the root of the git repository, or else the module's.
	Dir   string
	Files []model.File
	// Needs says, by its path, what a file has to hold if the user has one already.
	Needs map[string]string
	// ModuleDir is the folder to run the next commands in.
	ModuleDir string
	// Notes are sentences for the user that are no cause for concern.
	Notes []string
	// Report is what there is to say of a provider that is moved from upjet.
	Report string

	places
	modulePath, generateGo string
	crossplane             bool
	// editGoMod is the command, if one is needed, that gives the user's go.mod what it lacks.
	editGoMod []string
}

// New returns the files for a request. An error is a sentence without its full stop.
func New(ctx context.Context, r Request) (*Repository, error) {
	published, err := readUpjet(ctx, &r)
	if err != nil {
		return nil, err
	}
	repo, err := newModule(r, published)
	if err != nil {
		return nil, err
	}
	if repo.crossplane = r.Crossplane; r.Crossplane && !repo.configDirBuilds() {
		return nil, fmt.Errorf("the provider's command goes below the config's folder, and the go command builds no package below %q. "+
			"Name a folder of letters, digits and dashes with --config", path.Dir(repo.config))
	}
	var dumped []byte
	var docs string
	if r.Pin != nil {
		if r.Schema = filepath.Join(filepath.Dir(r.Config), "schema.json"); exists(r.Schema) {
			return nil, errors.New("schema.json exists, and may be of another version. Remove it, or start from it with --schema")
		}
		if dumped, err = terraform.Dump(ctx, r.Pin); err != nil {
			return nil, fmt.Errorf("the provider's schema is needed, and %w", err)
		}
		repo.Files = append(repo.Files, model.File{Path: repo.besideConfig("schema.json"), Content: dumped})
		docs = repo.findDocs(ctx, r, "")
	}
	var crds *crdsBlock
	if r.CRDs != "" {
		if crds, err = repo.findCRDs(ctx, r); err != nil {
			return nil, err
		}
	}
	var config model.File
	if published != nil {
		config, err = repo.move(ctx, r, published)
	} else {
		config, err = configFile(r, repo.places, dumped, docs, crds)
	}
	if err != nil {
		return nil, err
	}
	if err := errors.Join(repo.addGenerateGo(), repo.addAutomation(r.Tag != "")); err != nil {
		return nil, err
	}
	if r.Crossplane {
		imports, err := provider.Imports(repo.besideConfig("cmd/provider"), header.New(repo.config, "").Go)
		if err != nil {
			return nil, err
		}
		repo.Files = append(repo.Files, imports)
	}
	if slices.ContainsFunc(repo.Files, func(f model.File) bool { return f.Path == config.Path }) {
		return nil, fmt.Errorf("%s is another of the files that init writes. Give the config a name such as gen.hcl", config.Path)
	}
	repo.Files = slices.Insert(repo.Files, 0, config)
	return repo, nil
}

// addGenerateGo adds the file whose directives run kindgen. It lies beside the config if go generate ./... looks there.
func (repo *Repository) addGenerateGo() error {
	dir, config := path.Dir(repo.config), path.Base(repo.config)
	if !repo.configDirBuilds() {
		dir, config = ".", repo.config
	}
	directive := "//go:generate go tool kindgen"
	if config != "gen.hcl" {
		directive += " --config " + directiveWord(config)
	}
	repo.generateGo = path.Join(repo.module, dir, "generate.go")
	file, err := gofile.Execute(repo.generateGo, "", "generate.go", struct{ Package, Config, Directive string }{
		packageIn(filepath.Join(repo.ModuleDir, filepath.FromSlash(dir))), config, directive,
	})
	repo.Files, repo.Needs[file.Path] = append(repo.Files, file), "the line "+directive
	return err
}

// Commands returns what the user is to run next, in ModuleDir. kept lists the files that were there already.
func (repo *Repository) Commands(kept []string) []string {
	generate := []string{"go generate ./..."}
	if slices.Contains(kept, repo.generateGo) {
		generate = []string{"go mod tidy", "go generate ./...", "go mod tidy"}
	}
	use := []string{"go build ./..."}
	// A provider that is moved must not reach a cluster before its report has been dealt with.
	if dir := path.Dir(repo.config); repo.crossplane && repo.Report == "" {
		use = []string{
			"kubectl apply --server-side -f " + shell.Word(path.Join(dir, "config/crd/bases")),
			"go run " + shell.Word("./"+path.Join(dir, "cmd/provider")),
		}
	}
	return slices.Concat(repo.editGoMod, generate, use)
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
