package clients

import (
	"bytes"
	"go/format"
	"regexp"
	"slices"
	"strings"
	"sync"

	applygen "k8s.io/code-generator/cmd/applyconfiguration-gen/generators"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"
)

// The generators parse a template for each line that they write, and gofmt then parses the line. Yet what they write for
// a member of a struct depends only on the shape of its type, and a provider has a few dozen shapes. So a generator runs
// once for each shape, on a struct with that one member and with holes for names, and the formatted result is a stencil.

const (
	structHole = "ZzHoleS"
	memberHole = "ZzHoleM"
	jsonHole   = "ZzHoleJ"
	leafHole   = "ZzHoleL"
	docHole    = "ZzHoleD"
)

var hole = regexp.MustCompile(`ZzHole[A-Z]`)

// pattern is text in pieces, of which every second is a hole.
type pattern []string

func newPattern(text string) (p pattern) {
	start := 0
	for _, at := range hole.FindAllStringIndex(text, -1) {
		p, start = append(p, text[start:at[0]], text[at[0]:at[1]]), at[1]
	}
	return append(p, text[start:])
}

// filling is what goes in the holes.
type filling struct{ structName, member, json, leaf string }

func (p pattern) write(to *bytes.Buffer, f filling) {
	for _, piece := range p {
		switch piece {
		case structHole:
			piece = f.structName
		case memberHole:
			piece = f.member
		case jsonHole:
			piece = f.json
		case leafHole:
			piece = f.leaf
		}
		to.WriteString(piece)
	}
}

// stencil is what one member adds to the text for a struct, at each of the places where members add any.
type stencil struct {
	places []pattern
	// leaf is the type that the leaf hole stood for, if there is one, and builder says that it is not the member's own
	// but the apply configuration for that.
	leaf    *types.Type
	builder bool
}

// shape is all that a generator may ask of a member.
type shape struct {
	// form spells the pointers, slices and maps, and a leaf from outside the API.
	form, tagOptions string
	// These are for a leaf of the same package. Only one with encoded members gets a builder.
	kind                types.Kind
	assignable, encoded bool
}

func leafOf(t *types.Type) *types.Type {
	for t.Elem != nil && t.Name.Package == "" {
		t = t.Elem
	}
	return t
}

func jsonName(m types.Member) (name, options string) {
	name, options, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(m.Tags, `json:"`), `"`), ",")
	return name, options
}

func shapeOf(m types.Member, pkg string) shape {
	s := shape{form: m.Type.Name.Package + m.Type.Name.Name}
	_, s.tagOptions = jsonName(m)
	if leaf := leafOf(m.Type); leaf.Name.Package == pkg {
		s.form, _, _ = strings.Cut(s.form, pkg)
		s.kind, s.assignable = leaf.Kind, leaf.IsAssignable()
		s.encoded = slices.ContainsFunc(leaf.Members, func(m types.Member) bool { return m.Tags != "" })
	} else if leaf.Name.Package != "" {
		// A go_type is one type in each universe, but not the same in all.
		s.kind = leaf.Kind
	}
	return s
}

// stencils holds those of one generator.
type stencils struct {
	// before holds, for each place where members add text, what starts the text after it. An empty one is the end.
	before []string
	patch  patcher

	mu sync.Mutex
	// frame is the text for a struct with no members, cut at the places.
	frame   []string
	framed  []pattern
	byShape map[shape]*stencil
}

// probe returns the formatted text for t as it would be with these members, and the last type that it names.
func (s *stencils) probe(g generator.Generator, t *types.Type, members ...types.Member) (text string, leaf *types.Type) {
	stand := &types.Type{Name: types.Name{Package: t.Name.Package, Name: structHole}, Kind: types.Struct, Members: members, CommentLines: []string{docHole}}
	c := &generator.Context{Namers: namer.NameSystems{
		"raw": rawNamer{namerFunc(func(named *types.Type) string {
			if named == stand || named.Name.Package == "" {
				return named.Name.Name
			}
			leaf = named
			return leafHole
		})},
		"public": namerFunc(func(named *types.Type) string { return structHole + strings.TrimPrefix(named.Name.Name, t.Name.Name) }),
	}}
	text = formattedText(g, c, stand, s.patch)
	return text, leaf
}

// formattedText returns what g writes for t, after the patch, if there is one, and gofmt. After an error there is no text and so
// no stencil: the generator then writes the real type itself, and meets the error again.
func formattedText(g generator.Generator, c *generator.Context, t *types.Type, patch patcher) string {
	const clause = "package p\n\n"
	written := bytes.NewBufferString(clause)
	if g.GenerateType(c, t, written) != nil {
		return ""
	}
	source := written.Bytes()
	if patch != nil {
		source, _ = patch(source, t)
	}
	formatted, _ := format.Source(source)
	return strings.TrimPrefix(string(formatted), clause)
}

// forStruct returns the stencil of each member of t, or false if the generator does not write as stencils need.
func (s *stencils) forStruct(g generator.Generator, t *types.Type) ([]*stencil, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byShape == nil {
		s.byShape = map[shape]*stencil{}
		s.cutFrame(g, t)
	}
	all := make([]*stencil, len(t.Members))
	for i, m := range t.Members {
		key := shapeOf(m, t.Name.Package)
		if _, ok := s.byShape[key]; !ok && s.frame != nil {
			s.byShape[key] = s.cut(g, t, m)
		}
		all[i] = s.byShape[key]
	}
	return all, s.frame != nil && !slices.Contains(all, nil)
}

func (s *stencils) cutFrame(g generator.Generator, t *types.Type) {
	text, _ := s.probe(g, t)
	var frame []string
	for _, start := range s.before {
		at := strings.Index(text, start)
		if start == "" {
			at = len(text)
		} else if at < 0 {
			return
		}
		frame, text = append(frame, text[:at]), text[at:]
	}
	s.frame = slices.Concat(frame, []string{text})
	for _, piece := range s.frame {
		s.framed = append(s.framed, newPattern(piece))
	}
}

// cut returns what a member adds to the frame.
func (s *stencils) cut(g generator.Generator, t *types.Type, m types.Member) *stencil {
	_, options := jsonName(m)
	text, leaf := s.probe(g, t, types.Member{Name: memberHole, Type: m.Type, Tags: `json:"` + jsonHole + "," + options + `"`})
	st := &stencil{leaf: leaf, builder: leaf != nil && leaf.Name.Name == leafOf(m.Type).Name.Name+applygen.ApplyConfigurationTypeSuffix}
	text, ok := strings.CutPrefix(text, s.frame[0])
	for _, next := range s.frame[1:] {
		at := strings.LastIndex(text, next)
		if !ok || at < 0 {
			return nil
		}
		st.places, text = append(st.places, newPattern(text[:at])), text[at+len(next):]
	}
	return st
}
