package generator

import (
	"context"

	"github.com/kindgen/kindgen/internal/crdout"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/gotypes"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/hints"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/kubegen"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/terraform"
)

// read returns the selected resources of every source, and the names of all resources. The names are nil if a source
// could not be read whole.
func read(ctx context.Context, s *settings.Settings, diags *diag.List) (resources []*model.Resource, known []string) {
	known, whole := []string{}, !s.Partial
	for _, p := range s.Providers {
		schema, problems := terraform.Open(p)
		diags.Add(problems)
		if schema == nil {
			whole = false
			continue
		}
		names := schema.Names()
		selected, problems := hints.Select(names, p.Selection)
		diags.Add(problems)
		decoded, problems := schema.Resources(ctx, selected)
		diags.Add(problems)
		whole = whole && !problems.HasErrors()
		resources, known = append(resources, decoded...), append(known, names...)
	}
	if !whole {
		return resources, nil
	}
	return resources, known
}

// largePackageFields is where compiling one package's apply configurations passes about a minute and 2 GiB.
const largePackageFields = 40_000

func warnIfLarge(p *model.Package, diags *diag.List) {
	fields := 0
	for _, k := range p.Kinds {
		for _, s := range k.Structs {
			fields += len(s.Fields)
		}
	}
	if fields > largePackageFields {
		diags.Warnf(&p.Kinds[0].Resource.Block, "Large group",
			"The group %s has %d kinds with %d fields in one Go package, which will compile slowly. Split it with groups = \"first_word\" in the provider block, or with group in resource blocks.",
			p.Group, len(p.Kinds), fields)
	}
}

func render(ctx context.Context, packages []*model.Package, s *settings.Settings, diags *diag.List) (Result, error) {
	var result Result
	if len(packages) == 0 {
		return result, nil
	}
	add := func(files []model.File) {
		for _, f := range files {
			result.Files = append(result.Files, File(f))
		}
	}
	out, top := s.Output, header.New(s.Path, s.Output.Header)

	if out.Has(settings.CRDs) {
		crds, err := crdout.Render(ctx, packages, out, top.YAML)
		diags.Add(crds.Diagnostics)
		if err != nil || diags.All.HasErrors() {
			return result, err
		}
		add(crds.Files)
		result.Notes = crds.Notes
	}

	described := make([]*gotypes.Package, len(packages))
	for i, p := range packages {
		described[i] = gotypes.Describe(p, out.APIs, s.Module.Import(out.APIs))
		result.Kinds += len(p.Kinds)
	}
	work := gotypes.TypeJobs(described, top.Go)
	if out.Has(settings.DeepCopy) {
		work = append(work, gotypes.RegisterJobs(described, out.APIs, top.Go)...)
	}
	files, err := jobs.Run(ctx, work)
	if err != nil {
		return result, err
	}
	add(files)

	files, err = kubegen.Render(ctx, described, s.Module, out, top.Go)
	add(files)
	return result, err
}
