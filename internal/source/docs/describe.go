package docs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// describer gives the fields of one resource the entries of its page, from the top down.
type describer struct {
	*blocks
	lists []*list
	// byAnchor holds the lists that each anchor leads to, or nil where it stands in several places.
	byAnchor map[string][]*list
	texts    map[*model.Field]string
	// dotted holds the entries with a path, which serve if the field has no entry of its own.
	dotted map[*model.Field]*entry
}

// A list's position counts from 0. These stand for the top of the page, and for a list that could not be told.
const (
	start   = -1
	unknown = -2
)

// describe returns what a page says of the fields of a resource. It leaves out a field if it is in doubt.
func describe(r *model.Resource, sections []section) map[*model.Field]string {
	d := &describer{blocks: newBlocks(r.Body), byAnchor: map[string][]*list{}, texts: map[*model.Field]string{}, dotted: map[*model.Field]*entry{}}
	d.body.name = r.Terraform.Name
	d.lists = d.readLists(sections)
	defined := map[string]int{}
	for _, s := range sections {
		for _, anchor := range slices.Compact(slices.Sorted(slices.Values(s.Anchors))) {
			defined[anchor]++
		}
	}
	for _, l := range d.lists {
		for _, anchor := range l.anchors {
			if defined[anchor] == 1 {
				d.byAnchor[anchor] = append(d.byAnchor[anchor], l)
			}
		}
		d.claimByMembers(l)
	}
	var entries []*entry
	for _, c := range d.body.lists {
		entries = append(entries, c.entries...)
	}
	d.block(d.body, entries, start)
	for f, e := range d.dotted {
		d.texts[f] = cmp.Or(d.texts[f], e.withValues())
	}
	d.takeStrays()
	return d.texts
}

// takeStrays describes a field whose entry stands in the wrong list, if no other field or entry has its name.
func (d *describer) takeStrays() {
	fields, entries := map[string][]*model.Field{}, map[string][]*entry{}
	for _, b := range append(d.all, d.body) {
		for _, f := range b.Fields {
			fields[f.Name] = append(fields[f.Name], f)
		}
	}
	for _, l := range d.lists {
		for _, e := range l.entries {
			if entries[e.path[0]] = append(entries[e.path[0]], e); l.about == nil {
				// It may be of a block that the schema lacks.
				delete(fields, e.path[0])
			}
		}
	}
	for name, all := range entries {
		if len(all) == 1 && len(all[0].path) == 1 && len(fields[name]) == 1 && d.texts[fields[name][0]] == "" && all[0].isArgument() {
			d.texts[fields[name][0]] = all[0].description()
		}
	}
}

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

// block describes the members of b by some entries, of which the first for each name wins. They are from the list at a position.
func (d *describer) block(b *block, entries []*entry, position int) {
	own, below := map[string][]*entry{}, map[string][]*entry{}
	var last *block
	var take func(entries []*entry)
	take = func(entries []*entry) {
		for _, e := range entries {
			name := e.path[len(e.path)-1]
			switch f := b.Field(name); {
			case len(e.path) > 1 && d.takeDotted(b, e):
			case len(e.path) > 1 && stem(e.path[len(e.path)-2]) != b.stem:
			case last != nil && last.Field(name) != nil && (f == nil || own[name] != nil):
				// The members of a block follow its entry with no indent.
				below[last.name] = append(below[last.name], e)
			case f != nil:
				own[name], last = append(own[name], e), b.children[name]
				if last != nil {
					below[name] = append(below[name], e.below...)
				}
				if e.holdsSiblings(b, last) {
					take(e.below)
				}
			case e.holdsSiblings(b, nil) && e.below[0].isArgument():
				// It heads some fields, as "`metric` monitors:" does.
				take(e.below)
			}
		}
	}
	take(entries)
	for _, f := range b.Fields {
		child := b.children[f.Name]
		// An item such as "`mode` is set to x" only happens to start with the name.
		slices.SortStableFunc(own[f.Name], func(x, y *entry) int { return cmp.Compare(y.separators(), x.separators()) })
		for _, e := range own[f.Name] {
			switch {
			case d.texts[f] != "":
			case child != nil || e.holdsSiblings(b, nil):
				d.texts[f] = e.description()
			default:
				d.texts[f] = e.withValues()
			}
		}
		if child != nil {
			lists, at := d.choose(child, own[f.Name], position)
			d.block(child, append(slices.Clip(below[f.Name]), lists...), at)
		}
	}
}

// holdsSiblings reports whether the items below an entry are other members of b, indented by mistake. child is the entry's block.
func (e *entry) holdsSiblings(b, child *block) bool {
	return len(e.below) > 0 && !slices.ContainsFunc(e.below, func(below *entry) bool {
		return b.Field(below.path[0]) == nil || child != nil && child.Field(below.path[0]) != nil
	})
}

func (d *describer) takeDotted(b *block, e *entry) bool {
	for _, name := range e.path[:len(e.path)-1] {
		if b = b.children[name]; b == nil {
			return false
		}
	}
	f := b.Field(e.path[len(e.path)-1])
	if f != nil && d.dotted[f] == nil {
		d.dotted[f] = e
	}
	return f != nil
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
		mentioned := phrases(said)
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

// phrases returns the stems of a text's runs of up to five words.
func phrases(text string) map[string]bool {
	all, words := map[string]bool{}, strings.Fields(text)
	for i := range words {
		for end := i + 1; end <= min(len(words), i+5); end++ {
			all[stem(strings.Join(words[i:end], ""))] = true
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
		isAnothers := c.rank != byMention && slices.ContainsFunc(c.about, func(other *block) bool { return c.likeness(other) > c.likeness(b) })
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
