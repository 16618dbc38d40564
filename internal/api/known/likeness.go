package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// Many structs could hold an object such as {name, value}. These rules tell whether its author meant one of them.

const (
	// So many members of the right names and types are no accident. Fewer need other signs.
	manyMembers = 6
	// With no descriptions, all of a struct that has this many are a sign too, and so are fewMembers of an atomic one.
	someMembers, fewMembers = 5, 3
	// sameSummary is the percentage of their words that two descriptions share if one is a rewording of the other.
	sameSummary = 70
)

// likeness is how much an object looks like a struct.
type likeness struct {
	*goStruct
	fit
	// shared counts the members of both, foreign those of the object alone, and missing those of the struct alone that an
	// older Kubernetes had too.
	shared, foreign, missing int
	// hasDescriptions says that the object's members have any, and described that most are Kubernetes' own. wording is how
	// close they are, in tenths.
	hasDescriptions, described bool
	wording                    int
	// named says that the object's field has a name that Kubernetes gives to fields of this type.
	named bool
	// atomic says that server-side apply replaces the object whole, as it does Kubernetes' references and selectors.
	atomic bool
	// unexplained counts the words of the struct's name that the object's path does not have, less those that it has.
	unexplained int
}

// summary returns the words of a description's first sentence.
func summary(description string) map[string]bool {
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(description), " "), ". ")
	all := map[string]bool{}
	for _, word := range words.Split(sentence) {
		all[strings.ToLower(word)] = true
	}
	return all
}

// overlap returns the percentage of all their words that two summaries share.
func overlap(a, b map[string]bool) int {
	both := 0
	for word := range a {
		if b[word] {
			both++
		}
	}
	return 100 * both / max(1, len(a)+len(b)-both)
}

// stems returns a name's words, in lower case and with no s at their ends, each between spaces.
func stems(name string) string {
	return strings.ReplaceAll(" "+words.Lower(name, " ")+" ", "s ", " ")
}

func compareLooks(leaf *model.Type, s *goStruct, fit fit, path []string) likeness {
	l, same, object := likeness{goStruct: s, fit: fit, atomic: leaf.Atomic}, 0, leaf.Struct
	for _, f := range object.Fields {
		own := s.members[f.Name]
		if l.hasDescriptions = l.hasDescriptions || f.Description != ""; own == nil {
			l.foreign++
			continue
		}
		percent := overlap(summary(f.Description), own.summary)
		if l.shared, l.wording = l.shared+1, l.wording+percent; percent >= sameSummary {
			same++
		}
	}
	l.described, l.wording = 2*same > l.shared, l.wording/l.shared/10
	for _, name := range s.names {
		if object.Field(name) == nil && !slices.Contains(later, s.members[name].id) && (s.Name != "ObjectMeta" || slices.Contains(embeddedMetadata, name)) {
			l.missing++
		}
	}
	field, typeWords := stems(path[len(path)-1]), strings.Fields(stems(s.Name))
	// One word, such as options or spec, is too common to point to a small struct, unless that is called much the same.
	l.named = strings.HasSuffix(field, stems(s.Name)) || slices.ContainsFunc(s.heldIn, func(name string) bool {
		common := len(words.Split(name)) == 1 && (len(typeWords) > 2 || name == "spec" || name == "status")
		return strings.HasSuffix(field, stems(name)) && !common
	})
	for _, word := range typeWords {
		if l.unexplained++; strings.Contains(stems(strings.Join(path, " ")), " "+word+" ") {
			l.unexplained -= 2
		}
	}
	return l
}

// resembles reports whether a reader might take the object for the struct, and so wonder why it is not.
func (l likeness) resembles() bool {
	return l.shared > l.foreign && (l.isRecognized() || l.shared >= l.missing && (l.described && l.Name != "RoleRef" || l.named))
}

// isRecognized reports whether the object is the struct, of some version of Kubernetes or as an operator has cut it down.
func (l likeness) isRecognized() bool {
	switch {
	case l.shared < l.missing:
		return false
	case l.Name == "RoleRef":
		// Its members and their descriptions are those of any reference.
		return l.named && l.missing == 0
	case l.described:
		return true
	case strings.HasSuffix(l.Name, "Status"):
		// Operators report on their own workloads in the same words.
		return l.missing == 0 && l.shared >= manyMembers
	default:
		return l.shared >= manyMembers || l.missing == 0 && !l.cut && (l.named || !l.hasDescriptions && (l.shared >= someMembers || l.atomic && l.shared >= fewMembers))
	}
}

// compare puts the likelier first.
func (l likeness) compare(other likeness) int {
	rank := map[bool]int{true: 0, false: 1}
	return cmp.Or(
		rank[l.isRecognized()]-rank[other.isRecognized()], l.foreign-other.foreign, l.missing-other.missing, other.wording-l.wording,
		rank[l.named]-rank[other.named], l.unexplained-other.unexplained, cmp.Compare(l.String(), other.String()),
	)
}
