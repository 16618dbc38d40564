package cache_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// These tests run one at a time, since the cache's folder is named in the environment.

// useCache gives the test a cache of its own, and returns its folder.
func useCache(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("KINDGEN_CACHE", dir)
	return dir
}

func TestAnEntryIsReusedOnlyWhileItAndItsFilesAreWhole(t *testing.T) {
	useCache(t)
	key, entry := cache.KeyOf("", "inputs"), &cache.Entry{Large: 2, Warnings: cache.Warnings{{Severity: hcl.DiagWarning, Summary: "Odd", Subject: &hcl.Range{Filename: "gen.hcl"}}}}
	entry.Add([]model.File{{Path: "apis/a.go", Content: []byte("made")}}, cache.Open(t.TempDir()))
	for name, harm := range map[string]func(module, stored string) error{
		"nothing": nil,
		"an edited file": func(module, _ string) error {
			return os.WriteFile(filepath.Join(module, "apis/a.go"), []byte("edit"), 0o644)
		},
		"a removed file":  func(module, _ string) error { return os.RemoveAll(filepath.Join(module, "apis")) },
		"a cut entry":     func(_, stored string) error { return os.Truncate(stored, 40) },
		"a removed entry": func(_, stored string) error { return os.Remove(stored) },
	} {
		dir, module := useCache(t), fixture.Folder(t, fixture.Files{"apis/a.go": "made"})
		cache.Store(cache.Open(module), key, entry)
		want := entry
		if harm != nil {
			fixture.Must(t, harm(module, filepath.Join(dir, fmt.Sprintf("%x.entry", key))))
			want = nil
		}
		c := cache.Open(module)
		fixture.Equal(t, "the entries after "+name, []*cache.Entry{c.Reuse(key), c.Reuse(cache.KeyOf(key, "other"))}, []*cache.Entry{want, nil})
	}
}

func TestTrimRemovesTheOldestEntriesAndNothingElse(t *testing.T) {
	dir := useCache(t)
	names := []string{"mine", fmt.Sprintf("%064d.entry", 2), fmt.Sprintf("%064d.entry", 1)}
	for i, name := range names {
		fixture.Files{name: ""}.Write(t, dir)
		name = filepath.Join(dir, name)
		fixture.Must(t, errors.Join(os.Truncate(name, 100<<20), os.Chtimes(name, time.Time{}, time.Unix(int64(i+1), 0))))
	}
	cache.Open(t.TempDir()).Trim()
	left, err := fs.Glob(os.DirFS(dir), "*")
	fixture.Must(t, err)
	fixture.Equal(t, "what is left", left, []string{names[2], "mine"})
}

func TestTheCacheCanBeTurnedOff(t *testing.T) {
	if t.Setenv("KINDGEN_CACHE", "off"); cache.Open(t.TempDir()) != nil {
		t.Error("there is a cache")
	}
}
