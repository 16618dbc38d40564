package scaffold

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// crdsBlock is what the template of gen.hcl takes for that block. Its strings are quoted already.
type crdsBlock struct{ Label, Git, Tag, Files string }

// mostPlaces is the most of a repository's other folders that a note lists.
const mostPlaces = 6

// findCRDs returns the block for the CRDs of a request. In a repository, it looks for them.
func (repo *Repository) findCRDs(ctx context.Context, r Request) (*crdsBlock, error) {
	dir := filepath.Dir(r.Config)
	if r.Tag == "" {
		if !exists(r.CRDs) && !strings.ContainsAny(r.CRDs, "*?[{") {
			return nil, fmt.Errorf("%s does not exist. Name a file, a folder, a pattern, or a repository as URL@TAG", r.CRDs)
		}
		return &crdsBlock{Label: `"crds"`, Files: diag.Quote(relative(dir, r.CRDs))}, nil
	}
	places, unusable, err := crd.Survey(ctx, r.CRDs, r.Tag)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the CRDs of %s are needed from %s, and %w", r.Tag, r.CRDs, err)
	case unusable != "" && (len(places) == 0 || places[0].IsSideline()):
		return nil, fmt.Errorf("%s has no CRDs at %s that can be used as they are. There, %s\n\nThen start from a file, with --crds crds.yaml", r.CRDs, r.Tag, unusable)
	case len(places) == 0:
		return nil, fmt.Errorf("%s has no CRD of apiextensions.k8s.io/v1 at %s. If the operator publishes them elsewhere, save them and name the file", r.CRDs, r.Tag)
	}
	var others []string
	for _, p := range places[1:min(len(places), 1+mostPlaces)] {
		others = append(others, fmt.Sprintf("%q (%d)", p.Dir, p.Count()))
	}
	if others != nil {
		repo.Notes = append(repo.Notes, fmt.Sprintf("The config takes the CRDs in %q (%d). To have others, edit files. Some are also in %s.", places[0].Dir, places[0].Count(), strings.Join(others, ", ")))
	}
	var files []string
	for _, name := range places[0].Files {
		files = append(files, diag.Quote(name))
	}
	git, label := r.CRDs, providerWord(strings.TrimSuffix(path.Base(filepath.ToSlash(r.CRDs)), ".git"))
	if !settings.Remote.MatchString(git) {
		git = relative(dir, git)
	}
	return &crdsBlock{diag.Quote(label), diag.Quote(git), diag.Quote(r.Tag), strings.Join(files, ", ")}, nil
}
