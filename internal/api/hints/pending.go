package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

// surroundings is what lies above a field.
type surroundings struct {
	isTop, inCollection, inUnkeyedList bool
}

// eachField visits every field of the resource, each before its members.
func (w *walker) eachField(visit func(surroundings, specField)) {
	var walk func(s *model.Struct, at surroundings, inSpec bool)
	walk = func(s *model.Struct, at surroundings, inSpec bool) {
		for _, f := range s.Fields {
			visit(at, specField{f, w.constrained[f], inSpec && f.Settable})
			if held := f.Type.Leaf().Struct; held != nil {
				below := surroundings{inCollection: at.inCollection || f.Type.Elem != nil, inUnkeyedList: at.inUnkeyedList || cel.Top.Inside(f.Type).Unkeyed}
				walk(held, below, inSpec && f.Settable)
			}
		}
	}
	walk(w.resource.Body, surroundings{isTop: true}, true)
}

// finishShape applies the hints that depend on the types and flags of all fields, and marks the fields whose rules
// wait for the names.
func (w *walker) finishShape() {
	if w.dropItemLimits(); w.resource.Managed != nil {
		w.applyManagedHints()
	} else if w.resource.Terraform.IsSettings() {
		w.refuseResourceHints()
	}
	if len(w.constrained) == 0 && !w.resource.HasFacts {
		return
	}
	w.applyLimits(w.resource.Body, true)
	var columns []*model.Given[model.Column]
	w.eachField(func(at surroundings, c specField) {
		w.postpone(at, c)
		if column := c.column(at); column != nil {
			columns = append(columns, column)
		}
	})
	slices.SortStableFunc(columns, func(a, b *model.Given[model.Column]) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	for _, column := range columns {
		w.resource.Columns = append(w.resource.Columns, column.Value)
	}
}

// postpone marks a field of spec that may get rules, or whose default must pass them. Status has no rules, so there
// such hints are turned down at once.
func (w *walker) postpone(at surroundings, c specField) {
	pending := &model.Pending{}
	for _, block := range c.blocks {
		switch hint := block.Immutable; {
		case hint == nil, w.resource.Terraform.IsSettings():
		case c.inSpec:
			pending.Immutable = &hint.Value
		default:
			block.applies(&hint.Range, c.subject(), diag.When(hint.Value, onlyInStatus))
		}
		for _, v := range block.Validations {
			if c.trace.Hints = append(c.trace.Hints, v.Range); c.inSpec {
				pending.Rules = append(pending.Rules, v.Value)
			} else {
				block.applies(&v.Range, c.subject(), onlyInStatus)
			}
		}
	}
	if !c.inSpec {
		c.Facts = nil
		return
	}
	// Only where a rule compares with the old value does it matter that there is none.
	pending.InUnkeyedList = at.inUnkeyedList && (pending.Immutable != nil || pending.Rules != nil || c.Facts != nil && c.Facts.ForceNew)
	if pending.Immutable != nil || pending.Rules != nil || c.Facts != nil || c.Default != nil || c.Type.Keys != nil {
		c.Pending, w.pending[fieldpath.Label(c.path)] = pending, c.match
	}
}

var columnTypes = map[model.Form]string{model.Bool: "boolean", model.Number: "number", model.Int: "integer", model.Int32: "integer", model.Time: "date"}

func (c specField) column(at surroundings) *model.Given[model.Column] {
	given := lastHint(c.match, func(r *fieldBlock) *model.Given[settings.Column] { return r.Column }, func(_ *fieldBlock, column settings.Column) string {
		switch {
		case !column.Shown:
			return ""
		case c.Secret:
			return inASecret
		case !c.Type.IsScalar() || at.inCollection:
			return "a column shows one scalar, which is in no list or map. Name such a field."
		case !c.inSpec && !c.IsObserved():
			return "it is in neither spec nor status. Remove this line."
		default:
			return ""
		}
	})
	if given == nil || !given.Value.Shown {
		return nil
	}
	return &model.Given[model.Column]{Range: given.Range, Value: model.Column{
		Name: cmp.Or(given.Value.Name, strings.ToUpper(strings.Join(words.Split(c.Name), "-")), "X"),
		Path: c.path, Type: cmp.Or(columnTypes[c.Type.Form], "string"), InSpec: c.inSpec,
	}}
}
