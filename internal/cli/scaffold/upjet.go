package scaffold

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/cli/migrate"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

// readUpjet reads the provider that a request is to move, if there is one.
func readUpjet(ctx context.Context, r *Request) (*upjet.Repository, error) {
	if r.Upjet == "" {
		return nil, nil
	}
	r.Crossplane = true
	if inside := relative(withoutLinks(r.Upjet), withoutLinks(filepath.Dir(r.Config))); filepath.IsLocal(inside) {
		return nil, fmt.Errorf("kindgen would write over the files in %s. Start in an empty folder outside it", r.Upjet)
	}
	for _, name := range []string{"apis", "cmd/provider"} {
		if exists(filepath.Join(filepath.Dir(r.Config), filepath.FromSlash(name))) {
			return nil, fmt.Errorf("%s exists, and kindgen writes its own files there. Start in an empty folder", name)
		}
	}
	return upjet.Read(ctx, r.Upjet)
}

// move adds the files that give a repository the API of a published provider, and returns its config.
func (repo *Repository) move(ctx context.Context, r Request, published *upjet.Repository) (model.File, error) {
	o := migrate.Options{Schema: r.Schema}
	if r.Pin = migrate.Pin(published); r.Pin != nil {
		// Any other address might name a program for git to run, or a folder of this machine.
		o.Docs = repo.findDocs(ctx, r, diag.When(strings.HasPrefix(published.Docs, "https://"), published.Docs))
	}
	moved, err := migrate.New(ctx, published, o)
	if err != nil {
		return model.File{}, err
	}
	const command = "cmd/provider"
	runtime := path.Join(repo.modulePath, path.Dir(repo.config), command, "internal/provider")
	hook, err := provider.UpjetHook(command, runtime, header.New(repo.config, "").Go, hookPlaces(published, moved))
	for _, f := range slices.Concat(moved.Files, hook) {
		if rest, ok := strings.CutPrefix(f.Path, "gen.versions/"); ok {
			f.Path = path.Join(settings.VersionsFolder(path.Base(repo.config)), rest)
		}
		// To keep a file of the user's in place of one of these would change the API.
		if exists(filepath.Join(filepath.Dir(r.Config), filepath.FromSlash(f.Path))) {
			return model.File{}, fmt.Errorf("%s exists, and init overwrites nothing. Start in an empty folder", f.Path)
		}
		repo.Files = append(repo.Files, model.File{Path: repo.besideConfig(f.Path), Content: f.Content})
	}
	repo.Report = moved.Report.String()
	return model.File{Path: repo.configInRepository(), Content: moved.Config}, err
}

func hookPlaces(published *upjet.Repository, moved *migrate.Result) provider.UpjetPlaces {
	places := provider.UpjetPlaces{Setup: diag.When(published.Setup.File != "", header.OneLine(published.Setup.String())), Extractors: map[string]string{}}
	for _, e := range moved.Extractors {
		places.Extractors[e.Name] = header.OneLine(e.Place.String())
	}
	return places
}
