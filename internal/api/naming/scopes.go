package naming

import (
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

func domainOf(r *model.Resource) string {
	if r.SplitsDomains && r.Scope == model.Namespaced {
		return r.NamespacedDomain
	}
	return r.Domain
}

// belowDomain returns what a whole group has before one of the resource's two domains, if it ends in one.
func belowDomain(r *model.Resource, group string) (start string, below bool) {
	for _, domain := range []string{r.Domain, r.NamespacedDomain} {
		// One domain may be below the other.
		if rest, ok := strings.CutSuffix("."+group, "."+domain); ok && (!below || len(rest) < len(start)) {
			start, below = strings.TrimPrefix(rest+".", "."), true
		}
	}
	return start, below
}

// otherGroup returns the group that a resource in both scopes has in the other one.
func otherGroup(r *model.Resource) string {
	other := *r
	if other.Scope = model.Cluster; r.Scope == model.Cluster {
		other.Scope = model.Namespaced
	}
	return GroupOf(&other)
}

// twin says which scope of some resources a group has, and which group has the other.
type twin struct {
	scope model.Scope
	other string
}

// twins returns the groups of the resources that are in both scopes. It reports those whose kinds would be in one group.
func (n *namer) twins(resources []*model.Resource) map[string]twin {
	all := map[string]twin{}
	for _, r := range resources {
		if !r.InBothScopes {
			continue
		}
		if group, other := GroupOf(r), otherGroup(r); group != other {
			all[group] = twin{r.Scope, other}
		} else {
			n.Errorf(r.GivenGroup.At(), "One group for both scopes", "%q is in both scopes, which need a group each. Write one label, or a group that ends in %s, or give the resource one scope.", r.Name, r.Domain)
		}
	}
	return all
}
