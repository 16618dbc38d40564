package clients

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/tools/imports"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"

	gotypes "github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// add makes a job of each wanted file in the targets. The stamp, if there is one, is for the files of groups.
func (r *run) add(which settings.Generator, nameSystems func() namer.NameSystems, stamp stamp, targets []generator.Target) {
	byDir := map[string]*gotypes.Package{}
	for _, p := range r.packages {
		byDir[p.Dir()] = p
	}
	for _, target := range targets {
		dir := strings.TrimPrefix(target.Path(), r.Module.Path+"/")
		// A target for the whole API runs each generator once, on whatever type it is shown.
		part, all := Part{Clients: r.clients}, r.declared[r.packages[0].ImportPath]
		p := byDir[lastTwo(strings.TrimSuffix(dir, "/fake"))]
		if p != nil {
			part.Folder, all = p.Folder, r.declared[p.ImportPath]
		} else if which == settings.Informers && path.Dir(path.Dir(target.Path())) == r.pkg("informers") && path.Base(dir) != "internalinterfaces" {
			part.Folder = path.Base(dir)
		}
		if !r.wanted(part) {
			continue
		}
		stamp := stamp
		if part.Folder == "" {
			stamp = nil
		}
		// A generator would otherwise look at every type to find its own.
		own, files := map[string][]*types.Type{}, map[string]string{}
		if which == settings.ApplyConfiguration && part.Folder != "" {
			for _, t := range all {
				name := strings.ToLower(t.Name.Name) + ".go"
				own[name] = append(own[name], t)
			}
			for _, f := range p.Files {
				for _, d := range f.Decls {
					files[strings.ToLower(d.Name)+".go"] = FileOf(p, f)
				}
			}
		}
		taken := map[string]bool{}
		for n, g := range target.Generators(&generator.Context{Namers: nameSystems()}) {
			file, order := path.Join(dir, fileName(g.Filename(), taken)), all
			if only := own[g.Filename()]; only != nil {
				order = only
			}
			patch := r.patcherFor(which, dir, p != nil, n)
			r.want(Part{part.Folder, part.Clients, files[g.Filename()]}, func() (model.File, error) {
				content, err := r.content(target, &wrapped{Generator: g, run: r, which: which, stamp: stamp, target: target.Path()}, patch, nameSystems, order)
				return model.File{Path: file, Content: content}, err
			})
		}
	}
}

// content returns a file as it is written.
func (r *run) content(target generator.Target, g *wrapped, patch patcher, nameSystems func() namer.NameSystems, order []*types.Type) ([]byte, error) {
	out, err := r.execute(target, g, nameSystems(), order)
	if err != nil {
		return nil, err
	}
	head, err := r.head(out.head.String())
	if err != nil {
		return nil, err
	}
	body := out.body
	if len(bytes.TrimSpace(body)) > 0 && (g.stamp == nil || g.unstamped) {
		const clause = "package p\n"
		if body, err = patch(body, g.last); err == nil {
			body, err = gofile.Format(slices.Concat([]byte(clause+"\n"), body))
		}
		if err == nil && g.restore != nil {
			body, err = g.restore(body)
		}
		if err != nil {
			return nil, err
		}
		body = body[len(clause):]
	}
	if g.which == settings.DeepCopy {
		body = withCopiers(body)
	}
	return slices.Concat([]byte(r.Header), head, body), nil
}

// head formats the top of a file, down to its imports. It adds none, which would need the go command.
func (r *Renderer) head(source string) ([]byte, error) {
	// The generator lists its imports in any order.
	key := strings.Join(slices.Sorted(strings.Lines(source)), "")
	known, ok := r.heads.Load(key)
	if ok {
		return known.([]byte), nil
	}
	formatted, err := imports.Process("", []byte(source), &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
	if err == nil {
		r.heads.Store(key, formatted)
	}
	return formatted, err
}

func lastTwo(dir string) string { return path.Join(path.Base(path.Dir(dir)), path.Base(dir)) }

// fileName returns a name that the go command compiles on every platform, and that no other file of the package has.
func fileName(name string, taken map[string]bool) string {
	if taken[name] || module.CheckFilePath(name) != nil || strings.Contains(name, "_") && constrained(name) {
		name = strings.TrimSuffix(name, ".go") + "_gen.go"
	}
	taken[name] = true
	return name
}

// execute runs one generator. It has a context of its own, because name systems cache and generators add to the
// Universe whatever they look up.
func (r *run) execute(target generator.Target, g *wrapped, names namer.NameSystems, order []*types.Type) (out capture, err error) {
	c := &generator.Context{
		Namers:    r.patchNamers(names),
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
	return out, err
}

// titleCaser guards the one cases.Caser with which applyconfiguration-gen spells the subresources of every kind. A Caser
// has state, and two goroutines in it garble the name.
var titleCaser sync.Mutex

// wrapped is a generator with corrected name systems. last is the last type that it wrote about.
type wrapped struct {
	generator.Generator
	run   *run
	which settings.Generator
	last  *types.Type
	// stamp writes for it into the package target, and unstamped says that some text is its own.
	stamp     stamp
	target    string
	unstamped bool
	// restore, if it is set, completes the formatted text.
	restore func([]byte) ([]byte, error)
}

func (g *wrapped) Namers(c *generator.Context) namer.NameSystems {
	return g.run.patchNamers(g.Generator.Namers(c))
}

func (g *wrapped) GenerateType(c *generator.Context, t *types.Type, w io.Writer) (err error) {
	if text := bytes.NewBufferString("\n"); g.stamp != nil && g.stamp(g.Generator, c, g.target, t, text) {
		_, err := text.WriteTo(w)
		return err
	}
	for _, system := range patchedSystems[g.which] {
		if c.Namers[system] == nil {
			return changed("kindgen must correct its name system %q, and finds none", system)
		}
	}
	g.unstamped = true
	if g.last = t; g.run.kinds[t] != nil && g.run.forApply {
		titleCaser.Lock()
		defer titleCaser.Unlock()
		if g.stamp != nil {
			g.restore, err = g.run.meta.generate(g.Generator, c, t, w)
			return err
		}
	}
	return g.Generator.GenerateType(c, t, w)
}

// capture keeps a file's source in memory.
type capture struct {
	head bytes.Buffer
	body []byte
}

func (c *capture) AssembleFile(f *generator.File, _ string) error {
	c.body, f.Body = f.Body.Bytes(), bytes.Buffer{}
	generator.NewGoFile().Assemble(&c.head, f)
	return nil
}
