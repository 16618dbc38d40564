package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// source is a Terraform provider, and the processes of its plugin.
type source struct {
	plugin.Pool
	address, version string
	// download is the temporary folder that the plugin was installed in, if it was.
	download string
}

// sources holds the providers that the kinds need, by their names in required_providers.
type sources map[string]*source

// add returns the source of a kind, and has it expect the kind's resource.
func (all sources) add(k Kind, c converter, f *flags) *source {
	name, address, version := c.Requirement()
	if all[name] == nil {
		all[name] = &source{
			Pool:    plugin.Pool{Name: path.Base(address), Resources: map[string]func(*plan.Field){}, Limits: plugin.DefaultLimits},
			address: cmp.Or(f.otherSource, address), version: cmp.Or(f.otherVersion, version),
		}
	}
	all[name].Resources[k.Resource] = func(schema *plan.Field) {
		schema.JSONTexts = c.JSONTexts()
		mark(schema, nil, c)
	}
	return all[name]
}

// mark notes in a plugin's schema what the API keeps secret or leaves out of status, which hints may have changed.
func mark(f *plan.Field, above []string, c converter) {
	for _, m := range f.Members {
		names := append(slices.Clip(above), m.Name)
		exists, observed, secret := c.Describe(names)
		// The plugin's schema has no members for a plain field, so one with a secret in it is a secret.
		m.Hidden = !observed || secret && m.Nesting == plan.Plain
		m.Sensitive = secret && m.Hidden || !exists && m.Sensitive
		mark(m, names, c)
	}
}

// find gives each source its plugin: the one that a flag names, or the one beside the program, or else one that it
// installs.
func (all sources) find(ctx context.Context, f *flags) error {
	names := slices.Sorted(maps.Keys(all))
	for _, value := range f.plugins {
		name, file, _ := strings.Cut(value, "=")
		if all[name] == nil && len(all) == 1 {
			name, file = names[0], value
		} else if all[name] == nil {
			return fmt.Errorf("--plugin %s: write NAME=FILE, where NAME is one of %s", value, strings.Join(names, ", "))
		}
		// An absolute path is not looked for on the PATH.
		file, err := filepath.Abs(file)
		if err == nil {
			all[name].File, err = exec.LookPath(file)
		}
		if err != nil {
			return fmt.Errorf("--plugin: %w", err)
		}
	}
	for _, name := range names {
		s := all[name]
		if program, err := os.Executable(); err == nil && s.File == "" && f.otherSource+f.otherVersion == "" {
			s.File, _ = exec.LookPath(filepath.Join(filepath.Dir(program), "plugins", "terraform-provider-"+name)) // most have none
		}
		if s.File != "" {
			continue
		}
		var err error
		if s.download, err = os.MkdirTemp("", "terraform-provider-"+name+"-"); err == nil {
			s.File, err = plugin.Install(ctx, f.program, s.download, s.address, s.version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (all sources) removeDownloads() {
	for _, s := range all {
		_ = os.RemoveAll(s.download) // it holds only what was downloaded, and an empty path is nothing
	}
}

// close ends all plugins at once.
func (all sources) close() {
	for _, s := range all {
		s.Stop()
		s.Close()
	}
}
