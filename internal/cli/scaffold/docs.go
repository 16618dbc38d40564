package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/docs"
)

// docsTimeout is how long init waits for a repository that it can do without.
const docsTimeout = 15 * time.Second

// findDocs returns a provider's repository, or with none given the one that registries expect it to have, if that has the tag
// of the pinned version. Otherwise it leaves a note.
func (repo *Repository) findDocs(ctx context.Context, r Request, url string) string {
	const advice = "For descriptions and examples from the provider's docs, add a docs block to the provider block."
	if exists(filepath.Join(filepath.Dir(r.Config), "docs.json")) {
		repo.Notes = append(repo.Notes, "The config has no docs block, because docs.json exists. "+advice)
		return ""
	}
	owner, name, _ := strings.Cut(settings.WithoutHost(r.Pin.Source), "/")
	url = cmp.Or(url, fmt.Sprintf("https://github.com/%s/terraform-provider-%s", owner, name))
	ctx, cancel := context.WithTimeout(ctx, docsTimeout)
	defer cancel()
	if _, err := docs.FindTag(ctx, url, r.Pin.Version); err != nil {
		why, _, _ := strings.Cut(strings.Replace(err.Error(), ":\n\n", ": ", 1), "\n")
		repo.Notes = append(repo.Notes, fmt.Sprintf("The config has no docs block. It would name %s, but %s. %s", url, strings.TrimSuffix(why, "."), advice))
		return ""
	}
	return url
}
