package configfile

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// locate finds the Go module that holds the config.
func (d *decoder) locate(configPath string) {
	abs, err := filepath.Abs(configPath)
	if err != nil {
		d.Errorf(nil, "Cannot find the config's folder", "%v.", err)
		return
	}
	d.dir = filepath.Dir(abs)
	root := settings.ModuleRoot(d.dir)
	if root == "" {
		d.Errorf(nil, "No Go module", "There is no go.mod in %s or a folder above it, and generated code needs an import path. Run go mod init example.com/NAME there.", d.dir)
		return
	}
	goMod := filepath.Join(root, "go.mod")
	text, err := textfile.Read(goMod, settings.MaxGoModMiB)
	if err != nil {
		d.Errorf(nil, "Cannot read go.mod", "%s %v.", goMod, err)
		return
	}
	importPath := modfile.ModulePath(text)
	if module.CheckImportPath(importPath) != nil {
		d.Errorf(nil, "No module path", "%s has no valid module line. Write one, such as: module example.com/acme", goMod)
		return
	}
	d.s.Module = settings.Module{Dir: root, Path: importPath}
	d.s.Path = d.inModule(abs)
	if strings.ContainsFunc(d.s.Path, func(r rune) bool { return !unicode.IsPrint(r) }) {
		d.Errorf(nil, "Unusable config name", "Every generated file names the config in a comment, which cannot hold %q. Rename it.", d.s.Path)
	}
}

// inModule returns an absolute path as a path in the module, or nothing if it is outside.
func (d *decoder) inModule(abs string) string {
	rel, err := filepath.Rel(d.s.Module.Dir, abs)
	if err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.ToSlash(rel)
}

// folder returns an output folder as a path in the module, or nothing after an error.
func (d *decoder) folder(given *model.Given[string], fallback string) string {
	if d.s.Module.Dir == "" {
		return ""
	}
	in := d.input(&model.Given[string]{Value: given.Or(fallback)})
	dir := in.Path
	if dir == "" || dir == "." || settings.ModuleRoot(in.Abs) != d.s.Module.Dir {
		d.Errorf(given.At(), "Invalid output folder", "%q is not a folder below the root of the Go module %s. Write one that is, such as %q.", in.Name, d.s.Module.Path, fallback)
		return ""
	}
	return dir
}

// goFolder is folder for one that holds Go packages.
func (d *decoder) goFolder(given *model.Given[string], fallback string) string {
	dir := d.folder(given, fallback)
	if dir == "" {
		return ""
	}
	err := module.CheckImportPath(d.s.Module.Import(dir))
	if err != nil || strings.Contains(path.Clean("/"+dir)+"/", "/vendor/") {
		d.Errorf(given.At(), "Invalid output folder", "Go cannot import a package from %q. Write a path of letters, digits, dashes and slashes, such as %q.", dir, fallback)
		return ""
	}
	return dir
}
