package naming

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// newPublished starts a version of a CRD. Its names in a server are its owner's, so only the Go names can yield.
func (n *namer) newPublished(r *model.Resource, names claims) *candidate {
	p := r.Published
	n.claimPublished(r, names)
	k := &kindNames{Resource: r, published: true, Name: p.Kind, ListKind: p.ListKind, Plural: p.Plural, GoName: n.publishedGoName(p.Kind)}
	k.GoPlural = goPlural(k.GoName, k.Plural)
	return &candidate{kindNames: k, usual: k.GoName}
}

// publishedKinds gives Go names to the versions of CRDs that the lock has not, the shorter before the longer.
func (n *namer) publishedKinds(all []*candidate, names claims) {
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !c.published })
	slices.SortStableFunc(all, func(a, b *candidate) int { return len(a.Name) - len(b.Name) })
	free := func(c *candidate) bool {
		_, _, found := names.conflict(goClaims(c.kindNames))
		if !found {
			names.take(c.Resource, goClaims(c.kindNames))
		}
		return !found
	}
	for _, c := range slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.kept || free(c) }) {
		plural := c.GoPlural
		for number := 1; !free(c); number++ {
			suffix := "Kind"
			if number > 1 {
				suffix += strconv.Itoa(number)
			}
			if _, _, taken := names.conflict(goPluralClaims(c.kindNames)); taken {
				c.GoPlural = plural + suffix
			}
			c.GoName = c.usual + suffix
		}
	}
	for _, c := range all {
		if c.GoName != c.usual {
			n.Warnf(nil, "Go type renamed", "The kind %s of %s has the Go type %s, because the names that %s would need were taken in the generated code.", c.Name, c.Resource.Name, c.GoName, c.usual)
		}
	}
}

func (n *namer) publishedGoName(kind string) string {
	if strings.Contains(kind, "-") || !isUpper(kind[0]) {
		return n.pascal(words.Split(kind))
	}
	return kind
}

// claimPublished takes a CRD's names in a server, which all its versions share.
func (n *namer) claimPublished(r *model.Resource, names claims) {
	p := r.Published
	if slices.Contains(schemeKinds, p.Kind) {
		n.Errorf(&r.Block, "Reserved kind", "Every scheme has a kind %s of its own in each group, so %s can have no typed client. Leave it out with exclude = [%[2]q].", p.Kind, r.Name)
	}
	for _, c := range slices.Concat(claimsIn(serverKinds, "", p.Kind, p.ListKind), claimsIn(serverResources, "", p.Plural, p.Singular), claimsIn(serverResources, "", p.ShortNames...)) {
		owner := names[c.name]
		if owner != nil && owner.Name != r.Name && c.scope == serverKinds && hasKind(owner, c.spelled) {
			n.Errorf(&r.Block, "Kind clash", "%s and %s both have the kind %s, so only one can be installed. Leave one out with exclude.", owner.Name, r.Name, c.spelled)
		}
		names[c.name] = r
	}
}

// hasKind reports whether a CRD or a provider config has a kind or list kind that is spelled so.
func hasKind(r *model.Resource, spelled string) bool {
	if r.Published == nil {
		return strings.TrimSuffix(spelled, "List") == configKinds[r.Scope]
	}
	return spelled == r.Published.Kind || spelled == r.Published.ListKind
}
