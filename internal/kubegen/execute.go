package kubegen

import (
	"bytes"
	"io"
	"path"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// add makes a job of each file in the targets.
func (r *run) add(which settings.Generator, nameSystems func() namer.NameSystems, targets []generator.Target) {
	byDir := map[string][]*types.Type{}
	for _, p := range r.packages {
		byDir[p.Dir()] = r.declared[p.ImportPath]
	}
	for _, target := range targets {
		dir := strings.TrimPrefix(target.Path(), r.module.Path+"/")
		// A target for the whole API runs each generator once, on whatever type it is shown.
		order, ok := byDir[lastTwo(strings.TrimSuffix(dir, "/fake"))]
		if !ok {
			order = r.declared[r.packages[0].ImportPath]
		}
		taken := map[string]bool{}
		for _, g := range target.Generators(&generator.Context{Namers: nameSystems()}) {
			file := path.Join(dir, fileName(g.Filename(), taken))
			r.jobs = append(r.jobs, func() (model.File, error) {
				watched := &watched{Generator: g, run: r}
				source, err := r.execute(target, watched, nameSystems(), order)
				if err != nil {
					return model.File{}, err
				}
				return gofile.Format(file, r.header, r.mend(which, file, watched.kind, source))
			})
		}
	}
}

func lastTwo(dir string) string { return path.Join(path.Base(path.Dir(dir)), path.Base(dir)) }

// fileName returns a name that the go command compiles on every platform, and that no other file of the package has.
func fileName(name string, taken map[string]bool) string {
	if taken[name] || module.CheckFilePath(name) != nil || constrained(name) {
		name = strings.TrimSuffix(name, ".go") + "_gen.go"
	}
	taken[name] = true
	return name
}

// execute runs one generator. It has a context of its own, because name systems cache and generators add to the
// Universe whatever they look up.
func (r *run) execute(target generator.Target, g *watched, names namer.NameSystems, order []*types.Type) (source []byte, err error) {
	defer recovered(&err)
	var out capture
	c := &generator.Context{
		Namers:    r.mendNamers(names),
		Universe:  types.Universe{},
		Order:     order,
		FileTypes: map[string]generator.FileType{generator.GoFileType: &out},
	}
	// The package's comment belongs to the bare generator that makes doc.go, not to the file of a kind called Doc.
	var doc []byte
	if _, bare := g.Generator.(generator.GoGenerator); bare {
		doc = target.(*generator.SimpleTarget).PkgDocComment
	}
	err = c.ExecuteTarget(generator.SimpleTarget{
		// ExecuteTarget creates the folder, so it gets one that exists.
		PkgName: target.Name(), PkgPath: target.Path(), PkgDir: ".", PkgDocComment: doc,
		GeneratorsFunc: func(*generator.Context) []generator.Generator { return []generator.Generator{g} },
	})
	return out.Bytes(), err
}

// titleCaser guards the one cases.Caser with which applyconfiguration-gen spells the subresources of every kind. A Caser
// has state, and two goroutines in it garble the name.
var titleCaser sync.Mutex

// watched is a generator with mended name systems, and the last kind that it wrote about.
type watched struct {
	generator.Generator
	run  *run
	kind *packagedKind
}

func (g *watched) Namers(c *generator.Context) namer.NameSystems {
	return g.run.mendNamers(g.Generator.Namers(c))
}

func (g *watched) GenerateType(c *generator.Context, t *types.Type, w io.Writer) error {
	if g.kind = g.run.kinds[t]; g.kind != nil && g.run.forApply {
		titleCaser.Lock()
		defer titleCaser.Unlock()
	}
	return g.Generator.GenerateType(c, t, w)
}

// capture keeps a file's source in memory.
type capture struct{ bytes.Buffer }

func (c *capture) AssembleFile(f *generator.File, _ string) error {
	generator.NewGoFile().Assemble(c, f)
	return nil
}
