package conversion

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/runtime/terraform"
)

// pairer makes the tables of one kind, by pairing its types with Terraform's.
type pairer struct {
	// byName holds the tables. One Go type can stand for several of Terraform's, and the later ones get a number.
	byName map[string]terraform.Table
	// managed adds the flags that only a Crossplane provider needs.
	managed bool
	partial map[*model.Struct]bool
}

// Tables returns the tables of a kind: that of the resource itself, and then the others by name.
func Tables(k *model.KindVersion) []terraform.Table {
	p := &pairer{byName: map[string]terraform.Table{}, managed: k.Managed != nil, partial: map[*model.Struct]bool{}}
	top := p.object(k.Fields, k.Terraform.Type)
	first := p.byName[top]
	delete(p.byName, top)
	return append([]terraform.Table{first}, slices.SortedFunc(maps.Values(p.byName), func(a, b terraform.Table) int { return strings.Compare(a.Name, b.Name) })...)
}

var dynamic = &model.TerraformType{Form: model.Any}

// inside returns what a collection holds. Whatever is in a dynamic value is dynamic.
func inside(held *model.TerraformType) *model.TerraformType { return cmp.Or(held.Elem, dynamic) }

func isSequence(held *model.TerraformType) bool {
	return held.Form == model.List || held.Form == model.Set
}

// via puts a step before those of a row.
func via(op terraform.Op, r terraform.Row) terraform.Row {
	r.Via = slices.Insert(r.Via, 0, op)
	return r
}

// isPlain reports whether a row passes any value as it is.
func isPlain(r terraform.Row) bool { return r.Form == terraform.Any && r.Via == nil }

// steps returns a row with the way from a value of type t to the one that Terraform holds. If secret is set, references
// stand for t's leaves.
func (p *pairer) steps(t *model.Type, held *model.TerraformType, secret bool) terraform.Row {
	switch {
	case t.Form == model.Object && isSequence(held):
		return via(terraform.InList, p.steps(t, held.Elem, secret))
	case secret && t.Elem == nil:
		return via(terraform.SecretKey, p.secret(t, held))
	case t.IsScalar():
		return scalar(t.Form, t, held)
	case held.Form == model.String:
		return via(terraform.JSONText, p.steps(t, dynamic, secret))
	case t.IsSequence() && held.Form == model.Object:
		return via(terraform.OnlyItem, p.steps(t.Elem, held, secret))
	case t.IsSequence():
		return via(terraform.List, p.steps(t.Elem, inside(held), secret))
	case t.Form == model.Map && secret && t.Elem.IsScalar():
		return via(terraform.SecretData, p.secret(t.Elem, inside(held)))
	case t.Form == model.Map:
		return via(mapStep(held), p.steps(t.Elem, inside(held), secret))
	case t.Struct != nil:
		return terraform.Row{Table: p.object(t.Struct, held)}
	}
	raw := p.raw(held)
	if isPlain(raw) {
		return raw
	}
	return via(terraform.Raw, raw)
}

// secret returns the steps for the text of a Secret, which is Terraform's value whatever a hint calls it.
func (p *pairer) secret(t *model.Type, held *model.TerraformType) terraform.Row {
	if t.IsScalar() || held.Form == model.String {
		return scalar(model.String, t, held)
	}
	return p.raw(held)
}

// forms holds the name of each form, and the form that a dynamic value gives it.
var forms = map[model.Form]struct{ op, inDynamic terraform.Op }{
	model.String: {terraform.String, terraform.String}, model.Bool: {terraform.Bool, terraform.Bool},
	model.Number: {terraform.Number, terraform.Number}, model.Int: {terraform.Int, terraform.Number}, model.Int32: {terraform.Int32, terraform.Number},
	model.Quantity: {terraform.Quantity, terraform.String}, model.Duration: {terraform.Duration, terraform.String}, model.Time: {terraform.Time, terraform.String},
	model.IntOrString: {terraform.IntOrString, terraform.Any},
}

// scalar returns the row for a scalar of type t that is written in this form.
func scalar(form model.Form, t *model.Type, held *model.TerraformType) terraform.Row {
	r := terraform.Row{Form: forms[form].op}
	if as := cmp.Or(forms[held.Form].op, forms[t.Form].inDynamic); as != r.Form {
		r.As = as
	}
	return r
}

func mapStep(held *model.TerraformType) terraform.Op {
	if inside(held).Origin == model.Block {
		return terraform.Labels
	}
	return terraform.Map
}

// object adds the table of a struct, and returns its name.
func (p *pairer) object(s *model.Struct, held *model.TerraformType) string {
	rows := slices.Grow([]terraform.Row(nil), len(s.Fields))
	for _, f := range s.Fields {
		member := cmp.Or(held.Member(f.Name), inside(held))
		r := p.steps(f.Type, member, f.IsSecretRef())
		if r.Name, r.JSON, r.Hidden = f.Name, f.JSONName, !f.IsObserved(); p.managed {
			p.addFlags(&r, f, member)
		}
		rows = append(rows, r)
	}
	for _, m := range held.Members {
		if held.Origin == model.Member && s.Field(m.Name) == nil {
			rows = append(rows, terraform.Row{Name: m.Name})
		}
	}
	return p.add(terraform.Table{Name: cmp.Or(s.Name, "object"), Rows: rows}, held)
}

// raw returns the steps for Terraform's own value, which still needs its nulls and its labels left as they are.
func (p *pairer) raw(held *model.TerraformType) terraform.Row {
	if held.Elem != nil {
		switch elem := p.raw(held.Elem); {
		case isSequence(held) && held.Elem.Form == model.Object:
			return via(terraform.RawList, elem)
		case isSequence(held) && !isPlain(elem):
			return via(terraform.List, elem)
		case held.Form == model.Map && (!isPlain(elem) || held.Elem.Origin == model.Block):
			return via(mapStep(held), elem)
		}
	}
	var rows []terraform.Row
	for _, m := range held.Members {
		if r := p.raw(m.TerraformType); !isPlain(r) || held.Origin == model.Member {
			r.Name, r.JSON = m.Name, m.Name
			rows = append(rows, r)
		}
	}
	if rows == nil {
		return terraform.Row{Form: terraform.Any}
	}
	return terraform.Row{Table: p.add(terraform.Table{Name: "raw", Open: true, Rows: rows}, held)}
}

// add returns the name of a table, which it adds unless an equal one is there.
func (p *pairer) add(t terraform.Table, held *model.TerraformType) string {
	t.Block, t.Whole = held.Origin == model.Block, held.Origin == model.Member
	for base, n := t.Name, 2; ; n++ {
		if other, taken := p.byName[t.Name]; !taken || reflect.DeepEqual(other, t) {
			p.byName[t.Name] = t
			return t.Name
		}
		t.Name = base + "-" + strconv.Itoa(n)
	}
}

// addFlags gives a member's row what a Crossplane provider needs to know of it.
func (p *pairer) addFlags(r *terraform.Row, f *model.Field, held *model.TerraformType) {
	r.Computed, r.Set, r.Dynamic = held.Computed, held.Form == model.Set && held.Elem.Form == model.Object, held.Form == model.Any && held != dynamic
	if r.Required, r.Fixed, r.Partial = f.Required, isFixed(f), p.isPartial(f); f.Managed != nil {
		r.Detail = f.Managed.Detail
	}
}

// isFixed reports whether late initialisation leaves a field alone. A server might refuse the provider's value for one
// with a constraint, and a deprecated one often conflicts with its successor.
func isFixed(f *model.Field) bool {
	leaf := f.Type.Leaf()
	return f.Managed != nil && f.Managed.NoLateInit || f.IsReferenced() || !f.Settable || !f.IsObserved() || f.Deprecated ||
		f.Facts != nil && f.Facts.Relations != nil || !leaf.Limits.Equal(leaf.Form.Limits())
}

// isPartial reports whether late initialisation may fill a field that spec has, but cannot make a valid one.
func (p *pairer) isPartial(f *model.Field) bool {
	s := f.Type.Leaf().Struct
	if constrained := f.Type.Keys != nil || f.Type.MinItems > 1 || f.Managed != nil && f.Managed.HoldsRules; constrained || s == nil {
		return constrained
	}
	partial, known := p.partial[s]
	if !known {
		partial = slices.ContainsFunc(s.Fields, func(member *model.Field) bool {
			return member.Settable && member.IsNeeded() && (isFixed(member) || p.isPartial(member))
		})
		p.partial[s] = partial
	}
	return partial
}
