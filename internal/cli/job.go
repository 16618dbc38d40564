package cli

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/generator"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/settings"
)

// job is one command at work on one config.
type job struct {
	cmd *cobra.Command
	cfg config.Config
	*settings.Settings
	strict bool

	// The fields below are set by generate.
	result generator.Result
	api    []*model.Package
}

func newJob(cmd *cobra.Command, path string) *job {
	cfg, _ := config.Load(path) // Generate reports its diagnostics
	j := &job{cmd: cmd, cfg: cfg, Settings: settings.Open(settings.Sealed(cfg))}
	j.Observe = func(api []*model.Package) { j.api = api }
	return j
}

func (j *job) generate() (diags hcl.Diagnostics) {
	j.result, diags = generator.Generate(j.cmd.Context(), j.cfg)
	return diags
}

func (j *job) plan() (*output.Plan, hcl.Diagnostics) {
	files := make([]model.File, len(j.result.Files))
	for i, f := range j.result.Files {
		files[i] = model.File(f)
	}
	return output.NewPlan(j.Settings, files)
}

// failed prints the diagnostics, errors last where they will be seen, and reports whether there was one.
func (j *job) failed(diags hcl.Diagnostics) bool {
	writer := hcl.NewDiagnosticTextWriter(j.cmd.ErrOrStderr(), j.cfg.Sources(), 0, false)
	for _, severity := range []hcl.DiagnosticSeverity{hcl.DiagWarning, hcl.DiagError} {
		for _, d := range diags {
			if j.strict {
				d.Severity = hcl.DiagError
			}
			if d.Severity == severity {
				_ = writer.WriteDiagnostic(d) // there is nowhere left to report a failure to print
			}
		}
	}
	return diags.HasErrors()
}

// fail prints an error that no line of the config caused.
func (j *job) fail(summary, format string, args ...any) error {
	j.failed(hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}})
	return exitError
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
