package naming

import (
	"regexp"
	"strings"

	"github.com/kindgen/kindgen/internal/words"
)

// The rules here are part of the public contract: changing one renames the types of a new repository. They know only plurals
// that end in s, since a wrong singular, such as metadatum, is worse than a plural.
var (
	notPlural   = regexp.MustCompile(`^(.?.|.*(ss|us|sis|lytics|series|species)|alias|atlas|axis|bias|canvas|chaos|contains|equals|ec?[cfk]s|ebs|jenkins|kubernetes|lens|news|postgres|prometheus|rds|redis|sas|sms|s[nq]s|windows|.*[^s])$`)
	endsInIe    = regexp.MustCompile(`(cookie|movie|^tie)s$`)
	endsInEs    = regexp.MustCompile(`(ss|x|sh|zz|[^a]ch|[eo]ach|tach|^alias|status|^bus|virus)es$`)
	irregularEs = strings.NewReplacer("indices", "index", "matrices", "matrix", "analyses", "analysis", "vertices", "vertex")
)

// singular returns a field's name with its last word in the singular.
func (s speller) singular(name string) string {
	parts := words.Split(name)
	if len(parts) == 0 {
		return name
	}
	last := &parts[len(parts)-1]
	word := strings.ToLower(*last)
	stem := strings.TrimSuffix(word, "s")
	switch {
	case s[word] != "", word == "nats":
		return name
	case s[stem] != "", word == "skus":
		*last = stem
	case notPlural.MatchString(word):
		return name
	case irregularEs.Replace(word) != word:
		*last = irregularEs.Replace(word)
	case strings.HasSuffix(word, "ies") && !endsInIe.MatchString(word):
		*last = strings.TrimSuffix(word, "ies") + "y"
	case endsInEs.MatchString(word):
		*last = strings.TrimSuffix(word, "es")
	default:
		*last = (*last)[:len(stem)]
	}
	return strings.Join(parts, "_")
}

// itemLabel returns the words that a field, by its name, lends to the name of a type that it has.
func (n *namer) itemLabel(t *goType, field string) string {
	if n.singularItems && t.listedIn[field] {
		return n.singular(field)
	}
	return field
}

// recordedPath returns a path as the lock's default for a type spells it. That shows when singular_items changes, but not when
// a bump makes a list of an object.
func (n *namer) recordedPath(path []string) []string {
	if !n.singularItems {
		return path
	}
	spelled := make([]string, len(path))
	for i, field := range path {
		spelled[i] = n.singular(field)
	}
	return spelled
}
