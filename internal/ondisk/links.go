package ondisk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is how many links Linux follows in one path. More than that are taken to form a loop.
const maxLinks = 40

// LinkError is a symbolic link that cannot be followed.
type LinkError struct{ link, target, problem string }

func (e *LinkError) Error() string {
	return fmt.Sprintf("%s is a link %s (it names %q). Remove it, or make it a relative link to something in the module", e.link, e.problem, e.target)
}

// Tree lists the folders of a module, each only once, and follows its links. It is for one goroutine.
type Tree struct {
	dir      string
	listings map[string]listing
	// folders holds what Resolve found for each folder.
	folders map[string]string
}

type listing struct {
	entries []fs.DirEntry
	err     error
}

// NewTree returns the tree of the module in a folder.
func NewTree(dir string) *Tree {
	return &Tree{dir: dir, listings: map[string]listing{}, folders: map[string]string{".": "."}}
}

func (t *Tree) abs(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

// List returns a folder's entries, sorted by name. Its path must be one that Resolve returned.
func (t *Tree) List(dir string) ([]fs.DirEntry, error) {
	l, done := t.listings[dir]
	if !done {
		// Through an os.Root, this would take a call for each file.
		l.entries, l.err = os.ReadDir(t.abs(dir))
		t.listings[dir] = l
	}
	return l.entries, l.err
}

// Entry returns what is at a path whose folder Resolve returned, or nil if there is nothing.
func (t *Tree) Entry(name string) fs.DirEntry {
	dir, base := split(name)
	entries, _ := t.List(dir) // whoever opens the file finds what is wrong with its folder
	i, found := slices.BinarySearchFunc(entries, base, func(e fs.DirEntry, base string) int { return strings.Compare(e.Name(), base) })
	if !found {
		return nil
	}
	return entries[i]
}

// Resolve returns the path without links that a clean path in the module leads to, or would lead to once it is created.
// Each link on the way must be relative, stay in the module and lead to something. If not, the error is a *LinkError.
func (t *Tree) Resolve(name string) (string, error) {
	above, base := split(name)
	dir, done := t.folders[above]
	if !done {
		var err error
		if dir, err = t.Resolve(above); err != nil {
			return "", err
		}
		t.folders[above] = dir
	}
	if dir != above {
		name = path.Join(dir, base)
	}
	left := maxLinks
	return t.follow(name, &left)
}

// split is path.Dir and path.Base for a clean path, which they would clean again.
func split(name string) (dir, base string) {
	dir, base = path.Split(name)
	return cmp.Or(strings.TrimSuffix(dir, "/"), "."), base
}

// follow resolves a path of which only the last element may be a link. It may follow as many links as are left.
func (t *Tree) follow(name string, left *int) (string, error) {
	if entry := t.Entry(name); entry == nil || entry.Type()&fs.ModeSymlink == 0 {
		return name, nil
	}
	target, err := os.Readlink(t.abs(name))
	refuse := func(problem string) (string, error) { return "", &LinkError{name, target, problem} }
	switch *left--; {
	case err != nil:
		return refuse("that cannot be read")
	case *left < 0:
		return refuse("in a loop")
	case filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)):
		return refuse("with an absolute path")
	}
	at := path.Dir(name)
	for element := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		if at = path.Join(at, element); at == ".." {
			return refuse("to a place outside the module")
		}
		if _, err := os.Lstat(t.abs(at)); err != nil && !errors.Is(err, fs.ErrPermission) {
			return refuse("to nothing")
		}
		if at, err = t.follow(at, left); err != nil {
			return "", err
		}
	}
	return at, nil
}
