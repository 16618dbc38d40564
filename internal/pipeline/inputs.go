package pipeline

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/source/docs"
	"github.com/kindgen/kindgen/internal/source/sdk"
)

// maxInputMiB is more than any reader takes.
const maxInputMiB = 256

// commonKey covers what every file depends on.
func commonKey(s *settings.Settings, c *cache.Cache) cache.Key {
	return cache.KeyOf(c.Build, struct {
		Module, Config string
		settings.Output
	}{s.Module.Path, s.Path, s.Output})
}

// expansions lists the hand-written files that code-generator looks for beside the clients of a group's folder.
func expansions(s *settings.Settings, folder string) string {
	var names []string
	for _, dir := range []string{"clientset/versioned/typed", "listers"} {
		if s.Output.PerGroup {
			dir = path.Join(folder, dir)
		}
		found, _ := fs.Glob(os.DirFS(s.Module.Abs(s.Output.Client)), path.Join(dir, folder, "*", "*_expansion.go")) // the pattern is valid
		names = append(names, found...)
	}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return path.Base(name) == "generated_expansion.go" }), "\n")
}

// configKey covers the text of the config, on which the places in warnings depend.
func configKey(s *settings.Settings) (key cache.Key) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		key = cache.KeyOf(key, []string{name, string(s.Files[name].Bytes)})
	}
	return key
}

// referenceHint is a reference, and the labels of its blocks.
type referenceHint struct {
	model.Reference
	resource, field string
}

func referenceHints(s *settings.Settings) (all []referenceHint) {
	for _, block := range s.Resources {
		for _, f := range block.Fields {
			for _, hint := range f.Reference.Or(nil) {
				all = append(all, referenceHint{hint, block.Label.Text, f.Path.String()})
			}
		}
	}
	return all
}

// settingsKey covers the config, less the hints that can reach only the group set of one resource.
func settingsKey(s *settings.Settings, base cache.Key) cache.Key {
	wide := *s
	wide.Files, wide.Problems, wide.Resources = nil, nil, nil
	for _, block := range s.Resources {
		own := *block
		if !block.Label.IsGlob() {
			own.Fields, own.Validations = nil, nil
		}
		if block.Label.IsGlob() || !reflect.DeepEqual(own, settings.Resource{Label: block.Label}) {
			wide.Resources = append(wide.Resources, &own)
		}
	}
	return cache.KeyOf(cache.KeyOf(base, wide), referenceHints(s))
}

// inputsKey covers all that a run reads, but for the lock, which is among the files that it makes, and for the hints that
// settingsKey leaves out. There is no key if an input is amiss, which the run is to report.
func inputsKey(s *settings.Settings, c *cache.Cache) (key cache.Key, ok bool) {
	if c == nil || s.Problems.HasErrors() {
		return key, false
	}
	texts := []string{expansions(s, "*"), fmt.Sprint(provider.FindHooks(s))}
	var inputs, crds []settings.Input
	for _, name := range slices.Sorted(maps.Keys(s.Saved)) {
		inputs = append(inputs, settings.Input{Name: name, Abs: s.Saved[name].Abs})
	}
	for _, p := range s.Providers {
		if crds = append(crds, p.ConfigCRDs...); p.Docs != nil {
			inputs = append(inputs, p.Docs.File)
		}
		if p.Docs != nil && p.Docs.Folder != nil {
			digest, err := docs.FolderDigest(p.Docs.Folder.Abs)
			if err != nil {
				return key, false
			}
			texts = append(texts, digest)
		}
		if inputs = append(inputs, p.Schema); p.Go != nil {
			provider, err := sdk.Locate(s.Module, p.Go.Function.Value)
			if err != nil {
				return key, false
			}
			inputs, texts = append(inputs, p.Go.Facts), append(texts, provider.Version)
		}
	}
	var diags diag.List
	for _, source := range s.CRDSources {
		if source.Git != nil {
			inputs = append(inputs, source.Git.Saved)
		} else {
			crds = append(crds, source.Files...)
		}
	}
	for _, in := range crds {
		inputs = append(inputs, crd.Expand(in, &diags)...)
	}
	for _, in := range inputs {
		sum, ok := c.Sum(in.Abs, maxInputMiB)
		if !ok {
			return key, false
		}
		texts = append(texts, in.Name, string(sum))
	}
	return cache.KeyOf(settingsKey(s, c.Build), texts), !diags.All.HasErrors()
}
