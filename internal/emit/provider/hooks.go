package provider

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Hooks says what the user's own files in the provider's command have.
type Hooks struct {
	// Customize takes the runtime's options, and Configure upjet's.
	Customize, Configure bool
	// New says that there is neither hook and no configure.go, so that file is to be written.
	New bool
}

// FindHooks looks through the files of the command that kindgen did not write.
func FindHooks(s *settings.Settings) (h Hooks) {
	dir := s.Module.Abs(s.Output.Command)
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is reported when it is written
	importsUpjet, hasFile := false, false
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "zz_generated.") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		hasFile = hasFile || name == "configure.go"
		// The compiler reports what is wrong with a file, and the rest of it is still parsed.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		importsUpjet = importsUpjet || slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return strings.Contains(i.Path.Value, "/upjet/") })
		for _, declaration := range file.Decls {
			h.Configure = h.Configure || declares(declaration, "Configure")
			h.Customize = h.Customize || declares(declaration, "Customize") &&
				slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return strings.Trim(i.Path.Value, "\"`") == runtimeImport(s) })
		}
	}
	// Beside Customize, a Configure with nothing of upjet is a helper of the user's.
	h.Configure = h.Configure && (importsUpjet || !h.Customize)
	if h.New = !hasFile && !h.Configure && !h.Customize; h.New {
		h.Customize = true
	}
	return h
}

// declares reports whether a declaration is of a function or variable with a name.
func declares(declaration ast.Decl, name string) bool {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		return function.Recv == nil && function.Name.Name == name
	}
	group, ok := declaration.(*ast.GenDecl)
	return ok && group.Tok == token.VAR && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
		return slices.ContainsFunc(spec.(*ast.ValueSpec).Names, func(id *ast.Ident) bool { return id.Name == name })
	})
}

// UpjetPlaces says where a provider that ran on upjet has the code that its hook is to take over. Each is a file and a line.
type UpjetPlaces struct {
	Setup string
	// Extractors is by their names.
	Extractors map[string]string
}

// UpjetHook returns the configure.go of such a provider, and a file that stands for the runtime until the first run, since go mod
// tidy must find every package.
func UpjetHook(command, runtime, header string, places UpjetPlaces) ([]model.File, error) {
	hook, err := gofile.Render(command+"/configure.go", "", "configure.upjet", struct {
		UpjetPlaces
		Runtime string
	}{places, runtime})
	standIn := model.File{Path: command + "/internal/provider/zz_generated.options.go", Content: []byte(header + "// The first go generate replaces this file.\n\npackage provider\n")}
	return []model.File{hook, standIn}, err
}
