package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// upjetConfigs returns the CRDs that the provider blocks in upjet's dialect have in place of kindgen's own provider configs. The
// resources must have had their hints.
func upjetConfigs(ctx context.Context, s *settings.Settings, resources []*model.Resource, diags *diag.List) (all []*model.Resource) {
	done := map[string]bool{}
	for _, block := range s.Providers {
		if block.Dialect != model.UpjetDialect || s.Crossplane == nil {
			continue
		}
		groups, provider := map[model.Scope]string{}, ""
		for _, r := range resources {
			if r.Block == block.Name.Range && !done[r.Managed.ConfigGroup] {
				groups[r.Scope], provider, done[r.Managed.ConfigGroup] = r.Managed.ConfigGroup, r.Terraform.Provider.Name, true
			}
		}
		configs, read := readConfigCRDs(ctx, s, block, diags)
		maps.DeleteFunc(groups, func(_ model.Scope, group string) bool {
			return !read || slices.ContainsFunc(configs, isIn(group, configKinds[:2]))
		})
		for _, scope := range slices.Sorted(maps.Keys(groups)) {
			if block.ConfigCRDs != nil {
				diags.Warnf(&block.ConfigCRDs[0].Range, "No provider config", "config_crds has no ProviderConfig in %s, where the kinds with the scope %s need one, so upjet's usual ones are made. Add its CRD, or correct the domain.", groups[scope], scope)
			}
			configs = slices.DeleteFunc(configs, isIn(groups[scope], configKinds))
		}
		usual, problems := crd.UpjetConfigs(ctx, groups, *s.Crossplane)
		diags.Add(problems)
		for _, r := range append(configs, usual...) {
			// Like kindgen's own usages, they belong in the provider's package.
			if r.Block = *s.Crossplane; done[r.Published.Group] && r.Published.Stored && slices.Contains(configKinds, r.Published.Kind) {
				r.ConfigOf = provider
			}
			all = append(all, r)
		}
	}
	return all
}

var configKinds = []string{"ProviderConfig", "ClusterProviderConfig", "ProviderConfigUsage"}

func isIn(group string, kinds []string) func(*model.Resource) bool {
	return func(r *model.Resource) bool {
		return r.Published.Group == group && slices.Contains(kinds, r.Published.Kind)
	}
}

// readConfigCRDs returns none for a block with no such key.
func readConfigCRDs(ctx context.Context, s *settings.Settings, block *settings.Provider, diags *diag.List) (configs []*model.Resource, ok bool) {
	if len(block.ConfigCRDs) == 0 {
		return nil, true
	}
	source, problems := (&crd.Reader{Config: s.Path}).Open(ctx, &settings.CRDSource{Name: model.Given[string]{Range: block.ConfigCRDs[0].Range}, Files: block.ConfigCRDs})
	if source != nil {
		configs, problems = source.Resources(ctx, source.Names())
	}
	diags.Add(problems)
	return configs, !problems.HasErrors()
}
