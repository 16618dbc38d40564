package migrate

import (
	"cmp"
	"slices"
	"strings"
)

// prefix is some first words of the names of resources. Those make a tree, in which a pattern can stand for each branch.
type prefix struct {
	text string
	// isName says that it is a resource's whole name, and alone that no name goes on from it without an underscore.
	isName, alone bool
	longer        []*prefix
	// names holds all that start with it.
	names []string
}

// prefixTree returns the prefix that has no words.
func prefixTree(names []string) *prefix {
	root := &prefix{}
	byText := map[string]*prefix{}
	for _, name := range names {
		at, parts := root, strings.Split(name, "_")
		for i := range parts {
			text := strings.Join(parts[:i+1], "_")
			if byText[text] == nil {
				byText[text] = &prefix{text: text}
				at.longer = append(at.longer, byText[text])
			}
			at.names, at = append(at.names, name), byText[text]
		}
		at.names, at.isName = append(at.names, name), true
	}
	for text, p := range byText {
		first, _ := slices.BinarySearch(names, text)
		after := first + len(p.names)
		p.alone = after == len(names) || !strings.HasPrefix(names[after], text)
	}
	return root
}

// pattern returns the one that matches just the prefix's names.
func (p *prefix) pattern() string {
	switch {
	case p.text == "":
		return "*"
	case !p.isName:
		return p.text + "_*"
	case p.alone:
		return p.text + "*"
	default:
		return p.text + "{,_*}"
	}
}

// patterns returns names and patterns that match the wanted names below a prefix, and no others.
func (p *prefix) patterns(wanted func(string) bool) (all []string) {
	if len(p.names) > 2 && (p.isName || len(p.longer) > 1) && !slices.ContainsFunc(p.names, func(name string) bool { return !wanted(name) }) {
		return []string{p.pattern()}
	} else if p.isName && wanted(p.text) {
		all = append(all, p.text)
	}
	for _, longer := range p.longer {
		all = append(all, longer.patterns(wanted)...)
	}
	return all
}

// need is what one resource needs of one key.
type need struct {
	// metBy reports whether it is content with the value from a rule, which is empty if no rule has given one.
	metBy func(value string) bool
	// own is what it writes for itself if not. It has no value if nothing that it could write would undo a rule.
	own line
}

// equalTo is the need for a line's value, where no rule stands for usual.
func equalTo(own line, usual string) need {
	return need{func(value string) bool { return cmp.Or(value, usual) == own.value }, own}
}

// cover finds the fewest rules and exceptions that meet the needs for one key.
type cover struct {
	key hintKey
	// needs is by resource, and lacks those that are content with anything.
	needs map[string]need
	// values returns what a rule for a prefix might say.
	values func(*prefix) []string
	best   map[choice]plan
}

// choice is a prefix, and the value that the rules for shorter ones give it.
type choice struct {
	at        *prefix
	inherited string
}

// plan is the value of the rule for a prefix, or nothing if it has none, and the cost of all lines at and below it.
type plan struct {
	value string
	cost  int
}

// A rule has to spare two lines to be worth reading, and one for a field three.
const (
	ownCost, ruleCost, fieldRuleCost = 2, 3, 5
	impossible                       = 1 << 20
)

func newCover(key hintKey, needs map[string]need) *cover {
	c := &cover{key: key, needs: needs, best: map[choice]plan{}}
	c.values = func(p *prefix) (repeated []string) {
		seen := map[string]int{}
		for _, name := range p.names {
			if own := needs[name].own; own.value != "" && own.comment == "" {
				if seen[own.value]++; seen[own.value] == 2 {
					repeated = append(repeated, own.value)
				}
			}
		}
		return repeated
	}
	return c
}

func (c *cover) plan(at *prefix, inherited string) plan {
	best, known := c.best[choice{at, inherited}]
	if known || !slices.ContainsFunc(at.names, func(name string) bool { return c.needs[name].metBy != nil }) {
		return best
	}
	best = plan{cost: c.costBelow(at, inherited)}
	for _, value := range c.values(at) {
		cost := ruleCost + c.costBelow(at, value)
		if c.key.field != "" {
			cost += fieldRuleCost - ruleCost
		}
		if cost < best.cost {
			best = plan{value, cost}
		}
	}
	c.best[choice{at, inherited}] = best
	return best
}

func (c *cover) costBelow(at *prefix, value string) (cost int) {
	if n := c.needs[at.text]; at.isName && n.metBy != nil && !n.metBy(value) {
		if cost = ownCost; n.own.value == "" {
			cost = impossible
		}
	}
	for _, longer := range at.longer {
		cost = min(cost+c.plan(longer, value).cost, impossible)
	}
	return cost
}

// write hands each line of the best plan to rule or to own.
func (c *cover) write(at *prefix, value string, rule func(*prefix, line), own func(resource string, l line)) {
	if chosen := c.plan(at, value).value; chosen != "" {
		l := line{hintKey: c.key, hint: hint{value: chosen}}
		for _, name := range at.names {
			if n := c.needs[name].own; n.value == chosen {
				l.versions = append(l.versions, n.versions...)
			}
		}
		value = chosen
		rule(at, l)
	}
	if n := c.needs[at.text]; at.isName && n.metBy != nil && !n.metBy(value) {
		own(at.text, n.own)
	}
	for _, longer := range at.longer {
		if c.plan(longer, value).cost > 0 {
			c.write(longer, value, rule, own)
		}
	}
}
