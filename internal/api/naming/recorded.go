package naming

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// lockKey returns a resource's key. Two blocks can select one resource into one group; the later gets a number.
func lockKey(group string, r *model.Resource, seen map[lock.ResourceKey]int) lock.ResourceKey {
	key := lock.ResourceKey{Group: group, Name: r.Name}
	if r.Published != nil || r.Superseded != nil {
		key.Name += "/" + r.Version
	}
	if seen[key]++; seen[key] > 1 {
		key.Name += "/" + strconv.Itoa(seen[key])
	}
	return key
}

// samePackage reports whether a key may be of the candidate's package: the key of a CRD, or of an older version, says its version.
func (c *candidate) samePackage(key lock.ResourceKey) bool {
	_, version, published := strings.Cut(key.Name, "/")
	return !published || version == c.Resource.Version
}

// stillValid reports whether a recorded name stands, given what the name would now be derived from.
func stillValid(recorded lock.Name, from string) bool {
	return recorded.Name != "" && (recorded.Default == from || recorded.Name == from)
}

// pluralSource returns what the plural comes from: an override, the CRD, or the kind.
func (c *candidate) pluralSource() string {
	if c.published {
		return c.Plural
	}
	return c.Resource.GivenPlural.Or(c.Name)
}

// keepKinds gives the recorded kinds their names, unless gen.hcl now asks for others.
func (n *namer) keepKinds(candidates []*candidate, names claims) {
	var newPlural []*candidate
	keep := func(c *candidate, k kindNames) {
		claimsOf := kindClaims
		if c.published {
			claimsOf = goClaims
		}
		wanted := claimsOf(&k)
		if _, _, found := names.conflict(wanted); !found {
			names.take(c.Resource, wanted)
			*c.kindNames, c.kept = k, true
			c.nameBody()
		}
	}
	withKind := func(c *candidate) kindNames {
		k := *c.kindNames
		if k.GoName = c.recorded.Kind.Name; !c.published {
			setKind(&k, k.GoName)
		}
		return k
	}
	for _, c := range candidates {
		if c.recorded == nil || !stillValid(c.recorded.Kind, c.usual) || len(c.recorded.Kind.Name) > maxKind && !c.published {
			continue
		}
		switch k, plural := withKind(c), c.recorded.Plural; {
		case plural.Name == "" || plural.Default != (&candidate{kindNames: &k}).pluralSource():
			newPlural = append(newPlural, c)
		case !c.published:
			k.setPlural(plural.Name)
			keep(c, k)
		default:
			k.GoPlural = exported(alphanumeric(plural.Name))
			keep(c, k)
		}
	}
	for _, c := range newPlural {
		keep(c, withKind(c))
	}
}

// keepTypes gives each recorded name to one type: of those that a recorded type has split into, the one that has not
// changed, if the lock can tell, or else the one at the path that gave the name.
func (n *namer) keepTypes(all []*goType, names claims) {
	all = slices.Clone(all)
	changed := func(t *goType) bool {
		return t.recorded == nil || t.recorded.Digest == "" || t.recorded.Digest != t.digest()
	}
	slices.SortStableFunc(all, func(a, b *goType) int {
		return cmp.Or(rank(changed(a))-rank(changed(b)), rank(!a.atRecordedPath)-rank(!b.atRecordedPath))
	})
	for _, t := range all {
		if t.recorded == nil || !n.stillNamed(t) {
			continue
		}
		if _, _, t.kept = t.claim(names, t.recorded.name, t.recorded.ObservationName); !t.kept {
			continue
		}
		if t.atRecordedPath && t.given == nil {
			t.path, t.from = t.recorded.Path, t.recorded.Default
		}
		if t.leaf.Enum != nil {
			for _, value := range t.leaf.Enum.Values {
				if constant := t.recorded.Constants[value]; constant != "" {
					names.take(t.kind.Resource, claimsIn(apiTypes, t.kind.Resource.Version, constant))
				}
			}
		}
	}
}

// digest stands for a type's own members or values, as Go has them.
func (t *goType) digest() string {
	hash := fnv.New32a()
	fmt.Fprintf(hash, "%q", t.memberNames())
	for _, f := range t.leaf.Members() {
		fmt.Fprint(hash, f.Type, f.ByValue)
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

// stillNamed reports whether what a type's recorded name came from is unchanged: its type_name, or else its kind and
// the spelling of its path.
func (n *namer) stillNamed(t *goType) bool {
	r := t.recorded
	switch {
	case t.given != nil:
		return t.given.Value == r.name
	case strings.HasPrefix(r.Default, givenMark):
		return false
	case t.kind.current != nil:
		return true
	case r.owner != t.kind.key:
		// It is below a type that several kinds share, and another of them now declares it.
		return true
	case !t.kind.kept:
		return false
	}
	return n.spellsPath(r.Default, t.kind, r.Path)
}

// spellsPath reports whether a name is that of a kind and some last segments of a path.
func (n *namer) spellsPath(name string, c *candidate, path []string) bool {
	path = n.recordedPath(path)
	for i := range slices.Backward(path) {
		if n.typeName(c.GoName, path[i:]) == name {
			return true
		}
	}
	return false
}

// becauseRecorded is the reason for an unusual name whose clash is gone.
const becauseRecorded = "the lock records that name"

// givenMark is the default of a type that has a type_name.
const givenMark = "type_name"

// record writes the group's names into the next lock.
func (n *namer) record(candidates []*candidate, types []*goType) {
	for _, c := range candidates {
		r := &lock.Resource{
			Kind: lock.Name{Name: c.Name, Default: c.usual}, Plural: lock.Name{Name: c.Plural, Default: c.pluralSource()},
			Members: n.of(c.Resource).recordMembers(c, c.Resource.Body), Types: map[string]*lock.Type{},
		}
		if c.published {
			r.Kind.Name, r.Plural.Name, r.Typing = c.GoName, c.GoPlural, c.Resource.Published.Typing
		}
		n.next.Resources[c.key] = r
	}
	for _, t := range types {
		if t.imported || t.Name == "" {
			continue
		}
		r := &lock.Type{Default: t.from, ObservationName: t.ObservationName, Path: t.path, Members: n.of(t.kind.Resource).recordMembers(t.kind, t.leaf.Struct), Constants: map[string]string{}}
		if t.kind.typing().ShareInGroup && (len(t.sites) > 1 || len(t.users) > 1) {
			r.Digest = t.digest()
		}
		if t.given != nil {
			r.Default = givenMark
		} else if !n.spellsPath(t.from, t.kind, t.path) {
			// The default is there to show when the kind or the spelling of the path changes.
			r.Default = n.typeName(t.kind.GoName, n.recordedPath(t.path[len(t.path)-1:]))
		}
		if e := t.leaf.Enum; e != nil {
			for i, value := range e.Values {
				r.Constants[value] = e.Constants[i]
			}
		}
		n.next.Resources[t.kind.key].Types[t.Name] = r
	}
}

func (n *namer) recordMembers(c *candidate, s *model.Struct) lock.Members {
	m := lock.NewMembers()
	if s == nil {
		return m
	}
	for _, f := range s.Fields {
		if decl := declOf(f.Type.Leaf()); decl != nil && decl.Name != "" {
			m.Uses[f.Name] = decl.Name
		} else if leaf := f.Type.Leaf(); leaf.IsKnown() {
			m.Known[f.Name] = leaf.GoType.String()
		}
		json, golang := n.wantedNames(f)
		canClash := n.spellings.of(n.speller, f.Name).canClash(!c.published)
		if !c.published && (canClash || f.JSONName != json) {
			m.JSONNames[f.Name] = lock.Name{Name: f.JSONName, Default: json}
		}
		if canClash || f.GoName != golang {
			m.GoNames[f.Name] = lock.Name{Name: f.GoName, Default: golang}
		}
	}
	n.recordCompanions(s, m)
	return m
}
