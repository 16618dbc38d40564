package docs

import (
	"cmp"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// describer gives the fields of one resource the entries of its page, from the top down.
type describer struct {
	*blocks
	lists []*list
	// byAnchor holds the lists that each anchor leads to, unless it stands in several places.
	byAnchor map[string][]*list
	texts    map[*model.Field]string
	// phrases holds what that function gave for each text, since a large resource has one block in thousands of places.
	phrases map[string]map[string]bool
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
	d := &describer{
		blocks: newBlocks(r.Body), byAnchor: map[string][]*list{}, texts: map[*model.Field]string{},
		phrases: map[string]map[string]bool{}, dotted: map[*model.Field]*entry{},
	}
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

// block describes the members of b by some entries, of which the first for each name wins. They are from the list at a position.
func (d *describer) block(b *block, entries []*entry, position int) {
	// below holds the entries that are indented under a block's own, and following those that only come after it.
	own, below, following := map[string][]*entry{}, map[string][]*entry{}, map[string][]*entry{}
	var last *block
	var lastIn *list
	var take func(entries []*entry)
	take = func(entries []*entry) {
		for _, e := range entries {
			name := e.path[len(e.path)-1]
			switch f := b.Field(name); {
			case len(e.path) > 1 && d.takeDotted(b, e):
			case len(e.path) > 1 && stem(e.path[len(e.path)-2]) != b.stem:
			case last != nil && e.in == lastIn && last.Field(name) != nil && (f == nil || slices.ContainsFunc(own[name], func(other *entry) bool { return other.in == e.in })):
				following[last.name] = append(following[last.name], e)
			case f != nil:
				own[name], last, lastIn = append(own[name], e), b.children[name], e.in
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
			d.block(child, slices.Concat(below[f.Name], lists, following[f.Name]), at)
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
