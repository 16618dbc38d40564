package apidiff

import (
	"fmt"
	"strings"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

// movedTo returns the kind that an old one has become in another group, now that its resource is in both scopes or its
// provider block keeps them apart. It returns nil if there is none.
func movedTo(old *kind, group string, api []*model.Package) *model.KindVersion {
	for _, k := range model.Kinds(api) {
		r := k.Resource
		if k.Name != old.name || k.Version != old.versionName || k.IsNamespaced() == old.cluster || k.Group == group || !r.SplitsDomains {
			continue
		}
		other := *r
		if other.Scope = model.Cluster; old.cluster {
			other.Scope = model.Namespaced
		}
		if naming.GroupOf(&other) == group {
			return k
		}
	}
	return nil
}

// move returns the change for a kind that is now in another group, with the keys that would keep it where it was.
func move(kind, group string, to *model.KindVersion) Change {
	r := to.Resource
	c := Change{Kind: kind, Sort: Scope, Breaking: true}
	c.Detail = fmt.Sprintf("the %s kind has moved to the group %s, where none of its objects is", strings.ToLower(string(to.Scope)), to.Group)
	switch {
	case !r.InBothScopes:
		c.Hint = diag.ResourceBlock(r.Name, fmt.Sprintf("group = %q", group))
	case to.IsNamespaced():
		c.Hint = fmt.Sprintf("  # In the provider block:\n  domain            = %q\n  namespaced_domain = %q", strings.Replace(r.Domain, ".", ".cluster.", 1), r.Domain)
	}
	return c
}

// withoutRepeatedHints leaves a hint for a provider block, which keeps all of its kinds, on the first change that has it.
func withoutRepeatedHints(changes []Change) {
	seen := map[string]bool{}
	for i, c := range changes {
		if c.Sort == Scope && seen[c.Hint] {
			changes[i].Hint = ""
		}
		seen[c.Hint] = true
	}
}
