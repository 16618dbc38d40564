package naming

import (
	"slices"

	"github.com/kindgen/kindgen/internal/lock"
	"github.com/kindgen/kindgen/internal/model"
)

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
func spreadTypeNames(body *model.Struct, pins *pins) {
	sh := newShapes(false, pins)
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
	kind  *candidate
	given *model.Given[string]
	// path is the use that names it: the one with the shortest last segment, and of those the nearest to the top.
	path []string
	// imported says that it is at or below a go_type, so that it is not declared.
	imported bool
	// from is the kind and the part of the path that its name came from.
	from string

	// recorded is the type that it was in the lock, atRecordedPath says that the use which named that one is still a use
	// of this, and kept that it has that one's name.
	recorded             *recordedType
	atRecordedPath, kept bool
}

// identity is what makes two subtrees one Go type. A type with a given or recorded name belongs to no one kind, but to
// one scope if it holds a reference to a Secret.
type identity struct {
	kind                       *candidate
	given                      string
	shape                      int
	defined, cluster, imported bool
}

// share points every field of one package's kinds at the one struct or enum for its subtree, and returns those.
func share(kinds []*candidate, old *lock.Lock) []*goType {
	pins := newPins(kinds, old)
	sh := newShapes(true, pins)
	found := map[identity]*goType{}
	var all []*goType
	for _, k := range kinds {
		body := &model.Type{Form: model.Object, Struct: k.Resource.Body}
		if k.recorded != nil {
			pins.follow(body.Members(), k.recorded.Uses)
			pins.join(body.Struct)
		}
		spreadTypeNames(body.Struct, pins)
		pins.unify(body.Struct)
		sh.number(body)
		for queue := []goType{{leaf: body}}; len(queue) > 0; queue = queue[1:] {
			for _, f := range queue[0].leaf.Members() {
				leaf := *f.Type.Leaf()
				if declOf(&leaf) == nil {
					continue
				}
				id := identity{kind: k, shape: sh.number(&leaf), defined: k.Defined, imported: queue[0].imported || leaf.GoType != nil}
				recorded := pins.of[declOf(&leaf)]
				if (f.GivenTypeName != nil || recorded != nil) && !id.imported {
					id.kind, id.given = nil, f.GivenTypeName.Or("")
					id.cluster = !k.Resource.Namespaced && leaf.HasSecret()
				}
				path := append(slices.Clip(queue[0].path), f.Name)
				switch t := found[id]; {
				case t == nil:
					t = &goType{Decl: declOf(&leaf), leaf: &leaf, kind: k, given: f.GivenTypeName, path: path, imported: id.imported, recorded: recorded}
					found[id], all, queue = t, append(all, t), append(queue, *t)
				case t.kind == k && len(f.Name) < len(t.path[len(t.path)-1]):
					t.path = path
				}
				leaf.Struct, leaf.Enum = found[id].leaf.Struct, found[id].leaf.Enum
				f.Type = f.Type.WithLeaf(&leaf)
			}
		}
		clear(sh.of)
		clear(pins.of)
	}
	for _, t := range all {
		t.atRecordedPath = t.recorded != nil && t.recorded.owner == t.kind.key && at(t.kind.Resource.Body, t.recorded.Path) == t.Decl
	}
	return all
}
