package hints

import (
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// facts turns what the provider's Go code says into rules and defaults, with what the hints have left of the budget.
// What a CRD cannot carry goes in the field's description.
func (r *ruler) facts() {
	related, frozen := map[*model.Field]bool{}, map[*model.Field]bool{}
	each := func(apply func(*level, *model.Field)) {
		r.top().each(func(l *level, f *model.Field) {
			if f.Facts != nil && l.inSpec && f.Settable {
				apply(l, f)
			}
		})
	}
	each(func(l *level, f *model.Field) {
		for _, relation := range f.Facts.Relations {
			r.relate(l, f, relation, related)
		}
	})
	each(func(_ *level, f *model.Field) { r.defaultFact(f, related[f]) })
	each(func(l *level, f *model.Field) {
		_, hinted := r.immutable[f]
		if !f.Facts.ForceNew || hinted || slices.ContainsFunc(l.path(), func(above *model.Field) bool { return frozen[above] || r.immutable[above] }) {
			return
		}
		add, cost, problem := r.immutability(l, f)
		switch {
		case !r.whollyForceNew(f):
			describe(f, "Adding or removing one replaces the resource.")
		case problem != "" || r.budget.Spend(cost) != "":
			describe(f, "Changing this replaces the resource.")
		default:
			add()
			frozen[f] = true
		}
	})
}

// whollyForceNew reports whether any change of f replaces the resource. On a block, ForceNew covers only the count.
func (r *ruler) whollyForceNew(f *model.Field) bool {
	immutable, hinted := r.immutable[f]
	if hinted {
		return immutable
	}
	// Members that a type hint brought have no facts, and Terraform knows nothing of them.
	return f.Facts != nil && f.Facts.ForceNew && (!f.Facts.Block || !slices.ContainsFunc(f.Type.Members(), func(member *model.Field) bool {
		return member.Settable && !r.whollyForceNew(member)
	}))
}

// defaultFact applies a default, unless the field is in a relation, where Terraform would then take it for set.
func (r *ruler) defaultFact(f *model.Field, related bool) {
	value := f.Facts.Default
	switch {
	case value == nil || f.Default != nil:
	case f.Secret:
		describe(f, "The provider has a default.")
	case related || f.Type.Problem(value, "") != "" || slices.ContainsFunc(f.Rules, func(rule model.Rule) bool { return r.Refuses(rule, f.Type, value) }):
		describe(f, "The provider's default is "+model.Spell(value)+".")
	default:
		f.Default = value
	}
}

func describe(f *model.Field, sentence string) {
	f.Description = strings.TrimLeft(f.Description+"\n\n"+sentence, "\n")
}
