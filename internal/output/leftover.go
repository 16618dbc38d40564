package output

import (
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/header"
)

// Leftover is a folder with files that this config generated, and that are no part of its output. They are never
// removed, since a folder that the output has moved from looks just like a copy that the user keeps, as in a Helm chart.
type Leftover struct {
	Folder string
	// Files holds their paths in the module.
	Files []string
}

// unsearched holds the names of folders that hold copies or other people's files, and may be very large.
var unsearched = []string{".git", "node_modules", "testdata", "vendor"}

// findLeftovers searches the whole module, but only if the output may have moved: when a folder is to get its first
// generated files. So it costs an ordinary run nothing, and needs no record of where the output used to be.
func (p *planner) findLeftovers() {
	moved := p.movedExtensions()
	if len(moved) == 0 {
		return
	}
	// holdsOutput has each folder with output in it, at any depth.
	holdsOutput := map[string]bool{".": true}
	for name := range p.wanted {
		for dir := path.Dir(name); !holdsOutput[dir]; dir = path.Dir(dir) {
			holdsOutput[dir] = true
		}
	}
	byTop := map[string][]string{}
	for _, name := range p.generatedBelow(".", moved) {
		top := path.Dir(name)
		for !holdsOutput[path.Dir(top)] {
			top = path.Dir(top)
		}
		byTop[top] = append(byTop[top], name)
	}
	for _, top := range slices.Sorted(maps.Keys(byTop)) {
		p.Leftovers = append(p.Leftovers, Leftover{commonFolder(byTop[top]), byTop[top]})
	}
}

// movedExtensions returns the extensions of the files that go to a folder that has none of the output yet.
func (p *planner) movedExtensions() map[string]bool {
	created := map[string]bool{}
	for i, f := range p.Write {
		_, exists := p.Old[f.Path]
		created[p.targets[i]] = !exists
	}
	if len(created) == 0 {
		return nil
	}
	inUse := map[folder]bool{}
	for _, names := range []map[string]bool{p.wanted, p.removed} {
		for name := range names {
			if !created[name] {
				inUse[folder{path.Dir(name), path.Ext(name)}] = true
			}
		}
	}
	moved := map[string]bool{}
	for name := range created {
		if ext := path.Ext(name); (ext == ".go" || ext == ".yaml") && !inUse[folder{path.Dir(name), ext}] {
			moved[ext] = true
		}
	}
	return moved
}

// generatedBelow returns this config's files of which the plan knows nothing. It need not follow links: whatever one
// may lead to is in the module.
func (p *planner) generatedBelow(dir string, extensions map[string]bool) (names []string) {
	entries, _ := p.tree.List(dir) // a folder that cannot be read is not one that kindgen wrote to
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case p.wanted[name] || p.removed[name]:
		case entry.IsDir() && !slices.Contains(unsearched, entry.Name()) && !p.isModule(name):
			names = append(names, p.generatedBelow(name, extensions)...)
		case entry.Type().IsRegular() && extensions[path.Ext(name)] && Owns(p.s, header.Config(name, p.start(name))):
			names = append(names, name)
		}
	}
	return names
}

// start returns enough of a file to hold its header, or nothing if it cannot be read.
func (p *planner) start(name string) []byte {
	f, err := p.root.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	text, _ := io.ReadAll(io.LimitReader(f, int64(8<<10+2*len(p.s.Output.Header))))
	return text
}

func commonFolder(names []string) string {
	dir := path.Dir(names[0])
	for _, name := range names {
		for dir != "." && !strings.HasPrefix(name, dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return dir
}
