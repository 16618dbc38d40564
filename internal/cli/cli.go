// Package cli is kindgen's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/crash"
	"github.com/kindgen/kindgen/internal/version"
)

// exit is an exit code. As an error, it comes from a command that has printed its reason; any other is one of usage.
type exit int

const (
	exitDone  exit = 0
	exitError exit = 1
	exitUsage exit = 2
	// exitStale is also the code for a breaking change.
	exitStale exit = 3
)

func (e exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

// Run runs a command line and returns its exit code. A run whose context ends stops early, and cleans up.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	code := exitError
	if p := crash.Catch(func() { code = execute(ctx, args, stdout, stderr) }); p != nil {
		d := p.Diagnostic()
		fmt.Fprintf(stderr, "Error: %s\n\n%s\n\n", d.Summary, d.Detail)
	}
	return int(code)
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) exit {
	o := &options{unlock: func() {}}
	defer func() { o.unlock() }()
	root := newRoot(o)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	code := exitDone
	switch {
	case err == nil:
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "kindgen: interrupted")
		code = exitError
	case !errors.As(err, &code):
		fmt.Fprintf(stderr, "Error: %v\n\n%s", err, cmd.UsageString())
		code = exitUsage
	}
	return code
}

// options holds the flags that several commands have, and the lock that they take.
type options struct {
	config          string
	strict, verbose bool
	// unlock lets the next run into the module. It may be called at any time, and more than once.
	unlock func()
}

func newRoot(o *options) *cobra.Command {
	with := func(run func(*invocation) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, _ []string) error { return run(lockAndLoad(cmd, o)) }
	}
	root := &cobra.Command{
		Use:   "kindgen",
		Short: "Generate a Kubernetes API from a Terraform provider's schema or from CRDs",
		Long:  "kindgen generates Go types, clients and CRDs as gen.hcl describes them.\nWith no command it runs generate.",
		Example: `  kindgen init --provider hashicorp/tls@4.3.0   # start a repository
  go generate ./...                             # generate its API
  kindgen explain tls_private_key               # see what became of a resource
  kindgen suggest                               # find hints for gen.hcl`,
		RunE:          with(generate),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&o.config, "config", "./gen.hcl", "the config `FILE`; paths in it are relative to it")
	root.PersistentFlags().BoolVar(&o.verbose, "verbose", false, "print every warning, however many there are of its sort")

	generateCmd := &cobra.Command{
		Use: "generate", Short: "Write the API that gen.hcl describes", Args: cobra.NoArgs, RunE: with(generate),
		Example: "  kindgen generate --strict\n  KINDGEN_CACHE=off kindgen generate --config api/gen.hcl",
	}
	for _, cmd := range []*cobra.Command{root, generateCmd} {
		cmd.Flags().BoolVar(&o.strict, "strict", false, "treat warnings as errors")
	}
	root.AddCommand(generateCmd, newInit(o), newDiff(o), newPromote(o), newPackage(o), &cobra.Command{
		Use: "check", Short: "Exit 3 with a diff if the files on disk are not what generate would write", Args: cobra.NoArgs, RunE: with(check),
		Example: "  kindgen check   # in CI",
	}, &cobra.Command{
		Use: "explain [RESOURCE[.path]]", Short: "List the resources, or show what became of one's fields and why", Args: cobra.MaximumNArgs(1),
		Example: "  kindgen explain\n  kindgen explain acme_lb_instance\n  kindgen explain acme_lb_instance.listeners.pool",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runExplain(lockAndLoad(cmd, o), strings.Join(args, ""))
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, start string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				words = completions(load(cmd, o), start) // a shell cannot wait for another run
			}
			return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		},
	}, newSuggest(o), &cobra.Command{
		Use: "version", Short: "Print kindgen's version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "kindgen", version.String()) },
	})
	return root
}
