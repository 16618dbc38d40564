// Package crossplane makes Terraform kinds managed resources, and writes the provider that reconciles them.
package crossplane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/rules"
)

// Extend adds the fields of a managed resource to the kinds of a package, which must be laid out. It renames nothing:
// its own names yield.
func Extend(p *model.Package) {
	e := &extender{taken: map[string]bool{}, initial: map[*model.Struct]*model.Struct{}}
	for _, k := range p.Kinds {
		e.taken[strings.ToLower(k.GoName)], e.taken[strings.ToLower(k.GoName+"List")] = true, true
		for _, s := range k.Structs {
			e.taken[strings.ToLower(s.Name)] = true
		}
		for _, enum := range k.Enums {
			for _, name := range append([]string{enum.Name}, enum.Constants...) {
				e.taken[strings.ToLower(name)] = true
			}
		}
	}
	for _, k := range p.Kinds {
		if k.Resource.Managed != nil {
			e.kind(k)
		}
	}
}

type extender struct {
	// taken holds the package's names in lower case, as those of files are.
	taken map[string]bool
	// initial holds the twin in initProvider of each struct of forProvider.
	initial map[*model.Struct]*model.Struct
	current *model.Kind
}

func (e *extender) kind(k *model.Kind) {
	e.current = k
	spec := k.Root.Field("spec").Type.Struct
	parameters := spec.Field("forProvider").Type.Struct
	initial := field("initProvider", "Settings for creation alone. What forProvider lacks is taken from here, and may drift afterwards.",
		&model.Type{Form: model.Object, Struct: e.initProvider(parameters, k.Resource.Body)})
	initial.ByValue = true
	spec.Fields = append(spec.Fields, initial, managementPolicies, providerConfigRef, connectionSecretRefs[k.Resource.Namespaced])
	for _, f := range parameters.Fields {
		if rule, ok := needed(f); ok {
			spec.Rules = append(spec.Rules, rule)
		}
	}
	for _, s := range k.Structs {
		addReferences(s)
	}
}

// needed returns the rule that requires a top-level field of an object which may create or update its resource.
func needed(f *model.Field) (model.Rule, bool) {
	name := rules.Escape(f.JSONName)
	if !f.IsNeeded() || f.Required || f.Default != nil || name == "" || f.Type.Leaf().Form == model.Any {
		return model.Rule{}, false
	}
	text := fmt.Sprintf("!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.%s) || has(self.initProvider) && has(self.initProvider.%[1]s)", name)
	if f.IsReferenced() {
		reference, selector := f.ReferenceSuffixes()
		text += fmt.Sprintf(" || has(self.forProvider.%s) || has(self.forProvider.%s)", rules.Escape(f.JSONName+reference), rules.Escape(f.JSONName+selector))
	}
	return model.Rule{Text: text, Message: "spec.forProvider." + f.JSONName + " is required"}, true
}

// initProvider returns a struct of forProvider with nothing required, defaulted or ruled.
func (e *extender) initProvider(s, source *model.Struct) *model.Struct {
	if done := e.initial[s]; done != nil {
		return done
	}
	out := &model.Struct{}
	if e.initial[s] = out; s.Name != "" {
		out.Name = strings.TrimSuffix(source.Twin, "Observation") + "InitParameters"
		for e.taken[strings.ToLower(out.Name)] {
			out.Name += "X"
		}
		out.Doc, e.taken[strings.ToLower(out.Name)] = "is "+s.Name+" for creation alone.", true
		e.current.Structs = append(e.current.Structs, out)
	}
	for _, f := range s.Fields {
		own := source.Field(f.Name)
		if own == nil {
			continue
		}
		twin := &model.Field{Name: f.Name, JSONName: f.JSONName, GoName: f.GoName, Deprecated: f.Deprecated, Type: f.Type}
		if held := own.Type.Leaf().Struct; held != nil {
			twin.Type = f.Type.WithStruct(e.initProvider(f.Type.Leaf().Struct, held))
			twin.Type.Keys = nil
		}
		out.Fields = append(out.Fields, twin)
	}
	return out
}

func addReferences(s *model.Struct) {
	for _, f := range slices.Clone(s.Fields) {
		if !f.IsReferenced() {
			continue
		}
		target := f.Managed.Reference
		what := fmt.Sprintf("of %s, whose %s fills %s if that is not set.", target.Resource, cmp.Or(target.Attribute, "external name"), f.JSONName)
		reference, selector := f.ReferenceSuffixes()
		one, verb := namespacedReference, " an object "
		if f.Type.Elem != nil {
			one, verb = &model.Type{Form: model.List, Elem: one}, " objects "
		}
		add := func(suffix, description string, t *model.Type) {
			added := field(f.JSONName+suffix, description, t)
			added.GoName = f.GoName + suffix
			for slices.ContainsFunc(s.Fields, func(other *model.Field) bool { return other.GoName == added.GoName }) {
				added.GoName += "X"
			}
			// No source's name has this character, so none is taken for it.
			added.Name = "\x00" + added.Name
			s.Fields = append(s.Fields, added)
		}
		add(reference, "Names"+verb+what, one)
		add(selector, "Selects"+verb+what, namespacedSelector)
	}
}
