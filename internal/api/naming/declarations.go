package naming

import (
	"maps"

	"github.com/kindgen/kindgen/internal/model"
)

// declarations numbers the leaves that are declared as Go types, so that two have the same number when they are to be
// one type. New subtrees must match in every detail. The uses of a recorded type stay one for as long as one Go struct
// can stand for them all, so that a bump which rewords, relaxes or adds to one use breaks no Go program.
type declarations struct {
	*shapes
	// of holds the declaration for each shape, and byRecorded those that each recorded type has become.
	of         map[int]*declaration
	byRecorded map[*recordedType][]*declaration
}

// declaration is the Go struct or enum for some shapes.
type declaration struct {
	number       int
	isEnum, open bool
	// members holds the Go field for each member that any of the shapes has.
	members map[string]goField
	// fixed says that every use must have all the members.
	fixed     bool
	hasSecret bool
	// held holds the declarations of its members.
	held []*declaration
}

// goField is all that decides a field's name, type and tag in Go.
type goField struct {
	spelling string
	// needed says that Go writes the field even when it is not set, so that every use must have it.
	needed bool
}

func newDeclarations(withTypeNames bool, p *history) *declarations {
	return &declarations{shapes: newShapes(withTypeNames, p), of: map[int]*declaration{}, byRecorded: map[*recordedType][]*declaration{}}
}

func (ds *declarations) find(leaf *model.Type) *declaration {
	shape := ds.number(leaf)
	if d := ds.of[shape]; d != nil {
		return d
	}
	// An open struct may hold any value under a key that another use has a field for.
	open := leaf.Struct != nil && leaf.Struct.Open
	d := &declaration{number: shape, isEnum: leaf.Enum != nil, open: open, fixed: open || ds.history.moved[declOf(leaf)]}
	was := ds.history.of[declOf(leaf)]
	if was != nil {
		d.members = make(map[string]goField, len(leaf.Members()))
	}
	for _, f := range leaf.Members() {
		if held := f.Type.Leaf(); declOf(held) != nil {
			d.held = append(d.held, ds.find(held))
			d.hasSecret = d.hasSecret || ds.find(held).hasSecret
		}
		if d.hasSecret = d.hasSecret || f.Secret; was != nil {
			d.members[f.Name] = ds.goField(f)
		}
	}
	if was != nil {
		d = ds.joined(d, was)
	}
	ds.of[shape] = d
	return d
}

// joined returns the first declaration of a recorded type that can take in d's members without coming to hold
// itself, or else d.
func (ds *declarations) joined(d *declaration, was *recordedType) *declaration {
	for _, other := range ds.byRecorded[was] {
		if d.isEnum == other.isEnum && d.open == other.open && d.fitsInto(other) && other.fitsInto(d) &&
			!reaches(d, other, func(d *declaration) []*declaration { return d.held }) {
			maps.Copy(other.members, d.members)
			other.hasSecret, other.held = other.hasSecret || d.hasSecret, append(other.held, d.held...)
			return other
		}
	}
	ds.byRecorded[was] = append(ds.byRecorded[was], d)
	return d
}

func (d *declaration) fitsInto(other *declaration) bool {
	for name, member := range d.members {
		if theirs, has := other.members[name]; has && theirs != member || !has && (member.needed || d.fixed || other.fixed) {
			return false
		}
	}
	return true
}

func (ds *declarations) goField(f *model.Field) goField {
	var k key
	k.texts(f.GivenJSONName.Or(""), f.GivenGoName.Or(""))
	if ds.withTypeNames {
		k.texts(f.GivenTypeName.Or(""))
	}
	k.flags(f.IsSecretRef(), f.ByValue && f.Type.Elem == nil)
	for t := f.Type; t != nil; t = t.Elem {
		k.flags(t.Nullable && t != f.Type && t.Elem == nil)
		switch {
		case t.IsSequence():
			k.texts(string(model.List))
		case t.GoType != nil:
			k.texts(t.GoType.Import, t.GoType.Name, t.GoType.Builders)
		case declOf(t) != nil:
			k.texts()
			k.number(int64(ds.find(t).number))
		default:
			k.texts(string(t.Form))
		}
	}
	return goField{string(k), f.IsAlwaysWritten()}
}
