package suggest

import (
	"regexp"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// A wrong hint refuses valid objects, so each clue in this package must leave little doubt.

var (
	port    = regexp.MustCompile(`(^|_)ports?(_(number|range))?(_(min|max|start|end|from|to))?$`)
	counted = regexp.MustCompile(`(^|_)(counts?|ttl|ids?|index|replicas|retries|attempts|mtu|asn|vlan|vni|bytes|bits|serial|generation|revision|prefixlen|length|number|ip_version|codes?|position|seconds|[km]bps|mb|(volume|disk|batch|page)_size|max_age|priority|as)$|^(num|number_of)_`)
	// whole matches what a description says only of a whole number.
	whole = regexp.MustCompile(`(?i)\b(integer|whole number|int(32|64)|(the|a|maximum|minimum|max|min|total) number of|^number of|how many|quota|count of|` +
		`(in|of) \W?(\(?milli)?(seconds|minutes|days|bytes|(kilo|mega|mebi)bytes|[km]i?b|kbps)|(port|AS|version) number)\b`)
	fractionName = regexp.MustCompile(`cpu|gpu|core|performance|score|average|avg|mean|percent|ratio($|_)|rate($|_)|float|double|decimal|fraction|factor|multiplier|threshold|capacity|units?$|cost|price|amount|value$|per_second|throughput|hours|_[gt]b$`)
	fractionText = regexp.MustCompile(`(?i)\b(v?cpus?|gpus?|score|average|mean|percent(age)?|ratio|rate|float(ing.point)?|double|decimal|fraction(al)?|per second|threshold|number of hours)\b|(^|[^\w.])-?[0-9]*\.[0-9]+($|[^\w.]|\.$|\. )`)
	// version matches a number with a point that is no fraction.
	version = regexp.MustCompile(`(?i)version[^.]{0,12}[0-9]+\.[0-9.]+`)
)

func snake(name string) string { return words.Lower(name, "_") }

// integer proposes a type for a number that counts things.
func integer(f field) *Hint {
	if f.Type.Leaf().Form != model.Number {
		return nil
	}
	name := snake(f.Name)
	if fractionName.MatchString(name) || fractionText.MatchString(version.ReplaceAllString(strings.Join(f.texts, " "), "")) {
		return nil
	}
	for _, v := range f.shown {
		if _, isFraction := v.Scalar.(float64); isFraction {
			return nil
		}
	}
	sentence := f.sentenceWith(whole)
	switch {
	case port.MatchString(name) && !strings.Contains(strings.ToLower(sentence), "quota"):
		return typeHint(model.Int32, "Its name is that of a port.")
	case sentence != "":
		return typeHint(model.Int, sentence)
	case counted.MatchString(name):
		return typeHint(model.Int, "Its name is that of a whole number.")
	default:
		return nil
	}
}

var (
	jsonName = regexp.MustCompile(`(^|_)(json|policy_document)$`)
	jsonText = regexp.MustCompile(`jsonencode|\bJSON[- ](encoded|formatted|string|document|object)\b|\bvalid JSON[ .]|\b(as|in) JSON(\.| format)`)
	notJSON  = regexp.MustCompile(`(?i)yaml|xml|base64|ndjson|jsonata|\b(url|arn)\b|\bpath\b|\bfile|either|\bor (a |an )?(plain|string|text|json)|\b(if|when) `)
)

// json proposes that a string which holds JSON be written as JSON.
func json(f field) *Hint {
	if f.Type.Form != model.String || !f.Type.Limits.IsZero() || f.Default != nil {
		return nil
	}
	name, all, source := snake(f.Name), strings.Join(f.texts, " "), ""
	if jsonName.MatchString(name) {
		source = "Its name is that of JSON text."
	} else if strings.Contains(all, "JSON") || strings.Contains(all, "jsonencode") {
		source = f.sentenceWith(jsonText)
	}
	if source == "" || notJSON.MatchString(strings.ReplaceAll(name, "_", " ")+" "+all) {
		return nil
	}
	return typeHint(model.Any, source)
}
