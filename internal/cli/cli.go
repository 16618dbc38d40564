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

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	code := exitDone
	if err != nil && !errors.As(err, &code) {
		fmt.Fprintf(stderr, "Error: %v\n\n%s", err, cmd.UsageString())
		code = exitUsage
	}
	return int(code)
}

func newRoot() *cobra.Command {
	var path, base, format string
	var strict bool
	runGenerate := func(cmd *cobra.Command, _ []string) error {
		j := newJob(cmd, path)
		j.strict = strict
		return generate(j)
	}
	root := &cobra.Command{
		Use:           "kindgen",
		Short:         "Generate a Kubernetes API from a Terraform provider's schema or from CRDs",
		Long:          "kindgen generates Go types, clients and CRDs as gen.hcl describes them.\nWith no command it runs generate.",
		RunE:          runGenerate,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&path, "config", "./gen.hcl", "the config `FILE`; paths in it are relative to it")

	generateCmd := &cobra.Command{Use: "generate", Short: "Write the API that gen.hcl describes", Args: cobra.NoArgs, RunE: runGenerate}
	for _, cmd := range []*cobra.Command{root, generateCmd} {
		cmd.Flags().BoolVar(&strict, "strict", false, "treat warnings as errors")
	}
	checkCmd := &cobra.Command{
		Use: "check", Short: "Exit 3 with a diff if the files on disk are not what generate would write", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return check(newJob(cmd, path)) },
	}
	diffCmd := &cobra.Command{
		Use: "diff --base REF", Short: "List the API changes since a git ref, and exit 3 if one is breaking", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case base == "":
				return errors.New("--base is needed, such as --base HEAD")
			case formats[format] == nil:
				return fmt.Errorf("--format is text, markdown or json, not %q", format)
			}
			return diff(newJob(cmd, path), base, formats[format])
		},
	}
	diffCmd.Flags().StringVar(&base, "base", "", "the git `REF` whose committed output is compared with what the inputs give now")
	diffCmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	versionCmd := &cobra.Command{
		Use: "version", Short: "Print kindgen's version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "kindgen", version()) },
	}
	root.AddCommand(generateCmd, checkCmd, diffCmd, versionCmd)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
