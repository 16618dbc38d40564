package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// usages returns the resources that crossplane {} adds to the selected ones, which no hint reaches. It reports what in the
// rest of the config does not suit a Crossplane provider.
func usages(ctx context.Context, s *settings.Settings, all sources, diags *diag.List) []*model.Resource {
	if s.Crossplane == nil {
		return nil
	}
	for _, r := range all.resources {
		if out := s.Output; r.Published != nil && out.Has(settings.CRDs) && strings.HasPrefix(out.CRDs+"/", out.Package+"/") {
			diags.Warnf(&r.Block, "Another project's CRD in the package", "The CRD %s is written to %s, so the provider's package would install it, and Crossplane would own it. "+
				"If you need only its clients, move this block to a config of its own, with other folders in its output block.", r.Name, out.CRDs)
		}
	}
	var domains []string
	for _, r := range all.configs {
		domains = append(domains, r.Domain)
	}
	switch {
	case len(s.Providers) == 0 && !s.Partial:
		diags.Errorf(s.Crossplane, "Nothing to reconcile", "A Crossplane provider reconciles Terraform resources, and there is no provider block. Write one, or remove this block.")
	case !s.Output.Has(settings.DeepCopy):
		diags.Errorf(s.Crossplane, "Missing generator", `A provider does not compile without the output of "deepcopy". Add it to generators.`)
	case len(domains) > 0:
		resources, problems := crd.Usages(ctx, slices.Compact(slices.Sorted(slices.Values(domains))), *s.Crossplane)
		diags.Add(problems)
		return resources
	}
	return nil
}
