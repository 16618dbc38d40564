package hints

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

func spell(value any) string {
	text, _ := json.Marshal(value) // it came from gen.hcl or from JSON
	return string(text)
}

// valueProblem says why a server would refuse a JSON value, with the source's names, for a type. It calls the value what.
func valueProblem(t *model.Type, value any, what string) string {
	takes := func(forms ...model.Form) bool { return slices.Contains(forms, t.Form) }
	switch v := value.(type) {
	case bool:
		if takes(model.Bool) {
			return enumProblem(t, value, what)
		}
	case int64:
		if takes(model.Number, model.Int, model.Int32, model.IntOrString, model.Quantity) {
			return cmp.Or(rangeProblem(t.Limits, float64(v), what), enumProblem(t, value, what))
		}
	case float64:
		if takes(model.Number) {
			return cmp.Or(rangeProblem(t.Limits, v, what), enumProblem(t, value, what))
		}
	case string:
		if takes(model.String, model.IntOrString, model.Quantity, model.Duration, model.Time) {
			return cmp.Or(textProblem(t, v, what), enumProblem(t, value, what))
		}
	case []any:
		if t.IsSequence() {
			return cmp.Or(countProblem(t, len(v), what), itemsProblem(t, v, what))
		}
	case map[string]any:
		if takes(model.Map, model.Object) {
			return cmp.Or(countProblem(t, len(v), what), entriesProblem(t, v, what))
		}
	}
	if takes(model.Any) && value != nil {
		return ""
	}
	return fmt.Sprintf("%s is not of the type %s. Write a value that is.", what, t)
}

func rangeProblem(limits model.Limits, n float64, what string) string {
	switch {
	case limits.Minimum != nil && n < *limits.Minimum:
		return fmt.Sprintf("%s is below the minimum, %s. Write at least that.", what, spell(*limits.Minimum))
	case limits.Maximum != nil && n > *limits.Maximum:
		return fmt.Sprintf("%s is above the maximum, %s. Write at most that.", what, spell(*limits.Maximum))
	default:
		return ""
	}
}

func enumProblem(t *model.Type, value any, what string) string {
	if len(t.Limits.Values) > 0 && !slices.Contains(t.Limits.Values, value) {
		return fmt.Sprintf("%s is not in the enum. Write one of %s.", what, spell(t.Limits.Values))
	}
	return ""
}

func textProblem(t *model.Type, text, what string) string {
	length := int64(utf8.RuneCountInString(text))
	matches, _ := regexp.MatchString(t.Limits.Pattern, text) // config has compiled it
	if _, err := time.Parse(time.RFC3339, text); t.Form == model.Time && err != nil {
		matches = false
	}
	switch {
	case length < t.Limits.MinLength, t.Limits.MaxLength != nil && length > *t.Limits.MaxLength:
		return fmt.Sprintf("%s has %d characters, which min_length or max_length rules out. Change one of the two.", what, length)
	case !matches && t.Limits.Pattern == t.Form.Limits().Pattern:
		return fmt.Sprintf("%s is not a %s. Write one.", what, t.Form)
	case !matches:
		return fmt.Sprintf("%s does not match the pattern %s. Change one of the two.", what, t.Limits.Pattern)
	default:
		return ""
	}
}

func countProblem(t *model.Type, n int, what string) string {
	if int64(n) < t.MinItems || t.MaxItems != nil && int64(n) > *t.MaxItems {
		return fmt.Sprintf("%s has %d items, which the limits on its items rule out. Write as many as they allow.", what, n)
	}
	return ""
}

func itemsProblem(t *model.Type, items []any, what string) string {
	seen := map[string]bool{}
	for i, item := range items {
		if problem := valueProblem(t.Elem, item, fmt.Sprintf("%s[%d]", what, i)); problem != "" {
			return problem
		}
		identity := spell(item)
		if members, ok := item.(map[string]any); ok && len(t.Keys) > 0 {
			identity = ""
			for _, key := range t.Keys {
				identity += spell(members[key]) + ","
			}
		}
		if seen[identity] && t.ListType() != "" {
			return fmt.Sprintf("%s[%d] repeats an earlier item. Remove it.", what, i)
		}
		seen[identity] = true
	}
	return ""
}

func entriesProblem(t *model.Type, entries map[string]any, what string) string {
	if t.Elem == nil && t.Struct == nil {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		of := t.Elem
		if of == nil {
			f := t.Struct.Field(key)
			if f == nil || !f.Settable || f.IsSecretRef() {
				return fmt.Sprintf("%s has %q, which is no member that spec holds as a value.%s", what, key, memberAdvice(key, t.Struct))
			}
			of = f.Type
		}
		if problem := valueProblem(of, entries[key], what+"."+key); problem != "" {
			return problem
		}
	}
	if t.Struct != nil {
		for _, f := range t.Struct.Fields {
			// A server checks a default before it has filled in those below.
			if _, has := entries[f.Name]; !has && f.Settable && f.Required {
				return fmt.Sprintf("%s lacks %q, which is required. Add it.", what, f.Name)
			}
		}
	}
	return ""
}

func memberAdvice(name string, s *model.Struct) string {
	var names []string
	for _, f := range s.Fields {
		if f.Name != name {
			names = append(names, f.Name)
		}
	}
	return cmp.Or(diag.DidYouMean(name, slices.Values(names)), " Write the source's own names.")
}
