package layout

import (
	"github.com/kindgen/kindgen/internal/model"
)

// dialect is all in a layout that depends on whose conventions it follows, for one scope.
type dialect struct {
	// managed holds the fields that a managed resource has in spec, beside its parameters.
	managed    []*model.Field
	conditions *model.Field
	// reference and selector are the types of the fields beside one that has a reference hint.
	reference, selector *model.Type
	// leastName is the length that the names in a reference to a Secret must have.
	leastName int64
	// observes reports whether status has a field.
	observes func(*model.Field) bool
	// requiresReferenced says that a needed field with a reference hint must have a value or a reference.
	requiresReferenced bool
	// initSecretsAsText says that in initProvider a secret list or map holds text, and not references. upjet's do by a slip. A map
	// still works, with the keys of a reference.
	initSecretsAsText bool
}

func dialectOf(r *model.Resource) *dialect {
	if r.Dialect == model.UpjetDialect && r.Managed != nil {
		return upjetDialects[r.Scope]
	}
	return ownDialects[r.Scope]
}

func ownDialect(scope model.Scope) *dialect {
	return &dialect{
		managed: []*model.Field{managementPolicies, providerConfigRef, connectionSecretRefs[scope]}, conditions: conditions(),
		reference: namespacedReference, selector: namespacedSelector, leastName: 1, observes: (*model.Field).IsObserved, requiresReferenced: true,
	}
}

// upjetDialect takes every object that upjet's CRD does. That includes a reference to a Secret with no name, which is what
// upjet's Go types write for one that is not set.
func upjetDialect(scope model.Scope) *dialect {
	d := &dialect{
		managed: []*model.Field{anyManagementPolicies, providerConfigRef, connectionSecretRefs[scope]}, conditions: crossplaneConditions,
		reference: namespacedReference, selector: namespacedSelector, observes: func(f *model.Field) bool { return !f.IsSecretRef() },
		initSecretsAsText: true,
	}
	if scope == model.Cluster {
		d.managed = []*model.Field{deletionPolicy, anyManagementPolicies, olderProviderConfigRef, connectionSecretRefs[scope]}
		d.reference, d.selector = clusterReference, clusterSelector
	}
	return d
}

var (
	ownDialects   = map[model.Scope]*dialect{model.Namespaced: ownDialect(model.Namespaced), model.Cluster: ownDialect(model.Cluster)}
	upjetDialects = map[model.Scope]*dialect{model.Namespaced: upjetDialect(model.Namespaced), model.Cluster: upjetDialect(model.Cluster)}

	anyManagementPolicies = func() *model.Field {
		f := *managementPolicies
		f.Type = &model.Type{Form: model.List, Elem: f.Type.Elem}
		return &f
	}()

	deletionPolicy = func() *model.Field {
		f := text("deletionPolicy", "Whether the resource is deleted with this object, or left as it is.", false, "Orphan", "Delete")
		f.Type.GoType, f.ByValue = &model.GoType{Import: core, Name: "DeletionPolicy"}, true
		return withDefault(f, "Delete")
	}()

	clusterReference = coreType("Reference", text("name", "Its name.", true), policy)
	clusterSelector  = coreType("Selector", matchLabels, matchControllerRef, policy)

	olderProviderConfigRef = func() *model.Field {
		f := *providerConfigRef
		f.Type, f.Default = clusterReference, map[string]any{"name": "default"}
		return &f
	}()

	crossplaneConditions = func() *model.Field {
		changed := member("lastTransitionTime", "When status last changed.", &model.Type{Form: model.Time})
		changed.Required = true
		f := conditions()
		f.Type.Elem = coreType("Condition", changed, text("message", "Details for people to read.", false),
			member("observedGeneration", "The generation that the condition describes.", &model.Type{Form: model.Int}),
			text("reason", "Why status last changed.", true), text("status", "Whether the condition holds.", true), text("type", "What the condition is about.", true))
		return f
	}()
)
