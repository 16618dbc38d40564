package provider

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// Reference is a field that takes its value from another object. The kinds meet only here, by name, so that no API
// package imports another.
type Reference struct {
	// Path starts in spec.forProvider or spec.initProvider. A * stands for a list or a map.
	Path []string
	// Many says that the field is a list, and Number that it holds numbers.
	Many, Number bool
	// Ref and Selector name the fields beside it, where those names do not follow from its own.
	Ref, Selector string
	Targets       []Target
}

// at returns all that a path leads to in JSON.
func at(value any, path ...string) (found []any) {
	if value == nil {
		return nil
	} else if len(path) == 0 {
		return []any{value}
	}
	items, _ := value.([]any)
	members, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if path[0] == name || path[0] == "*" {
			items = append(items, members[name])
		}
	}
	for _, item := range items {
		found = append(found, at(item, path[1:]...)...)
	}
	return found
}

// names returns the JSON names of the field and of its references.
func (r Reference) names() (field, references string) {
	if field = r.Path[len(r.Path)-1]; r.Many {
		return field, cmp.Or(r.Ref, field+"Refs")
	}
	return field, cmp.Or(r.Ref, field+"Ref")
}

// chosenKind returns what picks one of several targets. Beside a field with only one, that name may be another field's.
func (r Reference) chosenKind(holder map[string]any) string {
	if field, _ := r.names(); len(r.Targets) > 1 {
		return text(holder[field+"RefKind"])
	}
	return ""
}

// resolve fills the field in one object that holds it.
func (r Reference) resolve(ctx context.Context, from client.Client, o object, holder map[string]any) error {
	name, references := r.names()
	targets, err := chooseTargets(r.Targets, r.chosenKind(holder))
	if err != nil {
		return fmt.Errorf("%sRefKind %w", name, err)
	}
	resolver, to := reference.NewAPINamespacedResolver(targetReader{from, targets, runOf(ctx).options.Extractors}, o), reference.To{Managed: &found{}, List: &foundList{}}
	typed := func(value string) any {
		if r.Number {
			return json.Number(value)
		}
		return value
	}
	var selector *xpv2.NamespacedSelector
	if err := plan.Recode(holder[cmp.Or(r.Selector, name+"Selector")], &selector); err != nil {
		return err
	}
	if !r.Many {
		request := reference.NamespacedResolutionRequest{CurrentValue: text(holder[name]), Selector: selector, To: to, Extract: valueFound, Namespace: o.GetNamespace()}
		if err := plan.Recode(holder[references], &request.Reference); err != nil || request.IsNoOp() {
			return err
		}
		response, err := resolver.Resolve(ctx, request)
		if err == nil && response.ResolvedValue != "" {
			holder[name], holder[references] = typed(response.ResolvedValue), response.ResolvedReference
		}
		return err
	}
	request := reference.MultiNamespacedResolutionRequest{Selector: selector, To: to, Extract: valueFound, Namespace: o.GetNamespace()}
	for _, value := range at(holder[name], "*") {
		request.CurrentValues = append(request.CurrentValues, text(value))
	}
	if err := plan.Recode(holder[references], &request.References); err != nil || request.IsNoOp() {
		return err
	}
	response, err := resolver.ResolveMultiple(ctx, request)
	if err == nil && len(response.ResolvedValues) > 0 && !slices.Contains(response.ResolvedValues, "") {
		var values []any
		for _, value := range response.ResolvedValues {
			values = append(values, typed(value))
		}
		holder[name], holder[references] = values, response.ResolvedReferences
	}
	return err
}

// digestOf returns a digest of the objects that a reference, or a list of them, names.
func digestOf(references any) string {
	var plain any
	_ = plan.Recode(references, &plain) // it is JSON
	if _, isList := plain.([]any); !isList {
		plain = []any{plain}
	}
	sum := sha256.New()
	for _, one := range at(plain, "*") {
		fmt.Fprintln(sum, at(one, "namespace"), at(one, "name"))
	}
	return fmt.Sprintf("%.4x", sum.Sum(nil))
}

// resolveReferences fills the fields of spec that take their values from other objects.
func (r *run) resolveReferences(ctx context.Context, o object) error {
	if r.References == nil {
		return nil
	}
	rec, err := recordOf(o)
	if err != nil {
		return err
	}
	next, resolved := copyOf(o), map[string][]string{}
	for _, in := range []struct{ goName, jsonName, key string }{{"ForProvider", "forProvider", ""}, {"InitProvider", "initProvider", "initProvider/"}} {
		field := part(next, "Spec", in.goName)
		if !field.IsValid() {
			continue
		}
		var parameters map[string]any
		if err := plan.Recode(field.Interface(), &parameters); err != nil {
			return err
		}
		for _, reference := range r.References {
			path := strings.Join(reference.Path, ".")
			if in.key != "" && len(parameters) == 0 {
				break
			}
			if resolved[in.key+path], err = reference.resolveAll(ctx, r.kube, o, parameters, rec.References[in.key+path]); err != nil {
				return fmt.Errorf("cannot resolve spec.%s.%s: %w", in.jsonName, path, err)
			}
		}
		if err := setJSON(field, parameters); err != nil {
			return fmt.Errorf("a referenced value does not fit its field: %w", err)
		}
	}
	if maps.EqualFunc(rec.References, resolved, slices.Equal) && sameJSON(part(o, "Spec"), part(next, "Spec")) {
		return nil
	}
	if rec.References = resolved; sameJSON(part(o, "Spec"), part(next, "Spec")) {
		// An update would write spec as these Go types spell it, and raise the generation.
		rec.writeTo(o)
		return r.saveAnnotations(ctx, o)
	}
	rec.writeTo(next)
	if err := (objectClient{r.kube}).Update(ctx, next); err != nil {
		return err
	}
	reflect.ValueOf(o).Elem().Set(reflect.ValueOf(next).Elem())
	return nil
}

// resolveAll fills the field wherever the parameters have it, and returns digests of the references that it did so from.
// Crossplane's resolver leaves a field alone once it has a value, so the last digests tell which have been edited since.
func (r Reference) resolveAll(ctx context.Context, from client.Client, o object, parameters map[string]any, last []string) ([]string, error) {
	field, name := r.names()
	digests := []string{}
	for _, holder := range at(parameters, r.Path[:len(r.Path)-1]...) {
		holder := holder.(map[string]any)
		digest := func() string { return digestOf(holder[name]) + r.chosenKind(holder) }
		edited := last != nil && holder[name] != nil && !slices.Contains(last, digest())
		before := holder[field]
		if edited {
			delete(holder, field)
		}
		if err := r.resolve(ctx, from, o, holder); err != nil {
			return nil, err
		}
		if list, isList := holder[name].([]any); edited && isList && len(list) == 0 && holder[field] == nil {
			// The last reference was removed.
			holder[field] = list
		}
		if edited && holder[field] == nil {
			// It is optional, and is tried again.
			holder[field] = before
		} else if holder[name] != nil {
			digests = append(digests, digest())
		}
	}
	return digests, nil
}
