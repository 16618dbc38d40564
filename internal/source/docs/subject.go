package docs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// block is the body of a resource, or an object at one path in it.
type block struct {
	*model.Struct
	// name is empty for the body, which has no parent.
	name, stem string
	parent     *block
	children   map[string]*block
	// lists holds those that are about it by their own words.
	lists []claim
}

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
}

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

// stem returns a name as it is compared: "Cross Region Rules" is cross_region_rule.
func stem(name string) string {
	s := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
	if rest, ok := strings.CutSuffix(s, "ies"); ok {
		return rest + "y"
	}
	return strings.TrimRight(s, "es")
}

// blocks is all the blocks of a resource.
type blocks struct {
	body   *block
	all    []*block
	byStem map[string][]*block
}

func newBlocks(body *model.Struct) *blocks {
	bs := &blocks{body: &block{Struct: body}, byStem: map[string][]*block{}}
	for queue := []*block{bs.body}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for _, f := range b.Fields {
			if held := f.Type.Leaf().Struct; held != nil {
				child := &block{Struct: held, name: f.Name, stem: stem(f.Name), parent: b}
				if b.children == nil {
					b.children = map[string]*block{}
				}
				b.children[f.Name], queue = child, append(queue, child)
				bs.all, bs.byStem[child.stem] = append(bs.all, child), append(bs.byStem[child.stem], child)
			}
		}
	}
	return bs
}

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	// introduction matches the words with which a sentence leads to a block's members.
	introduction = regexp.MustCompile(`(?i):$|\b(supports?|exports?|contains?|following|blocks?|objects?|arguments|attributes|consists|accepts|takes)\b`)
	// aBlock matches a sentence that is surely about a block, and not about the resource.
	aBlock = regexp.MustCompile("(?i)^((the|an?|each|every) )?(nested |optional |required )?`[\\w.-]+` ((configuration|config|nested) )?(block|object|supports?|contains|exports|is a list)")
	// theBody matches the headings and sentences that lead to a resource's own fields.
	theBody = regexp.MustCompile(`(?i)^((the )?(arguments?|attributes?)( references?)?|schema|required|optional|read.only):?$|^(in addition|this (resource|data source) )`)
	// filler is what headings have beside a block's name.
	filler = regexp.MustCompile(`(?i)\b(nested|schema|for|the|an?|each|(configuration|config) (blocks?|options)|blocks?|objects?|arguments?|attributes?|reference|supports?|exports?|contains?|following|fields|options|details)\b|[:()]`)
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

// endsIn reports whether a block's path ends in some stems, and whether that is all of it.
func (b *block) endsIn(path []string) (ends, whole bool) {
	for _, name := range slices.Backward(path) {
		if b.parent == nil || b.stem != name {
			return false, false
		}
		b = b.parent
	}
	return true, b.parent == nil
}

// place is what a sentence and the headings above it say of where a block is.
type place struct {
	// nesting holds the stems of the headings that name a block, and names every stem that they or the sentence mention.
	nesting []string
	names   map[string]bool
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
	ends, whole := b.endsIn(path)
	_, isNested := b.endsIn(p.nesting)
	switch {
	case whole && (len(path) > 1 || p.isPath):
		return wholePath
	case ends && isNested && len(p.nesting) > 1:
		return nestedHeadings
	case ends:
		score = pathEnd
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
	paths, at := bs.mentions(text), place{names: map[string]bool{}, isPath: isPath}
	if len(paths) == 0 {
		return nil, byName
	}
	for _, path := range slices.Concat(paths, bs.mentions(strings.Join(headings, " ` "))) {
		for _, name := range path {
			at.names[name] = true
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

var sentenceEnd = regexp.MustCompile(`[.!?] +[A-Z` + "`]")

// leadSentences returns the sentences before a list that may introduce it, from the nearest.
func leadSentences(lead []string) (sentences []string) {
	for _, paragraph := range lead {
		start := 0
		for _, at := range sentenceEnd.FindAllStringIndex(paragraph, -1) {
			sentences, start = append(sentences, paragraph[start:at[0]]), at[1]-1
		}
		sentences = append(sentences, paragraph[start:])
	}
	slices.Reverse(sentences)
	return slices.DeleteFunc(sentences, func(s string) bool { return !introduction.MatchString(s) })
}

// titlesOf returns the stems of the names that a sentence or a heading gives its subject.
func titlesOf(text string) (titles []string) {
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		if path := pathOf(m[1]); len(path) > 0 {
			titles = append(titles, stem(path[len(path)-1]))
		}
	}
	if titles == nil {
		titles = []string{stem(filler.ReplaceAllString(text, ""))}
	}
	return slices.DeleteFunc(titles, func(title string) bool { return len(title) < 3 })
}

// readLists returns a page's sections, each with the blocks that its own words say it is about.
func (bs *blocks) readLists(sections []section) (lists []*list) {
	for i, s := range sections {
		l := &list{position: i, entries: entriesOf(s.Items), names: map[string]bool{}, anchors: s.Anchors, rank: byName}
		for _, e := range l.entries {
			l.names[e.path[0]] = true
		}
		if len(l.names) == 0 || explainsExample(s.Headings) {
			continue
		}
		if len(s.Lead) > 0 {
			l.lead = s.Lead[len(s.Lead)-1]
		}
		previous := &list{position: -1}
		if len(lists) > 0 && slices.Equal(s.Headings, sections[lists[len(lists)-1].position].Headings) && !s.Fresh {
			previous = lists[len(lists)-1]
		}
		bs.findSubject(l, s, previous)
		for _, b := range l.about {
			b.lists = append(b.lists, claim{l, l.rank})
		}
		lists = append(lists, l)
	}
	return lists
}

var aboutFields = regexp.MustCompile(`(?i)\b(arguments?|attributes?|schema|block)\b`)

// explainsExample reports whether a list stands among the examples. Some pages put all their headings below that one.
func explainsExample(headings []string) bool {
	return len(headings) > 0 && strings.HasPrefix(strings.ToLower(headings[0]), "example") && !slices.ContainsFunc(headings[1:], aboutFields.MatchString)
}

// findSubject asks the sentences before a list, then its heading, and then the list before it under that heading.
func (bs *blocks) findSubject(l *list, s section, previous *list) {
	heading, inBody := "", l.hits(bs.body)
	if len(s.Headings) > 0 {
		heading = s.Headings[len(s.Headings)-1]
	}
	names := func(text string, isPath bool) bool {
		found, r := bs.named(l, text, s.Headings, isPath)
		if len(found) == 0 {
			return false
		}
		// "If `tls` is set, these are needed too:" names a block, and goes on with the resource's own fields.
		likeliest := best(found, l.likeness)[0]
		isSubject := aBlock.MatchString(text) || text == heading || strings.Contains(text, "block")
		if hits := l.hits(likeliest); !isSubject && hits <= inBody || hits < inBody && l.likeness(likeliest) < 0.5 {
			return false
		}
		l.about, l.rank, l.titles = found, r, titlesOf(text)
		return true
	}
	isPath := strings.HasPrefix(heading, "Nested Schema for")
	if isPath && names(heading, true) {
		return
	}
	leads := leadSentences(s.Lead)
	if !s.Fresh && previous.about == nil && len(leads) == 0 {
		l.titles, l.anchors = previous.titles, previous.anchors
	}
	for _, lead := range leads {
		switch {
		case theBody.MatchString(lead) && (heading == "" || theBody.MatchString(heading)) && !strings.Contains(lead, "`"):
			l.about = []*block{bs.body}
			return
		case names(lead, false):
			return
		case aBlock.MatchString(lead) && !strings.Contains(lead, "`"+bs.body.name+"`"):
			if !s.Fresh || !names(heading, false) {
				l.titles = titlesOf(lead)
			}
			return
		}
	}
	generic := heading == "" || theBody.MatchString(heading)
	switch {
	case previous.position < 0 && generic && (len(s.Headings) < 2 || theBody.MatchString(s.Headings[len(s.Headings)-2])):
		l.about = []*block{bs.body}
	case previous.position < 0 && generic && names(s.Headings[len(s.Headings)-2], false):
	case previous.position < 0 && !generic && names(heading, false):
	case eachOfThem.MatchString(l.lead) && bs.listedIn(previous, l):
	case len(previous.about) > 0 && l.hits(previous.about[0]) >= inBody && l.fits(previous.about[0]) && !l.repeats(previous):
		l.about, l.rank, l.titles, l.anchors = previous.about, previous.rank, previous.titles, previous.anchors
	case !isPath && l.fits(bs.body) && !slices.ContainsFunc(bs.all, func(b *block) bool { return l.hits(b) > inBody || l.hits(b) == inBody && l.likeness(b) > 0.6 }):
		l.about = []*block{bs.body}
	case len(leads) > 0 && (generic || !s.Fresh):
		l.titles = titlesOf(leads[0])
	case l.titles == nil:
		l.titles = titlesOf(heading)
	}
}

var eachOfThem = regexp.MustCompile(`^(?i)(each|all|both|these)\b`)

// listedIn takes a list to be about the blocks that the one before it has entries for, if it fits any.
func (bs *blocks) listedIn(previous, l *list) bool {
	for _, holder := range previous.about {
		for _, e := range previous.entries {
			if b := holder.children[e.path[0]]; b != nil && l.fits(b) {
				l.about, l.rank = append(l.about, b), byMention
			}
		}
	}
	return l.about != nil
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
