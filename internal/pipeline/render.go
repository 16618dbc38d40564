package pipeline

import (
	"context"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/clients"
	"github.com/kindgen/kindgen/internal/emit/conversion"
	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/emit/examples"
	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// Render writes an API as text. With a cache, it makes only the files that it does not find on disk. The entry lists
// them all.
func Render(ctx context.Context, s *settings.Settings, packages []*model.Package, c *cache.Cache) ([]model.File, *cache.Entry, hcl.Diagnostics) {
	var diags diag.List
	build, _ := debug.ReadBuildInfo() // then there is nothing to check
	if clients.CheckVersion(build, s.Output, &diags); diags.All.HasErrors() || len(packages) == 0 {
		return nil, &cache.Entry{}, diags.All
	}
	files, whole, err := writers{s, header.New(s.Path, s.Output.Header)}.render(ctx, packages, c)
	if err != nil {
		diags.Errorf(nil, "Cannot generate", "%v.", err)
		return nil, nil, diags.All
	}
	return files, whole, hcl.Diagnostics(whole.Warnings)
}

// writers runs the packages that write files.
type writers struct {
	*settings.Settings
	top header.Header
}

func (w writers) render(ctx context.Context, packages []*model.Package, c *cache.Cache) ([]model.File, *cache.Entry, error) {
	parts := partsOf(packages)
	if c != nil {
		if err := reuse(ctx, parts, w.Settings, c); err != nil {
			return nil, nil, err
		}
	}
	if err := w.make(ctx, packages, slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.kept != nil })); err != nil {
		return nil, nil, err
	}
	if err := jobs.Each(ctx, len(parts), func(i int) error {
		parts[i].record(c)
		return nil
	}); err != nil {
		return nil, nil, err
	}
	rest := &part{}
	files, err := jobs.Run(ctx, w.apiJobs(packages, rest))
	whole := &cache.Entry{Kinds: len(model.Kinds(packages))}
	whole.Add(files)
	for _, r := range rest.reports {
		whole.Warnings = append(whole.Warnings, r.All...)
	}
	for _, p := range parts {
		files = append(files, p.files...)
		whole.Join(p.kept)
	}
	return files, whole, err
}

// apiJobs returns the jobs for the files that are in no part that the cache keeps. An example from a provider's docs is
// one, since it may hold objects of any group.
func (w writers) apiJobs(packages []*model.Package, rest *part) []jobs.Job {
	work, kinds := conversion.HelperJobs(packages, w.Output.APIs, w.top.Go), examples.KindsOf(packages)
	for _, k := range model.Kinds(packages) {
		if k.Examples != nil && w.Output.Examples != "" {
			work = append(work, examples.Job(k, kinds[k.Scope], w.Output.Examples, w.top.YAML, cel.Refusal, &rest.newReport().List))
		}
	}
	converts := conversion.HasWebhook(packages, w.Output)
	if converts {
		work = append(work, conversion.WebhookJobs(packages, w.Settings, w.top.Go)...)
	}
	if w.Output.Has(settings.DeepCopy) {
		work = append(work, types.SchemeJob(packages, w.Output.APIs, w.Module.Import(w.Output.APIs), converts, w.top.Go))
	}
	return append(work, provider.CommandJobs(packages, w.Settings, converts, w.top)...)
}

// make fills the parts with their files.
func (w writers) make(ctx context.Context, packages []*model.Package, parts []*part) error {
	out, apis := w.Output, w.Module.Import(w.Output.APIs)
	described := types.NewDescriber(packages, out.APIs, apis)
	var work []jobs.Job
	var owners []*part
	wanted := map[clients.Part]bool{}
	for _, one := range parts {
		if wanted[one.Part] = true; one.Clients || one.Folder == "" {
			continue
		}
		for _, p := range one.packages {
			for _, k := range p.Kinds {
				if k == k.Versions[0] && out.Has(settings.CRDs) {
					work = append(work, crd.Job(k.Kind, out, w.top.YAML, one.newReport()))
				}
			}
			for _, k := range p.Kinds {
				if !k.Superseded && k.Observation != nil && out.Examples != "" && k.Examples == nil {
					work = append(work, examples.Job(k, nil, out.Examples, w.top.YAML, cel.Refusal, &one.newReport().List))
				}
			}
			work = append(work, types.Jobs(described(p), out.Has(settings.DeepCopy), w.top.Go)...)
			work = append(work, types.HelperJobs(described(p), out.Helpers, w.top.Go)...)
			work = append(work, provider.MethodJobs(p, out.APIs, apis, w.top.Go)...)
			work = append(work, conversion.Jobs(p, out.APIs, apis, w.top.Go)...)
		}
		work = append(work, conversion.VersionJobs(one.packages, w.Settings, w.top.Go)...)
		owners = append(owners, slices.Repeat([]*part{one}, len(work)-len(owners))...)
	}
	jobs.Stage(ctx, "Types and CRDs")
	files, err := jobs.Run(ctx, work)
	if err != nil {
		return err
	}
	jobs.Stage(ctx, "Deep copies and clients")
	made, err := clients.Render(ctx, clients.API{Packages: packages, Describe: described, Module: w.Module, Output: out, Header: w.top.Go}, wanted)
	for _, one := range parts {
		one.files = made[one.Part]
	}
	for i, f := range files {
		owners[i].files = append(owners[i].files, f)
	}
	return err
}
