package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/cli/promote"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
)

func newPromote(o *options) *cobra.Command {
	var base, to string
	cmd := &cobra.Command{
		Use: "promote --base REF [RESOURCE...]", Short: "Give each kind that has a breaking change a new version, and keep serving the one that it had",
		Long: "Takes each kind that has a breaking change since REF, or those named. It saves the shape that the kind had at REF\n" +
			"in gen.versions/, and writes the next version into gen.hcl. It exits 3 if some breaking changes remain.",
		Example: "  kindgen promote --base v1.4.0\n  kindgen promote --base HEAD --to v1beta1 acme_queue",
		RunE: func(cmd *cobra.Command, resources []string) error {
			if base == "" {
				return errors.New("--base is needed, such as --base HEAD")
			} else if problem := configfile.VersionProblem(to); to != "" && problem != "" {
				return fmt.Errorf("--to %q cannot be used. %s", to, problem)
			}
			return runPromote(lockAndLoad(cmd, o), base, promote.Request{Resources: resources, To: to})
		},
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, start string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completions(load(cmd, o), start), cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "the git `REF` of the API that your users have, such as the tag of your last release")
	cmd.Flags().StringVar(&to, "to", "", "the new `VERSION`, in place of the next one")
	return cmd
}

func runPromote(inv *invocation, base string, r promote.Request) error {
	if inv.Problems.HasErrors() && inv.failed(inv.Problems) {
		return exitError
	}
	ctx := inv.cmd.Context()
	committed, err := inv.committedAt(base)
	if err != nil {
		return err
	}
	if r.Base, err = promote.ReadBase(ctx, inv.Settings, base); err != nil {
		return inv.fail("Cannot read the base", "An older version is made from the inputs at %s, and %v.", base, err)
	}
	r.Now, r.Compare = inv.Settings, func(s *settings.Settings) (promote.Comparison, bool) {
		// The lines of a diagnostic are those of the config that is tried.
		trial := &invocation{inv.cmd, s, inv.options}
		result, diags := trial.typesAndCRDs(pipeline.Options{Frozen: true, SkipUnsaved: true})
		if trial.failed(onlyErrors(diags)) {
			return promote.Comparison{}, false
		}
		changes, err := trial.changes(base, committed, result)
		return promote.Comparison{Breaking: apidiff.Breaking(changes), Packages: result.Packages}, err == nil
	}
	plan, diags := promote.NewPlan(ctx, r)
	if inv.failed(diags) || plan == nil {
		return exitError
	}
	if len(plan.Promotions) > 0 {
		if err := output.ReplaceConfig(ctx, inv.Settings, plan.Config, plan.Files); err != nil {
			return inv.fail("Cannot write the config", "Nothing was changed, because %v.", err)
		}
	}
	return inv.reportPromotions(plan)
}

func (inv *invocation) reportPromotions(plan *promote.Plan) error {
	out, breaking := inv.cmd.OutOrStdout(), 0
	promoted := map[string]bool{}
	for _, p := range plan.Promotions {
		promoted[p.Resource] = true
		fmt.Fprintf(out, "%s%s: %s -> %s\n", p.Resource, diag.When(p.Scope != "", " ("+string(p.Scope)+")"), p.From, p.To)
	}
	for _, left := range plan.Left {
		breaking += len(left.Changes)
		fmt.Fprintf(out, "\n%s cannot be kept as it was: %s.\n%s", left.Resource, left.Reason, apidiff.List(left.Changes))
	}
	summary := "kindgen: nothing to promote"
	if len(plan.Promotions) > 0 {
		summary = fmt.Sprintf("kindgen: %s promoted in %s; run go generate ./...", count(len(promoted), "resource"), inv.File)
	}
	if len(plan.Left) == 0 {
		fmt.Fprintln(out, summary)
		return nil
	}
	fmt.Fprintf(out, "\n%s\nkindgen: %s left, in %s\n", summary, count(breaking, "breaking change"), count(len(plan.Left), "resource"))
	return exitStale
}
