package naming

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// publishedKinds names the versions of CRDs. Their names in a server are their owner's, so only the Go names can yield.
func (n *namer) publishedKinds(resources []*model.Resource, names claims) []*model.Kind {
	var kinds, clashed []*model.Kind
	resources = slices.Clone(resources)
	slices.SortStableFunc(resources, func(a, b *model.Resource) int { return len(a.Published.Kind) - len(b.Published.Kind) })
	for _, r := range resources {
		p := r.Published
		n.claimPublished(r, names)
		k := &model.Kind{
			Resource: r, Name: p.Kind, ListKind: p.ListKind, Plural: p.Plural, Status: p.Status, Scale: p.Scale,
			GoName: n.publishedGoName(p.Kind), Manifest: p.Manifest,
		}
		k.GoPlural = goPlural(k.GoName, k.Plural)
		kinds = append(kinds, k)
		if _, _, found := names.conflict(goClaims(k)); found {
			clashed = append(clashed, k)
		} else {
			names.take(r, goClaims(k))
		}
	}
	for _, k := range clashed {
		spelled, owner, found := names.conflict(goClaims(k))
		name, plural := k.GoName, k.GoPlural
		for number := 1; found; number++ {
			suffix := "Kind"
			if number > 1 {
				suffix += strconv.Itoa(number)
			}
			if _, _, taken := names.conflict(goPluralClaims(k)); taken {
				k.GoPlural = plural + suffix
			}
			k.GoName = name + suffix
			_, _, found = names.conflict(goClaims(k))
		}
		names.take(k.Resource, goClaims(k))
		n.Warnf(nil, "Go type renamed", "The kind %s of %s has the Go type %s, because %s would need the name %s, which %s.", k.Name, k.Resource.Name, k.GoName, name, spelled, ownerText(owner))
	}
	return kinds
}

func (n *namer) publishedGoName(kind string) string {
	if strings.Contains(kind, "-") || !isUpper(kind[0]) {
		return n.pascal(Words(kind))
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
		if owner != nil && owner.Name != r.Name && c.scope == serverKinds && slices.Contains([]string{owner.Published.Kind, owner.Published.ListKind}, c.spelled) {
			n.Errorf(&r.Block, "Kind clash", "%s and %s both have the kind %s, so only one can be installed. Leave one out with exclude.", owner.Name, r.Name, c.spelled)
		}
		names[c.name] = r
	}
}
