package hints

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/naming"
	"github.com/kindgen/kindgen/internal/settings"
)

// manage applies the hints for a Crossplane provider. It comes before any rule is made, since those depend on what is
// required.
func (r *ruler) manage(blocks []*resourceRule) {
	r.top().each(func(l *level, f *model.Field) {
		c := constrainer{f, r.constrained[f], l.inSpec && f.Settable}
		if len(c.rules) > 0 {
			c.manage(l.Struct)
		}
		if f.Required && c.inSpec && (l.above == nil || f.IsReferenced()) {
			f.Required, f.Manage().Needed = false, true
		}
	})

	m, written := r.resource.Managed, false
	if m.ImportID = "{external_name}"; isName(r.resource.Body.Field("id")) {
		m.Attribute = "id"
	}
	for _, block := range blocks {
		if name := block.ExternalName; name != nil && block.honour(&name.Range, r.resource.Name, r.externalNameProblem(name.Value)) {
			m.Attribute, m.ImportID, written = name.Value.Attribute.Or(m.Attribute), name.Value.ImportID.Or(m.ImportID), true
		}
	}
	if m.Attribute == "" {
		if m.ImportID = ""; !written {
			r.diags.Warnf(nil, "No external name", "%q has no id, so its objects cannot be imported, and are found again by their spec and status alone. Name the field that identifies one:\n\n%s",
				r.resource.Name, diag.ResourceBlock(r.resource.Name, `external_name = { attribute = "name" }`))
		}
	}
}

func isName(f *model.Field) bool {
	return f != nil && !f.Secret && !f.WriteOnly && f.Type.IsScalar() && f.Type.Form != model.Bool
}

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

func (r *ruler) externalNameProblem(name settings.ExternalName) string {
	var names []string
	if name.Attribute != nil {
		names = append(names, name.Attribute.Value)
	} else if r.resource.Managed.Attribute == "" && name.ImportID.Or("") != "" {
		return "it has no id. Write attribute too."
	}
	for _, m := range placeholder.FindAllStringSubmatch(name.ImportID.Or(""), -1) {
		if m[1] != "external_name" {
			names = append(names, m[1])
		}
	}
	for _, name := range names {
		if !isName(r.resource.Body.Field(name)) {
			return fmt.Sprintf("it has no top-level field %q that is a string or number and is not secret.%s", name, r.resource.Body.Advice(name))
		}
	}
	return ""
}

func (c constrainer) manage(holder *model.Struct) {
	if given := constraint(c, func(r *fieldRule) *model.Given[bool] { return r.LateInit }, func(bool) string { return "" }); !given.Or(true) {
		c.Manage().NoLateInit = true
	}
	if given := last(c.match, func(r *fieldRule) *model.Given[string] { return r.ConnectionDetail }, func(*fieldRule, string) string {
		if c.WriteOnly {
			return "it is write-only, so the provider never reports it. Remove this line."
		}
		return ""
	}); given != nil {
		c.Manage().Detail = given.Value
	}
	if given := constraint(c, func(r *fieldRule) *model.Given[model.Reference] { return r.Reference }, func(model.Reference) string {
		reference, selector := c.ReferenceSuffixes()
		own, t := naming.JSONName(c.Field), c.Type
		if t.IsSequence() {
			t = t.Elem
		}
		switch {
		case c.Secret:
			return inASecret
		case !slices.Contains([]model.Form{model.String, model.Number, model.Int, model.Int32, model.IntOrString}, t.Form):
			return "it is " + c.Type.String() + ", and only a string, a number or a list of those can be referenced. Remove this line."
		case slices.ContainsFunc(holder.Fields, func(f *model.Field) bool {
			return naming.JSONName(f) == own+reference || naming.JSONName(f) == own+selector
		}):
			return "a field beside it is called " + own + reference + " or " + own + selector + ". Give one of the two another name."
		default:
			return ""
		}
	}); given != nil {
		c.Manage().Reference = &given.Value
	}
}
