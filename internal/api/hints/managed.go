package hints

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// applyManagedHints applies the hints for a Crossplane provider. It comes before the limits, which depend on what is required.
func (w *walker) applyManagedHints() {
	w.applyExternalName()
	w.eachField(func(at surroundings, c specField) {
		if len(c.blocks) > 0 {
			c.applyManagedHints(w)
		}
		if c.Required && c.inSpec && (at.isTop && !w.resource.Terraform.IsData() || c.IsReferenced()) {
			c.Required, c.EnsureManaged().Needed = false, true
		}
	})
}

func (w *walker) applyExternalName() {
	m, written, id := w.resource.Managed, false, w.resource.Terraform.Type.Member("id")
	if m.ImportID = "{external_name}"; id != nil && isName(w.resource.Body.Field("id")) {
		m.NameAttribute = "id"
	}
	if w.resource.Terraform.IsData() {
		// Its id is only what a reference takes by default.
		for _, block := range w.blocks {
			block.refuseEach(w.resource.Name, "it is a data source, which is found by its arguments. Remove this line.", block.ExternalName.At())
		}
		m.ImportID = ""
		return
	}
	for _, block := range w.blocks {
		if name := block.ExternalName; name != nil && block.applies(&name.Range, w.resource.Name, w.externalNameProblem(name.Value)) {
			m.NameAttribute, m.ImportID, written = name.Value.Attribute.Or(m.NameAttribute), name.Value.ImportID.Or(m.ImportID), true
			m.ObjectName, m.NameInGo = name.Value.ObjectName, name.Value.InGo
		}
	}
	field := cmp.Or(w.resource.Body.Field(m.NameAttribute), &model.Field{})
	// A dialect may have taken from spec an id that the provider does not compute.
	m.NameIsSettable, m.HasID = field.Settable || m.FromUpjet && m.NameAttribute == "id" && !id.Computed, id != nil && id.Form == model.String
	if m.ObjectName {
		field.Settable, field.Required = false, false
	}
	if m.NameAttribute == "" && !m.NameInGo {
		if m.ImportID = ""; !written {
			w.diags.Warnf(nil, "No external name", "%q has no id, so its objects cannot be imported, and are found again by their spec and status alone. Name the field that identifies one:\n\n%s",
				w.resource.Name, diag.ResourceBlock(w.resource.Name, `external_name = { attribute = "name" }`))
		}
	}
}

func isName(f *model.Field) bool {
	return f != nil && !f.Secret && !f.WriteOnly && f.Type.IsScalar() && f.Type.Form != model.Bool
}

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

func (w *walker) externalNameProblem(name settings.ExternalName) string {
	var names []string
	if name.Attribute != nil {
		names = append(names, name.Attribute.Value)
	} else if w.resource.Managed.NameAttribute == "" && (name.ImportID.Or("") != "" || name.ObjectName) && !name.InGo {
		return "it has no id. Write attribute too."
	}
	for _, m := range placeholder.FindAllStringSubmatch(name.ImportID.Or(""), -1) {
		if m[1] != "external_name" {
			names = append(names, m[1])
		}
	}
	for _, name := range names {
		if !isName(w.resource.Body.Field(name)) || w.resource.Terraform.Type.Member(name) == nil {
			return fmt.Sprintf("it has no top-level field %q that is a string or number and is not secret.%s", name, w.resource.Body.Advice(name))
		}
	}
	return ""
}

func (c specField) applyManagedHints(w *walker) {
	if given := lastSpecHint(c, func(r *fieldBlock) *model.Given[bool] { return r.LateInit }, func(bool) string {
		return diag.When(w.resource.Terraform.IsData(), "it is a field of a data source, whose spec is never filled in. Remove this line.")
	}); !given.Or(true) {
		c.EnsureManaged().NoLateInit = true
	}
	if given := lastHint(c.match, func(r *fieldBlock) *model.Given[string] { return r.ConnectionDetail }, func(*fieldBlock, string) string {
		return diag.When(c.WriteOnly, "it is write-only, so the provider never reports it. Remove this line.")
	}); given != nil {
		c.EnsureManaged().Detail = given.Value
	}
	var referring *fieldBlock
	if given := lastSpecHint(c, func(r *fieldBlock) *model.Given[[]model.Reference] { return r.Reference }, func([]model.Reference) string {
		t := c.Type
		if t.IsSequence() {
			t = t.Elem
		}
		fits := slices.Contains([]model.Form{model.String, model.Number, model.Int, model.Int32, model.IntOrString}, t.Form)
		return cmp.Or(diag.When(c.Secret, inASecret), diag.When(!fits, "it is "+c.Type.String()+", and only a string, a number or a list of those can be referenced. Remove this line."))
	}); given != nil {
		c.EnsureManaged().References = given.Value
		referring = c.blocks[slices.IndexFunc(c.blocks, func(r *fieldBlock) bool { return r.Reference == given })]
	}
	for i, key := range []func(*fieldBlock) *model.Given[string]{
		func(r *fieldBlock) *model.Given[string] { return r.RefName }, func(r *fieldBlock) *model.Given[string] { return r.SelectorName },
	} {
		if given := lastSpecHint(c, key, func(string) string {
			return diag.When(!c.IsReferenced(), "it has no reference, so there is no field to name. Write the hint reference, or remove this line.")
		}); given != nil {
			c.Managed.GivenCompanions[i] = given.Value
		}
	}
	if referring != nil {
		w.references = append(w.references, reference{c.match, referring, *c.Managed})
	}
}

// reference is a field that a block's reference hint applied to.
type reference struct {
	match
	block *fieldBlock
	// hinted is what the hints made of it.
	hinted model.ManagedField
}

// reportDropped reports the references whose fields could not have their names.
func (w *walker) reportDropped() {
	for _, r := range w.references {
		f := &model.Field{Type: &model.Type{Struct: w.resource.Body}}
		for _, name := range r.path {
			f = f.Type.Leaf().Struct.Field(name)
		}
		if !f.IsReferenced() {
			names := (&model.Field{JSONName: f.JSONName, Type: f.Type, Managed: &r.hinted}).CompanionNames()
			r.block.applies(&r.block.Reference.Range, r.subject(), "a field beside it is called "+strings.Join(names, " or ")+". Give one of the two another name.")
		}
	}
}
