// Package ondisk works on many files of a module at once, a folder at a time on every core.
package ondisk

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/kindgen/kindgen/internal/jobs"
)

// byFolder returns the indexes of some paths, in batches that each lie in one folder.
func byFolder(paths []string) (batches [][]int) {
	// This many files are worth a core of their own.
	const most = 256
	open := map[string]int{}
	for i, name := range paths {
		dir, _ := path.Split(name)
		at, ok := open[dir]
		if !ok || len(batches[at]) == most {
			at, open[dir], batches = len(batches), len(batches), append(batches, nil)
		}
		batches[at] = append(batches[at], i)
	}
	return batches
}

// EachFolder opens each folder that the paths lie in, and calls do with the indexes of those in it. An os.Root opens
// every folder on the way to a file, so this saves most of the system calls. The folder is nil if it cannot be opened.
func EachFolder(root *os.Root, paths []string, do func(folder *os.Root, indexes []int, err error) error) error {
	batches := byFolder(paths)
	return jobs.Each(context.Background(), len(batches), func(i int) error {
		folder, err := root.OpenRoot(path.Dir(paths[batches[i][0]]))
		if err == nil {
			defer folder.Close()
		}
		return do(folder, batches[i], err)
	})
}

// Match reports, for each path, whether it leads to a regular file whose content passes the test. The test must not keep it.
func Match(root *os.Root, paths []string, test func(i int, content []byte) bool) []bool {
	// Listing a folder tells links and pipes from files at once. Through an os.Root it would take a call for each.
	types, listed := map[string]fs.FileMode{}, map[string]bool{}
	for _, name := range paths {
		if dir := path.Dir(name); !listed[dir] {
			listed[dir] = true
			entries, _ := fs.ReadDir(os.DirFS(root.Name()), dir) // then no file in it matches
			for _, entry := range entries {
				types[strings.TrimPrefix(dir+"/", "./")+entry.Name()] = entry.Type()
			}
		}
	}
	matches := make([]bool, len(paths))
	_ = EachFolder(root, paths, func(folder *os.Root, indexes []int, err error) error {
		content := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(content)
		for _, i := range indexes {
			switch mode, exists := types[paths[i]]; {
			case err != nil || !exists:
			case mode.IsRegular():
				matches[i] = read(folder, path.Base(paths[i]), content) && test(i, content.Bytes())
			case mode&fs.ModeSymlink != 0:
				info, err := root.Stat(paths[i])
				matches[i] = err == nil && info.Mode().IsRegular() && read(root, paths[i], content) && test(i, content.Bytes())
			}
		}
		return nil
	})
	return matches
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func read(folder *os.Root, name string, into *bytes.Buffer) bool {
	// Without this flag, os makes several more system calls to find that it cannot poll the file.
	f, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	into.Reset()
	_, err = into.ReadFrom(f)
	return err == nil
}
