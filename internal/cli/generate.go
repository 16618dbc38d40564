package cli

import (
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/generator"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/settings"
)

type generateOptions struct {
	config string
	strict bool
}

func generate(cmd *cobra.Command, options generateOptions) error {
	cfg, _ := config.Load(options.config) // Generate reports its diagnostics
	report := reporter{cmd.ErrOrStderr(), cfg, options.strict}

	result, diags := generator.Generate(cmd.Context(), cfg)
	if report.failed(diags) {
		return errReported
	}
	files := make([]model.File, len(result.Files))
	for i, f := range result.Files {
		files[i] = model.File(f)
	}
	plan, diags := output.NewPlan(settings.Open(settings.Sealed(cfg)), files)
	if report.failed(diags) {
		return errReported
	}
	if err := plan.Apply(); err != nil {
		report.failed(hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot write the output", Detail: "Failed " + err.Error() + "."}})
		return errReported
	}

	for _, note := range result.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", note)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "kindgen: %s; %s written, %d removed, %d unchanged\n",
		count(result.Kinds, "kind"), count(len(plan.Write), "file"), len(plan.Remove), plan.Unchanged)
	return nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// reporter prints diagnostics with their lines of the config.
type reporter struct {
	w      io.Writer
	cfg    config.Config
	strict bool
}

// failed prints the diagnostics, errors last where they will be seen, and reports whether there was one.
func (r reporter) failed(diags hcl.Diagnostics) bool {
	writer := hcl.NewDiagnosticTextWriter(r.w, r.cfg.Sources(), 0, false)
	for _, severity := range []hcl.DiagnosticSeverity{hcl.DiagWarning, hcl.DiagError} {
		for _, d := range diags {
			if r.strict {
				d.Severity = hcl.DiagError
			}
			if d.Severity == severity {
				_ = writer.WriteDiagnostic(d) // there is nowhere left to report a failure to print
			}
		}
	}
	return diags.HasErrors()
}
