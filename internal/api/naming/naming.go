// Package naming gives every group, kind, type and field its name: the one in the lock, or else one by rules that do
// not depend on input order.
package naming

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

type namer struct {
	*diag.List
	speller
	// singularItems is that key of the naming block.
	singularItems bool
	spellings     spellings
	// old holds the names that were given before, and next those given now.
	old, next *lock.Lock
	// older holds the namer of each older version.
	older map[*model.Resource]*namer
}

// Assign names the resources, sorts them into packages, and returns those and the lock that records their names. It
// makes the equal subtrees of each body one Struct. complete says that no source failed, so that a group block must match.
func Assign(resources []*model.Resource, s *settings.Settings, old *lock.Lock, complete bool, diags *diag.List) ([]*model.Package, *lock.Lock) {
	n := &namer{List: diags, speller: newSpeller(s.Naming.Initialisms), singularItems: s.Naming.SingularItems, spellings: spellings{}, old: old, next: lock.New(), older: map[*model.Resource]*namer{}}
	byGroup, twins := map[string][]*model.Resource{}, n.twins(resources)
	for _, r := range resources {
		// Two scopes in one group have been reported, and would only clash in every name.
		if group := GroupOf(r); !r.InBothScopes || r.Scope == model.Cluster || group != otherGroup(r) {
			byGroup[group] = append(byGroup[group], r)
		}
	}
	groups := slices.Sorted(maps.Keys(byGroup))
	folders := n.folders(groups, twins, s.Groups, complete)
	namers, packages := make([]*namer, len(groups)), make([][]*model.Package, len(groups))
	_ = jobs.Each(context.Background(), len(groups), func(i int) error {
		own, resources := *n, byGroup[groups[i]]
		own.List, own.spellings, own.next, own.older = &diag.List{About: resources[0].Name}, spellings{}, lock.New(), map[*model.Resource]*namer{}
		namers[i], packages[i] = &own, own.group(groups[i], folders[groups[i]], resources)
		return nil
	})
	for _, own := range namers {
		diags.Merge(own.List)
		maps.Copy(n.next.Resources, own.next.Resources)
	}
	return slices.Concat(packages...), n.next
}

// group names one group. What the lock has is taken first, so that nothing new can displace it.
func (n *namer) group(group, folder string, resources []*model.Resource) []*model.Package {
	var named []string
	for _, r := range resources {
		named = append(named, r.Version)
	}
	versions := PackageNames(named)
	names := newClaims(folder, versions, len(resources))
	slices.SortStableFunc(resources, func(a, b *model.Resource) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), rank(a.Superseded != nil)-rank(b.Superseded != nil))
	})
	candidates := make([]*candidate, len(resources))
	seen := map[lock.ResourceKey]int{}
	for i, r := range resources {
		candidates[i] = n.newCandidate(r, names)
		candidates[i].key = lockKey(group, r, seen)
		if r.Superseded != nil {
			candidates[i].current = candidates[slices.IndexFunc(resources, func(other *model.Resource) bool { return other.Name == r.Name && other.Block == r.Block })]
		} else if i > 0 && r.Published == nil && !r.Terraform.IsSettings() && resources[i-1].Name == r.Name {
			candidates[i].first = resources[i-1]
		}
		if candidates[i].recorded = n.old.Resources[candidates[i].key]; candidates[i].recorded == nil && r.InBothScopes {
			// It starts with the names that it has in the other scope.
			candidates[i].recorded = n.old.Resources[lock.ResourceKey{Group: otherGroup(r), Name: candidates[i].key.Name}]
		}
	}
	current := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.current != nil })
	release := reserveOlderTypes(candidates, names)
	n.keepKinds(current, names)
	release()
	followCurrent(candidates)

	var all []*version
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		v := &version{Package: &model.Package{Group: group, Version: name, Folder: folder, Name: versions[name]}}
		v.kinds = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.Resource.Version != name })
		v.history = newHistory(v.kinds, n.old)
		v.types = n.share(v.kinds, v.history)
		n.keepTypes(v.types, names)
		nameInitTypes(initTypes(v.kinds, v.types), v.history, names)
		all = append(all, v)
	}
	n.publishedKinds(candidates, names)
	n.kinds(group, current, names)
	followCurrent(candidates)
	var packages []*model.Package
	kinds := map[string]*model.Kind{}
	for _, v := range all {
		n.version(v, names)
		v.addTo(kinds)
		packages = append(packages, v.Package)
	}
	for _, k := range kinds {
		orderVersions(k)
	}
	return packages
}

// version is a package on its way to its names.
type version struct {
	*model.Package
	kinds   []*candidate
	types   []*goType
	history *history
}

// version names what is new in a package whose kinds have their names, and records all of its names.
func (n *namer) version(v *version, names claims) {
	for _, c := range v.kinds {
		c.nameBody()
		n.of(c.Resource).fields(c.kindNames, c.Resource.Body, nil, cmp.Or(c.recorded, &lock.Resource{}).Members)
	}
	n.types(v.types, names)
	inits := initTypes(v.kinds, v.types)
	nameInitTypes(inits, v.history, names)
	n.declare(v, names)
	n.record(v.kinds, v.types)
	n.recordInitTypes(inits)
}

// addTo makes each of the package's candidates, which have all their names, a version of the group's kind of that name.
func (v *version) addTo(kinds map[string]*model.Kind) {
	for _, c := range v.kinds {
		if kinds[c.Name] == nil {
			kinds[c.Name] = &model.Kind{Group: v.Group, Scope: c.Resource.Scope, Name: c.Name, ListKind: c.ListKind, Plural: c.Plural}
		}
		k := &model.KindVersion{Kind: kinds[c.Name], Version: v.Version, Resource: c.Resource, GoName: c.GoName, GoPlural: c.GoPlural, Structs: c.Structs, Enums: c.Enums}
		k.Superseded = c.current != nil
		k.Versions, v.Kinds = append(k.Versions, k), append(v.Kinds, k)
	}
	slices.SortFunc(v.Kinds, func(a, b *model.KindVersion) int { return cmp.Compare(a.Name, b.Name) })
}
