package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/kindgen/kindgen/internal/header"
)

// folder is an output folder, and the extension of the files that are generated in it.
type folder struct{ path, ext string }

func (p *planner) outputFolders() []folder {
	out := p.s.Output
	folders := []folder{{out.APIs, ".go"}, {out.Client, ".go"}, {out.Command, ".go"}, {out.CRDs, ".yaml"}, {out.Package, ".yaml"}}
	if out.Examples != "" {
		folders = append(folders, folder{out.Examples, ".yaml"})
	}
	return folders
}

// findStale looks for generated files that are no longer wanted: Go files at any depth, YAML files only in the folder
// itself. It passes over what the go command does, so that a copy kept in testdata or another module stays.
// A link that cannot be followed is passed over too: had a file been wanted behind it, that would have been an error.
// It reports whether it has met a wanted file in the folder, or below it.
func (p *planner) findStale(in folder) (inUse bool) {
	dir, err := p.tree.Resolve(in.path)
	if err != nil {
		return false
	}
	// Output folders may nest, and links may lead to one folder in many ways, or in a circle.
	if p.searched[folder{dir, in.ext}] {
		return false
	}
	p.searched[folder{dir, in.ext}] = true
	entries, err := p.tree.List(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false
	} else if err != nil {
		p.Errorf(nil, "Cannot read the output", "%v.", err)
		return false
	}
	for _, entry := range entries {
		place, mode := path.Join(dir, entry.Name()), entry.Type()
		target := place
		if mode&fs.ModeSymlink != 0 {
			if target, mode, err = p.follow(place); err != nil {
				continue
			}
		}
		switch {
		case p.wanted[target]:
			inUse = true
		case mode.IsDir():
			if name := path.Join(in.path, entry.Name()); in.ext == ".go" && !p.foreign(name) {
				inUse = p.findStale(folder{name, in.ext}) || inUse
			}
		case strings.HasPrefix(entry.Name(), p.tempPrefix()):
			p.tempFiles = append(p.tempFiles, place)
		case mode.IsRegular() && path.Ext(place) == in.ext:
			p.removeIfOwned(path.Join(in.path, entry.Name()), place, target)
		}
	}
	if !inUse {
		p.folders = append(p.folders, dir)
	}
	return inUse
}

// follow returns where a link leads, and what is there.
func (p *planner) follow(link string) (string, fs.FileMode, error) {
	target, err := p.tree.Resolve(link)
	if err != nil {
		return "", 0, err
	}
	info, err := p.root.Lstat(target)
	if err != nil {
		return "", 0, err
	}
	p.linked[target] = true
	return target, info.Mode(), nil
}

// noteLinks records the folders that the links on the path of an output folder lead to.
func (p *planner) noteLinks(name string) {
	for ; name != "."; name = path.Dir(name) {
		dir, _ := p.tree.Resolve(path.Dir(name)) // then the name has the error too
		if target, err := p.tree.Resolve(name); err == nil && target != path.Join(dir, path.Base(name)) {
			p.linked[target] = true
		}
	}
}

// removeIfOwned plans to remove a file that this config generated. It was found under a name, in a place that is the
// file itself or a link to it. Such a link goes too, since the go command and kubectl fail on one that leads nowhere.
func (p *planner) removeIfOwned(name, place, target string) {
	content, err := p.root.ReadFile(target)
	if err != nil {
		p.Errorf(nil, "Cannot read the output", "%v.", err)
	}
	if !Owns(p.s, header.Config(name, content)) {
		return
	}
	if place != target {
		p.removals = append(p.removals, place)
	}
	if !p.removed[target] {
		p.removed[target] = true
		p.Remove, p.Old[name], p.removals = append(p.Remove, name), content, append(p.removals, target)
	}
}

func (p *planner) foreign(dir string) bool {
	base := path.Base(dir)
	return base == "testdata" || base == "vendor" || base[0] == '.' || base[0] == '_' || p.isModule(dir)
}

// builds reports whether the pattern ./... reaches a folder.
func (p *planner) builds(dir string) bool {
	return dir == "." || !p.foreign(dir) && p.builds(path.Dir(dir))
}

func (p *planner) isModule(dir string) bool {
	_, err := os.Lstat(p.s.Module.Abs(dir + "/go.mod"))
	return err == nil
}

// findTempFiles looks for the temporary files of a killed run beside a file, which may lie outside the output folders.
func (p *planner) findTempFiles(beside string) {
	dir := path.Dir(beside)
	if p.searched[folder{path: dir}] {
		return
	}
	p.searched[folder{path: dir}] = true
	entries, _ := p.tree.List(dir) // a folder that cannot be read has none that could be removed
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), p.tempPrefix()) {
			p.tempFiles = append(p.tempFiles, path.Join(dir, entry.Name()))
		}
	}
}
