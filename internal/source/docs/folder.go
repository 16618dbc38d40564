package docs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/textfile"
)

const (
	resourcePages = "resources/"
	dataPages     = "data-sources/"
	indexPage     = "index"
	maxPageMiB    = 4
)

// pageFolders says where a repository keeps its pages, and what their keys start with. The first that has a page wins.
var pageFolders = []struct{ path, prefix string }{
	{"docs/resources", resourcePages}, {"docs/data-sources", dataPages}, {"website/docs/r", resourcePages}, {"website/docs/d", dataPages},
	// Beside a website, docs is for the provider's contributors.
	{"website/docs", ""}, {"docs", ""},
}

var pageEnding = regexp.MustCompile(`(\.html)?\.(md|markdown)$`)

// source is a page's Markdown, or why it cannot be had.
type source struct {
	path string
	text []byte
	err  error
}

// sources holds a checkout's pages by their keys.
type sources map[string]*source

// readFolder reads the pages of a checkout, and follows no link out of it. A folder that does not exist has none.
func readFolder(dir string) (sources, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	all, size := sources{}, 0
	for _, folder := range pageFolders {
		if info, err := root.Stat(folder.path); err != nil || !info.IsDir() {
			continue
		}
		entries, err := fs.ReadDir(root.FS(), folder.path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			stem := pageEnding.ReplaceAllString(entry.Name(), "")
			key := folder.prefix + strings.ReplaceAll(strings.ToLower(stem), "-", "_")
			if stem == entry.Name() || all[key] != nil || folder.prefix == "" && key != indexPage {
				continue
			}
			s := &source{path: path.Join(folder.path, entry.Name())}
			all[key] = s
			if info, err := root.Stat(s.path); err != nil || !info.Mode().IsRegular() {
				s.err = errors.New("is not a file in the repository")
			} else {
				s.text, s.err = textfile.Read(path.Join(dir, s.path), maxPageMiB)
			}
			if size += len(s.text); size > maxFileMiB<<20 {
				return nil, fmt.Errorf("its pages hold more than %d MiB of text, which is the limit", maxFileMiB)
			}
		}
	}
	return all, nil
}

// digest is the same for checkouts that differ only in their line ends.
func (all sources) digest() string {
	sum := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(sum, "%q %d\n", key, len(all[key].text))
		sum.Write(all[key].text)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// FolderDigest returns a text that changes when the pages of a checkout do.
func FolderDigest(dir string) (string, error) {
	all, err := readFolder(dir)
	return all.digest(), err
}

// extract returns the outlines of the pages, and those pages that could not be read.
func (all sources) extract(ctx context.Context) (pages map[string]*page, unread []*source, err error) {
	keys := slices.Sorted(maps.Keys(all))
	outlines := make([]*page, len(keys))
	err = jobs.Each(ctx, len(keys), func(i int) error {
		if s := all[keys[i]]; s.err == nil {
			outlines[i], s.err = outline(s.text)
		}
		return nil
	})
	pages = map[string]*page{}
	for i, key := range keys {
		if all[key].err != nil {
			unread = append(unread, all[key])
		} else {
			pages[key] = outlines[i]
		}
	}
	return pages, unread, err
}
