package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

var errNoSuchResource = errors.New("there is no such resource")

// adopt returns the state of the resource with an external name, of which nothing is stored. imported is false if it was
// found with the help of spec, and so perhaps not by that name.
func (e *external) adopt(ctx context.Context, name string) (state plugin.State, imported bool, err error) {
	absent := plugin.State{Value: e.plugin.Null()}
	arguments, err := e.arguments(ctx, e.object, both, optional)
	if err != nil {
		return absent, false, err
	}
	state, refusal := absent, errors.New("this kind cannot be imported")
	if e.ExternalName.ImportID != nil {
		id, err := e.ExternalName.ImportID(ctx, name, arguments, e.settings.values)
		if err != nil {
			return absent, false, err
		}
		if state, refusal = e.plugin.Import(ctx, id); refusal != nil {
			refusal = fmt.Errorf("importing %q: %w", id, refusal)
		}
	}
	if refusal == nil && !state.Value.IsNull() {
		state, err = e.plugin.Read(ctx, state)
	}
	switch imported = refusal == nil && !state.Value.IsNull(); {
	case imported || err != nil:
	case errors.Is(refusal, plugin.ErrNoAnswer):
		err = refusal
	case refusal != nil:
		state, err = e.readByName(ctx, name, arguments, refusal)
	default:
		// An id is not always what the import takes, and a create might overwrite the resource.
		if state, err = e.readByName(ctx, name, arguments, errNoSuchResource); errors.Is(err, errNoSuchResource) && !errors.Is(err, plugin.ErrNoAnswer) {
			return absent, false, nil
		}
	}
	if err != nil || state.Value.IsNull() {
		return absent, false, err
	}
	// An object that comes from a backup has lost its status, but is still about the same resource.
	if e.upgraded, e.loaded.inStatus = true, nil; e.record.Name == name {
		e.loaded.missing = e.record.Hidden
	} else {
		e.loaded.missing = nil
		e.record = record{Imported: true, SecretNamespace: e.record.SecretNamespace, References: e.record.References}
	}
	return state, imported, nil
}

// adoptInstead follows an edit of the external name. It returns false if the new name is another for the same resource,
// such as the one that it was imported by.
func (e *external) adoptInstead(ctx context.Context, was, name string) (other bool, err error) {
	rec, loaded := e.record, e.loaded
	state, imported, err := e.adopt(ctx, name)
	if err == nil && !state.Value.IsNull() {
		if now, _ := e.ExternalName.FromState(e.forHooks(state.Value)); now != was {
			e.current = state
			return true, nil
		} else if e.record, e.loaded = rec, loaded; imported {
			return false, nil
		}
	}
	return false, fmt.Errorf("the annotation %s was changed from %q to %q: %w", meta.AnnotationKeyExternalName, was, name, cmp.Or(err, errNoSuchResource))
}

// trustUnread takes from spec the fields that would replace a newly imported resource only because the plugin cannot read
// them. Another read undoes that for any that it can.
func (e *external) trustUnread(ctx context.Context, spec cty.Value) error {
	trusted := e.plugin.Take(e.current.Value, spec, func(m *plan.Field, value cty.Value) bool {
		return value.IsNull() && m.Nesting == plan.Plain && e.plugin.Forced(e.change.Replace, m)
	})
	if trusted.RawEquals(e.current.Value) {
		return nil
	}
	state, err := e.plugin.Read(ctx, e.current.With(e.plugin.AsState(trusted)))
	if err != nil || state.Value.IsNull() {
		return err
	}
	e.current = state
	_, err = e.store(ctx, state)
	return err
}

// readByName reads a state that is made up from spec and the external name. It is for resources with no import, and for
// those that the import does not find. If it learns nothing, it returns the import's refusal.
func (e *external) readByName(ctx context.Context, name string, arguments map[string]any, refusal error) (state plugin.State, err error) {
	if e.NameAttribute != "" {
		arguments[e.NameAttribute] = name
	}
	switch {
	case e.stateID != nil:
		arguments["id"], err = e.stateID(ctx, name, arguments, e.settings.values)
	case e.HasID && (e.NameAttribute != "id" || e.nameIsInID()) && e.ExternalName.ImportID != nil:
		arguments["id"], err = e.ExternalName.ImportID(ctx, name, arguments, e.settings.values)
	case e.HasID && e.NameAttribute != "id":
		arguments["id"] = name
	}
	details, err2 := e.readConnectionSecret(ctx, e.object)
	if err := errors.Join(err, err2); err != nil {
		return state, err
	}
	e.converter.Restore(arguments, details)
	guess, err := e.plugin.DecodeKnown(arguments)
	if err != nil {
		return state, refusal
	}
	guess = e.plugin.AsState(guess)
	e.shown = append(e.shown, guess)
	if state, err = e.plugin.Read(ctx, plugin.State{Value: guess}); err != nil {
		return state, fmt.Errorf("%w; reading it: %w", refusal, err)
	}
	hasMore := slices.ContainsFunc(e.plugin.Members, func(m *plan.Field) bool { return !m.Settable() && guess.GetAttr(m.Name).IsNull() })
	if !state.Value.IsNull() && details == nil && hasMore && !slices.ContainsFunc(e.plugin.Members, func(m *plan.Field) bool {
		now := state.Value.GetAttr(m.Name)
		return !plan.IsZero(now) && !now.RawEquals(guess.GetAttr(m.Name))
	}) {
		// The plugin reads nothing, and has only handed the guess back.
		return state, refusal
	}
	return state, nil
}
