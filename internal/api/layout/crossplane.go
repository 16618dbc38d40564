package layout

import (
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/celsyntax"
	"github.com/kindgen/kindgen/internal/model"
)

// The fields here have Crossplane's own Go types, and the schemas that those have.

const core = "github.com/crossplane/crossplane/apis/v2/core/v2"

func text(json, description string, required bool, values ...any) *model.Field {
	f := member(json, description, &model.Type{Form: model.String, Limits: model.Limits{Values: values}})
	f.Required = required
	return f
}

func withDefault(f *model.Field, value any) *model.Field {
	f.Default = value
	return f
}

func coreType(name string, fields ...*model.Field) *model.Type {
	return &model.Type{Form: model.Object, Struct: &model.Struct{Fields: fields}, GoType: &model.GoType{Import: core, Name: name}}
}

func connectionSecretRef(t *model.Type) *model.Field {
	f := member("writeConnectionSecretToRef", "The Secret that the connection details are written to.", t)
	f.GoName = "WriteConnectionSecretToReference"
	return f
}

var (
	managementPolicies = withDefault(member("managementPolicies", "What the provider may do to the resource.", &model.Type{
		Form: model.List, MaxItems: new(int64(6)),
		Elem: &model.Type{
			Form: model.String, GoType: &model.GoType{Import: core, Name: "ManagementAction"},
			Limits: model.Limits{Values: []any{"Observe", "Create", "Update", "Delete", "LateInitialize", "*"}},
		},
	}), []any{"*"})

	providerConfigRef = func() *model.Field {
		f := member("providerConfigRef", "The settings of the Terraform provider.", coreType("ProviderConfigReference",
			text("kind", "ProviderConfig or ClusterProviderConfig.", true), text("name", "Its name.", true)))
		f.GoName = "ProviderConfigReference"
		return withDefault(f, map[string]any{"kind": "ClusterProviderConfig", "name": "default"})
	}()

	lastHandled = func() *model.Field {
		f := text("lastHandledReconcileAt", "The value of the annotation crossplane.io/reconcile-requested-at that was last acted on.", false)
		f.ByValue = true
		return f
	}()

	connectionSecretRefs = map[model.Scope]*model.Field{
		model.Namespaced: connectionSecretRef(coreType("LocalSecretReference", text("name", "Its name.", true))),
		model.Cluster:    connectionSecretRef(coreType("SecretReference", text("name", "Its name.", true), text("namespace", "Its namespace.", true))),
	}

	namespace = text("namespace", "Its namespace, if that is not this object's.", false)
	policy    = member("policy", "How it is resolved.", coreType("Policy",
		text("resolve", "Always resolves it on every reconcile.", false, "Always", "IfNotPresent"),
		withDefault(text("resolution", "Optional goes on if it cannot be resolved.", false, "Required", "Optional"), "Required")))

	namespacedReference = coreType("NamespacedReference", text("name", "Its name.", true), namespace, policy)
	namespacedSelector  = coreType("NamespacedSelector", matchLabels, matchControllerRef, namespace, policy)

	matchLabels        = member("matchLabels", "Labels that it must have.", &model.Type{Form: model.Map, Elem: &model.Type{Form: model.String}})
	matchControllerRef = member("matchControllerRef", "Whether it must have this object's controller.", &model.Type{Form: model.Bool})
)

// mostUnboundedRules is how many rules fit in a CRD's budget if each goes through a list of policies with no limit on its length.
const mostUnboundedRules = 30

// requireParameters gives spec the rules that require the top-level parameters which the provider needs, unless a reference
// will fill them. An object that may neither create nor update its resource needs none. The one that holds the external name
// may come from the annotation, which a rule cannot see.
func (b *builder) requireParameters(spec, parameters *model.Struct, r *model.Resource) {
	policies := slices.IndexFunc(spec.Fields, func(f *model.Field) bool { return f.Name == managementPolicies.Name })
	needed := slices.DeleteFunc(slices.Clone(parameters.Fields), func(f *model.Field) bool {
		return !f.IsNeeded() || f.Required || f.Default != nil || celsyntax.Escape(f.JSONName) == "" || f.Type.Leaf().Form == model.Any ||
			r.HasInitProvider() && f.Name == r.Managed.NameAttribute || f.IsReferenced() && !b.requiresReferenced ||
			slices.ContainsFunc(f.CompanionNames(), func(name string) bool { return celsyntax.Escape(name) == "" })
	})
	if len(needed) > mostUnboundedRules {
		spec.Fields[policies] = managementPolicies
	}
	onlyReads := "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update'])"
	if spec.Fields[policies].Type.MaxItems == nil {
		onlyReads = "!('*' in self.managementPolicies || 'Create' in self.managementPolicies || 'Update' in self.managementPolicies)"
	}
	for _, f := range needed {
		var terms []string
		if r.HasInitProvider() {
			terms = append(terms, onlyReads)
		}
		// The third companion, which picks a kind, fills nothing.
		names := append([]string{f.JSONName}, f.CompanionNames()...)
		for _, name := range names[:min(len(names), 3)] {
			if terms = append(terms, "has(self.forProvider."+celsyntax.Escape(name)+")"); r.HasInitProvider() {
				terms = append(terms, "has(self.initProvider) && has(self.initProvider."+celsyntax.Escape(name)+")")
			}
		}
		spec.Rules = append(spec.Rules, model.Rule{Text: strings.Join(terms, " || "), Message: "spec.forProvider." + f.JSONName + " is required"})
	}
}
