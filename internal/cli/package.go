package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindgen/kindgen/internal/cli/xpkg"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
)

type packageFlags struct {
	out, platform, base string
	plugins, licenses   []string
}

func newPackage(o *options) *cobra.Command {
	var f packageFlags
	cmd := &cobra.Command{
		Use: "package", Short: "Build a Crossplane package: the provider, its plugin and its CRDs in one image", Args: cobra.NoArgs,
		Long: "Builds a Crossplane package: the provider, its plugin and its CRDs in one image. It needs go and, unless\n" +
			"--plugin is given, tofu or terraform. It needs no Docker. The same inputs give the same digest.",
		Example: `  kindgen package --out provider.xpkg
  kindgen package --out arm64.xpkg --platform linux/arm64
  kindgen package --out provider.xpkg --plugin ./terraform-provider-acme --base debian.tar`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			architecture, isLinux := strings.CutPrefix(f.platform, "linux/")
			if !isLinux || !slices.Contains(xpkg.Architectures(), architecture) {
				return fmt.Errorf("--platform takes one of linux/%s, not %q", strings.Join(xpkg.Architectures(), ", linux/"), f.platform)
			} else if f.out == "" {
				return errors.New("--out must name the file to write, such as provider.xpkg")
			}
			return runPackage(lockAndLoad(cmd, o), f, architecture)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the `FILE` to write")
	flags.StringVar(&f.platform, "platform", "linux/"+runtime.GOARCH, "the `PLATFORM` that the image runs on")
	flags.StringVar(&f.base, "base", "", "the tarball `FILE` of an image to build on, which a dynamically linked plugin needs")
	flags.StringArrayVar(&f.plugins, "plugin", nil, "the plugin's executable `FILE`, so that none is downloaded; with several providers, NAME=FILE for each")
	flags.StringArrayVar(&f.licenses, "license", nil, "a `FILE` with the plugin's licence, in place of those beside it; with several providers, NAME=FILE")
	return cmd
}

func runPackage(inv *invocation, f packageFlags, architecture string) error {
	// The cache would give the files, but not the API.
	result, diags := inv.generate(inv.Settings, pipeline.Options{Frozen: true}, nil)
	if inv.failed(diags) {
		return exitError
	}
	plugins := pluginsOf(result.Packages)
	if len(plugins) == 0 {
		return inv.fail("No provider", "A package holds a Crossplane provider, and this config makes none. It needs crossplane {}, and a provider block that selects a resource.")
	}
	if err := f.assign(plugins); err != nil {
		return err
	}
	plan, diags := output.NewPlan(inv.Settings, result.Files, result.Kept)
	if inv.failed(diags) {
		return exitError
	} else if n := len(plan.Write) + len(plan.Remove); n > 0 {
		return inv.fail("Not up to date", "The provider is built from the files on disk, and generating would change %s. Run go generate ./... first.", count(n, "file"))
	}

	ctx := inv.cmd.Context()
	r := xpkg.Request{ModuleDir: inv.Module.Dir, Command: inv.Output.Command, Architecture: architecture, Base: f.base, Plugins: plugins, Log: inv.cmd.ErrOrStderr()}
	var crds int
	var digest string
	err := output.Replace(ctx, f.out, func(w io.Writer) (err error) {
		if r.Manifests, crds, err = pipeline.PackageManifests(ctx, inv.Settings, result.Packages); err == nil {
			digest, err = xpkg.Write(ctx, w, r)
		}
		return err
	})
	if err != nil {
		return inv.fail("Cannot build the package", "%s", sentence(err))
	}
	fmt.Fprintf(inv.cmd.ErrOrStderr(), "kindgen: wrote %s, with %s, for %s\n", f.out, count(crds, "CRD"), f.platform)
	fmt.Fprintln(inv.cmd.OutOrStdout(), digest)
	return nil
}

// sentence gives an error, which starts with a plain word, a capital. Unless another program's output ends it, it gets a full stop.
func sentence(err error) string {
	text := strings.TrimSpace(err.Error())
	if !strings.Contains(text, "\n") {
		text += "."
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// pluginsOf returns the providers of the managed resources, sorted by name.
func pluginsOf(packages []*model.Package) (all []xpkg.Plugin) {
	for _, k := range model.Kinds(packages) {
		if k.Managed != nil {
			all = append(all, xpkg.Plugin{Provider: k.Terraform.Provider})
		}
	}
	slices.SortStableFunc(all, func(a, b xpkg.Plugin) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b xpkg.Plugin) bool { return a.Name == b.Name })
}

// assign gives the plugins the files that flags name. A value is NAME=FILE or, if there is only one plugin, a FILE.
func (f packageFlags) assign(plugins []xpkg.Plugin) error {
	var names []string
	for _, p := range plugins {
		names = append(names, p.Name)
	}
	for n, value := range slices.Concat(f.plugins, f.licenses) {
		name, file, isPair := strings.Cut(value, "=")
		i := slices.Index(names, name)
		if len(plugins) == 1 && (i < 0 || !isPair) {
			i, file = 0, value
		}
		switch {
		case i < 0 || file == "":
			return fmt.Errorf("--plugin and --license take NAME=FILE, where NAME is one of %s, not %q", strings.Join(names, ", "), value)
		case n >= len(f.plugins):
			plugins[i].Licenses = append(plugins[i].Licenses, file)
		case plugins[i].File != "":
			return fmt.Errorf("--plugin is given twice for %s", names[i])
		default:
			plugins[i].File = file
		}
	}
	return nil
}
