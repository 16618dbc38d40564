package docs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// claim is a reason to take a list for the description of a block's members.
type claim struct {
	*list
	rank rank
}

// rank orders the reasons, from the weakest.
type rank int

const (
	// byMembers: no other block has those members.
	byMembers rank = iota
	// byMention: the block's own entry names the list's subject.
	byMention
	byName
	// byLink: the block's own entry links to the list.
	byLink
	// byPath: the list names the block, and blocks above it that others of that name lack.
	byPath
)

// claimByMembers gives a list whose words name no block to the one that has its members.
func (d *describer) claimByMembers(l *list) {
	if l.about != nil || len(l.names) < 2 {
		return
	}
	found := best(d.all, l.likeness)
	// Many blocks have a name and a value.
	const telling = 4
	if len(found) > 0 && l.likeness(found[0]) >= 0.6 && (l.hits(found[0]) >= telling || !slices.ContainsFunc(found, func(b *block) bool { return b.stem != found[0].stem })) {
		for _, b := range found {
			b.lists = append(b.lists, claim{l, byMembers})
		}
	}
}

// claims returns every reason to take a list for a block, whose own entries are given, with the strongest first.
func (d *describer) claims(b *block, own []*entry) []claim {
	all := slices.Clone(b.lists)
	said := ""
	// The first entry is the surest.
	for _, e := range own[:min(1, len(own))] {
		said += e.rest
		for _, link := range e.item.Links {
			for _, l := range d.byAnchor[link] {
				// A link that was copied from another block is no reason to pass over this one's own list.
				if l.fits(b) && !slices.Contains(l.about, d.body) && (slices.Contains(l.about, b) || len(b.lists) == 0 || b.lists[0].rank < byName) {
					all = append(all, claim{l, byLink})
				}
			}
		}
	}
	for _, c := range all {
		if strings.Contains(c.lead, " same ") {
			said += " " + c.lead
		}
	}
	// A block with a list of its own may still have "the same fields as" another.
	if hasOwn := slices.ContainsFunc(all, func(c claim) bool { return c.rank >= byName }); !hasOwn || strings.Contains(said, " same ") {
		if d.phrases[said] == nil {
			d.phrases[said] = phrases(said)
		}
		mentioned := d.phrases[said]
		for _, l := range d.lists {
			if l.fits(b) && slices.ContainsFunc(l.titles, func(title string) bool {
				// A page may call the block `filter`, where the schema has include_filter and exclude_filter.
				isLike := !hasOwn && l.about == nil && l.likeness(b) >= 0.5 && (strings.Contains(b.stem, title) || strings.Contains(title, b.stem))
				return isLike || mentioned[title] && title != b.stem && !slices.Contains(l.about, d.body) && !slices.ContainsFunc(l.about, b.isAbove)
			}) {
				all = append(all, claim{l, byMention})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y claim) int {
		return cmp.Or(cmp.Compare(y.rank, x.rank), cmp.Compare(y.likeness(b), x.likeness(b)))
	})
	return all
}

func (b *block) isAbove(other *block) bool { return other.parent == b }

var refers = regexp.MustCompile(`(?i)\b(see|below|above|same|blocks?|objects?)\b`)

// phrases returns the stems of the runs of up to five words in those sentences of a text that refer to a block. In others
// a block's name is only a word, as in "the body follows the headers".
func phrases(text string) map[string]bool {
	all := map[string]bool{}
	for sentence := range strings.SplitSeq(text, ". ") {
		if !refers.MatchString(sentence) {
			continue
		}
		words := strings.Fields(sentence)
		for i := range words {
			for end := i + 1; end <= min(len(words), i+5); end++ {
				all[stem(strings.Join(words[i:end], ""))] = true
			}
		}
	}
	return all
}

// choose returns the entries for a block's members, and the position of the list that has most. after is that of its parent's.
func (d *describer) choose(b *block, own []*entry, after int) (entries []*entry, position int) {
	claims := d.claims(b, own)
	if len(claims) == 0 {
		return nil, unknown
	}
	first := claims[0]
	rivals := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return c.rank != first.rank || c.likeness(b) != first.likeness(b) || !c.repeats(first.list)
	})
	if len(rivals) > 1 && (len(first.about) > 1 || first.rank < byName) {
		next := d.nextAfter(b, rivals, after)
		if next == nil {
			return agreed(rivals), unknown
		}
		first = *next
	}
	// Further lists may add to it, as the attributes of a block do to its arguments.
	taken := []*list{first.list}
	for _, c := range claims {
		isOnlyCandidate := c.rank >= byName && len(d.byStem[b.stem]) == 1
		isAnothers := c.rank != byMention && c.likeness(b) < c.greatestLikeness
		if c.rank >= min(first.rank, byMention) && !slices.Contains(taken, c.list) && (isOnlyCandidate || !isAnothers && !slices.ContainsFunc(taken, c.repeats)) {
			taken = append(taken, c.list)
		}
	}
	for _, l := range taken {
		entries = append(entries, l.entries...)
	}
	return entries, first.position
}

// nextAfter returns, of several lists for blocks of one name, the one that follows the list of b's parent. It returns nil
// unless the page is in that order: no other such parent comes before that list, and one does before the next.
func (d *describer) nextAfter(b *block, rivals []claim, after int) *claim {
	i := slices.IndexFunc(rivals, func(c claim) bool { return c.position > after })
	if i < 0 || after == unknown {
		return nil
	}
	hasParentIn := func(from, to int) bool {
		return slices.ContainsFunc(d.byStem[b.stem], func(other *block) bool {
			return other != b && slices.ContainsFunc(other.parent.lists, func(c claim) bool { return c.position >= from && c.position < to })
		})
	}
	if hasParentIn(after+1, rivals[i].position) || i+1 < len(rivals) && !hasParentIn(rivals[i].position, rivals[i+1].position) {
		return nil
	}
	return &rivals[i]
}

// agreed returns the entries that all the lists have word for word.
func agreed(lists []claim) []*entry {
	return slices.DeleteFunc(slices.Clone(lists[0].entries), func(e *entry) bool {
		return slices.ContainsFunc(lists[1:], func(c claim) bool {
			return !slices.ContainsFunc(c.entries, func(other *entry) bool { return other.path[0] == e.path[0] && other.description() == e.description() })
		})
	})
}
