package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/suggest"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
)

func newSuggest(o *options) *cobra.Command {
	var write, immutable bool
	cmd := &cobra.Command{
		Use: "suggest", Short: "Find hints in the schema and the provider's docs: enums, integers, JSON, references and import ids", Args: cobra.NoArgs,
		Example: "  kindgen suggest           # print them, each with the sentence or example that it came from\n  kindgen suggest --write   # add them to gen.hcl",
		RunE:    func(cmd *cobra.Command, _ []string) error { return runSuggest(lockAndLoad(cmd, o), write, immutable) },
	}
	cmd.Flags().BoolVar(&write, "write", false, "add the hints to the end of the config")
	cmd.Flags().BoolVar(&immutable, "immutable", false, "also propose immutable, where a change is said to replace the resource")
	return cmd
}

func runSuggest(inv *invocation, write, immutable bool) error {
	kinds, errors := inv.kinds(pipeline.Options{Frozen: true, Clues: true})
	if inv.failed(errors) {
		return exitError
	}
	hints, errors := suggest.Applicable(inv.Settings, suggest.Find(inv.Settings, kinds, immutable), func(with *settings.Settings) hcl.Diagnostics {
		_, diags := withProgress(inv, func(ctx context.Context) (pipeline.API, hcl.Diagnostics) {
			return pipeline.Build(ctx, with, pipeline.Options{Frozen: true})
		})
		return diags
	})
	if !write {
		inv.unlock() // the next run need not wait for a pager
	}
	if inv.failed(errors) {
		return exitError
	}
	stderr := inv.cmd.ErrOrStderr()
	if inv.Crossplane == nil && slices.ContainsFunc(inv.Providers, func(p *settings.Provider) bool { return p.Docs != nil }) {
		fmt.Fprintln(stderr, "Note: reference and external_name are proposed only for a config with crossplane {}.")
	}
	// The text starts with a line end, so it can follow a file whose last line has none.
	switch text := suggest.Text(hints); {
	case len(hints) == 0:
		fmt.Fprintln(stderr, "kindgen: nothing to suggest")
	case !write:
		fmt.Fprintf(inv.cmd.OutOrStdout(), "%s", text)
		fmt.Fprintf(stderr, "kindgen: %s; read them, and paste them at the end of the config, or run this with --write\n", count(len(hints), "hint"))
	default:
		if err := output.AppendToConfig(inv.cmd.Context(), inv.Settings, text); err != nil {
			return inv.fail("Cannot write the config", "Nothing was added, because %v.", err)
		}
		fmt.Fprintf(inv.cmd.OutOrStdout(), "kindgen: %s added to %s; read them, and run kindgen generate\n", count(len(hints), "hint"), inv.config)
	}
	return nil
}
