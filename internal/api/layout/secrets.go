package layout

import (
	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/model"
)

// secretRefs returns what stands in spec for a secret value of type t, which holds no struct.
func (b *builder) secretRefs(t *model.Type) *model.Type {
	switch {
	case t.Elem == nil:
		return object(b.ref(true))
	case t.Form == model.Map && t.Elem.IsScalar():
		return object(b.ref(false))
	default:
		refs := *t
		refs.Elem = b.secretRefs(t.Elem)
		return &refs
	}
}

// secretRef tells apart the types of references to Secrets.
type secretRef struct {
	name      string
	leastName int64
}

// ref returns the package's type for a reference to one key of a Secret, or to all of its keys.
func (b *builder) ref(keyed bool) *model.Struct {
	namespaced := b.current.IsNamespaced()
	s := &model.Struct{IsSecretRef: true}
	switch {
	case keyed && namespaced:
		s.Name, s.Doc = naming.SecretKeyRef, "names a key of a Secret in the object's own namespace."
	case keyed:
		s.Name, s.Doc = naming.ClusterSecretKeyRef, "names a key of a Secret."
	case namespaced:
		s.Name, s.Doc = naming.SecretRef, "names a Secret in the object's own namespace, whose keys and values are a map."
	default:
		s.Name, s.Doc = naming.ClusterSecretRef, "names a Secret whose keys and values are a map."
	}
	key := secretRef{s.Name, b.leastName}
	if done := b.refs[key]; done != nil {
		return done
	}
	b.refs[key], b.shared[s.Name] = s, s
	add := func(json, description string) {
		f := member(json, description, &model.Type{Form: model.String, Limits: model.Limits{MinLength: b.leastName}})
		f.Required, f.Settable, f.ByValue = true, true, true
		s.Fields = append(s.Fields, f)
	}
	add("name", "The name of the Secret.")
	if !namespaced {
		add("namespace", "The namespace of the Secret.")
	}
	if keyed {
		add("key", "The key that holds the value.")
	}
	return s
}
