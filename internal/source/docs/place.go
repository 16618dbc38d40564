package docs

import (
	"slices"
	"strings"
)

// mentions returns the paths of stems that a text may name blocks by: its code, and those of its words that are a block's name.
func (bs *blocks) mentions(text string) (paths [][]string) {
	add := func(name string) {
		path := pathOf(name)
		for i := range path {
			path[i] = stem(path[i])
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		add(m[1])
	}
	const mostWords = 7
	words := strings.Fields(codeSpan.ReplaceAllString(text, " ` "))
	for i, word := range words {
		if strings.Contains(strings.TrimRight(word, "."), ".") {
			add(word)
			continue
		}
		for end := min(len(words), i+mostWords); end > i; end-- {
			if name := strings.Join(words[i:end], " "); !strings.Contains(name, "`") && bs.byStem[stem(name)] != nil {
				paths = append(paths, []string{stem(name)})
			}
		}
	}
	return paths
}

// place is what a sentence and the headings above it say of where a block is.
type place struct {
	// nesting holds the stems of the headings that name a block, and names every stem that they or the sentence mention.
	nesting []string
	names   map[string]bool
	// spelled holds the names in the sentence's code, by their stems.
	spelled map[string][]string
	// isPath says that a name alone is a whole path.
	isPath bool
}

// The scores of a block whose path has been spelled out. Each block above it that is only mentioned scores at most 1.
const (
	pathEnd = 1000 * (iota + 1)
	nestedHeadings
	wholePath
)

// score says how well a block answers to a path that a text has for it.
func (p place) score(b *block, path []string) (score float64) {
	// A resource may have both `rule` and `rules`.
	for at := b; at.parent != nil; at = at.parent {
		if names := p.spelled[at.stem]; names != nil && !slices.Contains(names, at.name) {
			score -= 0.01
		}
	}
	ends, whole := b.endsIn(path)
	_, isNested := b.endsIn(p.nesting)
	switch {
	case whole && (len(path) > 1 || p.isPath):
		return score + wholePath
	case ends && isNested && len(p.nesting) > 1:
		return score + nestedHeadings
	case ends:
		score += pathEnd
	}
	// The nearer a block is, the more it counts.
	for above, weight := b.parent, 1.0; above.parent != nil; above, weight = above.parent, weight*0.9 {
		if p.names[above.stem] && above.stem != b.stem {
			score += weight
		}
	}
	return score
}

// named returns the blocks that a text names and the list fits. Of several with one name, it keeps those that best answer
// to what the text and the headings say of the place.
func (bs *blocks) named(l *list, text string, headings []string, isPath bool) (found []*block, r rank) {
	paths, at := bs.mentions(text), place{names: map[string]bool{}, spelled: map[string][]string{}, isPath: isPath}
	if len(paths) == 0 {
		return nil, byName
	}
	for _, path := range slices.Concat(paths, bs.mentions(strings.Join(headings, " ` "))) {
		for _, name := range path {
			at.names[name] = true
		}
	}
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		for _, name := range pathOf(m[1]) {
			at.spelled[stem(name)] = append(at.spelled[stem(name)], name)
		}
	}
	for _, heading := range headings {
		if titles := titlesOf(heading); len(titles) == 1 && bs.byStem[titles[0]] != nil {
			at.nesting = append(at.nesting, titles[0])
		}
	}
	r, most := byName, 0
	for _, path := range paths {
		fitting := slices.DeleteFunc(slices.Clone(bs.byStem[path[len(path)-1]]), func(b *block) bool { return !l.fits(b) })
		candidates := best(fitting, func(b *block) float64 { return at.score(b, path) })
		if len(candidates) < len(fitting) || len(candidates) > 0 && at.score(candidates[0], path) > pathEnd || len(path) > 1 {
			r = byPath
		}
		for _, b := range candidates {
			if most = max(most, l.hits(b)); !slices.Contains(found, b) {
				found = append(found, b)
			}
		}
	}
	// One text may serve blocks that differ by a member or two, but a block that has far fewer of the names is another sort.
	found = slices.DeleteFunc(found, func(b *block) bool { return 4*l.hits(b) < 3*most && l.hits(b) < len(b.Fields) })
	// In "the rule block of policy", policy only says where.
	above := map[*block]bool{}
	for _, b := range found {
		for p := b.parent; p != nil; p = p.parent {
			above[p] = above[p] || p.stem != b.stem && l.hits(b) >= l.hits(p)
		}
	}
	return slices.DeleteFunc(found, func(b *block) bool { return above[b] }), r
}

// best returns the things with the highest score.
func best[T any](all []T, score func(T) float64) (top []T) {
	var most float64
	for _, one := range all {
		switch s := score(one); {
		case top == nil || s > most:
			top, most = []T{one}, s
		case s == most:
			top = append(top, one)
		}
	}
	return top
}
