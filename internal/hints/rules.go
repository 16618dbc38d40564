package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/managed"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/naming"
	"github.com/kindgen/kindgen/internal/rules"
	"github.com/kindgen/kindgen/internal/settings"
)

// level is a struct on the way down from a resource's body.
type level struct {
	*model.Struct
	rules.Place
	// via is the field that holds it, and above the struct that has that field.
	via    *model.Field
	above  *level
	inSpec bool
}

// inCollection reports whether a list or map is anywhere above.
func (l *level) inCollection() bool {
	return l.above != nil && (l.via.Type.Elem != nil || l.above.inCollection())
}

// each visits every field below l, each before its members.
func (l *level) each(visit func(*level, *model.Field)) {
	for _, f := range l.Fields {
		visit(l, f)
		if held := f.Type.Leaf().Struct; held != nil {
			(&level{held, l.Inside(f.Type), f, l, l.inSpec && f.Settable}).each(visit)
		}
	}
}

// ruler gives one resource its CEL rules, within the budget of a CRD.
type ruler struct {
	*walker
	rules.View
	budget    rules.Budget
	overspent bool
	// immutable holds what hints said.
	immutable map[*model.Field]bool
	columns   []model.Given[model.Column]
}

func newRuler(w *walker) *ruler {
	return &ruler{walker: w, immutable: map[*model.Field]bool{}, View: rules.View{
		Name: func(f *model.Field) string { return cmp.Or(f.JSONName, naming.JSONName(f)) },
		Type: func(f *model.Field) *model.Type { return managed.SpecType(f, w.resource.Namespaced) },
	}}
}

func (r *ruler) top() *level { return &level{Struct: r.resource.Body, Place: rules.Top, inSpec: true} }

// validate adds the rules of a block's validation blocks to those of a value.
func (r *ruler) validate(t *tally, written []*model.Given[model.Rule], subject string, self *model.Type, at *level, to *[]model.Rule) {
	for _, given := range written {
		rule, cost, problem := r.Check(given.Value, self, at.Place)
		if !at.inSpec {
			problem = onlyInStatus
		}
		if t.honour(&given.Range, subject, problem) && !slices.ContainsFunc(*to, func(other model.Rule) bool { return other.Text == rule.Text }) {
			*to = append(*to, rule)
			r.spend(&given.Range, subject, cost)
		}
	}
}

// spend reports an error even where a pattern led, since which of its matches went over the budget is chance.
func (r *ruler) spend(at *hcl.Range, subject string, cost rules.Cost) {
	if problem := r.budget.Spend(cost); problem != "" && !r.overspent {
		r.overspent = true
		r.diags.Errorf(at, "Rules cost too much", "This cannot apply to %s: %s", subject, problem)
	}
}

func (r *ruler) field(l *level, f *model.Field) {
	c := constrainer{f, r.constrained[f], l.inSpec && f.Settable}
	if len(c.rules) == 0 {
		return
	}
	for _, block := range c.rules {
		for _, v := range block.Validations {
			c.trace.Hints = append(c.trace.Hints, v.Range)
		}
		r.validate(&block.tally, block.Validations, c.subject(), r.Type(f), &level{Place: l.Place, inSpec: c.inSpec}, &f.Rules)
	}
	add, cost, problem := r.immutability(l, f)
	given := last(c.match, func(r *fieldRule) *model.Given[bool] { return r.Immutable }, func(_ *fieldRule, immutable bool) string {
		switch {
		case !immutable:
			return ""
		case !c.inSpec:
			return onlyInStatus
		default:
			return problem
		}
	})
	if given != nil {
		r.immutable[f] = given.Value
	}
	if given.Or(false) {
		add()
		r.spend(&given.Range, c.subject(), cost)
	}
	r.column(l, c)
}

// immutability returns what adds the rules that make a field immutable, and their cost, or says why it cannot be.
func (r *ruler) immutability(l *level, f *model.Field) (add func(), total rules.Cost, problem string) {
	unchanged, total, problem := r.Unchanged(f, l.Place)
	kept := map[*model.Struct]model.Rule{}
	// An item of a list or map may go, with all that is in it.
	for path := (rules.Path{f}); problem == ""; path, l = slices.Concat(rules.Path{l.via}, path), l.above {
		if !path[0].Required {
			var cost rules.Cost
			kept[l.Struct], cost, problem = r.Kept(l.Struct, path, l.Place)
			total += cost
		}
		if l.above == nil || l.via.Type.Elem != nil {
			break
		}
	}
	return func() {
		f.Rules = append(f.Rules, unchanged)
		for holder, rule := range kept {
			holder.Rules = append(holder.Rules, rule)
		}
	}, total, problem
}

// checkDefault reports the rules, on a field or below it, that refuse its default.
func (r *ruler) checkDefault(_ *level, f *model.Field) {
	var check func(path string, t *model.Type, written []model.Rule, value any)
	check = func(path string, t *model.Type, written []model.Rule, value any) {
		for _, rule := range written {
			if r.Refuses(rule, t, value) {
				r.diags.Errorf(r.defaults[f], "Default breaks a rule", "The default of %s breaks the rule %q of %s. Change one of the two.", r.constrained[f].subject(), rule.Text, path)
			}
		}
		t.Visit(value, func(member *model.Field, t *model.Type, below any) {
			if member == nil {
				check(path, t, nil, below)
			} else {
				check(path+"."+member.Name, t, member.Rules, below)
			}
		})
	}
	if r.defaults[f] != nil {
		check(fieldpath.Label(r.constrained[f].path), f.Type, f.Rules, f.Default)
	}
}

var columnTypes = map[model.Form]string{model.Bool: "boolean", model.Number: "number", model.Int: "integer", model.Int32: "integer", model.Time: "date"}

func (r *ruler) column(l *level, c constrainer) {
	given := last(c.match, func(r *fieldRule) *model.Given[settings.Column] { return r.Column }, func(_ *fieldRule, column settings.Column) string {
		switch {
		case !column.Shown:
			return ""
		case c.Secret:
			return inASecret
		case !c.Type.IsScalar() || l.inCollection():
			return "a column shows one scalar, which is in no list or map. Name such a field."
		case !c.inSpec && !c.IsObserved():
			return "it is in neither spec nor status. Remove this line."
		default:
			return ""
		}
	})
	if given == nil || !given.Value.Shown {
		return
	}
	r.columns = append(r.columns, model.Given[model.Column]{Range: given.Range, Value: model.Column{
		Name: cmp.Or(given.Value.Name, strings.ToUpper(strings.Join(naming.Words(c.Name), "-")), "X"),
		Path: c.path, Type: cmp.Or(columnTypes[c.Type.Form], "string"), InSpec: c.inSpec,
	}})
}

// constrain applies the hints that only spec has.
func (w *walker) constrain(blocks []*resourceRule) {
	r := newRuler(w)
	if w.resource.Managed != nil {
		r.manage(blocks)
	}
	if len(w.constrained) > 0 {
		w.limit(w.resource.Body, true)
	}
	for _, block := range blocks {
		r.validate(&block.tally, block.Validations, w.resource.Name, &model.Type{Form: model.Object, Struct: w.resource.Body}, r.top(), &w.resource.Body.Rules)
	}
	if len(w.constrained) > 0 {
		r.top().each(r.field)
		r.top().each(r.checkDefault)
	}
	if w.resource.HasFacts {
		r.facts()
	}
	slices.SortStableFunc(r.columns, func(a, b model.Given[model.Column]) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	for _, column := range r.columns {
		w.resource.Columns = append(w.resource.Columns, column.Value)
	}
}
