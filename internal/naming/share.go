package naming

import (
	"encoding/binary"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// shapes numbers structs so that two have the same number when their members match.
type shapes struct {
	// withTypeNames makes the type_name hints of members count.
	withTypeNames bool
	numbers       map[string]int
	of            map[*model.Struct]int
}

func newShapes(withTypeNames bool) *shapes {
	return &shapes{withTypeNames: withTypeNames, numbers: map[string]int{}, of: map[*model.Struct]int{}}
}

func (sh *shapes) number(s *model.Struct) int {
	if n, ok := sh.of[s]; ok {
		return n
	}
	var key []byte
	text := func(values ...string) {
		for _, v := range values {
			key = append(binary.AppendUvarint(key, uint64(len(v))), v...)
		}
	}
	for _, f := range s.Fields {
		text(f.Name, f.Description, f.GivenJSONName.Or(""), f.GivenGoName.Or(""))
		if sh.withTypeNames {
			text(f.GivenTypeName.Or(""))
		}
		key = append(key, bits(f.Deprecated, f.Required, f.Settable, f.Secret, f.WriteOnly))
		for t := f.Type; t != nil; t = t.Elem {
			text(string(t.Form))
			key = append(binary.AppendVarint(key, t.MinItems), bits(t.MaxItems != nil, t.Struct != nil))
			if t.MaxItems != nil {
				key = binary.AppendVarint(key, *t.MaxItems)
			}
			if t.Struct != nil {
				key = binary.AppendVarint(key, int64(sh.number(t.Struct)))
			}
		}
	}
	n, ok := sh.numbers[string(key)]
	if !ok {
		n = len(sh.numbers)
		sh.numbers[string(key)] = n
	}
	sh.of[s] = n
	return n
}

func bits(flags ...bool) (b byte) {
	for i, flag := range flags {
		if flag {
			b |= 1 << i
		}
	}
	return b
}

// holders calls visit for every field below s that holds a struct, in a body whose subtrees are not yet shared.
func holders(s *model.Struct, visit func(f *model.Field, held *model.Struct)) {
	for _, f := range s.Fields {
		if held := f.Type.Leaf().Struct; held != nil {
			visit(f, held)
			holders(held, visit)
		}
	}
}

// spreadTypeNames makes a type_name on one use of a shared type name all of its uses. Where uses are given different
// names, each name makes a type of its own, and the uses with none stay together.
func spreadTypeNames(body *model.Struct) {
	sh := newShapes(false)
	given := map[int]*model.Given[string]{}
	holders(body, func(f *model.Field, held *model.Struct) {
		if f.GivenTypeName == nil {
			return
		}
		n := sh.number(held)
		if earlier, seen := given[n]; !seen {
			given[n] = f.GivenTypeName
		} else if earlier != nil && earlier.Value != f.GivenTypeName.Value {
			given[n] = nil
		}
	})
	if len(given) == 0 {
		return
	}
	holders(body, func(f *model.Field, held *model.Struct) {
		if f.GivenTypeName == nil {
			f.GivenTypeName = given[sh.number(held)]
		}
	})
}

// goType is a struct that stands for all equal subtrees of a kind.
type goType struct {
	*model.Struct
	kind  *model.Kind
	given *model.Given[string]
	// path is the use that names it: the one with the shortest last segment, and of those the nearest to the top.
	path []string
}

// identity is what makes two subtrees one Go type. A type with a given name belongs to no one kind, but to one scope
// if it holds a reference to a Secret.
type identity struct {
	kind    *model.Kind
	given   string
	shape   int
	cluster bool
}

func holdsSecret(t *model.Type) bool {
	return slices.ContainsFunc(t.Members(), func(f *model.Field) bool { return f.Secret || holdsSecret(f.Type) })
}

// share points every field of the package at the one struct for its subtree, and returns those structs.
func share(p *model.Package) []*goType {
	sh := newShapes(true)
	found := map[identity]*goType{}
	var all []*goType
	for _, k := range p.Kinds {
		spreadTypeNames(k.Resource.Body)
		sh.number(k.Resource.Body)
		for queue := []goType{{Struct: k.Resource.Body}}; len(queue) > 0; queue = queue[1:] {
			for _, f := range queue[0].Fields {
				held := f.Type.Leaf().Struct
				if held == nil {
					continue
				}
				id := identity{kind: k, shape: sh.number(held)}
				if f.GivenTypeName != nil {
					id.kind, id.given = nil, f.GivenTypeName.Value
					id.cluster = !k.Resource.Namespaced && holdsSecret(f.Type)
				}
				path := append(slices.Clip(queue[0].path), f.Name)
				switch t := found[id]; {
				case t == nil:
					t = &goType{Struct: held, kind: k, given: f.GivenTypeName, path: path}
					found[id], all, queue = t, append(all, t), append(queue, *t)
				case t.kind == k && len(f.Name) < len(t.path[len(t.path)-1]):
					t.path = path
				}
				f.Type = f.Type.WithStruct(found[id].Struct)
			}
		}
		clear(sh.of)
	}
	return all
}
