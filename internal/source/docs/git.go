package docs

import (
	"context"

	"github.com/kindgen/kindgen/internal/source/gittag"
)

// FindTag returns a version's tag, which may have a v before it. An error completes a sentence.
func FindTag(ctx context.Context, repository, version string) (string, error) {
	return gittag.Find(ctx, repository, "v"+version, version)
}

// fetch returns the pages at a version's tag.
func fetch(ctx context.Context, repository, version string) (sources, error) {
	tag, err := FindTag(ctx, repository, version)
	if err != nil {
		return nil, err
	}
	patterns := []string{"/docs/index.*", "/website/docs/index.*"}
	for _, folder := range pageFolders {
		if folder.prefix != "" {
			patterns = append(patterns, "/"+folder.path)
		}
	}
	return gittag.Read(ctx, repository, tag, patterns, readFolder)
}
