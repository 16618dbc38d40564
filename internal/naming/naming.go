// Package naming gives every group, kind, type and field its name, by rules that do not depend on input order.
package naming

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

type namer struct {
	diag.List
	speller
}

// Assign names the resources and sorts them into packages. It makes the equal subtrees of each body one Struct.
// complete says that no source failed, so that a group block must match.
func Assign(resources []*model.Resource, s *settings.Settings, complete bool) ([]*model.Package, hcl.Diagnostics) {
	n := &namer{speller: newSpeller(s.Initialisms)}
	byGroup := map[string][]*model.Resource{}
	for _, r := range resources {
		group := groupOf(r)
		byGroup[group] = append(byGroup[group], r)
	}
	groups := slices.Sorted(maps.Keys(byGroup))
	folders := n.folders(groups, s.Groups, complete)

	var packages []*model.Package
	for _, group := range groups {
		versions := packageNames(byGroup[group])
		names := newClaims(folders[group], versions)
		var published, defined []*model.Resource
		for _, r := range byGroup[group] {
			if r.Published != nil {
				published = append(published, r)
			} else {
				defined = append(defined, r)
			}
		}
		kinds := append(n.publishedKinds(published, names), n.kinds(group, defined, names)...)
		slices.SortFunc(kinds, func(a, b *model.Kind) int {
			return cmp.Or(strings.Compare(a.Resource.Version, b.Resource.Version), strings.Compare(a.Name, b.Name))
		})
		first := len(packages)
		for _, k := range kinds {
			if len(packages) == first || packages[len(packages)-1].Version != k.Resource.Version {
				packages = append(packages, &model.Package{Group: group, Version: k.Resource.Version, Folder: folders[group], Name: versions[k.Resource.Version]})
			}
			p := packages[len(packages)-1]
			p.Kinds = append(p.Kinds, k)
		}
		for _, p := range packages[first:] {
			n.types(p, names)
		}
	}
	return packages, n.All
}
