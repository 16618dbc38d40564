package suggest

import (
	"regexp"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	replaces = regexp.MustCompile(`(?i)^\W*(changing|updating|modifying) (this|it|the value)( (value|field|argument|attribute|parameter|property|setting|option))?( after \w+)? (will )?` +
		`(creates?|forces?|recreates?|re-creates?|replaces?|triggers?|causes?|results? in)\b.*(\bnew\b|re-?creat|replace)|` +
		`^\W*(changing|updating|modifying) this( \w+)? (will )?(re-?creates?|replaces?) the resource|` +
		`^\W*(forces?[ -]?new( resource)?|forces (a )?(new resource|replacement|re-?creation)|immutable|(this \w+ |it )?cannot be (changed|updated|modified)( after \w+| once \w+)?)\W*$`)
	// sometimes matches a replacement that only some changes force.
	sometimes = regexp.MustCompile(`(?i)\b(if|when|unless|except|from|only|may|might)\b`)
)

// immutable proposes to refuse a change that would replace the resource.
func immutable(f field) *Hint {
	sentence := f.sentenceWith(replaces)
	// What is said of a block may hold only for adding and removing it.
	if sentence == "" || sometimes.MatchString(sentence) || f.Type.Leaf().Struct != nil || f.Pending != nil && f.Pending.Immutable != nil || f.Facts != nil && f.Facts.ForceNew {
		return nil
	}
	return &Hint{line: "immutable = true", source: sentence, onField: func(to *settings.Field) {
		to.Immutable = &model.Given[bool]{Value: true, Range: to.Range}
	}}
}
