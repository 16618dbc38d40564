// Package naming gives every group, kind, type and field its name: the one in the lock, or else one by rules that do
// not depend on input order.
package naming

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/lock"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

type namer struct {
	diag.List
	speller
	spellings spellings
	// old holds the names that were given before, and next those given now.
	old, next *lock.Lock
}

// Assign names the resources, sorts them into packages, and records the names in next. It makes the equal subtrees of
// each body one Struct. complete says that no source failed, so that a group block must match.
func Assign(resources []*model.Resource, s *settings.Settings, old, next *lock.Lock, complete bool) ([]*model.Package, hcl.Diagnostics) {
	n := &namer{speller: newSpeller(s.Initialisms), spellings: spellings{}, old: old, next: next}
	byGroup := map[string][]*model.Resource{}
	for _, r := range resources {
		group := groupOf(r)
		byGroup[group] = append(byGroup[group], r)
	}
	groups := slices.Sorted(maps.Keys(byGroup))
	folders := n.folders(groups, s.Groups, complete)
	var packages []*model.Package
	for _, group := range groups {
		packages = append(packages, n.group(group, folders[group], byGroup[group])...)
	}
	return packages, n.All
}

// group names one group. What the lock has is taken first, so that nothing new can displace it.
func (n *namer) group(group, folder string, resources []*model.Resource) []*model.Package {
	versions := packageNames(resources)
	names := newClaims(folder, versions)
	slices.SortStableFunc(resources, func(a, b *model.Resource) int { return strings.Compare(a.Name, b.Name) })
	candidates := make([]*candidate, len(resources))
	seen := map[lock.ResourceKey]int{}
	for i, r := range resources {
		candidates[i] = n.newCandidate(r, names)
		candidates[i].key = lockKey(group, r, seen)
		candidates[i].recorded = n.old.Resources[candidates[i].key]
	}
	n.keepKinds(candidates, names)

	var packages []*model.Package
	var types [][]*goType
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		packages = append(packages, &model.Package{Group: group, Version: version, Folder: folder, Name: versions[version]})
		all := share(slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.Resource.Version != version }), n.old)
		n.keepTypes(all, names)
		types = append(types, all)
	}

	n.publishedKinds(candidates, names)
	n.kinds(group, candidates, names)
	for i, p := range packages {
		for _, c := range candidates {
			if c.Resource.Version == p.Version {
				p.Kinds = append(p.Kinds, c.Kind)
				n.root(c)
			}
		}
		slices.SortFunc(p.Kinds, func(a, b *model.Kind) int { return cmp.Compare(a.Name, b.Name) })
		n.types(types[i], names)
	}
	n.record(candidates, slices.Concat(types...))
	return packages
}
