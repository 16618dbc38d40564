package docs

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// entry is an item that starts with a name, as that of a field does.
type entry struct {
	// path has one name, or several for an item such as `network.0.uuid`.
	path []string
	// rest is the item's text after the name.
	rest  string
	item  *item
	below []*entry
	// in is its list, unless it is below another entry.
	in *list
	// text is what description returns, once done is set.
	text string
	done bool
}

var (
	// A name with no backticks must have a separator after it, or nothing.
	bareName  = regexp.MustCompile(`^([a-z][a-z0-9_.]*)( ?[:(]| [-–—]|$)`)
	moreNames = regexp.MustCompile("^ ?(?:,|/|&|,? ?and|,? ?or) ?`")
)

// entriesOf returns an entry for each name that an item starts with. One item may describe several fields.
func entriesOf(items []item) (all []*entry) {
	for i := range items {
		it := &items[i]
		var names []string
		rest := it.Text
		for strings.HasPrefix(rest, "`") {
			name, after, _ := strings.Cut(rest[1:], "`")
			if names, rest = append(names, name), after; !strings.HasPrefix(rest, " -") && !strings.HasPrefix(rest, " (") {
				rest = rest[max(0, len(moreNames.FindString(rest))-1):]
			}
		}
		if names == nil {
			if m := bareName.FindStringSubmatch(rest); m != nil {
				names, rest = m[1:2], rest[len(m[1]):]
			}
		}
		below := entriesOf(it.Items)
		if names == nil {
			// It only heads a group, as "Required:" does.
			all = append(all, below...)
		}
		for _, name := range names {
			if path := pathOf(name); len(path) > 0 {
				all = append(all, &entry{path: path, rest: rest, item: it, below: below})
			}
		}
	}
	return all
}

// pathOf returns the names in a path such as a.0.b, a[*].b or a/b.
func pathOf(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(strings.Trim(text, " :"), func(r rune) bool { return strings.ContainsRune("./[]>", r) }), func(name string) bool {
		return strings.Trim(name, "0123456789#*% ") == ""
	})
}

var (
	// flag is what the schema says already, in the brackets before a description.
	flag = regexp.MustCompile(`^(?i)(\W*(optional|required|mandatory|computed|sensitive|read.only|write.only|output|deprecated|` +
		`strings?|numbers?|bool|booleans?|int|integers?|float|dynamic|objects?|blocks?|attributes|list|set|map|of|(min|max): \d+))+\W*( \(http\S+)?$`)
	startsWithFlag = regexp.MustCompile(`^(?i)\W*(optional|required|mandatory|computed|deprecated|default|forces?|string|number|bool|int|list|set|map|block|attributes|object|dynamic|output|sensitive|read.only|write.only)`)
	// pointer sends the reader elsewhere on the page, and means nothing without it.
	pointer = regexp.MustCompile(`(?i)\(see below[^()]*\)|,? as (documented|defined|described|detailed|specified) (below|above)\b|` +
		`(^|\. )((see|refer to) [^.:]{0,70}|([^.:]{0,60}(structure|blocks?|objects?|fields|arguments|options) (is |are )?)?(documented|detailed|described|defined) )(below|above)( for [^.:]{0,40})?(\.|$)|` +
		`\. [^.:,]{0,40} (documented|detailed|described|defined) (below|above)(\.|$)`)
	sameAsArgument = regexp.MustCompile(`^(?i)see (the )?arguments? reference`)
)

// description returns the entry's text, less what the schema says already and what points elsewhere on the page.
func (e *entry) description() string {
	if e.done {
		return e.text
	}
	text, notes := e.rest, ""
	for {
		text = strings.TrimLeft(text, " -–—:,.=\n")
		inside, after := bracketed(strings.TrimPrefix(text, "`"))
		if strings.HasPrefix(text, "`") {
			after = strings.TrimPrefix(after, "`")
		}
		if inside == "" || !startsWithFlag.MatchString(inside) {
			break
		}
		parts := slices.DeleteFunc(strings.Split(inside, ", "), func(part string) bool { return part == "Optional" || part == "Required" || flag.MatchString(part) })
		if text = after; len(parts) > 0 {
			notes += " " + sentence(strings.Join(parts, ", "))
		}
	}
	if mayPoint(text) {
		if shorter := withoutPointers(text); shorter != "" || sameAsArgument.MatchString(text) || strings.HasPrefix(text, "(") {
			text = shorter
		}
	}
	if notes != "" && text != "" && !strings.ContainsAny(text[len(text)-1:], ".:!?") {
		text += "."
	}
	e.text, e.done = strings.TrimSpace(text+notes), true
	return e.text
}

func withoutPointers(text string) string {
	shorter := strings.TrimSpace(pointer.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '.' {
			return "."
		}
		return ""
	}))
	// One pointer takes the full stop that the next starts with.
	if shorter != text && mayPoint(shorter) {
		return withoutPointers(shorter)
	}
	return shorter
}

func mayPoint(text string) bool {
	return strings.Contains(text, "below") || strings.Contains(text, "above")
}

// bracketed returns what is in the round brackets that a text starts with, if it does, and what follows them.
func bracketed(text string) (inside, after string) {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case depth == 0:
			return "", text
		case c == ')':
			if depth--; depth == 0 {
				return text[1:i], text[i+1:]
			}
		}
	}
	return "", text
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimRight(text[size:], ". ") + "."
}

// withValues returns the description with the items below it, which for a field with no members list its values.
func (e *entry) withValues() string {
	var b strings.Builder
	b.WriteString(e.description())
	var write func(items []item, indent string)
	write = func(items []item, indent string) {
		for _, it := range items {
			b.WriteString("\n" + indent + "- " + it.Text)
			write(it.Items, indent+"  ")
		}
	}
	write(e.item.Items, "")
	return strings.TrimSpace(b.String())
}

// isArgument reports whether the entry says that it is optional or required, as one for a value would not.
func (e *entry) isArgument() bool {
	rest := strings.TrimLeft(e.rest, " -–—:")
	return strings.HasPrefix(rest, "(Optional") || strings.HasPrefix(rest, "(Required")
}

// separators is 1 if a dash, a colon or a bracket parts the name from the text, and else 0.
func (e *entry) separators() int {
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(e.rest)); strings.ContainsRune("-–—:(", first) {
		return 1
	}
	return 0
}
