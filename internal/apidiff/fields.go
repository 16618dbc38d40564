package apidiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type props = apiextensionsv1.JSONSchemaProps

// node is a field as the Go types and the CRD have it. The Go types lack what is omitted or below a go_type; the CRD
// lacks what the size rule cut, and is not read if it is unchanged.
type node struct {
	field    *goField
	goType   string
	schema   *props
	required bool
}

func (n node) exists() bool { return n.field != nil || n.schema != nil }

func elem(s *props) *props {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	default:
		return nil
	}
}

func leaf(s *props) *props {
	for s != nil && elem(s) != nil {
		s = elem(s)
	}
	return s
}

// cut reports whether the size rule has made an object free-form, which is no change of API.
func (p *pkg) cut(n node) bool {
	s := leaf(n.schema)
	return s != nil && s.XPreserveUnknownFields != nil && len(s.Properties) == 0 && len(p.structs[n.goType]) > 0 && p.structs[n.goType]["-"] == nil
}

func (p *pkg) child(parent node, name string) node {
	n := node{field: p.structs[parent.goType][name]}
	if n.field != nil {
		n.goType, n.required = n.field.leaf(), n.field.required
	}
	if holder := leaf(parent.schema); holder != nil {
		if s, ok := holder.Properties[name]; ok {
			n.schema, n.required = &s, slices.Contains(holder.Required, name) && s.Default == nil
		}
	}
	return n
}

// comparer compares one kind.
type comparer struct {
	pair
	kind    string
	changes []Change
}

func (c *comparer) members(path []string, before, after node) {
	if c.oldPkg.cut(before) || c.newPkg.cut(after) {
		before.schema, after.schema = nil, nil
	}
	names := slices.Concat(slices.Collect(maps.Keys(c.oldPkg.structs[before.goType])), slices.Collect(maps.Keys(c.newPkg.structs[after.goType])))
	for _, s := range []*props{leaf(before.schema), leaf(after.schema)} {
		if s != nil {
			names = slices.AppendSeq(names, maps.Keys(s.Properties))
		}
	}
	slices.Sort(names)
	// When one side has no Go struct here, the change of type above has said all that there is to say about Go.
	if c.oldPkg.structs[before.goType] == nil || c.newPkg.structs[after.goType] == nil {
		before.goType, after.goType = "", ""
	}
	for _, name := range slices.Compact(names) {
		// "-" is the field for unknown keys, and every object has the others, listed or not.
		if name != "-" && (len(path) > 0 || name != "apiVersion" && name != "kind" && name != "metadata") {
			c.field(append(slices.Clip(path), name), c.oldPkg.child(before, name), c.newPkg.child(after, name))
		}
	}
}

func (c *comparer) field(path []string, before, after node) {
	var f findings
	switch {
	case !before.exists() && !after.exists():
	case !before.exists() && after.required:
		f.keep(Required, true, "required = false", "a new field, and required")
	case !before.exists():
		f.add(Added, false, "a new field")
	case !after.exists():
		f.keep(Removed, true, "settable = true", "the field is gone%s", c.gone(before.goType))
	default:
		c.both(&f, before, after)
		if isObject(c.oldPkg, before) && isObject(c.newPkg, after) {
			c.members(path, before, after)
		}
	}
	c.add(path, f)
}

func isObject(p *pkg, n node) bool {
	return p.structs[n.goType] != nil || n.schema != nil && leaf(n.schema).Type == "object"
}

func (c *comparer) both(f *findings, before, after node) {
	a, b := shape(c.oldPkg, before, after.schema != nil), shape(c.newPkg, after, before.schema != nil)
	// With the CRD unchanged on the wire, a difference between the Go types is for Go alone.
	onWire := before.schema != nil && after.schema != nil || c.old.version != nil && c.new.version != nil
	switch {
	case a != b && onWire:
		f.keep(Type, true, "type = "+a, "was %s, is %s", a, b)
	case before.schema != nil && after.schema != nil && !c.oldPkg.cut(before) && !c.newPkg.cut(after):
		for x, y := before.schema, after.schema; x != nil && y != nil; x, y = elem(x), elem(y) {
			f.constraints(x, y)
		}
	}
	if after.required && !before.required {
		f.keep(Required, true, "required = false", "is now required")
	} else if before.required && !after.required {
		f.add(Optional, false, "is no longer required")
	}

	switch x, y := before.field, after.field; {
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
	old, now := c.oldPkg.constants[goType], slices.Collect(maps.Values(c.newPkg.constants[goType]))
	for _, name := range slices.Sorted(maps.Values(old)) {
		if !slices.Contains(now, name) {
			f.add(Go, true, "the Go constant %s is gone", name)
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
	if s := n.schema; s != nil && (otherHasSchema || n.field == nil) {
		return schemaShape(s)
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
	case s.Type == "array" && elem(s) != nil:
		return "list(" + schemaShape(elem(s)) + ")"
	case elem(s) != nil:
		return "map(" + schemaShape(elem(s)) + ")"
	case s.Type == "integer" && s.Format == "int32":
		return "int32"
	default:
		return cmp.Or(map[string]string{"integer": "int", "boolean": "bool", "": "any"}[s.Type], s.Type)
	}
}

// finding is one difference at a path.
type finding struct {
	sort         Sort
	breaking     bool
	detail, keep string
}

type findings []finding

func (f *findings) add(sort Sort, breaking bool, format string, args ...any) {
	f.keep(sort, breaking, "", format, args...)
}

// keep adds a finding with the hint that may undo it.
func (f *findings) keep(sort Sort, breaking bool, hint, format string, args ...any) {
	*f = append(*f, finding{sort, breaking, fmt.Sprintf(format, args...), hint})
}

// precedence orders the sorts by which names a change that is of several.
var precedence = []Sort{Removed, Type, Required, Narrowed, Optional, Go, Added, Widened}

func (c *comparer) add(path []string, f findings) {
	if len(f) == 0 {
		return
	}
	slices.SortStableFunc(f, func(a, b finding) int { return slices.Index(precedence, a.sort) - slices.Index(precedence, b.sort) })
	change := Change{Kind: c.kind, Path: strings.Join(path, "."), Sort: f[0].sort}
	var details, keeps []string
	for _, one := range f {
		change.Breaking = change.Breaking || one.breaking
		if details = append(details, one.detail); one.keep != "" {
			keeps = append(keeps, one.keep)
		}
	}
	change.Detail, change.keep = strings.Join(details, "; "), strings.Join(keeps, "\n")
	c.changes = append(c.changes, change)
}
