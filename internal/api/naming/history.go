package naming

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// recordedType is a type in the lock. One with no Type only ties new subtrees together.
type recordedType struct {
	*lock.Type
	name  string
	owner lock.ResourceKey
	// joined holds the recorded types that its new members have.
	joined []*recordedType
}

// history holds the recorded type that each subtree of a package had. Subtrees that had different ones never
// become one type, since a user's Go code may tell them apart.
type history struct {
	types map[string]*recordedType
	of    map[*model.Decl]*recordedType
	// given holds the recorded type of the first subtree with each type_name, which all with that name take.
	given map[string]*recordedType
	// moved holds the subtrees that have their recorded type from a type_name, and not from the lock.
	moved map[*model.Decl]bool
	ties  int
}

func newHistory(kinds []*candidate, old *lock.Lock) *history {
	h := &history{types: map[string]*recordedType{}, of: map[*model.Decl]*recordedType{}, given: map[string]*recordedType{}, moved: map[*model.Decl]bool{}}
	add := func(key lock.ResourceKey, r *lock.Resource) {
		for name, t := range r.Types {
			h.types[name] = &recordedType{Type: t, name: name, owner: key}
		}
	}
	// A resource that is gone may have declared a type that others share.
	here := map[lock.ResourceKey]bool{}
	for _, c := range kinds {
		here[c.key] = true
	}
	for _, key := range old.Keys(kinds[0].key.Group) {
		if !here[key] && kinds[0].samePackage(key) {
			add(key, old.Resources[key])
		}
	}
	for _, c := range kinds {
		if c.recorded != nil {
			add(c.key, c.recorded)
		}
	}
	return h
}

// follow gives the subtrees below fields the types that the lock records for them.
func (h *history) follow(fields []*model.Field, uses map[string]string) {
	for _, f := range fields {
		if leaf := f.Type.Leaf(); declOf(leaf) != nil && leaf.GoType == nil {
			h.set(leaf, h.types[uses[f.Name]])
		}
	}
}

func (h *history) set(leaf *model.Type, t *recordedType) {
	h.of[declOf(leaf)] = t
	var uses map[string]string
	if t != nil && t.Type != nil {
		uses = t.Uses
	}
	h.follow(leaf.Members(), uses)
}

// join gives each new subtree a recorded type of its pool that has the same members, if there is one.
func (h *history) join(fields []*model.Field) {
	sh := newShapes(false, nil)
	byShape := map[int]*recordedType{}
	eachDeclared(fields, func(_ *model.Field, leaf *model.Type) {
		if t := h.of[declOf(leaf)]; t != nil && byShape[sh.number(leaf)] == nil {
			byShape[sh.number(leaf)] = t
		}
	})
	if len(byShape) == 0 {
		return
	}
	var walk func(fields []*model.Field, above *recordedType)
	walk = func(fields []*model.Field, above *recordedType) {
		for _, f := range fields {
			leaf := f.Type.Leaf()
			if declOf(leaf) == nil || leaf.GoType != nil {
				continue
			}
			// The type above gains this member, and must not come to hold itself.
			if t := byShape[sh.number(leaf)]; t != nil && h.of[declOf(leaf)] == nil && !reaches(t, above, h.held) {
				if h.set(leaf, t); above != nil {
					above.joined = append(above.joined, t)
				}
			}
			walk(leaf.Members(), cmp.Or(h.of[declOf(leaf)], above))
		}
	}
	walk(fields, nil)
}

// held returns the recorded types that the members of one have.
func (h *history) held(t *recordedType) []*recordedType {
	all := slices.Clone(t.joined)
	for _, name := range t.Uses {
		if h.types[name] != nil {
			all = append(all, h.types[name])
		}
	}
	return all
}

// reaches reports whether a type is another, or holds it at any depth.
func reaches[T comparable](from, to T, held func(T) []T) bool {
	seen := map[T]bool{}
	for queue := []T{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			return true
		} else if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, held(queue[0])...)
		}
	}
	return false
}

// tie keeps a recorded type whole when its uses gain members of one name that are not quite equal. The struct has one
// field for them, so they get one recorded type, made up for them.
func (h *history) tie(kinds []*candidate) {
	var order []*recordedType
	uses := map[*recordedType][]*model.Type{}
	for _, k := range kinds {
		eachDeclared(k.Resource.Body.Fields, func(_ *model.Field, leaf *model.Type) {
			if t := h.of[declOf(leaf)]; t != nil {
				if uses[t] = append(uses[t], leaf); len(uses[t]) == 2 {
					order = append(order, t)
				}
			}
		})
	}
	sh := newShapes(false, nil)
	for _, t := range order {
		h.tieMembers(uses[t], t.Uses, sh)
	}
}

// tieMembers ties the members of some uses of one type, but for those that the lock has.
func (h *history) tieMembers(uses []*model.Type, recorded map[string]string, sh *shapes) {
	members := map[string][]*model.Type{}
	for _, use := range uses {
		for _, f := range use.Members() {
			if leaf := f.Type.Leaf(); declOf(leaf) != nil && leaf.GoType == nil && h.types[recorded[f.Name]] == nil {
				members[f.Name] = append(members[f.Name], leaf)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		leaves, first := members[name], members[name][0]
		if slices.ContainsFunc(leaves, func(leaf *model.Type) bool {
			return sh.number(leaf) != sh.number(first) || h.of[declOf(leaf)] != h.of[declOf(first)]
		}) {
			h.ties++
			tie := &recordedType{name: strconv.Itoa(h.ties)}
			for _, leaf := range leaves {
				h.of[declOf(leaf)] = tie
			}
		}
		if was := h.of[declOf(first)]; len(leaves) > 1 && (was == nil || was.Type == nil) {
			h.tieMembers(leaves, nil, sh)
		}
	}
}

// unify gives the subtrees that have one type_name one recorded type, since gen.hcl asks for them to be one type.
func (h *history) unify(fields []*model.Field) {
	eachDeclared(fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			return
		}
		name := f.GivenTypeName.Value
		t, seen := h.given[name]
		if !seen {
			if t = h.of[declOf(leaf)]; h.types[name] != nil && h.types[name].Default == givenMark {
				t = h.types[name]
			}
			h.given[name] = t
		}
		if t != h.of[declOf(leaf)] {
			h.set(leaf, t)
			h.moved[declOf(leaf)] = true
		}
	})
}
