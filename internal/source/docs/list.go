package docs

// list is a section, and what it has been found to be about.
type list struct {
	position int
	entries  []*entry
	names    map[string]bool
	// lead is the last paragraph before it.
	lead string
	// titles are the stems of what it calls its subject, whether or not a block has that name.
	titles, anchors []string
	// about holds the blocks that its own words name.
	about []*block
	rank  rank
	// greatestLikeness is that to the one of them that it is most like.
	greatestLikeness float64
}

// hits counts the list's names that are members of a block.
func (l *list) hits(b *block) (n int) {
	for _, f := range b.Fields {
		if l.names[f.Name] {
			n++
		}
	}
	return n
}

// fits reports whether a list could be about a block. It may list values, members of members, or fields that are gone, too.
func (l *list) fits(b *block) bool {
	hits := l.hits(b)
	return hits > 0 && (2*hits >= len(l.names) || 4*hits >= 3*len(b.Fields))
}

// likeness is 1 if the list has exactly the block's members, and 0 if it has none of them.
func (l *list) likeness(b *block) float64 {
	hits := l.hits(b)
	return float64(hits) / float64(max(1, len(l.names)+len(b.Fields)-hits))
}

// repeats reports whether half or more of a list's names are in another, so that they cannot both be about one block.
func (l *list) repeats(other *list) bool {
	n := 0
	for name := range l.names {
		if other.names[name] {
			n++
		}
	}
	return 2*n >= len(l.names)
}
