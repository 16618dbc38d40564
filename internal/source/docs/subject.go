package docs

import (
	"regexp"
	"slices"
	"strings"
)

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
			l.names[e.path[0]], e.in = true, l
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
			b.lists, l.greatestLikeness = append(b.lists, claim{l, l.rank}), max(l.greatestLikeness, l.likeness(b))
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
