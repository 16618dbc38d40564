package generator

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/crdin"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/hints"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/terraform"
)

// source is a provider's schema or a set of CRDs.
type source interface {
	Names() []string
	Resources(ctx context.Context, names []string) ([]*model.Resource, hcl.Diagnostics)
}

// read returns the selected resources of every source, and the names of all resources. The names are nil if a source
// could not be read whole.
func read(ctx context.Context, s *settings.Settings, schemas terraform.Refreshed, diags *diag.List) (resources []*model.Resource, known []string) {
	known, whole := []string{}, !s.Partial
	ok := func(problems hcl.Diagnostics) bool {
		diags.Add(problems)
		whole = whole && !problems.HasErrors()
		return !problems.HasErrors()
	}
	add := func(from source, selection settings.Selection) {
		names := from.Names()
		selected, problems := hints.Select(names, selection)
		diags.Add(problems)
		decoded, problems := from.Resources(ctx, selected)
		ok(problems)
		resources, known = append(resources, decoded...), append(known, names...)
	}
	for _, block := range s.Providers {
		if schemas.Failed[block.Schema.Abs] {
			whole = false
		} else if schema, problems := terraform.Open(block, schemas); ok(problems) {
			schema.Detailed, schema.Managed = s.Detailed, s.Crossplane != nil
			add(schema, block.Selection)
		}
	}
	reader := &crdin.Reader{Config: s.Path}
	for _, block := range s.CRDSources {
		if crds, problems := reader.Open(ctx, block); ok(problems) {
			add(crds, block.Selection)
		}
	}
	if !whole {
		return resources, nil
	}
	return resources, known
}

// largePackageFields is where compiling one package's apply configurations nears a minute and 2 GiB: the 15,000 of the
// kubernetes provider take 36 CPU seconds and 1 GiB.
const largePackageFields = 25_000

func warnIfLarge(p *model.Package, diags *diag.List) {
	fields := 0
	for _, k := range p.Kinds {
		if !k.Defined {
			continue // its group is its owner's to choose
		}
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
