package naming

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// maxKind leaves room for "List" in the 63 characters that a server allows a list kind.
const maxKind = maxLabel - len("List")

var versionWord = regexp.MustCompile(`^v[0-9]+((alpha|beta)[0-9]*)?$`)

// cuttableWords returns how many words can be cut from the start: all but the last, which a trailing version is not.
func cuttableWords(parts []string) int {
	spare := len(parts) - 1
	if spare > 0 && versionWord.MatchString(parts[spare]) {
		spare--
	}
	return max(spare, 0)
}

// kindNames is names that a resource has, or is tried with. They mean what they do in a model.KindVersion.
type kindNames struct {
	Resource *model.Resource
	// published says that they are a CRD's, which leaves kindgen only the Go names to choose.
	published                                bool
	Name, ListKind, Plural, GoName, GoPlural string
}

// candidate is a resource on its way to a kind.
type candidate struct {
	*kindNames
	// Structs and Enums hold the types that its Go file will declare.
	Structs []*model.Struct
	Enums   []*model.Enum

	words []string
	// cut is the number of words left out of the kind, and number what is added once none are left to put back.
	cut, number int
	// why says why the kind is not the one that the usual rule gives.
	why string
	// usual is its Go name when nothing clashes: the override, or what the rule gives.
	usual string

	// recorded is what the lock has under its key, and kept says that it has those names.
	key      lock.ResourceKey
	recorded *lock.Resource
	kept     bool
	// first is the same resource, if an earlier provider block selects it into this group too.
	first *model.Resource
	// current is set for an older version.
	current *candidate
}

func (n *namer) newCandidate(r *model.Resource, names claims) *candidate {
	if r.Published != nil {
		return n.newPublished(r, names)
	} else if r.Terraform.IsSettings() {
		return newConfig(r, names)
	}
	c := &candidate{kindNames: &kindNames{Resource: r}, words: words.Split(r.Terraform.Name), cut: 1}
	switch {
	case r.TrimPrefix != nil:
		c.cut = len(words.Split(r.TrimPrefix.Value))
	case r.GroupByFirstWord:
		c.cut = 2
	}
	c.cut = min(c.cut, cuttableWords(c.words))
	if r.GivenKind == nil {
		usual := n.pascal(c.words[c.cut:])
		if usual += kindSuffix(r); usual == "List" && c.cut > 0 {
			c.cut--
		}
		for c.cut > 0 && isDigit(c.words[c.cut][0]) {
			c.cut--
		}
		if usual != exported(usual) {
			c.why = "a kind must start with a letter"
		} else if len(usual) > maxKind {
			c.why = fmt.Sprintf("a kind may have %d characters, so that its list kind fits %d", maxKind, maxLabel)
		}
	}
	n.spell(c)
	c.usual = c.Name
	return c
}

// kindSuffix returns what tells the kind of a data source from that of the resource with the same type.
func kindSuffix(r *model.Resource) string {
	if r.Terraform.IsData() {
		return "Data"
	}
	return ""
}

// spell sets the candidate's names from its words and overrides.
func (n *namer) spell(c *candidate) {
	r, suffix := c.Resource, kindSuffix(c.Resource)
	if c.number > 0 {
		suffix += strconv.Itoa(c.number)
	}
	setKind(c.kindNames, r.GivenKind.Or(shorten(exported(n.pascal(c.words[c.cut:])), maxKind-len(suffix), r.Name)+suffix))
}

// setKind gives a Terraform resource's kind its name, and the names that follow from that.
func setKind(k *kindNames, name string) {
	k.Name, k.GoName, k.ListKind = name, k.Resource.GivenGoName.Or(name), name+"List"
	k.setPlural(k.Resource.GivenPlural.Or(pluralOf(name)))
}

// setPlural gives a Terraform resource's kind its plural, in a server and in Go.
func (k *kindNames) setPlural(plural string) {
	if k.Plural, k.GoPlural = plural, goPlural(k.Name, plural); k.GoName != k.Name {
		k.GoPlural = goPlural(k.GoName, pluralOf(k.GoName))
	}
}

// kinds names the new kinds of Terraform resources. Overrides come first, then every usual name, the shorter before the longer,
// then those of data sources, and only then the replacements for those that clashed: a replacement never takes another resource's usual name.
func (n *namer) kinds(group string, all []*candidate, names claims) {
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.published })
	candidates := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.kept })
	order := func(c *candidate) int {
		switch r := c.Resource; {
		case r.GivenKind != nil, r.GivenGoName != nil:
			return 0
		case r.GivenPlural != nil:
			return 1
		case r.Terraform.IsData():
			return 4
		case c.why == "":
			return 2
		default:
			return 3
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(order(a)-order(b), len(a.Name)-len(b.Name), strings.Compare(a.Resource.Name, b.Resource.Name))
	})

	var clashed []*candidate
	for _, c := range candidates {
		if why := clash(c, names); why == "" {
			names.take(c.Resource, kindClaims(c.kindNames))
		} else if !n.refuseOverride(c, names) {
			c.why = why
			clashed = append(clashed, c)
		}
	}
	for _, c := range clashed {
		if n.replace(c, names) {
			names.take(c.Resource, kindClaims(c.kindNames))
		}
	}
	for _, c := range all {
		n.shortNames(c.kindNames, names)
		if c.kept && c.Name != c.usual {
			usual := *c.kindNames
			setKind(&usual, c.usual)
			c.why = cmp.Or(clash(&candidate{kindNames: &usual}, names), becauseRecorded)
		}
		if c.first != nil {
			n.Warnf(&c.Resource.Block, "Resource selected twice", "%s", c.selectedTwice())
		} else if c.why != "" {
			n.Warnf(nil, "Kind renamed", "%q is the kind %s in %s, because %s. To choose, write:\n\n%s",
				c.Resource.Name, c.Name, group, c.why, diag.ResourceBlock(c.Resource.Name, fmt.Sprintf("kind = %q", c.Name)))
		}
	}
}

// selectedTwice says what to do about a resource that two provider blocks select. No resource block can tell them apart.
func (c *candidate) selectedTwice() string {
	return fmt.Sprintf("This provider block and the one on line %d both select %q into the group %s, where its two kinds cannot have one name. "+
		"Give this block a domain of its own, or leave the resource out of it:\n\n  exclude = [%s]",
		c.first.Block.Start.Line, c.Resource.Name, GroupOf(c.Resource), diag.Quote(c.Resource.Name))
}

// clash says why the candidate cannot have its names, or returns nothing.
func clash(c *candidate, names claims) string {
	spelled, owner, found := names.conflict(kindClaims(c.kindNames))
	if !found {
		return ""
	}
	return fmt.Sprintf("%s would need the name %s, which %s", c.Name, spelled, ownerText(owner))
}

func ownerText(owner *model.Resource) string {
	if owner == nil {
		return "is reserved"
	}
	return fmt.Sprintf("%q has", owner.Name)
}

// refuseOverride reports an error if no other kind can end the candidate's clash, because an override causes it.
func (n *namer) refuseOverride(c *candidate, names claims) bool {
	r := c.Resource
	if c.first != nil && (r.GivenKind != nil || r.GivenPlural != nil) {
		n.Errorf(&r.Block, "Resource selected twice", "%s", c.selectedTwice())
		return true
	}
	if plural := r.GivenPlural; plural != nil {
		if spelled, owner, found := names.conflict(pluralClaims(c.kindNames)); found {
			n.Errorf(&plural.Range, "Plural clash", "%q cannot have this plural: it needs the name %s, which %s. Write another.", r.Name, spelled, ownerText(owner))
			return true
		}
	}
	if given := r.GivenGoName; given != nil {
		if spelled, owner, found := names.conflict(ownGoClaims(c.kindNames)); found {
			n.Errorf(&given.Range, "Kind clash", "%q cannot have this Go name: it needs the name %s, which %s. Write another.", r.Name, spelled, ownerText(owner))
			return true
		}
	}
	if r.GivenKind != nil {
		n.Errorf(&r.GivenKind.Range, "Kind clash", "%q cannot have this kind: %s. Write another kind, plural or group, or a go_name.", r.Name, clash(c, names))
	}
	return r.GivenKind != nil
}

// replace puts back the words that were cut, one by one, and then counts from 2, until the candidate's names are free.
func (n *namer) replace(c *candidate, names claims) bool {
	for clash(c, names) != "" {
		if n.refuseOverride(c, names) {
			return false
		}
		if c.cut > 0 {
			c.cut--
		} else {
			c.number = max(2, c.number+1)
		}
		n.spell(c)
	}
	return true
}

// shortNames refuses those that would keep a CRD from being established.
func (n *namer) shortNames(k *kindNames, names claims) {
	given := k.Resource.ShortNames
	for _, short := range claimsIn(serverResources, "", given.Or(nil)...) {
		if owner, taken := names[short.name]; taken && owner != k.Resource {
			n.Errorf(&given.Range, "Short name clash", "%q cannot have the short name %s, which %s. Write another.", k.Resource.Name, short.spelled, ownerText(owner))
			continue
		}
		names[short.name] = k.Resource
	}
}
