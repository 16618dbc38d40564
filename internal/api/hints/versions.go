package hints

import (
	"slices"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Versions returns the version that a provider block and the resource blocks give a resource in a scope, and its older ones, oldest first.
func Versions(name string, scope model.Scope, p *settings.Provider, blocks []*settings.Resource) (current string, older []string) {
	current = lastGiven(name, scope, blocks, func(block *settings.Resource) *model.Given[string] { return block.Version }).Or(p.Version)
	given := lastGiven(name, scope, blocks, func(block *settings.Resource) *model.Given[[]string] { return block.OlderVersions })
	return current, slices.SortedFunc(slices.Values(given.Or(nil)), model.CompareVersions)
}

// checkVersions sorts the older versions of a resource, and drops those that it reports.
func (h *Hints) checkVersions(r *model.Resource) {
	if given := r.OlderVersions; given != nil {
		older := slices.SortedFunc(slices.Values(given.Value), model.CompareVersions)
		r.OlderVersions = &model.Given[[]string]{Range: given.Range, Value: slices.DeleteFunc(older, func(version string) bool {
			isOlder := model.CompareVersions(version, r.Version) < 0
			if !isOlder {
				h.diags.Errorf(&given.Range, "Not an older version", "%q has the api_version %s, and %s is not before that. Raise api_version, or remove it from this list.", r.Name, r.Version, version)
			}
			return !isOlder
		})}
	}
	served := append(slices.Clone(r.OlderVersions.Or(nil)), r.Version)
	if given := r.StorageVersion; given != nil && !slices.Contains(served, given.Value) {
		h.diags.Errorf(&given.Range, "No such version", "%q has no version %s to be stored in. Write one of %q.", r.Name, given.Value, served)
	}
}

// ShapeOlder is Shape for an older version of a resource, with the blocks that were saved for it. Those were written for
// many resources, and cannot be improved any more, so only their errors are reported.
func (h *Hints) ShapeOlder(r *model.Resource, blocks []*settings.Resource) {
	if r.Managed != nil {
		r.Managed = &model.Managed{ConfigGroup: r.ConfigGroup}
	}
	diags := h.diags.OnlyErrors()
	var matching []*resourceBlock
	for _, block := range blocks {
		if block.IsFor(r.Name, r.Scope) {
			matching = append(matching, newResourceBlock(block, diags))
		}
	}
	h.walkers[r] = applyFields(r, matching, diags)
}
