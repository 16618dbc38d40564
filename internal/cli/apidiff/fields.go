package apidiff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/crd"
)

// node is a field as the Go types and the CRD have it. The Go types lack what is omitted or below a go_type; the CRD
// lacks what the size rule cut, and is not read if it is unchanged.
type node struct {
	field  *goField
	goType string
	// place is nil if the CRD does not list the field, and holder is the object that would.
	place, holder *place
	required      bool
	// stray is set in place of field where only other uses of the Go type have the member, so that a server drops it.
	stray *goField
}

func (n node) exists() bool { return n.field != nil || n.place != nil }

// cut reports whether the size rule has made an object free-form, which is no change of API.
func (p *pkg) cut(n node) bool {
	at := n.place.leaf()
	return at != nil && at.schema.XPreserveUnknownFields != nil && len(at.schema.Properties) == 0 && len(p.structs[n.goType]) > 0 && p.structs[n.goType]["-"] == nil
}

func (p *pkg) child(parent node, name string) node {
	n := node{field: p.structs[parent.goType][name], holder: parent.place.leaf()}
	if n.field != nil {
		n.goType, n.required = n.field.leaf(), n.field.required
	}
	if n.holder != nil {
		if _, ok := n.holder.schema.Properties[name]; ok || n.holder.schema.XEmbeddedResource && model.IsResourceField(name) {
			n.place, n.required = n.holder.member(name), n.holder.requires(name)
		} else if n.holder.isClosed() {
			return node{holder: n.holder, stray: n.field}
		}
	}
	return n
}

// comparer compares one kind.
type comparer struct {
	pair
	kind    string
	changes []Change
	// isConverted says that kindgen's own webhook converts this version from the one that is stored.
	isConverted bool
}

func (c *comparer) members(path []string, before, after node) {
	if c.oldPkg.cut(before) || c.newPkg.cut(after) {
		before.place, after.place = nil, nil
	}
	names := slices.Concat(slices.Collect(maps.Keys(c.oldPkg.structs[before.goType])), slices.Collect(maps.Keys(c.newPkg.structs[after.goType])))
	for _, at := range []*place{before.place.leaf(), after.place.leaf()} {
		if at != nil {
			names = slices.AppendSeq(names, maps.Keys(at.schema.Properties))
		}
	}
	slices.Sort(names)
	// When one side has no Go struct here, the change of type above has said all that there is to say about Go.
	if c.oldPkg.structs[before.goType] == nil || c.newPkg.structs[after.goType] == nil {
		before.goType, after.goType = "", ""
	}
	for _, name := range slices.Compact(names) {
		// "-" is the field for unknown keys, and every object has the others, listed or not.
		if name != "-" && (len(path) > 0 || !model.IsResourceField(name)) {
			c.field(append(slices.Clip(path), name), c.oldPkg.child(before, name), c.newPkg.child(after, name))
		}
	}
}

// objectNames compares what two schemas ask of an object's name, which is all that they can ask of its metadata.
func (c *comparer) objectNames(a, b *place) {
	for _, name := range []string{"generateName", "name"} {
		var f findings
		f.constraints(a.member("metadata").member(name), b.member("metadata").member(name))
		c.add([]string{"metadata", name}, f)
	}
}

func (c *comparer) field(path []string, before, after node) {
	var f findings
	if before.stray != nil {
		c.goField(&f, node{field: before.stray, goType: before.stray.leaf()}, cmp.Or(after.field, after.stray))
	}
	switch name := path[len(path)-1]; {
	case !before.exists() && !after.exists():
	case !before.exists() && after.required && canLack(before.holder, name):
		f.keep(Required, true, "required = false", "a new field, and required")
	case !before.exists() && before.holder != nil && after.place != nil && !keepsAll(before.holder, after.holder, name):
		f.add(Narrowed, true, "a new field, where other values were kept")
	case !before.exists():
		f.add(Added, false, "a new field")
	case !after.exists() && before.field == nil && after.holder != nil && keepsAll(before.holder, after.holder, name):
		f.add(Removed, false, "the field is no longer listed, and no object loses a value")
	case !after.exists():
		f.keep(Removed, true, "settable = true", "the field is gone%s", c.gone(before.goType))
	default:
		c.both(&f, name, before, after)
		if isObject(c.oldPkg, before) && isObject(c.newPkg, after) || listsUntyped(after) && before.place != nil {
			c.members(path, before, after)
		}
	}
	c.add(path, f)
}

// canLack reports whether a manifest may leave a member out of an object. It may if there is no schema to say.
func canLack(holder *place, name string) bool {
	return holder == nil || holder.possible(allOf(objectType, not(written(name))))
}

// keepsAll reports whether the object b keeps any value that a manifest can give a member of the object a.
func keepsAll(a, b *place, name string) bool {
	if a.member(name) == nil || !a.possible(allOf(objectType, written(name))) {
		return true
	}
	if a, b = a.member(name), b.member(name); b == nil || !widens(a, b) {
		return false
	}
	var f findings
	if f.constraints(a, b); slices.ContainsFunc(f, func(one finding) bool { return one.breaking }) {
		return false
	}
	a, b = a.leaf(), b.leaf()
	names := slices.Concat(a.named(everyName), b.named(func(name string) bool { _, both := a.schema.Properties[name]; return !both }))
	return !slices.ContainsFunc(names, func(name string) bool {
		return b.requires(name) && canLack(a, name) || !keepsAll(a, b, name)
	})
}

// widens reports whether any value at a has the shape that b asks for, down to the members of objects.
func widens(a, b *place) bool {
	switch {
	case a.types()&^b.types() != 0 && a.possible(not(nullType|b.types())):
		return false
	case crd.Element(b.schema) == nil:
		return crd.Element(a.schema) == nil || b.keepsUnknown() && len(b.schema.Properties) == 0
	default:
		return crd.Element(a.schema) != nil && widens(a.element(), b.element())
	}
}

func isObject(p *pkg, n node) bool {
	return p.structs[n.goType] != nil || n.place != nil && n.place.leaf().schema.Type == "object"
}

// listsUntyped reports whether a field has properties, though it need not be an object.
func listsUntyped(n node) bool {
	return n.place != nil && n.place.leaf().schema.Type == "" && len(n.place.leaf().schema.Properties) > 0
}

func (c *comparer) both(f *findings, name string, before, after node) {
	a, b := shape(c.oldPkg, before, after.place != nil), shape(c.newPkg, after, before.place != nil)
	listed := before.place != nil && after.place != nil
	// With the CRD unchanged on the wire, a difference between the Go types is for Go alone.
	retyped := a != b && (listed || c.old.version != nil && c.new.version != nil)
	fits := listed && (!retyped || widens(before.place, after.place))
	if retyped {
		f.keep(Type, !fits, "type = "+a, "was %s, is %s", a, b)
	}
	if fits && (c.oldPkg.cut(before) || c.newPkg.cut(after)) {
		f.defaults(before.place, after.place)
	} else if fits {
		f.constraints(before.place, after.place)
	}
	if listed && c.isConverted {
		f.storedDefault(before.place, after.place)
	}
	if after.required && !before.required {
		f.keep(Required, canLack(before.holder, name), "required = false", "is now required")
	} else if before.required && !after.required {
		f.add(Optional, false, "is no longer required")
	}
	c.goField(f, before, after.field)
}

// goField compares the Go field of a node with the one that it has become.
func (c *comparer) goField(f *findings, before node, y *goField) {
	switch x := before.field; {
	case x == nil && y == nil:
	case x == nil:
		f.add(Go, false, "now has the Go field %s", y.name)
	case y == nil:
		f.add(Go, true, "the Go field %s is gone%s", x.name, c.gone(before.goType))
	case x.name != y.name || x.typ != y.typ:
		f.add(Go, true, "in Go, %s %s became %s %s%s", x.name, x.typ, y.name, y.typ, c.gone(before.goType))
	default:
		c.goMembers(f, before.goType)
	}
}

// goMembers finds the names that a type has lost besides its fields.
func (c *comparer) goMembers(f *findings, goType string) {
	old := c.oldPkg.constants[goType]
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if value, ok := c.newPkg.constants[goType][name]; !ok {
			f.add(Go, true, "the Go constant %s is gone", name)
		} else if value != old[name] {
			f.add(Go, true, "the Go constant %s was %q, is %q", name, old[name], value)
		}
	}
	if open := c.oldPkg.structs[goType]["-"]; open != nil && c.newPkg.structs[goType]["-"] == nil {
		f.add(Go, true, "the Go field %s is gone", open.name)
	}
}

const goneMark = "; Go types gone: "

// gone lists the old Go types at and below one that the new package lacks.
func (c *comparer) gone(goType string) string {
	var names []string
	var visit func(string)
	visit = func(name string) {
		was := c.oldPkg.structs[name] != nil || c.oldPkg.constants[name] != nil
		if was && c.newPkg.structs[name] == nil && c.newPkg.constants[name] == nil && !slices.Contains(names, name) {
			names = append(names, name)
			for _, f := range c.oldPkg.structs[name] {
				visit(f.leaf())
			}
		}
	}
	if visit(goType); len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return goneMark + strings.Join(names, ", ")
}

// goForms spells Go types as hints do.
var goForms = map[string]string{
	"float64": "number", "int64": "int", "intstr.IntOrString": "int_or_string", "resource.Quantity": "quantity",
	"metav1.Duration": "duration", "metav1.Time": "time", "apiextensionsv1.JSON": "any", "runtime.RawExtension": "object",
}

// shape spells a field's type as a hint does: from its schema if the other side has one too, and else from Go.
func shape(p *pkg, n node, otherHasSchema bool) string {
	if n.place != nil && (otherHasSchema || n.field == nil) {
		return schemaShape(n.place.schema)
	}
	text := cmp.Or(goForms[n.goType], n.goType)
	if p.structs[n.goType] != nil {
		text = "object"
	}
	wrappers := strings.NewReplacer("*", "", "[]", "list(", "map[string]", "map(").Replace(strings.TrimSuffix(n.field.typ, n.goType))
	return wrappers + text + strings.Repeat(")", strings.Count(wrappers, "("))
}

func schemaShape(s *props) string {
	switch {
	case s.XIntOrString:
		return "int_or_string"
	case s.Type == "array" && crd.Element(s) != nil:
		return "list(" + schemaShape(crd.Element(s)) + ")"
	case crd.Element(s) != nil:
		return "map(" + schemaShape(crd.Element(s)) + ")"
	case s.Type == "integer" && s.Format == "int32":
		return "int32"
	default:
		return cmp.Or(map[string]string{"integer": "int", "boolean": "bool", "": "any"}[s.Type], s.Type)
	}
}
