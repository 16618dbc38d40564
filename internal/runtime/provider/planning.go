package provider

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

const allowReplaceAnnotation = "kindgen/allow-replace"

// refusedReplacement is the error of a plan that would replace a resource, and may not.
type refusedReplacement string

func (r refusedReplacement) Error() string { return string(r) }

type digest = [sha256.Size]byte

// validate asks the plugin about a config, unless it is the one that was last found valid.
func (e *external) validate(ctx context.Context, config cty.Value) error {
	packed, err := msgpack.Marshal(config, e.plugin.Type)
	if sum := sha256.Sum256(packed); err == nil && sum != e.valid {
		if err = e.plugin.Validate(ctx, config); err == nil {
			e.valid = sum
		}
	}
	return err
}

// planNew returns the plan that creates a resource from the spec alone.
func (e *external) planNew(ctx context.Context) (plugin.Change, error) {
	config, err := e.spec(ctx, e.object, both, required)
	if err == nil {
		err = e.validate(ctx, config)
	}
	if err != nil {
		return plugin.Change{}, err
	}
	return e.plugin.Plan(ctx, plugin.State{Value: e.plugin.Null()}, config)
}

func (e *external) planCreate(ctx context.Context) (err error) {
	if e.unconverted != nil {
		return e.unconverted
	} else if e.change, err = e.planNew(ctx); err != nil {
		return err
	}
	spec, err := e.spec(ctx, e.object, forProvider, required)
	e.stated = e.plugin.Stated(spec)
	return err
}

// planUpdate plans for the current state, if the policies allow an update.
func (e *external) planUpdate(ctx context.Context) error {
	if !e.policy.ShouldUpdate() {
		// What is removed from spec now is not cleared when the policies change.
		return nil
	} else if e.unconverted != nil {
		return e.unconverted
	}
	spec, err := e.spec(ctx, e.object, forProvider, required)
	if err != nil {
		return err
	}
	if e.record.Assumed {
		if err := e.forgetAssumed(ctx, spec); err != nil {
			return err
		}
	}
	e.stated = e.plugin.Stated(spec)
	removed := e.stated.Since(e.record.Applied, e.record.Tried)
	e.change, err = e.planFor(ctx, e.object, spec, e.current, removed)
	if err == nil && e.change.Replace != nil && e.record.Imported && e.record.Applied == nil {
		if err = e.trustUnread(ctx, spec); err == nil {
			e.change, err = e.planFor(ctx, e.object, spec, e.current, removed)
		}
	}
	if err != nil || e.change.Replace == nil {
		return err
	}
	var fields []string
	for _, path := range e.change.Replace {
		fields = append(fields, e.converter.SpecPath(steps(path)))
	}
	refusal := "a change to " + strings.Join(slices.Compact(slices.Sorted(slices.Values(fields))), ", ") + " needs the resource to be deleted and created again"
	if e.object.GetAnnotations()[allowReplaceAnnotation] != "true" {
		return refusedReplacement(fmt.Sprintf(`%s. Undo it, or allow that with the annotation %s: "true"`, refusal, allowReplaceAnnotation))
	} else if !e.policy.ShouldDelete() || !e.policy.ShouldCreate() {
		if older, ok := e.object.(resource.Orphanable); ok && older.GetDeletionPolicy() == xpv2.DeletionOrphan {
			return refusedReplacement(refusal + ", which spec.deletionPolicy does not allow")
		}
		return refusedReplacement(refusal + ", which spec.managementPolicies do not allow")
	}
	// Nothing is deleted unless its successor can be planned.
	_, err = e.planNew(ctx)
	return err
}

// forgetAssumed stores the state without the secrets that were only assumed to have been applied, so that they are
// applied again. If that would replace the resource, they stay assumed.
func (e *external) forgetAssumed(ctx context.Context, spec cty.Value) error {
	stated := map[*plan.Field]bool{}
	e.plugin.Walk(spec, func(_ []string, m *plan.Field, _ cty.Value) bool {
		stated[m] = true
		return true
	})
	doubted := e.current.With(e.plugin.AsState(e.plugin.Without(e.current.Value, func(m *plan.Field) bool { return m.Hidden && stated[m] })))
	change, err := e.planFor(ctx, e.object, spec, doubted, plan.Removed{})
	if errors.Is(err, plugin.ErrNoAnswer) {
		return err
	} else if err == nil && change.Replace == nil {
		e.current, e.loaded.missing = doubted, nil
		if _, err := e.store(ctx, doubted); err != nil {
			return err
		}
	}
	e.record.Assumed = false
	return nil
}

// planFor returns the plan that brings a resource in line with an object's spec.forProvider. An import leaves null the
// fields that the plugin does not read, and giving those their defaults is no reason to update or replace the resource.
func (e *external) planFor(ctx context.Context, o object, spec cty.Value, state plugin.State, removed plan.Removed) (plugin.Change, error) {
	change, err := e.planKeeping(ctx, o, spec, state, removed)
	if err != nil || !e.record.Imported || change.IsEmpty() {
		return change, err
	}
	if filled := e.plugin.WithDefaults(state.Value, spec, change.Planned.Value); !filled.RawEquals(state.Value) {
		return e.planKeeping(ctx, o, spec, state.With(filled), removed)
	}
	return change, nil
}

// planKeeping plans so that absent fields keep their values. The config is the spec, as it would be in Terraform. Only if
// that would change a field that the spec leaves out, and did not just remove, is the field given its present value.
func (e *external) planKeeping(ctx context.Context, o object, spec cty.Value, state plugin.State, removed plan.Removed) (change plugin.Change, err error) {
	schema, initial := e.plugin.Field, e.plugin.Null()
	if !part(o, "Spec", "InitProvider").IsZero() {
		if initial, err = e.spec(ctx, o, initProvider, optional); err != nil {
			return change, err
		}
	}
	configWith := func(take func(plan.Absent) bool, plans ...cty.Value) cty.Value {
		return schema.Ignore(schema.Keep(spec, state.Value, removed, take, plans...), initial, state.Value)
	}

	// The spec of an imported resource may lack more than the required fields to be valid.
	var base func(plan.Absent) bool
	var config cty.Value
	var firstErr error
	for _, base = range []func(plan.Absent) bool{
		func(a plan.Absent) bool { return a.Required },
		func(a plan.Absent) bool { return a.Required || !a.Computed && !plan.IsZero(a.Value) },
		func(a plan.Absent) bool { return a.Required || a.Name != "id" && !plan.IsZero(a.Value) },
	} {
		next := spec
		if firstErr != nil || !initial.IsNull() || schema.LacksRequired(spec) {
			next = configWith(base)
		}
		if firstErr == nil || !next.RawEquals(config) {
			if config, err = next, e.validate(ctx, next); err == nil {
				change, err = e.plugin.Plan(ctx, state, config)
			}
		}
		if firstErr == nil {
			firstErr = err
		}
		if _, refused := errors.AsType[plugin.Problems](err); !refused {
			break
		}
	}
	if err != nil {
		return change, firstErr
	} else if change.IsEmpty() {
		return change, nil
	}

	// A computed field that the plan changes may be going back to its default, or following another field. Only the first
	// also happens when nothing else changes.
	changes := func(a plan.Absent, in int) bool {
		return a.Planned[in].IsWhollyKnown() && !a.Planned[in].RawEquals(a.Value)
	}
	plans, doubt := []cty.Value{change.Planned.Value, change.Planned.Value}, false
	take := func(a plan.Absent) bool {
		switch {
		case base(a):
			return true
		case !a.Computed:
			return !a.Planned[0].RawEquals(a.Value) && (!change.Legacy || !plan.IsZero(a.Planned[0]) || !plan.IsZero(a.Value))
		case !a.Planned[0].IsWhollyKnown():
			// It is the plugin's to choose. One that did not choose it in the first place may well clear it.
			return a.Name != "id" && (e.record.Imported && !plan.IsZero(a.Value) || schema.Forced(change.Replace, a.Field))
		}
		doubt = doubt || changes(a, 0)
		return changes(a, 0) && changes(a, 1)
	}
	kept := configWith(take, plans...)
	if doubt {
		unchanged := schema.Without(state.Value, func(m *plan.Field) bool { return m.Computed })
		if idle, err := e.plugin.Plan(ctx, state, schema.Assume(unchanged, spec)); err == nil {
			plans[1] = idle.Planned.Value
			kept = configWith(take, plans...)
		}
	}
	if kept.RawEquals(config) {
		return change, nil
	}
	return e.plugin.Plan(ctx, state, kept)
}
