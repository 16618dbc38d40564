package naming

import (
	"encoding/binary"

	"github.com/kindgen/kindgen/internal/model"
)

// shapes numbers the leaves that are declared as Go types, so that two have the same number when their members match
// in every detail.
type shapes struct {
	// withTypeNames makes the type_name hints of members count.
	withTypeNames bool
	// history, if set, makes the recorded types of the leaves count.
	history *history
	numbers map[string]int
	of      map[*model.Decl]int
}

func newShapes(withTypeNames bool, history *history) *shapes {
	return &shapes{withTypeNames: withTypeNames, history: history, numbers: map[string]int{}, of: map[*model.Decl]int{}}
}

// declOf returns the struct's or enum's declaration, or nil if the leaf is neither or has a known type.
func declOf(leaf *model.Type) *model.Decl {
	switch {
	case leaf.IsKnown():
		return nil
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

// numberIn returns the number that a key has among others, or gives it the next.
func (k *key) numberIn(numbers map[string]int) int {
	n, ok := numbers[string(*k)]
	if !ok {
		n = len(numbers)
		numbers[string(*k)] = n
	}
	return n
}

// constraints adds whatever only spec has, which few fields do.
func constraints[T any](k *key, has bool, value T) {
	if k.flags(has); has {
		k.texts(model.Spell(value))
	}
}

func (sh *shapes) number(leaf *model.Type) int {
	decl := declOf(leaf)
	if n, ok := sh.of[decl]; ok {
		return n
	}
	var k key
	k.flags(leaf.Enum != nil, leaf.Struct != nil && leaf.Struct.Open)
	was := ""
	if sh.history != nil && sh.history.of[decl] != nil {
		was = sh.history.of[decl].name
	}
	k.texts(was)
	if leaf.Enum != nil {
		k.texts(leaf.Enum.Values...)
	}
	for _, f := range leaf.Members() {
		sh.spell(&k, f)
	}
	n := k.numberIn(sh.numbers)
	sh.of[decl] = n
	return n
}

func (sh *shapes) spell(k *key, f *model.Field) {
	k.texts(f.Name, f.Description, f.GivenJSONName.Or(""), f.GivenGoName.Or(""), f.RenamedFrom.Or(""))
	if sh.withTypeNames {
		k.texts(f.GivenTypeName.Or(""))
	}
	k.flags(f.Deprecated, f.Required, f.Settable, f.Secret, f.WriteOnly)
	constraints(k, f.Default != nil, f.Default)
	constraints(k, f.Pending != nil, f.Pending)
	constraints(k, f.Facts != nil, f.Facts)
	constraints(k, f.Managed != nil, f.Managed)
	limits := f.Type.Leaf().Limits
	constraints(k, !limits.IsZero(), limits)
	for t := f.Type; t != nil; t = t.Elem {
		k.texts(string(t.Form))
		k.texts(t.Keys...)
		k.number(t.MinItems)
		k.flags(t.Nullable, t.Atomic, t.MaxItems != nil, t.GoType != nil, declOf(t) != nil)
		if t.MaxItems != nil {
			k.number(*t.MaxItems)
		}
		if t.GoType != nil {
			k.texts(t.GoType.Import, t.GoType.Name, t.GoType.Builders)
		}
		if declOf(t) != nil {
			k.number(int64(sh.number(t)))
		}
	}
}

// wordings numbers structs of one shape, so that two have the same number when the provider's docs, and the Bounds, say
// the same of all that is in them. Those that differ are still one Go type.
type wordings struct {
	numbers map[string]int
	of      map[*model.Struct]int
}

func newWordings() wordings {
	return wordings{map[string]int{"": 0}, map[*model.Struct]int{nil: 0}}
}

func (w wordings) number(s *model.Struct) int {
	if n, ok := w.of[s]; ok {
		return n
	}
	var k key
	for _, f := range s.Fields {
		if below := w.number(f.Type.Leaf().Struct); below != 0 || f.Documented != "" || f.Bounds != "" {
			k.texts(f.Name, f.Documented, f.Bounds)
			k.number(int64(below))
		}
	}
	n := k.numberIn(w.numbers)
	w.of[s] = n
	return n
}
