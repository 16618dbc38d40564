// Package output brings the files on disk in line with the generated ones. No other package changes the module.
package output

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/ondisk"
	"github.com/kindgen/kindgen/internal/settings"
)

// Plan is what must change on disk.
type Plan struct {
	Write  []model.File
	Remove []string
	// Old holds what is now in the files to be replaced or removed.
	Old map[string][]byte
	// Unchanged counts the files that are as they should be.
	Unchanged int
	// Leftovers holds the generated files that lie outside the output, if that may just have moved.
	Leftovers []Leftover
	// Replaced is when Apply began to put the new files in their places.
	Replaced time.Time

	s *settings.Settings
	// The paths above are as the config spells them. Those below have no links in them.

	// targets holds the place of each file in Write, and removals the files and links to remove.
	targets, removals []string
	// tempFiles holds the temporary files that a killed run left, and folders those that may end up empty.
	tempFiles, folders []string
	// linked holds what a link leads to. Such a folder stays even if it is empty.
	linked map[string]bool
}

// planner reads files through an os.Root, which follows no link out of the module. Its paths have no links in them.
type planner struct {
	diag.List
	*Plan
	root            *os.Root
	tree            *ondisk.Tree
	wanted, removed map[string]bool
	searched        map[folder]bool
}

// NewPlan compares the generated files with the disk. kept holds the paths of those that are known to be
// up to date. It changes nothing. With errors, the plan may be shown but must not be applied.
func NewPlan(s *settings.Settings, files []model.File, kept []string) (*Plan, hcl.Diagnostics) {
	p := &planner{
		Plan: &Plan{s: s, Old: map[string][]byte{}, linked: map[string]bool{}}, tree: ondisk.NewTree(s.Module.Dir),
		wanted: make(map[string]bool, len(files)+len(kept)), removed: map[string]bool{}, searched: map[folder]bool{},
	}
	root, err := os.OpenRoot(s.Module.Dir)
	if err != nil {
		p.Errorf(nil, "Cannot read the module", "%v.", err)
		return nil, p.All
	}
	defer root.Close()
	p.root = root

	p.Unchanged = len(kept)
	targets, ok := p.want(slices.Concat(pathsOf(files), kept))
	if !ok {
		return p.Plan, p.All
	}
	for i, same := range ondisk.Match(root, targets[:len(files)], func(i int, content []byte) bool { return bytes.Equal(content, files[i].Bytes()) }) {
		if same {
			p.Unchanged++
		} else if !p.compare(files[i], targets[i]) {
			break
		}
	}
	// The lock goes last: once it names a version, the schema is taken to be of that version.
	if i := slices.IndexFunc(p.Write, func(f model.File) bool { return f.Path == s.LockPath() }); i >= 0 {
		p.Write, p.targets = moveToEnd(p.Write, i), moveToEnd(p.targets, i)
	}
	if p.All.HasErrors() {
		return p.Plan, p.All
	}
	for _, name := range p.records() {
		if target, err := p.tree.Resolve(name); err == nil {
			p.findTempFiles(target)
		}
	}
	for _, in := range p.outputFolders() {
		p.noteLinks(in.path)
		p.findStale(in)
	}
	for target := range p.linked {
		p.findTempFiles(target)
	}
	p.findLeftovers()
	return p.Plan, p.All
}

func moveToEnd[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:], list[i:i+1]) }

// want records the files of the output, and returns where each is once its links are followed.
func (p *planner) want(names []string) (targets []string, ok bool) {
	targets = make([]string, len(names))
	errs, order := make([]error, len(names)), make([]int, len(names))
	for i, name := range names {
		targets[i], errs[i] = p.tree.Resolve(name)
		order[i] = i
	}
	// What is said of links must not depend on which of the files the cache has kept.
	if !slices.Equal(targets, names) {
		slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	}
	// links holds, by target, the name that has led to it through a link.
	links := map[string]string{}
	for _, i := range order {
		name, target, err := names[i], targets[i], errs[i]
		if err != nil {
			p.Errorf(nil, "Unusable link", "%v.", err)
			continue
		}
		if other := cmp.Or(links[target], target); p.wanted[target] && other != name {
			p.Errorf(nil, "Unusable link", "%s and %s are one file, because of a link. Remove the link, or make it lead to a place of its own.", other, name)
			break
		}
		if p.wanted[target] = true; target != name {
			links[target] = name
		}
		if target == name || path.Base(name) != "doc.go" || !strings.HasPrefix(name, p.s.Output.APIs+"/") {
			continue
		}
		if dir, _ := p.tree.Resolve(path.Dir(name)); dir != path.Dir(name) && p.builds(dir) { // it has just been resolved
			p.Warnf(nil, "Go package behind a link", "go build ./... skips the link to %s and builds the folder as %s, where it may not import what it needs. "+
				"Remove the link, or have it lead into a folder whose name starts with an underscore.", path.Dir(name), dir)
		}
	}
	return targets, !p.All.HasErrors()
}

func pathsOf(files []model.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// compare plans a file that is not as it should be. It returns false if the next ones would only repeat its error.
func (p *planner) compare(f model.File, target string) bool {
	info, err := p.root.Lstat(target)
	if errors.Is(err, fs.ErrNotExist) {
		p.write(f, target)
		return true
	}
	var old []byte
	if err == nil && info.Mode().IsRegular() {
		old, err = p.root.ReadFile(target)
	}
	switch config := header.Config(f.Path, old); {
	case errors.Is(err, syscall.ENOTDIR):
		p.Errorf(nil, "File in the way", "A file stands where %s needs a folder. Move it, or choose other folders in the output block.", f.Path)
		return false
	case err != nil:
		p.Errorf(nil, "Cannot read the output", "%v. Output folders must be readable.", err)
		return false
	case slices.Contains(p.records(), f.Path) && info.Mode().IsRegular():
	case config == "":
		p.Stalef(nil, "File in the way", "kindgen needs to write %s, but what is there does not start with its header. Move or rename it, or choose other folders in the output block. If it is a generated file that was damaged, delete it.", f.Path)
	case !Owns(p.s, config):
		p.Errorf(nil, "File of another config", "%s was generated from %s, and %s would write it too. Give each config its own folders in its output block, or join the two into one.", f.Path, config, p.s.Path)
		return false
	}
	p.write(f, target)
	p.Old[f.Path] = old
	return true
}

func (p *planner) write(f model.File, target string) {
	p.Write, p.targets = append(p.Write, f), append(p.targets, target)
}

// records returns the files outside the output folders that a run may write: the lock, schemas, facts, docs and fetched CRDs.
func (p *planner) records() []string {
	names := []string{p.s.LockPath()}
	for _, source := range p.s.CRDSources {
		if source.Git != nil {
			names = append(names, source.Git.Saved.Path)
		}
	}
	for _, provider := range p.s.Providers {
		if d := provider.Docs; d != nil && (d.Git != nil || d.Folder != nil) {
			names = append(names, d.File.Path)
		}
		switch {
		case provider.Schema.Path == "":
		case provider.Go != nil:
			names = append(names, provider.Schema.Path, provider.Go.Facts.Path)
		case provider.Pin != nil:
			names = append(names, provider.Schema.Path)
		}
	}
	return names
}

// Owns reports whether a generated file is this config's, given the config that it names: that is this one, or one
// that was renamed or removed.
func Owns(s *settings.Settings, config string) bool {
	if config == "" || config == s.Path {
		return config != ""
	}
	_, err := os.Stat(s.Module.Abs(config))
	return errors.Is(err, fs.ErrNotExist)
}
