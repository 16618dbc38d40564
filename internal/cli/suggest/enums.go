package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

const (
	quoted = "(?:`\"[^\"`\n]*\"`|\"[^\"\n]*\"|`[^`\n]*`|'[^'\n]*')"
	bare   = `-?[A-Za-z0-9](?:[\w.+/-]*\w)?`
	// aside is a remark on one value, such as "(default)".
	aside     = `(?: \([^()]*\))?`
	separator = `(?:,? (?:and|or) |, ?| \| )`
	valueList = `(?:` + quoted + `|` + bare + `)` + aside + `(?:` + separator + `(?:` + quoted + `|` + bare + `)` + aside + `)*`
)

var (
	// leadIn matches the words that say a list is whole, which "can be" does not. Its group has those that announce a
	// list, and so may have plain words after them.
	leadIn = regexp.MustCompile(`(?i)\b(?:((?:available|valid|possible|allowed|accepted|acceptable|supported) (?:values|options|types)(?: are)?|(?:must|can|may) be one of|^one of)(?: the following(?: values)?)?|` +
		`(?:must|can|may) (?:either be|be either)|must be|either|available \w+s\b:):?[ \n]`)
	inSentence = regexp.MustCompile(`^\[?(` + valueList + `)\]?(?:\)?\.?\s*$|\)?\.\s|\n)`)
	onlyAList  = regexp.MustCompile(`^\s*(` + quoted + `(?:` + separator + quoted + `)+|-?[0-9]+(?:, ?-?[0-9]+)+)\.?\s*$`)
	oneValue   = regexp.MustCompile(`(` + quoted + `|` + bare + `)` + aside + `(?:` + separator + `|$)`)
	bullet     = regexp.MustCompile(`^[-*] (` + quoted + `)(?:$|:| [-–(:A-Z])`)
	// A list that is open, or that holds only in some cases, or whose values may be joined, is no enum.
	openEnded = regexp.MustCompile(`(?i)(comma|space)[- ](separated|delimited)|separated by|combination|\betc\b|also (be|accept|support|allow)|or any\b|\b(other|custom|additional) values?\b|` +
		`(for|see) (a |the )?(full|complete|current|up.to.date) list|\bwildcard|\bempty\b|case.insensitive|not case.sensitive|\bdepend(s|ing) on\b`)
	conditional = regexp.MustCompile(`(?i)^(if|when|for|with|unless)\b|\b(if|when|e\.g|for example)\b`)
	defaultIs   = regexp.MustCompile(`(?i)\bdefaults?(?: value)?(?: is| to|:) (` + quoted + `)`)
	// pattern matches a value that stands for many, as <name>, 1-12 and aes-NNN do.
	pattern = regexp.MustCompile(`[<{"` + "`" + `]|\.\.|^[0-9]+ ?- ?[0-9]+$|[a-z]-([A-Z])[A-Z]+(-|$)`)
	// constant matches a value that no sentence would hold by chance.
	constant  = regexp.MustCompile(`\b[A-Z][A-Z0-9]+(_[A-Z0-9]+)+\b`)
	plainWord = regexp.MustCompile(`^[A-Z]?[a-z]+$`)
)

// enum proposes the values that a description lists, unless anything else in the docs casts doubt on them.
func enum(f field) *Hint {
	leaf := f.Type.Leaf()
	// What is said of a map may be about its keys.
	if leaf.Limits.Values != nil || !slices.Contains([]model.Form{model.String, model.Number, model.Int, model.Int32}, leaf.Form) || strings.Contains(f.Type.String(), "map(") {
		return nil
	}
	var values []string
	source := ""
	for _, text := range f.texts {
		found, sentence := listed(text, leaf.Form == model.String)
		if found != nil && values != nil && !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(values))) {
			return nil
		} else if values == nil {
			values, source = found, sentence
		}
	}
	if values == nil || f.contradicts(values) {
		return nil
	}
	var given []any
	var spelled []string
	for _, value := range values {
		n, err := strconv.ParseInt(value, 10, 32)
		switch {
		case slices.Contains(given, any(value)) || leaf.Form != model.String && slices.Contains(given, any(n)):
		case leaf.Form == model.String:
			given, spelled = append(given, value), append(spelled, diag.Quote(value))
		case err != nil:
			return nil
		default:
			given, spelled = append(given, n), append(spelled, strconv.FormatInt(n, 10))
		}
	}
	return &Hint{line: "enum = [" + strings.Join(spelled, ", ") + "]", source: source, onField: func(to *settings.Field) {
		to.Enum = &model.Given[[]any]{Value: given, Range: to.Range}
	}}
}

func unquote(value string) (text string, wasQuoted bool) {
	for len(value) > 1 && strings.ContainsAny(value[:1], "\"`'") && value[0] == value[len(value)-1] {
		value, wasQuoted = value[1:len(value)-1], true
	}
	return value, wasQuoted
}

// listed returns the values that a text lists, and the sentence that does so.
func listed(text string, isText bool) (values []string, sentence string) {
	if m := onlyAList.FindStringSubmatch(text); m != nil {
		return split(m[1], isText, false), text
	}
	announced := 0
	for _, s := range sentences(text) {
		for _, at := range leadIn.FindAllStringSubmatchIndex(s.text, -1) {
			announces, rest := at[2] >= 0, text[s.start+min(at[1], len(s.text)):]
			var found []string
			if m := inSentence.FindStringSubmatch(rest); m != nil {
				found = split(m[1], isText, announces)
			}
			// One value is a list only after "values". "Either" is about a few, and before many only means "such as".
			const few = 3
			if lead := strings.ToLower(s.text[at[0]:at[1]]); len(found) == 1 && !strings.Contains(lead, "values") || len(found) > few && strings.Contains(lead, "either") {
				found = nil
			}
			if found == nil && announces {
				found = bulleted(strings.TrimLeft(rest, "\n"))
			}
			if announces || found != nil {
				announced++
			}
			if found != nil && !conditional.MatchString(s.text[:at[0]]) {
				values, sentence = found, s.text
			}
		}
	}
	if announced != 1 {
		return nil, ""
	}
	return values, sentence
}

// split returns the values of a list. All must be quoted or none, and plain words are values only if the list is announced.
func split(list string, isText, announced bool) (values []string) {
	quotes, plain, numbers := 0, 0, 0
	for _, m := range oneValue.FindAllStringSubmatch(list, -1) {
		value, wasQuoted := unquote(m[1])
		if _, err := strconv.ParseFloat(value, 64); wasQuoted {
			quotes++
		} else if err == nil {
			numbers++
		} else if plainWord.MatchString(value) {
			plain++
		}
		if values = append(values, value); pattern.MatchString(value) {
			return nil
		}
	}
	switch {
	case quotes == len(values):
	case quotes > 0, isText && (numbers > 0 || len(values) < 2), plain > 0 && !announced:
		return nil
	}
	// "From 1 and 10" is written "valid values are 1 and 10" often enough.
	if !isText && len(values) == 2 && strings.Contains(list, " and ") {
		return nil
	}
	return values
}

// bulleted returns the values of a list with an item for each, which must be the rest of a text.
func bulleted(text string) (values []string) {
	for line := range strings.SplitSeq(text, "\n") {
		m := bullet.FindStringSubmatch(line)
		if m == nil {
			return nil
		}
		value, _ := unquote(m[1])
		if values = append(values, value); pattern.MatchString(value) {
			return nil
		}
	}
	if len(values) < 2 {
		return nil
	}
	return values
}

// contradicts reports whether the docs show or name a value that is not among some, or say that there are more.
func (f field) contradicts(values []string) bool {
	unlisted := func(value string) bool { return !slices.Contains(values, value) }
	for _, text := range f.texts {
		if openEnded.MatchString(text) {
			return true
		}
		for _, m := range defaultIs.FindAllStringSubmatch(text, -1) {
			if value, _ := unquote(m[1]); unlisted(value) {
				return true
			}
		}
	}
	for _, v := range f.shown {
		if text, _ := v.Scalar.(string); !v.Open && v.Scalar != nil && unlisted(cmp.Or(text, model.Spell(v.Scalar))) {
			return true
		}
	}
	// "Only valid if action is REDIRECT_TO_URL or REDIRECT_PREFIX", of another field, tells of a value that the list lacks.
	for _, text := range f.beside {
		for _, s := range sentences(text) {
			if _, after, names := strings.Cut(strings.ReplaceAll(s.text, "`", ""), f.Name+" is "); names {
				named := constant.FindAllString(after, -1)
				if slices.ContainsFunc(named, unlisted) && slices.ContainsFunc(named, func(value string) bool { return !unlisted(value) }) {
					return true
				}
			}
		}
	}
	// "One of `a` or `b`" may say which fields to set.
	return len(values) > 1 && slices.Contains(values, f.Name) && !slices.ContainsFunc(values, func(value string) bool { return f.holder.Field(value) == nil })
}
