package hints

import (
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Scopes gives each resource the scope that the blocks ask for, and makes two of one that is to have both. It comes before Shape.
func Scopes(resources []*model.Resource, blocks []*settings.Resource) (all []*model.Resource) {
	for _, r := range resources {
		if all = append(all, r); r.Published != nil {
			continue
		}
		given := lastGiven(r.Name, r.Scope, blocks, func(block *settings.Resource) *model.Given[string] { return block.Scope })
		if r.Scope = model.Scope(given.Or(string(r.Scope))); r.Scope == model.Both {
			r.Scope, r.InBothScopes, r.SplitsDomains = model.Cluster, true, true
			twin := r.Clone()
			twin.Scope, all = model.Namespaced, append(all, twin)
		}
	}
	return all
}
