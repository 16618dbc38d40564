package naming

import (
	"slices"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// OlderKey returns the key in the lock of an older version of a resource.
func OlderKey(r *model.Resource) lock.ResourceKey {
	return lockKey(GroupOf(r), r, map[lock.ResourceKey]int{})
}

// of returns the namer for the fields and types of a resource. An older version keeps the naming block that it had, and its
// names draw no warnings, since they can no longer be chosen.
func (n *namer) of(r *model.Resource) *namer {
	if r.Superseded == nil {
		return n
	}
	if n.older[r] == nil {
		n.older[r] = &namer{List: n.OnlyErrors(), speller: newSpeller(r.Superseded.Naming.Initialisms), singularItems: r.Superseded.Naming.SingularItems, spellings: spellings{}, old: n.old, next: n.next}
	}
	return n.older[r]
}

// followCurrent gives each older version the names of its kind, once the current version has them.
func followCurrent(candidates []*candidate) {
	for _, c := range candidates {
		if c.current != nil {
			r := c.Resource
			*c.kindNames, c.usual, c.kept = *c.current.kindNames, c.current.usual, c.current.kept
			if c.Resource = r; c.kept {
				c.nameBody()
			}
		}
	}
}

// reserveOlderTypes keeps a new kind from the names of the types in older versions, until the function that it returns is
// called. Such a kind may have taken one after a bump, when the type was gone, and before the version was saved.
func reserveOlderTypes(candidates []*candidate, names claims) (release func()) {
	var reserved []claim
	for _, c := range candidates {
		if c.current == nil || c.recorded == nil {
			continue
		}
		for name, t := range c.recorded.Types {
			for _, wanted := range typeClaims(c.Resource.Version, name, t.ObservationName) {
				if _, taken := names[wanted.name]; !taken {
					names[wanted.name], reserved = c.Resource, append(reserved, wanted)
				}
			}
		}
	}
	return func() {
		for _, one := range reserved {
			delete(names, one.name)
		}
	}
}

// orderVersions puts the versions of a kind that has older ones in their order, and says which is stored.
func orderVersions(k *model.Kind) {
	if slices.ContainsFunc(k.Versions, func(v *model.KindVersion) bool { return v.Superseded }) {
		slices.SortFunc(k.Versions, func(a, b *model.KindVersion) int { return model.CompareVersions(a.Version, b.Version) })
		k.Storage = k.Current().Resource.StorageVersion.Or(k.Versions[0].Version)
	}
}
