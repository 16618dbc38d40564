package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/runlock"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// invocation is one command at work on one config.
type invocation struct {
	cmd *cobra.Command
	*settings.Settings
	*options
}

// lockAndLoad waits until no other run is at work in the config's module, and only then reads the config.
func lockAndLoad(cmd *cobra.Command, o *options) *invocation {
	o.lock(cmd)
	return load(cmd, o)
}

func (o *options) lock(cmd *cobra.Command) {
	abs, err := filepath.Abs(o.config)
	module := settings.ModuleRoot(filepath.Dir(abs))
	if err != nil || module == "" {
		return // loading the config reports it
	}
	release, err := runlock.Acquire(cmd.Context(), module, func() {
		fmt.Fprintf(cmd.ErrOrStderr(), "kindgen: waiting for another run in %s\n", module)
	})
	if err == nil {
		o.unlock = sync.OnceFunc(release)
	} else if cmd.Context().Err() == nil {
		// Some network file systems have no locks.
		fmt.Fprintf(cmd.ErrOrStderr(), "Note: %s cannot be locked (%v), so start only one run at a time in it.\n", module, err)
	}
}

func load(cmd *cobra.Command, o *options) *invocation {
	return &invocation{cmd: cmd, options: o, Settings: configfile.Load(o.config, nil)} // the pipeline reports its problems
}

// withProgress runs stages of the pipeline, and shows their progress on a terminal.
func withProgress[T any](inv *invocation, stages func(context.Context) (T, hcl.Diagnostics)) (result T, _ hcl.Diagnostics) {
	if err := inv.cmd.Context().Err(); err != nil {
		return result, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Interrupted"}}
	}
	progress := &jobs.Progress{}
	defer showProgress(inv.cmd.ErrOrStderr(), progress)()
	return stages(jobs.WithProgress(inv.cmd.Context(), progress))
}

// generate makes the files in memory, but for those that the cache, if there is one, finds on disk.
func (inv *invocation) generate(s *settings.Settings, o pipeline.Options, c *cache.Cache) (pipeline.Result, hcl.Diagnostics) {
	return withProgress(inv, func(ctx context.Context) (pipeline.Result, hcl.Diagnostics) { return pipeline.Generate(ctx, s, o, c) })
}

// noteLeftovers names the folders that the output may have moved from.
func (inv *invocation) noteLeftovers(plan *output.Plan) {
	for _, left := range plan.Leftovers {
		fmt.Fprintf(inv.cmd.ErrOrStderr(), "Note: %s is left over: it holds %s that kindgen generated and does not keep up to date there, such as %s. Unless they are a copy that you want, remove them.\n",
			left.Folder, count(len(left.Files), "file"), left.Files[0])
	}
}

// fail prints an error that no line of the config caused.
func (inv *invocation) fail(summary, format string, args ...any) error {
	inv.failed(hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}})
	return exitError
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
