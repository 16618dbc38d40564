package cli

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/generator"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/settings"
)

// job is one command at work on one config.
type job struct {
	cmd *cobra.Command
	cfg config.Config
	*settings.Settings
	*options

	// The fields below are set by generate.
	result generator.Result
	api    []*model.Package
}

func newJob(cmd *cobra.Command, o *options) *job {
	cfg, _ := config.Load(o.config) // Generate reports its diagnostics
	j := &job{cmd: cmd, options: o, cfg: cfg, Settings: settings.Open(settings.Sealed(cfg))}
	j.Observe = func(api []*model.Package) { j.api = api }
	return j
}

func (j *job) generate() (diags hcl.Diagnostics) {
	progress := &jobs.Progress{}
	defer showProgress(j.cmd.ErrOrStderr(), progress)()
	j.result, diags = generator.Generate(jobs.WithProgress(j.cmd.Context(), progress), j.cfg)
	return diags
}

func (j *job) plan() (*output.Plan, hcl.Diagnostics) {
	files := make([]model.File, len(j.result.Files))
	for i, f := range j.result.Files {
		files[i] = model.File(f)
	}
	return output.NewPlan(j.Settings, files)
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
