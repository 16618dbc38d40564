package xpkg

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// Plugin is a Terraform provider that the package runs.
type Plugin struct {
	model.Provider
	// File is its executable. If that is empty, tofu or terraform downloads the pinned version.
	File string
	// Licenses are the files with its terms. If there are none, those beside the executable are taken.
	Licenses []string
}

// files returns the plugin's layer. A download goes to the folder temp.
func (p Plugin) files(ctx context.Context, b *base, temp string, log io.Writer) (_ []file, err error) {
	name := "terraform-provider-" + p.Name
	program, origin := file{path: path.Join(pluginsPath, name), mode: 0o755, from: p.File}, cmp.Or(p.File, p.Source+" "+p.Version)
	switch {
	case p.File != "":
	case p.Version == "":
		return nil, fmt.Errorf("the provider %s has no pin, so it is not known which version fits the kinds. Pin it in required_providers, or name its executable with --plugin", p.Source)
	default:
		fmt.Fprintf(log, "kindgen: getting %s for linux/%s\n", origin, b.architecture)
		if program.from, err = terraform.Download(ctx, p.Provider, "linux_"+b.architecture, temp); err != nil {
			return nil, fmt.Errorf("the plugin is needed, which --plugin can also name, and %w", err)
		}
	}
	if err := b.runs(program); err != nil {
		return nil, fmt.Errorf("the plugin %s %w", origin, err)
	}

	if p.Licenses == nil {
		if p.Licenses, err = licensesIn(filepath.Dir(program.from)); err != nil {
			return nil, err
		}
	}
	files, names := []file{program}, []string{}
	for _, from := range p.Licenses {
		if err := isFile(from); err != nil {
			return nil, fmt.Errorf("the licence %s %w", from, err)
		} else if slices.Contains(names, filepath.Base(from)) {
			return nil, fmt.Errorf("two licences of the plugin %s are called %s. Rename one", origin, filepath.Base(from))
		}
		names = append(names, filepath.Base(from))
		files = append(files, file{path: path.Join(licensesPath, name, filepath.Base(from)), mode: 0o644, from: from})
	}
	if slices.Sort(names); len(names) == 0 {
		fmt.Fprintf(log, "Warning: No licence\n\nThe plugin %s has no licence file beside it. Most licences must go with each copy, so name it with --license.\n\n", origin)
	} else {
		fmt.Fprintf(log, "kindgen: the plugin %s comes with %s\n", origin, strings.Join(names, ", "))
	}
	return files, nil
}

var licenseName = regexp.MustCompile(`(?i)^(licen[cs]es?|copying|notices?)($|[._-])`)

func licensesIn(dir string) (all []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); licenseName.MatchString(entry.Name()) && isFile(name) == nil {
			all = append(all, name)
		}
	}
	return all, err
}
