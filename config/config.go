// Package config reads gen.hcl.
package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/settings"
)

// Config is a loaded gen.hcl, for generator.Generate.
type Config settings.Sealed

// Load reads the config at path, and finds the Go module that holds it.
//
// The Config is of use even when there are errors: Sources prints them with their lines, and generator.Generate
// reports them again, together with all that it finds in the rest of the config.
func Load(path string) (Config, hcl.Diagnostics) {
	s := configfile.Load(path, nil)
	return Config(settings.Seal(s)), s.Problems
}

// Sources returns the parsed files by name, for hcl.NewDiagnosticTextWriter.
func (c Config) Sources() map[string]*hcl.File {
	if s := settings.Open(settings.Sealed(c)); s != nil {
		return s.Files
	}
	return nil
}
