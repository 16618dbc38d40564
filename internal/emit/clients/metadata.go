package clients

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"
)

// The apply configuration of every kind has the same twenty methods for its TypeMeta and ObjectMeta, and writing those would be a
// sixth of a run. So the generator writes them once. It is then shown each kind with nothing in the two, and the methods are put back.

// metaMethods is their formatted text, with holes.
type metaMethods struct {
	once sync.Once
	// setters stands before the method ensureMeta, and getters at the end. Both are empty if the generator does not write so.
	setters, getters string
	// leaves holds the imported types that they name, in order.
	leaves []*types.Type
}

const (
	ensureMeta   = ") ensureObjectMetaApplyConfigurationExists() {"
	metaBuilders = "k8s.io/client-go/applyconfigurations/meta/v1"
)

func isMeta(m types.Member) bool { return m.Embedded }

// hollow returns a kind whose embedded structs have no members.
func hollow(kind *types.Type) *types.Type {
	t := *kind
	t.Members = slices.Clone(t.Members)
	for i, m := range t.Members {
		if isMeta(m) {
			t.Members[i].Type = &types.Type{Name: m.Type.Name, Kind: m.Type.Kind}
		}
	}
	return &t
}

// beforeEnsureMeta returns where that method starts in formatted text, or -1.
func beforeEnsureMeta(text string) int {
	// A description, which may hold any text, comes earlier.
	at := strings.LastIndex(text, ensureMeta)
	if at < 0 {
		return -1
	}
	return strings.LastIndex(text[:at], "\n") + 1
}

func leafName(i int) string { return fmt.Sprintf("%s%d_", leafHole, i) }

func (m *metaMethods) cut(g generator.Generator, kind *types.Type) {
	stand := &types.Type{Name: kind.Name, Kind: types.Struct, Members: slices.DeleteFunc(slices.Clone(kind.Members), func(m types.Member) bool { return !isMeta(m) })}
	named := func(t *types.Type) string {
		if t.Name.Package == "" {
			return t.Name.Name
		}
		i := slices.IndexFunc(m.leaves, func(leaf *types.Type) bool { return leaf.Name == t.Name })
		if i < 0 {
			i, m.leaves = len(m.leaves), append(m.leaves, t)
		}
		return leafName(i)
	}
	public := namerFunc(func(t *types.Type) string {
		if rest, ok := strings.CutPrefix(t.Name.Name, kind.Name.Name); ok && t.Name.Package != metaBuilders {
			return structHole + rest
		}
		return t.Name.Name
	})
	c := &generator.Context{Namers: namer.NameSystems{"raw": rawNamer{namerFunc(named)}, "public": public, "singularKind": public}}
	short, whole := formattedText(g, c, hollow(stand), nil), formattedText(g, c, stand, nil)
	if at := beforeEnsureMeta(short); at >= 0 && strings.HasPrefix(whole, short[:at]) {
		if setters, getters, found := strings.Cut(whole[at:], short[at:]); found {
			m.setters, m.getters = setters, getters
		}
	}
}

// generate has g write a kind. restore then completes the formatted text.
func (m *metaMethods) generate(g generator.Generator, c *generator.Context, kind *types.Type, w io.Writer) (restore func([]byte) ([]byte, error), err error) {
	m.once.Do(func() { m.cut(g, kind) })
	// The generator writes no method for a member with the name of one in the metadata.
	if m.setters == "" || slices.ContainsFunc(kind.Members, func(own types.Member) bool { return strings.Contains(m.setters, ") With"+own.Name+"(") }) {
		return nil, g.GenerateType(c, kind, w)
	}
	// The corrected name systems know a kind by its address.
	short, names := hollow(kind), namer.NameSystems{}
	for system, n := range c.Namers {
		names[system] = namerFunc(func(t *types.Type) string {
			if t == short {
				t = kind
			}
			return n.Name(t)
		})
	}
	err = g.GenerateType(&generator.Context{Namers: names}, short, w)
	pairs := []string{structHole, kind.Name.Name}
	for i, leaf := range m.leaves {
		pairs = append(pairs, leafName(i), c.Namers["raw"].Name(leaf))
	}
	fill := strings.NewReplacer(pairs...)
	return func(text []byte) ([]byte, error) {
		at := beforeEnsureMeta(string(text))
		if at < 0 {
			return nil, changed("kindgen must add the methods for metadata to an apply configuration, and finds no place for them")
		}
		return slices.Concat(text[:at], []byte(fill.Replace(m.setters)), text[at:], []byte(fill.Replace(m.getters))), nil
	}, err
}
