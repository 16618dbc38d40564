package scaffold

import (
	"cmp"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/shell"
	"github.com/kindgen/kindgen/internal/source/upjet"
	"github.com/kindgen/kindgen/internal/textfile"
	"github.com/kindgen/kindgen/internal/version"
	"github.com/kindgen/kindgen/internal/words"
)

// goMod is what a module needs. Each replacement is a module and what stands for it.
type goMod struct {
	goVersion    string
	requirements []module.Version
	replacements [][2]module.Version
}

// needs returns what makes this very kindgen a tool: its version, or the clone that it was built from.
func needs(crossplane bool) goMod {
	own := module.Version{Path: version.Module, Version: "v0.0.0"}
	m := goMod{goVersion: "1.26.0"}
	_, file, _, _ := runtime.Caller(0)
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == version.Module && info.Main.Sum != "" {
		own.Version = info.Main.Version
	} else if clone := settings.ModuleRoot(filepath.Dir(file)); filepath.IsAbs(file) && clone != "" {
		m.replacements = append(m.replacements, [2]module.Version{{Path: version.Module}, {Path: clone}})
	} else {
		own.Version = "main"
	}
	if m.requirements = append(m.requirements, own); crossplane {
		const apis = "github.com/crossplane/crossplane/apis/v2"
		m.goVersion = "1.26.8"
		m.requirements = append(m.requirements,
			module.Version{Path: "github.com/crossplane/crossplane-runtime/v2", Version: "v2.4.0"},
			module.Version{Path: "github.com/hashicorp/go-plugin", Version: "v1.8.0"},
			module.Version{Path: "github.com/hashicorp/terraform-plugin-go", Version: "v0.31.0"},
			module.Version{Path: "sigs.k8s.io/controller-runtime", Version: "v0.25.3"})
		// This is the version that goes with crossplane-runtime, and the one that is tested.
		m.replacements = append(m.replacements, [2]module.Version{{Path: apis}, {Path: apis, Version: "v2.4.0"}})
	}
	return m
}

// newModule finds the module of a request, or else makes its go.mod. A provider that is moved keeps its module path.
func newModule(r Request, published *upjet.Repository) (*Repository, error) {
	dir, m := filepath.Dir(r.Config), needs(r.Crossplane)
	root := settings.ModuleRoot(dir)
	found := root == dir || root != "" && r.Module == ""
	if !found {
		root = dir
	}
	resolved := withoutLinks(root)
	repo := &Repository{Dir: gitRoot(resolved), ModuleDir: root, Needs: map[string]string{}}
	repo.places = places{module: relative(repo.Dir, resolved), config: relative(root, r.Config)}
	err := repo.check()
	if err == nil && found {
		repo.modulePath, repo.editGoMod, err = m.commands(root, r.Module)
	}
	if err != nil || found {
		return repo, err
	}
	if published != nil && module.CheckImportPath(published.Module) == nil {
		r.Module = cmp.Or(r.Module, published.Module)
	}
	repo.modulePath = cmp.Or(r.Module, "example.com/"+word(dir))
	text := fmt.Sprintf("module %s\n\ngo %s\n\ntool %s\n", repo.modulePath, m.goVersion, version.Module)
	for _, v := range m.requirements {
		text += fmt.Sprintf("\nrequire %s %s\n", v.Path, v.Version)
	}
	for _, pair := range m.replacements {
		text += fmt.Sprintf("\nreplace %s => %s\n", pair[0].Path, strings.TrimSpace(modfile.AutoQuote(pair[1].Path)+" "+pair[1].Version))
	}
	repo.Files = []model.File{{Path: path.Join(repo.module, "go.mod"), Content: []byte(text)}}
	return repo, nil
}

// commands returns the module path in an existing go.mod, and the command, if any is needed, that gives it what it lacks.
func (m goMod) commands(root, wantPath string) (modulePath string, _ []string, _ error) {
	text, err := textfile.Read(filepath.Join(root, "go.mod"), settings.MaxGoModMiB)
	if err != nil {
		return "", nil, fmt.Errorf("go.mod %w", err)
	}
	file, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return "", nil, err
	}
	if modulePath = modfile.ModulePath(text); wantPath != "" && wantPath != modulePath {
		return "", nil, fmt.Errorf("go.mod is there already, for the module %s. Leave --module out", modulePath)
	}
	var flags []string
	if !slices.ContainsFunc(file.Tool, func(t *modfile.Tool) bool { return t.Path == version.Module }) {
		flags = append(flags, "-tool="+version.Module)
	}
	required := func(path string) bool {
		return slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == path })
	}
	for _, v := range m.requirements {
		if !required(v.Path) {
			flags = append(flags, "-require="+v.String())
		}
	}
	for _, pair := range m.replacements {
		if !required(pair[0].Path) {
			flags = append(flags, shell.Word("-replace="+pair[0].Path+"="+pair[1].String()))
		}
	}
	if flags == nil {
		return modulePath, nil, nil
	}
	return modulePath, []string{"go mod edit " + strings.Join(flags, " ")}, nil
}

// word returns a folder's name as one that a module or a package can have.
func word(dir string) string {
	name := words.Lower(filepath.Base(dir), "")
	if naming.FolderProblem(name) != "" {
		return "api"
	}
	return name
}

// packageIn returns the name of the package in a folder, or one for it.
func packageIn(dir string) string {
	if _, err := os.Stat(dir); err == nil {
		if pkg, _ := build.ImportDir(dir, 0); pkg.Name != "" {
			return pkg.Name
		}
	}
	return word(dir)
}
