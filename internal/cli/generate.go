package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
)

func generate(inv *invocation) error {
	c := cache.Open(inv.Module.Dir)
	defer c.Close()
	result, diags := inv.generate(inv.Settings, pipeline.Options{}, c)
	if inv.failed(diags) {
		return exitError
	}
	plan, diags := output.NewPlan(inv.Settings, result.Files, result.Kept)
	if inv.failed(diags) || inv.failed(inv.breakingChanges(result, plan)) {
		return exitError
	}
	inv.noteLeftovers(plan)
	if err := plan.Apply(inv.cmd.Context()); err != nil {
		return inv.fail("Cannot write the output", "Failed %v.", err)
	}
	c.NoteWritten(plan.Write, plan.Replaced)
	for _, note := range result.Notes {
		fmt.Fprintln(inv.cmd.ErrOrStderr(), "Note:", note)
	}
	fmt.Fprintf(inv.cmd.OutOrStdout(), "kindgen: %s; %s written, %d removed, %d unchanged\n",
		count(result.Kinds, "kind"), count(len(plan.Write), "file"), len(plan.Remove), plan.Unchanged)
	return nil
}

func apiFiles(result pipeline.Result) apidiff.Files {
	files := apidiff.Files{}
	for _, f := range result.Files {
		if apidiff.IsAPI(f.Path) {
			files[f.Path] = f.Bytes()
		}
	}
	return files
}

// breakingChanges warns of what the plan would break for users of the files that it replaces.
func (inv *invocation) breakingChanges(result pipeline.Result, plan *output.Plan) hcl.Diagnostics {
	const shown = 20
	if len(plan.Old) == 0 {
		return nil
	}
	now := apiFiles(result)
	old := maps.Clone(now)
	for _, f := range plan.Write {
		delete(old, f.Path)
	}
	maps.Copy(old, plan.Old)
	changes, err := apidiff.Compare(inv.cmd.Context(), old, now, result.Packages)
	if err != nil {
		inv.setAsideDamaged(plan, old, now)
		changes, _ = apidiff.Compare(inv.cmd.Context(), old, now, result.Packages) // only a cancelled run fails again
	}
	// An older version is as it was saved. It differs from the files only if they were generated between a bump and promote.
	breaking := slices.DeleteFunc(apidiff.Breaking(changes), func(c apidiff.Change) bool { return c.InOlderVersion })
	if len(breaking) == 0 {
		return nil
	}
	list := apidiff.List(breaking[:min(len(breaking), shown)])
	if len(breaking) > shown {
		list += fmt.Sprintf("and %d more, which kindgen diff --base HEAD lists", len(breaking)-shown)
	}
	var diags diag.List
	diags.Warnf(nil, "Breaking changes", "The output has %s from the files that it replaces.\n\n%s", count(len(breaking), "breaking change"), strings.TrimSpace(list))
	return diags.All
}

// setAsideDamaged has the old files that do not parse count as unchanged, so that the others can still be compared.
func (inv *invocation) setAsideDamaged(plan *output.Plan, old, now apidiff.Files) {
	var damaged []string
	for name, content := range plan.Old {
		if !apidiff.IsAPI(name) || !apidiff.IsDamaged(name, content) {
			continue
		}
		damaged = append(damaged, name)
		if old[name] = now[name]; now[name] == nil {
			delete(old, name)
		}
	}
	if len(damaged) > 0 {
		fmt.Fprintf(inv.cmd.ErrOrStderr(), "Note: %s on disk, such as %s, cannot be parsed, so breaking changes there go unseen. kindgen diff --base REF compares with a commit instead.\n",
			count(len(damaged), "generated file"), slices.Min(damaged))
	}
}
