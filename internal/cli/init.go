package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/cli/scaffold"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/settings"
)

func newInit(o *options) *cobra.Command {
	var r scaffold.Request
	var provider string
	cmd := &cobra.Command{
		Use: "init", Short: "Start a repository from a schema, a provider's name, CRDs or an upjet provider", Args: cobra.NoArgs,
		Long: "Writes gen.hcl, generate.go, and go.mod if there is none. At the root of the git repository it writes\n" +
			"renovate.json and a workflow, and with --crossplane another for releases. It overwrites nothing.",
		Example: `  kindgen init --provider hashicorp/tls@4.3.0 --domain tls.example.com
  kindgen init --schema schema.json --module example.com/provider-acme
  kindgen init --crds ./crds
  kindgen init --crds https://github.com/cert-manager/cert-manager@v1.19.1
  kindgen init --provider hashicorp/tls@4.3.0 --crossplane
  kindgen init --from-upjet ../provider-acme`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if r.Config = o.config; r.Upjet == "" && cmd.Flags().Changed("from-upjet") {
				return errors.New("--from-upjet takes the folder of an upjet provider, and was given an empty text")
			}
			if err := complete(&r, provider); err != nil {
				return err
			}
			return start(&invocation{cmd: cmd, options: o, Settings: &settings.Settings{}}, r)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.Schema, "schema", "", "the `FILE` that terraform providers schema -json printed")
	flags.StringVar(&provider, "provider", "", "a provider as `SOURCE@VERSION`, whose schema tofu or terraform dumps")
	flags.StringVar(&r.CRDs, "crds", "", "the `PATH` of a file, folder or Helm chart with CRDs, or a git repository as URL@TAG")
	flags.StringVar(&r.Upjet, "from-upjet", "", "the `DIR` of a published upjet provider, whose API is to be kept")
	flags.StringVar(&r.Domain, "domain", "", "the `DOMAIN` that API groups end in (default PROVIDER.example.com)")
	flags.StringVar(&r.Module, "module", "", "the module `PATH` for a new go.mod (default example.com/FOLDER)")
	flags.BoolVar(&r.Crossplane, "crossplane", false, "make the repository a Crossplane provider")
	cmd.MarkFlagsMutuallyExclusive("crossplane", "crds")
	cmd.MarkFlagsOneRequired("schema", "provider", "crds", "from-upjet")
	cmd.MarkFlagsMutuallyExclusive("schema", "provider", "crds")
	cmd.MarkFlagsMutuallyExclusive("domain", "crds")
	for _, other := range []string{"provider", "crds", "domain"} {
		cmd.MarkFlagsMutuallyExclusive("from-upjet", other)
	}
	return cmd
}

// complete checks the flags, and makes the paths in a request absolute.
func complete(r *scaffold.Request, provider string) (err error) {
	if source, version, _ := strings.Cut(provider, "@"); r.Schema+r.CRDs+r.Upjet == "" {
		r.Pin = &settings.Pin{Name: settings.LocalName(source), Source: source, Version: strings.TrimPrefix(version, "v")}
		if !settings.PinSource.MatchString(source) || !settings.PinVersion.MatchString(r.Pin.Version) {
			return fmt.Errorf("--provider takes a source and an exact version, such as hashicorp/tls@4.3.0, not %q", provider)
		}
	}
	if problem := naming.DomainProblem(r.Domain); r.Domain != "" && problem != "" {
		return fmt.Errorf("--domain %q cannot be used. %s", r.Domain, problem)
	}
	if r.Module != "" && module.CheckImportPath(r.Module) != nil {
		return fmt.Errorf("--module takes an import path, such as example.com/acme, not %q", r.Module)
	}
	paths := []*string{&r.Config, &r.Schema, &r.Upjet}
	if err := splitTag(r); err != nil {
		return err
	} else if r.Tag == "" || !settings.Remote.MatchString(r.CRDs) {
		paths = append(paths, &r.CRDs)
	}
	for _, name := range paths {
		if *name != "" && err == nil {
			*name, err = filepath.Abs(*name)
		}
	}
	return err
}

// splitTag takes the tag off --crds, unless that is a path: one may have an @ too.
func splitTag(r *scaffold.Request) error {
	if _, err := os.Lstat(r.CRDs); err == nil {
		return nil
	}
	at := strings.LastIndex(r.CRDs, "@")
	repository, tag := r.CRDs[:max(at, 0)], r.CRDs[at+1:]
	// In ssh://git@host/path, what is before the @ has no path.
	_, afterScheme, hasScheme := strings.Cut(repository, "://")
	_, err := os.Stat(repository)
	if settings.Tag.MatchString(tag) && (err == nil || settings.Remote.MatchString(repository) && (!hasScheme || strings.Contains(afterScheme, "/"))) {
		r.CRDs, r.Tag = repository, tag
	} else if settings.Remote.MatchString(r.CRDs) {
		return fmt.Errorf("--crds takes a repository with its tag, such as https://github.com/cert-manager/cert-manager@v1.19.1, not %q", r.CRDs)
	}
	return nil
}

func start(inv *invocation, r scaffold.Request) error {
	if _, err := os.Lstat(r.Config); !errors.Is(err, os.ErrNotExist) {
		return inv.fail("Already started", "%s exists, and init overwrites nothing. Edit it, or name another with --config.", inv.config)
	}
	repo, err := scaffold.New(inv.cmd.Context(), r)
	var kept []string
	if err == nil {
		kept, err = output.Create(repo.Dir, repo.Files)
	}
	if err != nil {
		return inv.fail("Cannot start a repository", "%s.", strings.TrimSuffix(err.Error(), "."))
	}
	out := inv.cmd.OutOrStdout()
	for _, f := range repo.Files {
		switch name, need := repo.FromModule(f.Path), repo.Needs[f.Path]; {
		case !slices.Contains(kept, f.Path):
			fmt.Fprintln(out, "wrote", name)
		case need != "":
			fmt.Fprintf(out, "kept  %s (it needs %s)\n", name, need)
		default:
			fmt.Fprintln(out, "kept ", name)
		}
	}
	for _, note := range repo.Notes {
		fmt.Fprintln(inv.cmd.ErrOrStderr(), "Note:", note)
	}
	fmt.Fprint(out, repo.Report)
	where := ""
	if here, _ := os.Getwd(); here != repo.ModuleDir {
		where = ", in " + repo.ModuleDir
	}
	fmt.Fprintf(out, "\nNext%s:\n\n  %s\n", where, strings.Join(repo.Commands(kept), "\n  "))
	return nil
}
