package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/ondisk"
)

// tempPrefix starts the names of this config's temporary files. The go command and kubectl both ignore them.
func (p *Plan) tempPrefix() string {
	return fmt.Sprintf(".kindgen-%08x-", crc32.ChecksumIEEE([]byte(p.s.Path)))
}

// Apply carries the plan out. All that can fail for want of room or permission is tried before any file changes:
// new content is written beside its place, and then renamed into it. A run that is killed leaves each file old or new.
// If ctx ends before the first rename, nothing changes; after it, the work is finished.
func (p *Plan) Apply(ctx context.Context) error {
	defer interrupt.Hold()()
	root, err := os.OpenRoot(p.s.Module.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range p.tempFiles {
		if err := remove(root, name); err != nil {
			return err
		}
	}

	s := &stage{root: root, prefix: fmt.Sprintf("%s%d-", p.tempPrefix(), os.Getpid()), ready: map[string]bool{".": true}}
	defer s.discard()
	if err := s.fill(ctx, p); err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	p.Replaced = time.Now()
	if err := s.commit(p); err != nil {
		return fmt.Errorf("%w. Each file is either old or new; the next run will finish the work", err)
	}
	s.keep()
	return nil
}

// resolved returns the files to write, each by its path without links. Renaming a file onto a link would replace the link.
func (p *Plan) resolved() []model.File {
	files := slices.Clone(p.Write)
	for i := range files {
		files[i].Path = p.targets[i]
	}
	return files
}

// stage is the temporary files of one run, and the folders made for them.
type stage struct {
	root        *os.Root
	prefix      string
	temps, made []string
	ready       map[string]bool
}

func (s *stage) fill(ctx context.Context, p *Plan) error {
	files := p.resolved()
	for _, f := range files {
		if err := s.mkdir(path.Dir(f.Path)); err != nil {
			return fmt.Errorf("writing %s: %w", f.Path, cause(err))
		}
		s.ready[path.Dir(f.Path)] = true
	}
	// An empty file shows that a folder lets us remove one.
	for _, name := range p.removals {
		if dir := path.Dir(name); !s.ready[dir] {
			files, s.ready[dir] = append(files, model.File{Path: name}), true
		}
	}
	for i, f := range files {
		s.temps = append(s.temps, path.Join(path.Dir(f.Path), fmt.Sprintf("%s%d.tmp", s.prefix, i)))
	}
	return s.each(files, func(folder *os.Root, i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return folder.WriteFile(path.Base(s.temps[i]), files[i].Bytes(), 0o666)
	}, func(i int) string {
		if i >= len(p.Write) {
			return "removing"
		}
		return "writing"
	})
}

// each does something to each file in its folder. An error says what was being done.
func (s *stage) each(files []model.File, do func(folder *os.Root, i int) error, doing func(i int) string) error {
	return ondisk.EachFolder(s.root, pathsOf(files), func(folder *os.Root, indexes []int, err error) error {
		for _, i := range indexes {
			if err == nil {
				err = do(folder, i)
			}
			if err != nil {
				return fmt.Errorf("%s %s: %w", doing(i), files[i].Path, cause(err))
			}
		}
		return nil
	})
}

func (s *stage) mkdir(dir string) error {
	if s.ready[dir] {
		return nil
	}
	if _, err := s.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.mkdir(path.Dir(dir)); err != nil {
		return err
	}
	s.made = append(s.made, dir)
	return s.root.Mkdir(dir, 0o777)
}

func (s *stage) commit(p *Plan) error {
	written := p.resolved()
	// The last file may be the lock, which must follow all the others.
	for _, span := range [][2]int{{0, max(0, len(p.Write)-1)}, {max(0, len(p.Write)-1), len(p.Write)}} {
		files, temps := written[span[0]:span[1]], s.temps[span[0]:]
		rename := func(folder *os.Root, i int) error {
			return folder.Rename(path.Base(temps[i]), path.Base(files[i].Path))
		}
		if err := s.each(files, rename, func(int) string { return "replacing" }); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(s.temps[len(p.Write):], p.removals) {
		if err := remove(s.root, name); err != nil {
			return err
		}
	}
	// A killed run may have emptied a folder without removing it, so every empty one goes, not only this run's.
	for _, dir := range p.folders {
		s.removeIfEmpty(dir, p.linked)
	}
	return nil
}

// removeIfEmpty removes an empty folder, and the folders above it that this leaves empty, up to one that must stay.
func (s *stage) removeIfEmpty(dir string, stays map[string]bool) {
	for ; dir != "." && !stays[dir]; dir = path.Dir(dir) {
		if info, err := s.root.Lstat(dir); err != nil || !info.IsDir() || s.root.Remove(dir) != nil {
			return
		}
	}
}

// keep ends a stage whose work is done, so that there is nothing to discard.
func (s *stage) keep() { s.temps, s.made = nil, nil }

// discard removes what is left of the stage. What it cannot remove, the next run will.
func (s *stage) discard() {
	for _, name := range slices.Backward(slices.Concat(s.made, s.temps)) {
		_ = s.root.Remove(name)
	}
}

func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("removing %s: %w", name, cause(err))
	}
	return nil
}

// cause strips the name of a temporary file from an error.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
