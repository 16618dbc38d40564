package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

func settableHint(m match, needed, closed bool) *model.Given[bool] {
	return lastHint(m, func(r *fieldBlock) *model.Given[bool] { return r.Settable }, func(_ *fieldBlock, settable bool) string {
		return cmp.Or(diag.When(!settable && needed, "the provider requires it, so it must stay in spec. Remove this line."),
			diag.When(settable && closed, "a field above it has settable = false. Remove one of the two."))
	})
}

func requiredHint(m match, inSpec bool) *model.Given[bool] {
	return lastHint(m, func(r *fieldBlock) *model.Given[bool] { return r.Required }, func(_ *fieldBlock, required bool) string {
		return diag.When(required && !inSpec, "it is only in status, where nothing is required. Add settable = true to have it in spec.")
	})
}

func omitHint(m match, required bool) *model.Given[bool] {
	return lastHint(m, func(r *fieldBlock) *model.Given[bool] { return r.Omit }, func(_ *fieldBlock, omit bool) string {
		return diag.When(omit && required, "it is required, so no object would be valid without it. Remove this line.")
	})
}

// alignSettable makes a field and its members agree on what is settable. hinted says that the field has settable = true,
// opened holds the members that hints made settable, and inSpec says that the field was in spec without those.
func (w *walker) alignSettable(f *model.Field, hadMembers, hinted bool, opened []*model.Field, inSpec bool) {
	members := f.Type.Members()
	switch {
	case len(opened) > 0 && !inSpec:
		// The field enters spec only to hold these members.
		f.Settable = true
		for _, member := range members {
			member.Settable = slices.Contains(opened, member)
		}
	case hinted:
		w.openMembers(f)
	case f.Origin == model.Block && hadMembers && !f.Required && !anySettable(members):
		f.Settable = false
	}
}

// openMembers makes every member of f settable if none is, since an empty object in spec would be of no use.
func (w *walker) openMembers(f *model.Field) {
	members := f.Type.Members()
	if anySettable(members) {
		return
	}
	for _, member := range members {
		if !w.decided[member] {
			member.Settable = true
			w.openMembers(member)
		}
	}
}

func anySettable(fields []*model.Field) bool {
	return slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Settable })
}

var secretEndings = []string{"_password", "_secret", "_private_key", "_primary_key", "_connection_string"}

// looksSecret reports whether f is a string whose flags the dump dropped and whose name suggests a secret.
func looksSecret(f *model.Field) bool {
	if f.Origin != model.Member || f.Type.Form != model.String {
		return false
	}
	name := "_" + words.Lower(f.Name, "_")
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// decideSecret settles whether f is secret: by a hint, else by its flags or those above it, else by its name.
func (w *walker) decideSecret(f *model.Field, m match, above inherited) {
	hint := lastHint(m, func(r *fieldBlock) *model.Given[bool] { return r.Sensitive }, nil)
	f.Secret = hint.Or(f.Secret || above.secret)
	if hint == nil && !f.Secret && (looksSecret(f) || w.resource.Terraform.IsSettings() && looksLikeSecretSetting(f)) {
		f.Secret = true
		w.guessed = append(w.guessed, fieldpath.Label(m.path))
	}
}

// holdsSecret reports whether a field below t is secret, hints aside.
func holdsSecret(t *model.Type) bool {
	return t.Any(func(f *model.Field) bool { return f.Secret || looksSecret(f) })
}
