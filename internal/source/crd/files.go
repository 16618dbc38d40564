package crd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
)

func expandAll(entries []settings.Input, diags *diag.List) (files []settings.Input) {
	for _, in := range entries {
		files = append(files, Expand(in, diags)...)
	}
	return files
}

// Expand returns the files that an entry of a files list names: itself, a pattern's matches, or those below a folder, with
// the charts that a Helm chart there depends on.
func Expand(in settings.Input, diags *diag.List) []settings.Input {
	base, pattern := in.Abs, "**/{*.yaml,*.yml,*.json,charts/*.tgz}"
	name := filepath.ToSlash(in.Name)
	info, err := os.Stat(in.Abs)
	isGlob := err != nil && strings.ContainsAny(name, "*?[{")
	switch {
	case isGlob:
		name, pattern = doublestar.SplitPattern(name)
		base = filepath.Join(in.Abs, strings.Repeat("../", 1+strings.Count(pattern, "/")))
	case err != nil || !info.IsDir():
		return []settings.Input{in}
	}
	matches, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithNoHidden(), doublestar.WithFailOnIOErrors())
	switch {
	case err != nil:
		diags.Errorf(&in.Range, "Cannot list the files", "%s: %v.", in.Name, err)
	case len(matches) == 0 && isGlob:
		diags.Warnf(&in.Range, "Pattern matches nothing", "%q matches no file. Correct or remove it.", in.Name)
	case len(matches) == 0:
		diags.Errorf(&in.Range, "No files", "There is no .yaml, .yml or .json file below %s.", in.Name)
	}
	slices.Sort(matches)
	files := make([]settings.Input, len(matches))
	for i, match := range matches {
		files[i] = settings.Input{Name: filepath.ToSlash(filepath.Join(name, match)), Abs: filepath.Join(base, match), Range: in.Range}
	}
	return files
}
