package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/cli/gitref"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/shell"
)

var formats = map[string]func(apidiff.Report) string{"text": apidiff.Text, "markdown": apidiff.Markdown, "json": apidiff.JSON}

func newDiff(o *options) *cobra.Command {
	var base, format string
	cmd := &cobra.Command{
		Use: "diff --base REF", Short: "List the API changes since a git ref, and exit 3 if one is breaking", Args: cobra.NoArgs,
		Example: "  kindgen diff --base HEAD\n  kindgen diff --base origin/main --format markdown",
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case base == "":
				return errors.New("--base is needed, such as --base HEAD")
			case formats[format] == nil:
				return fmt.Errorf("--format is text, markdown or json, not %q", format)
			}
			return diff(lockAndLoad(cmd, o), base, formats[format])
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "the git `REF` whose committed output is compared with what the inputs give now")
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	// The flag is there, so this cannot fail.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func diff(inv *invocation, base string, format func(apidiff.Report) string) error {
	result, diags := inv.typesAndCRDs(pipeline.Options{Frozen: true})
	if inv.unlock(); inv.failed(diags) {
		return exitError
	}
	old, err := inv.committedAt(base)
	if err != nil {
		return err
	}
	changes, err := inv.changes(base, old, result)
	if err != nil {
		return err
	}
	command := "kindgen promote --base " + shell.Word(base)
	if inv.File != "gen.hcl" {
		command += " --config " + shell.Word(inv.File)
	}
	fmt.Fprint(inv.cmd.OutOrStdout(), format(apidiff.Report{Changes: changes, Promote: command}))
	if len(apidiff.Breaking(changes)) > 0 {
		return exitStale
	}
	return nil
}

// typesAndCRDs generates no more than is compared. The clients and examples follow from the types, and take most of the time.
func (inv *invocation) typesAndCRDs(o pipeline.Options) (pipeline.Result, hcl.Diagnostics) {
	s := *inv.Settings
	s.Output.Examples = ""
	s.Output.Generators = slices.DeleteFunc(slices.Clone(inv.Output.Generators), func(g settings.Generator) bool {
		return g != settings.CRDs && (g != settings.DeepCopy || inv.Crossplane == nil)
	})
	return inv.generate(&s, o, nil)
}

// changes compares a result with the output at a ref. It prints why if it cannot.
func (inv *invocation) changes(ref string, committed apidiff.Files, result pipeline.Result) ([]apidiff.Change, error) {
	changes, err := apidiff.Compare(inv.cmd.Context(), committed, apiFiles(result), result.Packages)
	if err != nil {
		return nil, inv.fail("Cannot read the base", "The output at %s is damaged: %v.", ref, err)
	}
	return changes, nil
}

// committedAt returns this config's output at a ref, or prints why it cannot. Its folders may have been others then,
// so all are searched, but what is in today's wins over a copy elsewhere.
func (inv *invocation) committedAt(ref string) (apidiff.Files, error) {
	files, err := gitref.Read(inv.cmd.Context(), inv.Module.Dir, ref, []string{inv.Output.APIs, inv.Output.CRDs}, func(name string) bool {
		return apidiff.IsAPI(name) && !strings.Contains("/"+name, "/testdata/") && !strings.Contains("/"+name, "/vendor/")
	})
	if err != nil {
		return nil, inv.fail("Cannot read the base", "--base %s: %v. Name a commit, branch or tag of the repository that holds the module; a shallow clone may have to fetch it.", ref, err)
	}
	maps.DeleteFunc(files, func(name string, content []byte) bool {
		return !output.Owns(inv.Settings, header.Config(name, content))
	})
	for ext, dir := range map[string]string{".go": inv.Output.APIs, ".yaml": inv.Output.CRDs} {
		inPlace := func(name string) bool { return strings.HasSuffix(name, ext) && strings.HasPrefix(name, dir+"/") }
		if slices.ContainsFunc(slices.Collect(maps.Keys(files)), inPlace) {
			maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasSuffix(name, ext) && !inPlace(name) })
		}
	}
	return files, nil
}
