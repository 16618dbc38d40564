package layout

import (
	"fmt"

	"github.com/kindgen/kindgen/internal/model"
)

// config lays out a provider config. Package naming has reserved the names of the types that it adds.
func (b *builder) config(k *model.KindVersion) {
	r := k.Resource
	k.Fields, k.Terraform, k.Status, k.Categories = r.Body, r.Terraform, true, []string{"crossplane", "provider"}
	spec := named(k.Name+"Spec", "is the desired state of "+k.Name+".")
	status := named(k.Name+"Status", "is the observed state of "+k.Name+".")
	b.current, k.Structs = k, []*model.Struct{spec}

	spec.Fields = []*model.Field{credentials(k)}
	k.Parameters = member("settings", "The settings of the Terraform provider "+r.Terraform.Name+". Each takes the place of the same one in the credentials.", object(b.parameters(r.Body)))
	spec.Fields = append(spec.Fields, k.Parameters)

	users := member("users", "How many objects use the config. It cannot be deleted while any does.", &model.Type{Form: model.Int})
	users.ByValue = true
	if status.Fields = []*model.Field{conditions(), users}; k.IsNamespaced() {
		status.Fields = append(status.Fields, member("heldSecrets", "The Secrets that have the config's finalizer, so that they outlast its users when the namespace is deleted.",
			&model.Type{Form: model.List, Elem: &model.Type{Form: model.String}}))
	}
	k.Structs = append(k.Structs, status)

	k.Root = named(k.Name, "holds the settings of the Terraform provider "+r.Terraform.Name+".")
	k.Root.Fields = []*model.Field{part("spec", "The desired state.", spec, true), part("status", "The observed state.", status, false)}
	k.Columns = columns(k)
}

// credentials returns spec.credentials, and has the kind declare its types.
func credentials(k *model.KindVersion) *model.Field {
	declare := func(suffix, doc string, fields ...*model.Field) *model.Struct {
		s := named(k.Name+suffix, doc)
		for _, f := range fields {
			f.ByValue = f.Required
		}
		s.Fields, k.Structs = fields, append(k.Structs, s)
		return s
	}
	all := declare("Credentials", "says where a JSON object of settings is.")
	sources := &model.Enum{Decl: model.Decl{Name: k.Name + "Source", Doc: "is a place for the credentials of " + k.Name + "."}, Values: []string{"None"}}
	offer := func(source, json, description string, s *model.Struct) {
		sources.Values, all.Fields = append(sources.Values, source), append(all.Fields, member(json, description+" that holds the body of a provider block as JSON.", object(s)))
		all.Rules = append(all.Rules, model.Rule{Text: fmt.Sprintf("self.source != '%s' || has(self.%s)", source, json), Message: json + " is required"})
	}
	offer("Secret", "secretRef", "A key of a Secret", declare("SecretRef", "names a key of a Secret.",
		text("key", "The key that holds the JSON.", true), text("name", "The name of the Secret.", true),
		text("namespace", "The namespace of the Secret. For a ProviderConfig it can only be its own.", !k.IsNamespaced())))
	if !k.IsNamespaced() {
		// The pod's variables and files are not for those who may only write in a namespace.
		offer("Environment", "env", "A variable of the provider's pod", declare("Env", "names an environment variable.", text("name", "Its name.", true)))
		offer("Filesystem", "fs", "A file in the provider's pod", declare("Fs", "names a file.", text("path", "Its path.", true)))
	}

	source := text("source", "Which of the other fields says where the credentials are.", false)
	for _, value := range sources.Values {
		sources.Constants, source.Type.Limits.Values = append(sources.Constants, sources.Name+value), append(source.Type.Limits.Values, value)
	}
	source.Type.Enum, k.Enums = sources, append(k.Enums, sources)
	all.Fields = append(all.Fields, withDefault(source, "Secret"))
	return member("credentials", "Where to find settings as one JSON object.", object(all))
}
