// Package cache remembers which files some inputs gave. It holds digests and no content: a file is reused only from the
// module itself, and only if it is still what was made.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/model"
)

const (
	variable = "KINDGEN_CACHE"
	// maxMiB bounds the folder. All of the aws provider takes 15.
	maxMiB = 128
	// blockBytes is the least that a file takes on disk.
	blockBytes = 4096
)

// Cache is the cache as one run on one module sees it. Whatever fails in it is a miss. Several goroutines may use it.
type Cache struct {
	// Build stands for kindgen's own build, and starts every key.
	Build Key

	dir, module string
	digests     digests
}

// Open returns the user's cache, or nil if there is none. It must be closed.
func Open(module string) *Cache {
	dir := os.Getenv(variable)
	if base, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(base, "kindgen")
	}
	if dir == "" || dir == "off" {
		return nil
	}
	c := &Cache{dir: dir, module: module}
	c.loadDigests()
	id, ok := build(c)
	if c.Build = id; !ok {
		return nil
	}
	return c
}

// ownSum is the digest of the running program, once it is known.
var ownSum atomic.Pointer[Key]

func build(c *Cache) (Key, bool) {
	if sum := ownSum.Load(); sum != nil {
		return *sum, true
	}
	path, _ := os.Executable() // then there is no such file
	sum, ok := c.Sum(path, 1<<10)
	if ok {
		ownSum.Store(&sum)
	}
	return sum, ok
}

// Entry is what some inputs gave.
type Entry struct {
	Paths []string
	Sums  []Key

	// Large counts its CRDs that need server-side apply.
	Large    int
	Warnings Warnings
}

// Warnings are diagnostics that can be stored.
type Warnings hcl.Diagnostics

// GobEncode implements gob.GobEncoder. Left to itself, gob refuses the types of a diagnostic's unused fields.
func (w Warnings) GobEncode() ([]byte, error) { return json.Marshal(hcl.Diagnostics(w)) }

// GobDecode implements gob.GobDecoder.
func (w *Warnings) GobDecode(text []byte) error { return json.Unmarshal(text, (*hcl.Diagnostics)(w)) }

// Add adds files that have been made to the entry. With no cache, it spares itself their digests.
func (e *Entry) Add(files []model.File, c *Cache) {
	for _, f := range files {
		var sum Key
		if c != nil {
			sum = sumOf(f.Bytes())
			c.digests.noteMade(f.Path, sum)
		}
		e.Paths, e.Sums = append(e.Paths, f.Path), append(e.Sums, sum)
	}
}

// Join adds all of another entry to the entry.
func (e *Entry) Join(other *Entry) {
	e.Paths, e.Sums = append(e.Paths, other.Paths...), append(e.Sums, other.Sums...)
	e.Warnings, e.Large = append(e.Warnings, other.Warnings...), e.Large+other.Large
}

func (c *Cache) path(key Key) string {
	return filepath.Join(c.dir, hex.EncodeToString([]byte(key))+".entry")
}

// checksum returns what ends an entry's file, and shows that it is whole and has its own name.
func checksum(key Key, content []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(key))
	hash.Write(content)
	return hash.Sum(nil)
}

// Load returns what Store recorded under a key, or nil.
func Load[T any](c *Cache, key Key) *T {
	if info, err := os.Stat(c.path(key)); err != nil || !info.Mode().IsRegular() || info.Size() > maxMiB<<20 {
		return nil
	}
	text, _ := os.ReadFile(c.path(key)) // then it has no checksum
	end, into := max(0, len(text)-sha256.Size), new(T)
	if !bytes.Equal(text[end:], checksum(key, text[:end])) || gob.NewDecoder(bytes.NewReader(text)).Decode(into) != nil {
		return nil
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now()) // it is then trimmed sooner
	return into
}

// Reuse returns the entry under a key if all of its files are on disk as they were made, and else nil.
func (c *Cache) Reuse(key Key) *Entry {
	if e := Load[Entry](c, key); e != nil && c.Intact(e)[0] {
		return e
	}
	return nil
}

// Store records an entry, or anything else that gob can encode. It is renamed into place, so that another run reads all of it or none.
func Store[T any](c *Cache, key Key, e *T) {
	var text bytes.Buffer
	if gob.NewEncoder(&text).Encode(e) != nil || os.MkdirAll(c.dir, 0o777) != nil {
		return
	}
	defer interrupt.Hold()()
	temp, err := os.CreateTemp(c.dir, filepath.Base(c.path(key))+"*")
	if err != nil {
		return
	}
	// An entry that is cut short has no checksum, and one that a killed run leaves is trimmed in time.
	_, _ = temp.Write(append(text.Bytes(), checksum(key, text.Bytes())...))
	_ = temp.Close()
	if os.Rename(temp.Name(), c.path(key)) != nil {
		_ = os.Remove(temp.Name())
	}
}

var entryName = regexp.MustCompile(`^[0-9a-f]{64}\.entry\d*$`)

// Trim removes the entries that were used longest ago, until the rest fit the bound. It leaves other files alone.
func (c *Cache) Trim() {
	names, _ := os.ReadDir(c.dir) // then there is nothing to remove
	var files []fs.FileInfo
	for _, name := range names {
		if info, err := name.Info(); err == nil && entryName.MatchString(name.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, f := range files {
		if size += max(f.Size(), blockBytes); size > maxMiB<<20 {
			_ = os.Remove(filepath.Join(c.dir, f.Name()))
		}
	}
}
