package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/explain"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline"
)

// kinds returns the kinds of the API, sorted by resource, and its errors.
func (inv *invocation) kinds(o pipeline.Options) ([]*model.KindVersion, hcl.Diagnostics) {
	api, diags := withProgress(inv, func(ctx context.Context) (pipeline.API, hcl.Diagnostics) {
		return pipeline.Build(ctx, inv.Settings, o)
	})
	kinds := model.Kinds(api.Packages)
	slices.SortStableFunc(kinds, func(a, b *model.KindVersion) int { return strings.Compare(a.Resource.Name, b.Resource.Name) })
	return kinds, onlyErrors(diags)
}

func onlyErrors(diags hcl.Diagnostics) hcl.Diagnostics {
	return slices.DeleteFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity != hcl.DiagError })
}

// find returns the versions of the resource that an argument starts with, and the path after it.
func (inv *invocation) find(argument string) (all, found []*model.KindVersion, path string, errors hcl.Diagnostics) {
	all, errors = inv.kinds(pipeline.Options{Frozen: true, Wanted: func(resource string) bool { return strings.HasPrefix(argument+".", resource+".") }})
	inv.unlock()
	for _, k := range all {
		if rest, ok := strings.CutPrefix(argument+".", k.Resource.Name+"."); ok {
			if len(found) > 0 && found[0].Resource.Name != k.Resource.Name {
				found = nil
			}
			found, path = append(found, k), strings.TrimSuffix(rest, ".")
		}
	}
	return all, found, path, errors
}

func resourceNames(kinds []*model.KindVersion) (names []string) {
	for _, k := range kinds {
		names = append(names, k.Resource.Name)
	}
	return slices.Compact(names)
}

func runExplain(inv *invocation, argument string) error {
	all, found, path, errors := inv.find(argument)
	out := inv.cmd.OutOrStdout()
	name, _, _ := strings.Cut(argument, ".")
	if mode := model.Mode(name + "."); mode == model.DataMode || mode == model.SettingsMode {
		name, _, _ = strings.Cut(strings.TrimPrefix(argument, string(mode)), ".")
		name = string(mode) + name
	}
	switch {
	case inv.failed(errors):
		return exitError
	case argument == "":
		explain.List(out, all)
	case found == nil:
		names := slices.Values(resourceNames(all))
		if i := slices.IndexFunc(all, func(k *model.KindVersion) bool { return strings.EqualFold(k.Name, name) || k.Plural == name }); i >= 0 {
			return inv.fail("No such resource", "%q is a kind's name. Did you mean %q?", name, all[i].Resource.Name)
		}
		return inv.fail("No such resource", "%q is not among the selected resources, which kindgen explain lists.%s", argument,
			cmp.Or(diag.DidYouMean(argument, names), diag.DidYouMean(name, names)))
	}
	shown := 0
	for _, k := range found {
		if shown > 0 {
			fmt.Fprintln(out)
		}
		if explain.Fields(out, k, path, inv.Files) {
			shown++
		}
	}
	if found != nil && shown == 0 {
		r := found[0].Resource
		return inv.fail("No such field", "%s has no field %q.%s", r.Name, path, diag.DidYouMean(path, slices.Values(r.Body.Labels(1+strings.Count(path, ".")))))
	}
	return nil
}

// completions returns the resources, or once one is written with a dot after it, its fields.
func completions(inv *invocation, start string) (words []cobra.Completion) {
	all, found, path, _ := inv.find(start) // a config with errors has no words
	words = resourceNames(all)
	if found != nil && start != found[0].Resource.Name {
		for _, label := range found[0].Resource.Body.Labels(1 + strings.Count(strings.TrimPrefix(start, found[0].Resource.Name+"."), ".")) {
			if strings.HasPrefix(label, path) {
				words = append(words, found[0].Resource.Name+"."+label)
			}
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, start) })
}
