package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/words"
)

// A type's name may list so many names of fields. A list of over so many characters is for want of anything better.
const (
	mostListed = 3
	longList   = 32
)

// nameChoices returns the names that a type would like, the best first, each as the words after its kind's name. A type
// that one field has is named after that field, and then after more and more of its path. One that fields of several
// names have is named so that the name is true of each.
func (n *namer) nameChoices(t *goType) (all [][]string) {
	common, own := n.labels(t)
	if common != "" && !slices.EqualFunc(words.Split(common), words.Split(own), strings.EqualFold) {
		all = append(all, []string{common})
	}
	segments := []string{own}
	all = append(all, segments)
	for i, above := len(t.path)-2, t.above; i >= 0; i-- {
		segment := t.path[i]
		if above != nil && above.fieldNames[segment] {
			segment = cmp.Or(n.labels(above))
		}
		if above != nil {
			above = above.above
		}
		segments = append([]string{segment}, segments...)
		all = append(all, segments)
	}
	// The singular may be the name of a field beside it.
	if last := t.path[len(t.path)-1]; own != last && own == n.itemLabel(t, last) {
		all = append(all, append(slices.Clone(segments[:len(segments)-1]), last))
	}
	return all
}

// labels returns the words that the names of all the type's fields have in common, if they have several names, and
// words that tell it from any other type.
func (n *namer) labels(t *goType) (common, own string) {
	var names []string
	for field := range t.fieldNames {
		names = append(names, n.itemLabel(t, field))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	own, list := n.itemLabel(t, t.path[len(t.path)-1]), strings.Join(names, " or ")
	if len(names) == 1 {
		return "", own
	}
	// The name of a field elsewhere misleads little, and that of a field beside it a lot.
	beside := t.above.uses[t]
	switch common = commonWords(names); {
	case len(names) <= mostListed && (len(list) <= longList || beside > 1):
		return common, list
	case beside == 1:
		return common, own
	default:
		return common, membersLabel(t)
	}
}

// membersLabel names a type after the first things in it.
func membersLabel(t *goType) string {
	parts := append([]string{"shared"}, t.memberNames()...)
	if len(parts) == 1 {
		return "empty"
	}
	return strings.Join(parts[:min(len(parts), mostListed)], " ")
}

// memberNames returns the names of a struct's members, or the values of an enum.
func (t *goType) memberNames() (names []string) {
	if t.leaf.Enum != nil {
		return t.leaf.Enum.Values
	}
	for _, f := range t.leaf.Members() {
		names = append(names, f.Name)
	}
	return names
}

// commonWords returns the words that all the names end in, as "rule" for ingress_rule and egress_rule, or else those
// that they start with. A number, or a word as short as "ref", says too little to be a name.
func commonWords(names []string) string {
	end, start := words.Split(names[0]), words.Split(names[0])
	for _, name := range names[1:] {
		parts := words.Split(name)
		for len(end) > len(parts) || !slices.EqualFunc(end, parts[len(parts)-len(end):], strings.EqualFold) {
			end = end[1:]
		}
		for len(start) > len(parts) || !slices.EqualFunc(start, parts[:len(start)], strings.EqualFold) {
			start = start[:len(start)-1]
		}
	}
	for _, parts := range [][]string{end, start} {
		if text := strings.Join(parts, " "); len(text) > 3 && !isDigit(text[0]) {
			return text
		}
	}
	return ""
}
