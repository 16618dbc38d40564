package lock

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

const restore = "Restore it from version control; if you delete it instead, names may change"

// conflictLine returns the number of the first line that marks a merge conflict, or 0.
func conflictLine(text []byte) (number int) {
	for line := range bytes.Lines(text) {
		number++
		switch first, _, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" ")); string(first) {
		case "<<<<<<<", "=======", ">>>>>>>":
			return number
		}
	}
	return 0
}

// shapes holds what each keyword takes. Names go into code and paths, so they are checked as overrides are.
var shapes = func() map[string][]*regexp.Regexp {
	var (
		text     = regexp.MustCompile(``)
		folder   = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
		typeName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
		goName   = regexp.MustCompile(`^[A-Z]\w*$`)
		dashed   = regexp.MustCompile(`^\w[\w-]*$`)
	)
	return map[string][]*regexp.Regexp{
		"schema": {text, text, text, text}, "docs": {text, text, text, text}, "crds": {text, text, text, text}, "package": {text, folder, text}, "resource": {text, text},
		"kind": {typeName, text}, "plural": {dashed, text}, "type": {typeName, text, text}, "twin": {typeName},
		"use": {text, typeName}, "name": {text, dashed, text}, "go_name": {text, goName, text}, "const": {text, goName},
		"known": {text, text}, "digest": {text}, "with": {regexp.MustCompile(`^(` + withKnownTypes + `|` + withGroupShare + `)$`)},
	}
}()

// Parse parses a lock file. Errors complete a sentence that starts with its name.
func Parse(text []byte) (*Lock, error) {
	if line := conflictLine(text); line > 0 {
		return nil, fmt.Errorf("has a merge conflict on line %d. Take the side that has been released (git checkout --ours or --theirs), and run kindgen generate, which adds what the other side needs",
			line)
	}
	p := parser{Lock: New()}
	number, started := 0, false
	for line := range strings.Lines(string(text)) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if !started {
			version, err := strconv.Atoi(strings.TrimPrefix(line, "format "))
			if err == nil && version > format {
				return nil, fmt.Errorf("has format %d, and this kindgen reads format %d. Upgrade kindgen", version, format)
			}
			if started = version == format; !started {
				break
			}
		} else if err := p.line(line); err != nil {
			return nil, fmt.Errorf("line %d: %w. %s", number, err, restore)
		}
	}
	if !started {
		return nil, errors.New("does not start with a format line, so it is not a lock that kindgen wrote. " + restore)
	}
	return p.Lock, nil
}

// parser remembers the resource and the type that lines belong to.
type parser struct {
	*Lock
	resource *Resource
	current  *Type
	members  Members
}

func words(line string) ([]string, error) {
	var all []string
	for line != "" {
		word, rest, _ := strings.Cut(line, " ")
		if line[0] == '"' {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, errors.New("its quotes do not pair up")
			}
			word, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			rest = line[len(quoted):]
		}
		all, line = append(all, word), strings.TrimLeft(rest, " ")
	}
	return all, nil
}

func (p *parser) line(line string) error {
	all, err := words(line)
	if err != nil {
		return err
	}
	keyword, w := all[0], all[1:]
	shape := shapes[keyword]
	if shape == nil || len(w) < len(shape) || len(w) > len(shape) && keyword != "type" {
		return fmt.Errorf("%.40q is not a line of a lock", line)
	}
	for i, pattern := range shape {
		if !pattern.MatchString(w[i]) {
			return fmt.Errorf("%q is not a valid name", w[i])
		}
	}

	switch keyword {
	case "schema", "docs", "crds":
		all := map[string]model.Provenances{"schema": p.Schemas, "docs": p.Docs, "crds": p.CRDs}[keyword]
		all[model.SavedFile{Label: w[0], File: w[1]}] = model.Provenance{Source: w[2], Version: w[3]}
	case "package":
		p.Packages[w[0]] = Name{w[1], w[2]}
	case "resource":
		p.resource, p.current = &Resource{Members: NewMembers(), Types: map[string]*Type{}}, nil
		p.Resources[ResourceKey{w[1], w[0]}], p.members = p.resource, p.resource.Members
	default:
		if p.resource == nil || p.current == nil && (keyword == "twin" || keyword == "const" || keyword == "digest") {
			return fmt.Errorf("%s is out of place", keyword)
		}
		p.inResource(keyword, w)
	}
	return nil
}

func (p *parser) inResource(keyword string, w []string) {
	switch keyword {
	case "kind":
		p.resource.Kind = Name{w[0], w[1]}
	case "plural":
		p.resource.Plural = Name{w[0], w[1]}
	case "type":
		p.current = &Type{Default: w[1], ObservationName: w[0] + ObservationSuffix, Path: w[2:], Members: NewMembers(), Constants: map[string]string{}}
		p.resource.Types[w[0]], p.members = p.current, p.current.Members
	case "twin":
		p.current.ObservationName = w[0]
	case "digest":
		p.current.Digest = w[0]
	case "const":
		p.current.Constants[w[0]] = w[1]
	case "use":
		p.members.Uses[w[0]] = w[1]
	case "known":
		p.members.Known[w[0]] = w[1]
	case "with":
		typing := &p.resource.Typing
		typing.KnownTypes, typing.ShareInGroup = typing.KnownTypes || w[0] == withKnownTypes, typing.ShareInGroup || w[0] == withGroupShare
	case "name":
		p.members.JSONNames[w[0]] = Name{w[1], w[2]}
	case "go_name":
		p.members.GoNames[w[0]] = Name{w[1], w[2]}
	}
}
