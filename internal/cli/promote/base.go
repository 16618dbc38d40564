package promote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/cli/gitref"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/docs"
	"github.com/kindgen/kindgen/internal/source/terraform"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Base is the inputs of a config as they were at a git ref.
type Base struct {
	*settings.Settings
	names   *lock.Lock
	schemas map[*settings.Provider]*terraform.Schema
	pages   docs.Refreshed
}

// copier copies files from a git ref into a temporary folder, where the usual readers can read them.
type copier struct {
	dir, ref, temp string
	copies         int
}

// copy returns where to read what a file had at the ref. One outside the repository has no history, and is read as it is.
func (c *copier) copy(ctx context.Context, abs string) (string, error) {
	content, err := gitref.File(ctx, c.dir, c.ref, abs)
	switch {
	case errors.Is(err, gitref.ErrOutside):
		return abs, nil
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s is not committed there", filepath.Base(abs))
	case err != nil:
		return "", err
	}
	c.copies++
	name := filepath.Join(c.temp, strconv.Itoa(c.copies))
	return name, os.WriteFile(name, content, 0o600)
}

func (c *copier) text(ctx context.Context, abs string, limitMiB int64) ([]byte, error) {
	name, err := c.copy(ctx, abs)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Read(name, limitMiB)
	if err != nil {
		return nil, fmt.Errorf("%s %w", filepath.Base(abs), err)
	}
	return text, nil
}

// ReadBase reads the config, its lock, its schemas and its docs at a ref.
func ReadBase(ctx context.Context, now *settings.Settings, ref string) (*Base, error) {
	temp, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	c, config := &copier{dir: now.Module.Dir, ref: ref, temp: temp}, now.Module.Abs(now.Path)
	text, err := c.text(ctx, config, settings.MaxConfigMiB)
	if err != nil {
		return nil, err
	}
	// A problem outside the provider blocks, such as a header that has since been moved, does not matter here.
	b := &Base{Settings: configfile.Load(now.File, configfile.Unwritten{config: text}), schemas: map[*settings.Provider]*terraform.Schema{}}
	if b.Partial {
		return nil, firstError(b.Problems)
	}
	if text, err = c.text(ctx, now.Module.Abs(now.LockPath()), lock.MaxMiB); err != nil {
		return nil, err
	}
	if b.names, err = lock.Parse(text); err != nil {
		return nil, fmt.Errorf("%s %w", now.LockPath(), err)
	}
	for _, p := range b.Providers {
		if err := b.readProvider(ctx, c, p); err != nil {
			return nil, err
		}
	}
	var diags diag.List
	b.pages = docs.Refresh(ctx, b.Settings, nil, true, &diags)
	return b, firstError(diags.All)
}

func (b *Base) readProvider(ctx context.Context, c *copier, p *settings.Provider) (err error) {
	inputs := []*settings.Input{&p.Schema}
	if p.Go != nil {
		inputs = append(inputs, &p.Go.Facts)
	}
	if p.Docs != nil {
		p.Docs = &settings.Docs{File: p.Docs.File}
		inputs = append(inputs, &p.Docs.File)
	}
	for _, in := range inputs {
		if in.Abs, err = c.copy(ctx, in.Abs); err != nil {
			return err
		}
	}
	schema, diags := terraform.OpenAsItIs(p)
	b.schemas[p] = schema
	return firstError(diags)
}

func firstError(diags hcl.Diagnostics) error {
	if i := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError }); i >= 0 {
		return errors.New(strings.TrimSuffix(diags[i].Detail, "."))
	}
	return nil
}

// resourceOf returns the resource that a kind was made from, given as in a change, or nothing if it was made from a CRD.
func (b *Base) resourceOf(kind string) string {
	name, rest, _ := strings.Cut(kind, ".")
	group, _, _ := strings.Cut(rest, "/")
	for _, key := range b.names.Keys(group) {
		if resource, _, _ := strings.Cut(key.Name, "/"); b.names.Resources[key].Kind.Name == name {
			if strings.HasPrefix(resource, string(model.SettingsMode)) || len(b.selecting(resource)) > 0 {
				return resource
			}
		}
	}
	return ""
}

// selecting returns the provider blocks that selected a resource.
func (b *Base) selecting(resource string) []*settings.Provider {
	return slices.DeleteFunc(slices.Clone(b.Providers), func(p *settings.Provider) bool {
		selection := p.Selection
		if strings.HasPrefix(resource, string(model.DataMode)) {
			selection = settings.Selection{Include: append([]settings.Glob{}, p.DataSources...)}
		}
		return !b.schemas[p].Has(resource) || !hints.Selects(selection, resource)
	})
}

// version returns the version that a resource had in a scope. It is empty if several blocks selected it, and made different kinds of it.
func (b *Base) version(resource string, scope model.Scope) string {
	blocks := b.selecting(resource)
	version, _ := hints.Versions(resource, scope, blocks[0], b.Resources)
	for _, p := range blocks[1:] {
		if other, _ := hints.Versions(resource, scope, p, b.Resources); other != version || p.Schema.Name != blocks[0].Schema.Name {
			return ""
		}
	}
	return version
}

// save returns the two files that hold the version which a resource had, by their extensions.
func (b *Base) save(ctx context.Context, resource, version string) (map[string][]byte, error) {
	p := b.selecting(resource)[0]
	resources, diags := b.schemas[p].Resources(ctx, []string{resource})
	if err := errors.Join(firstError(diags), b.pages.Apply(ctx, p, resources, docs.Need{})); err != nil {
		return nil, err
	}
	rest, err := b.schemas[p].Save(resources[0], version, b.names.Only(resource).Bytes(""))
	return map[string][]byte{".hcl": savedHints(b.Settings, resource, version), ".json": rest}, err
}
