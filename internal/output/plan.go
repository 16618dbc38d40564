// Package output brings the files on disk in line with the generated ones. No other package changes the module.
package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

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

	s *settings.Settings
	// litter holds the temporary files that a killed run left, and folders those that may end up empty.
	litter, folders []string
}

// planner reads the module through an os.Root, which follows no link out of it.
type planner struct {
	diag.List
	*Plan
	root   *os.Root
	wanted map[string]bool
}

// NewPlan compares the generated files with the disk. It changes nothing. With errors, the plan may be shown but must
// not be applied.
func NewPlan(s *settings.Settings, files []model.File) (*Plan, hcl.Diagnostics) {
	p := &planner{Plan: &Plan{s: s, Old: map[string][]byte{}}, wanted: make(map[string]bool, len(files))}
	root, err := os.OpenRoot(s.Module.Dir)
	if err != nil {
		p.Errorf(nil, "Cannot read the module", "%v.", err)
		return nil, p.All
	}
	defer root.Close()
	p.root = root

	if s.Cache != nil {
		for _, name := range s.Cache.Kept {
			p.wanted[name] = true
		}
		p.Unchanged = len(s.Cache.Kept)
	}
	for i, same := range ondisk.Match(root, pathsOf(files), func(i int, content []byte) bool { return bytes.Equal(content, files[i].Content) }) {
		if p.wanted[files[i].Path] = true; same {
			p.Unchanged++
		} else if !p.compare(files[i]) {
			break
		}
	}
	// The lock goes last: once it names a version, the schema is taken to be of that version.
	if i := slices.IndexFunc(p.Write, func(f model.File) bool { return f.Path == s.LockPath() }); i >= 0 {
		p.Write = slices.Concat(p.Write[:i], p.Write[i+1:], p.Write[i:i+1])
	}
	if !p.All.HasErrors() {
		for _, name := range p.records() {
			p.findLitter(path.Dir(name))
		}
		p.findStale(s.Output.APIs, ".go")
		p.findStale(s.Output.Client, ".go")
		p.findStale(s.Output.CRDs, ".yaml")
		p.findStale(s.Output.Command, ".go")
		p.findStale(s.Output.Package, ".yaml")
		if s.Output.Examples != "" {
			p.findStale(s.Output.Examples, ".yaml")
		}
	}
	return p.Plan, p.All
}

func pathsOf(files []model.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// compare plans a file that is not as it should be. It returns false if the next ones would only repeat its error.
func (p *planner) compare(f model.File) bool {
	info, err := p.root.Lstat(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		p.Write = append(p.Write, f)
		return true
	}
	var old []byte
	if err == nil && info.Mode().IsRegular() {
		old, err = p.root.ReadFile(f.Path)
	}
	switch config := header.Config(f.Path, old); {
	case errors.Is(err, syscall.ENOTDIR):
		p.Errorf(nil, "File in the way", "A file stands where %s needs a folder. Move it, or choose other folders in the output block.", f.Path)
		return false
	case err != nil:
		p.Errorf(nil, "Cannot read the output", "%v. Output folders must be readable, and must not link to a place outside the module.", err)
		return false
	case p.isRecord(f.Path) && info.Mode().IsRegular():
		p.Write, p.Old[f.Path] = append(p.Write, f), old
	case config == "":
		p.Write, p.Old[f.Path] = append(p.Write, f), old
		p.Stalef(nil, "File in the way", "kindgen needs to write %s, but what is there does not start with its header. Move or rename it, or choose other folders in the output block.", f.Path)
	case !Owns(p.s, config):
		p.Errorf(nil, "File of another config", "%s was generated from %s, and %s would write it too. Give each config its own folders in its output block, or join the two into one.", f.Path, config, p.s.Path)
		return false
	default:
		p.Write, p.Old[f.Path] = append(p.Write, f), old
	}
	return true
}

// records returns the files outside the output folders that a run may write: the lock, schemas and facts.
func (p *planner) records() []string {
	names := []string{p.s.LockPath()}
	for _, provider := range p.s.Providers {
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

func (p *planner) isRecord(name string) bool { return slices.Contains(p.records(), name) }

func (p *planner) findLitter(dir string) {
	entries, _ := fs.ReadDir(p.root.FS(), dir) // a folder that cannot be read has none that could be removed
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), p.tempPrefix()) {
			p.litter = append(p.litter, path.Join(dir, entry.Name()))
		}
	}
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

// findStale looks for generated files that are no longer wanted: Go files at any depth, CRDs only in their folder.
// It passes over what the go command does, so that a copy kept in testdata or another module stays.
func (p *planner) findStale(top, ext string) {
	// Through an os.Root, listing a folder takes a call for each file. A walk follows no link below its top.
	folders := p.root.FS()
	if _, err := p.root.Stat(top); err == nil {
		folders = os.DirFS(p.s.Module.Dir)
	}
	err := fs.WalkDir(folders, top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != top && (ext != ".go" || p.foreign(name)):
			return fs.SkipDir
		case entry.IsDir():
			p.folders = append(p.folders, name)
		case p.wanted[name]:
			// The folder will not be empty.
			if last := len(p.folders) - 1; last >= 0 && p.folders[last] == path.Dir(name) && p.Old[name] == nil {
				p.folders = p.folders[:last]
			}
		case strings.HasPrefix(entry.Name(), p.tempPrefix()):
			p.litter = append(p.litter, name)
		case entry.Type().IsRegular() && path.Ext(name) == ext:
			content, err := p.root.ReadFile(name)
			if Owns(p.s, header.Config(name, content)) {
				p.wanted[name] = true // output folders may nest
				p.Remove, p.Old[name] = append(p.Remove, name), content
			}
			return err
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		p.Errorf(nil, "Cannot read the output", "%v.", err)
	}
}

func (p *planner) foreign(dir string) bool {
	if base := path.Base(dir); base == "testdata" || base == "vendor" || base[0] == '.' || base[0] == '_' {
		return true
	}
	_, err := os.Lstat(p.s.Module.Abs(dir + "/go.mod"))
	return err == nil
}
