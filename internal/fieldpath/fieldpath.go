// Package fieldpath parses the labels of field blocks and matches them, one segment at a time, against a tree.
package fieldpath

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strings"
)

// maxSegments lets a State be one word.
const maxSegments = 63

// Pattern is a parsed label: names joined by dots, where * matches within a segment, {a,b} either name, ** any
// number of segments, and a backslash makes the next character plain.
type Pattern struct {
	text     string
	segments []segment
	glob     bool
}

type segment struct {
	name     string
	glob     *regexp.Regexp
	anyDepth bool
}

// Parse parses a label.
func Parse(label string) (*Pattern, error) {
	p := &Pattern{text: label}
	for _, text := range split(label) {
		s, err := parseSegment(text)
		if err != nil {
			return nil, err
		}
		p.segments = append(p.segments, s)
		p.glob = p.glob || s.anyDepth || s.glob != nil
	}
	if len(p.segments) > maxSegments {
		return nil, fmt.Errorf("it has more than %d segments", maxSegments)
	}
	return p, nil
}

func split(label string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(label); i++ {
		switch label[i] {
		case '\\':
			i++
		case '.':
			parts = append(parts, label[start:i])
			start = i + 1
		}
	}
	return append(parts, label[start:])
}

func parseSegment(text string) (segment, error) {
	switch text {
	case "":
		return segment{}, errors.New("it has an empty segment")
	case "**":
		return segment{anyDepth: true}, nil
	}
	var name, expr strings.Builder
	var escaped, inBraces, glob bool
	for _, r := range text {
		switch {
		case escaped || !strings.ContainsRune(`\*{},[]`, r) || r == ',' && !inBraces:
			escaped = false
			name.WriteRune(r)
			expr.WriteString(regexp.QuoteMeta(string(r)))
		case r == '\\':
			escaped = true
		case r == '*':
			glob = true
			expr.WriteString(".*")
		case r == ',':
			expr.WriteString("|")
		case r == '{' && !inBraces:
			glob, inBraces = true, true
			expr.WriteString("(?:")
		case r == '}' && inBraces:
			inBraces = false
			expr.WriteString(")")
		case r == '[' || r == ']':
			return segment{}, errors.New("lists and maps add no segment, so leave the brackets out")
		default:
			return segment{}, errors.New("its braces do not pair up within one segment")
		}
	}
	switch {
	case escaped:
		return segment{}, errors.New("it ends in a backslash")
	case inBraces:
		return segment{}, errors.New("its braces do not pair up within one segment")
	case !glob:
		return segment{name: name.String()}, nil
	}
	re, err := regexp.Compile("(?s)^" + expr.String() + "$")
	return segment{glob: re}, err
}

var escaper = strings.NewReplacer(`\`, `\\`, ".", `\.`, "*", `\*`, "{", `\{`, "}", `\}`, "[", `\[`, "]", `\]`)

// Label returns the label that matches exactly this path.
func Label(path []string) string {
	escaped := make([]string, len(path))
	for i, name := range path {
		escaped[i] = escaper.Replace(name)
	}
	return strings.Join(escaped, ".")
}

// String returns the label as it was written.
func (p *Pattern) String() string { return p.text }

// IsGlob reports whether the pattern can match more than one path.
func (p *Pattern) IsGlob() bool { return p.glob }

// State is the set of segments that a match may have reached. Nothing below a zero State can match.
type State uint64

// Start returns the state at the root of a tree.
func (p *Pattern) Start() State { return p.skipEmpty(1) }

// Step returns the state one field further down.
func (p *Pattern) Step(s State, name string) State {
	var next State
	for ; s != 0; s &= s - 1 {
		i := bits.TrailingZeros64(uint64(s))
		if i == len(p.segments) {
			break
		}
		switch seg := p.segments[i]; {
		case seg.anyDepth:
			next |= 1 << i
		case seg.glob == nil && seg.name == name, seg.glob != nil && seg.glob.MatchString(name):
			next |= 2 << i
		}
	}
	return p.skipEmpty(next)
}

// Awaits returns the name that the next field must have for a match to go on from s, if there is only one.
func (p *Pattern) Awaits(s State) (name string, ok bool) {
	i := bits.TrailingZeros64(uint64(s))
	if s != 1<<i || i >= len(p.segments) || p.segments[i].anyDepth || p.segments[i].glob != nil {
		return "", false
	}
	return p.segments[i].name, true
}

// Matches reports whether the path that led to s matches the whole pattern.
func (p *Pattern) Matches(s State) bool { return s>>len(p.segments)&1 == 1 }

// skipEmpty lets each ** that s has reached match no segment.
func (p *Pattern) skipEmpty(s State) State {
	for i, seg := range p.segments {
		if seg.anyDepth && s>>i&1 == 1 {
			s |= 2 << i
		}
	}
	return s
}
