package naming

import (
	"github.com/kindgen/kindgen/internal/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// recordedType is a type in the lock.
type recordedType struct {
	*lock.Type
	name  string
	owner lock.ResourceKey
}

// pins holds the recorded type that each subtree of a package had. Subtrees with different pins never become one type.
type pins struct {
	types map[string]*recordedType
	of    map[*model.Decl]*recordedType
	// given holds the pin of the first subtree with each type_name, which all with that name take.
	given map[string]*recordedType
}

func newPins(kinds []*candidate, old *lock.Lock) *pins {
	p := &pins{types: map[string]*recordedType{}, of: map[*model.Decl]*recordedType{}, given: map[string]*recordedType{}}
	add := func(key lock.ResourceKey, r *lock.Resource) {
		for name, t := range r.Types {
			p.types[name] = &recordedType{t, name, key}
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
	return p
}

// follow pins the subtrees below fields as the recorded uses say.
func (p *pins) follow(fields []*model.Field, uses map[string]string) {
	for _, f := range fields {
		if leaf := f.Type.Leaf(); declOf(leaf) != nil && leaf.GoType == nil {
			p.set(leaf, p.types[uses[f.Name]])
		}
	}
}

func (p *pins) set(leaf *model.Type, t *recordedType) {
	p.of[declOf(leaf)] = t
	var uses map[string]string
	if t != nil {
		uses = t.Uses
	}
	p.follow(leaf.Members(), uses)
}

// join pins each new subtree to a recorded type of its kind that has the same members, if there is one.
func (p *pins) join(body *model.Struct) {
	sh := newShapes(false, nil)
	byShape := map[int]*recordedType{}
	holders(body.Fields, func(_ *model.Field, leaf *model.Type) {
		if t := p.of[declOf(leaf)]; t != nil && byShape[sh.number(leaf)] == nil {
			byShape[sh.number(leaf)] = t
		}
	})
	holders(body.Fields, func(_ *model.Field, leaf *model.Type) {
		if t := byShape[sh.number(leaf)]; t != nil && p.of[declOf(leaf)] == nil && leaf.GoType == nil {
			p.set(leaf, t)
		}
	})
}

// unify gives the subtrees that have one type_name one pin, since gen.hcl asks for them to be one type.
func (p *pins) unify(body *model.Struct) {
	holders(body.Fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			return
		}
		name := f.GivenTypeName.Value
		t, seen := p.given[name]
		if !seen {
			if t = p.of[declOf(leaf)]; p.types[name] != nil && p.types[name].Default == givenMark {
				t = p.types[name]
			}
			p.given[name] = t
		}
		if t != p.of[declOf(leaf)] {
			p.set(leaf, t)
		}
	})
}

// at returns the declaration at a path in a body whose subtrees are shared, or nil.
func at(body *model.Struct, path []string) *model.Decl {
	leaf := &model.Type{Struct: body}
	for _, name := range path {
		next := &model.Type{}
		for _, f := range leaf.Members() {
			if f.Name == name {
				next = f.Type.Leaf()
			}
		}
		leaf = next
	}
	return declOf(leaf)
}
