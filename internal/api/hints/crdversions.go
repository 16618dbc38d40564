package hints

import (
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// SelectVersions returns the versions of some CRDs that match one of the patterns, or all if there is no list of patterns.
func SelectVersions(all []*model.Resource, patterns []settings.Glob, diags *diag.List) []*model.Resource {
	if patterns == nil || len(all) == 0 {
		return all
	}
	var versions []string
	for _, r := range all {
		versions = append(versions, r.Version)
	}
	versions = slices.Compact(slices.Sorted(slices.Values(versions)))
	for _, g := range patterns {
		if !slices.ContainsFunc(versions, g.Matches) {
			diags.Warnf(&g.Range, "Pattern matches nothing", "None of the selected CRDs has a version %q. They have %s. Correct or remove it.", g.Text, strings.Join(versions, ", "))
		}
	}
	return slices.DeleteFunc(all, func(r *model.Resource) bool {
		return !slices.ContainsFunc(patterns, func(g settings.Glob) bool { return g.Matches(r.Version) })
	})
}
