package naming

import (
	"encoding/binary"
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// shapes numbers the leaves that are declared as Go types, so that two have the same number when their members match.
type shapes struct {
	// withTypeNames makes the type_name hints of members count.
	withTypeNames bool
	numbers       map[string]int
	of            map[*model.Decl]int
}

func newShapes(withTypeNames bool) *shapes {
	return &shapes{withTypeNames: withTypeNames, numbers: map[string]int{}, of: map[*model.Decl]int{}}
}

// declOf returns the struct's or enum's declaration, or nil if the leaf is neither.
func declOf(leaf *model.Type) *model.Decl {
	switch {
	case leaf.Struct != nil:
		return &leaf.Struct.Decl
	case leaf.Enum != nil:
		return &leaf.Enum.Decl
	default:
		return nil
	}
}

// key spells out values so that different ones never give the same bytes.
type key []byte

func (k *key) number(n int64) { *k = binary.AppendVarint(*k, n) }

func (k *key) texts(values ...string) {
	k.number(int64(len(values)))
	for _, v := range values {
		k.number(int64(len(v)))
		*k = append(*k, v...)
	}
}

func (k *key) flags(flags ...bool) {
	var bits int64
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	k.number(bits)
}

func (sh *shapes) number(leaf *model.Type) int {
	decl := declOf(leaf)
	if n, ok := sh.of[decl]; ok {
		return n
	}
	var k key
	k.flags(leaf.Enum != nil, leaf.Struct != nil && leaf.Struct.Open)
	if leaf.Enum != nil {
		k.texts(leaf.Enum.Values...)
	}
	for _, f := range leaf.Members() {
		sh.spell(&k, f)
	}
	n, ok := sh.numbers[string(k)]
	if !ok {
		n = len(sh.numbers)
		sh.numbers[string(k)] = n
	}
	sh.of[decl] = n
	return n
}

func (sh *shapes) spell(k *key, f *model.Field) {
	k.texts(f.Name, f.Description, f.GivenJSONName.Or(""), f.GivenGoName.Or(""))
	if sh.withTypeNames {
		k.texts(f.GivenTypeName.Or(""))
	}
	k.flags(f.Deprecated, f.Required, f.Settable, f.Secret, f.WriteOnly)
	for t := f.Type; t != nil; t = t.Elem {
		k.texts(string(t.Form))
		k.texts(t.Keys...)
		k.number(t.MinItems)
		k.flags(t.Nullable, t.Atomic, t.MaxItems != nil, t.GoType != nil, declOf(t) != nil)
		if t.MaxItems != nil {
			k.number(*t.MaxItems)
		}
		if t.GoType != nil {
			k.texts(t.GoType.Import, t.GoType.Name)
		}
		if declOf(t) != nil {
			k.number(int64(sh.number(t)))
		}
	}
}

// holders calls visit for every field below s whose leaf is declared, in a body whose subtrees are not yet shared.
func holders(fields []*model.Field, visit func(f *model.Field, leaf *model.Type)) {
	for _, f := range fields {
		if leaf := f.Type.Leaf(); declOf(leaf) != nil {
			visit(f, leaf)
			holders(leaf.Members(), visit)
		}
	}
}

// spreadTypeNames makes a type_name on one use of a shared type name all of its uses. Where uses are given different
// names, each name makes a type of its own, and the uses with none stay together.
func spreadTypeNames(body *model.Struct) {
	sh := newShapes(false)
	given := map[int]*model.Given[string]{}
	holders(body.Fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			return
		}
		n := sh.number(leaf)
		if earlier, seen := given[n]; !seen {
			given[n] = f.GivenTypeName
		} else if earlier != nil && earlier.Value != f.GivenTypeName.Value {
			given[n] = nil
		}
	})
	if len(given) == 0 {
		return
	}
	holders(body.Fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			f.GivenTypeName = given[sh.number(leaf)]
		}
	})
}

// goType is a struct or enum that stands for all equal subtrees of a kind.
type goType struct {
	*model.Decl
	leaf  *model.Type
	kind  *model.Kind
	given *model.Given[string]
	// path is the use that names it: the one with the shortest last segment, and of those the nearest to the top.
	path []string
	// imported says that it is at or below a go_type, so that it is not declared.
	imported bool
}

// identity is what makes two subtrees one Go type. A type with a given name belongs to no one kind, but to one scope
// if it holds a reference to a Secret.
type identity struct {
	kind                       *model.Kind
	given                      string
	shape                      int
	defined, cluster, imported bool
}

// share points every field of the package at the one struct or enum for its subtree, and returns those.
func share(p *model.Package) []*goType {
	sh := newShapes(true)
	found := map[identity]*goType{}
	var all []*goType
	for _, k := range p.Kinds {
		body := &model.Type{Form: model.Object, Struct: k.Resource.Body}
		spreadTypeNames(body.Struct)
		sh.number(body)
		for queue := []goType{{leaf: body}}; len(queue) > 0; queue = queue[1:] {
			for _, f := range queue[0].leaf.Members() {
				leaf := *f.Type.Leaf()
				if declOf(&leaf) == nil {
					continue
				}
				id := identity{kind: k, shape: sh.number(&leaf), defined: k.Defined, imported: queue[0].imported || leaf.GoType != nil}
				if f.GivenTypeName != nil && !id.imported {
					id.kind, id.given = nil, f.GivenTypeName.Value
					id.cluster = !k.Resource.Namespaced && leaf.HasSecret()
				}
				path := append(slices.Clip(queue[0].path), f.Name)
				switch t := found[id]; {
				case t == nil:
					t = &goType{Decl: declOf(&leaf), leaf: &leaf, kind: k, given: f.GivenTypeName, path: path, imported: id.imported}
					found[id], all, queue = t, append(all, t), append(queue, *t)
				case t.kind == k && len(f.Name) < len(t.path[len(t.path)-1]):
					t.path = path
				}
				leaf.Struct, leaf.Enum = found[id].leaf.Struct, found[id].leaf.Enum
				f.Type = f.Type.WithLeaf(&leaf)
			}
		}
		clear(sh.of)
	}
	return all
}
