// Package cli is kindgen's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitDone  = 0
	exitError = 1
	exitUsage = 2
)

// errReported is returned by a command that has printed why it failed. Any other error is one of usage.
var errReported = errors.New("reported")

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch cmd, err := root.ExecuteContextC(ctx); {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitError
	default:
		fmt.Fprintf(stderr, "Error: %v\n\n%s", err, cmd.UsageString())
		return exitUsage
	}
}

func newRoot() *cobra.Command {
	var options generateOptions
	run := func(cmd *cobra.Command, _ []string) error { return generate(cmd, options) }
	root := &cobra.Command{
		Use:           "kindgen",
		Short:         "Generate a Kubernetes API from a Terraform provider's schema or from CRDs",
		Long:          "kindgen generates Go types, clients and CRDs as gen.hcl describes them.\nWith no command it runs generate.",
		RunE:          run,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	generateCmd := &cobra.Command{Use: "generate", Short: "Write the API that gen.hcl describes", Args: cobra.NoArgs, RunE: run}
	root.PersistentFlags().StringVar(&options.config, "config", "./gen.hcl", "the config `FILE`; paths in it are relative to it")
	for _, cmd := range []*cobra.Command{root, generateCmd} {
		cmd.Flags().BoolVar(&options.strict, "strict", false, "treat warnings as errors")
	}
	root.AddCommand(generateCmd, &cobra.Command{
		Use: "version", Short: "Print kindgen's version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "kindgen", version()) },
	})
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
