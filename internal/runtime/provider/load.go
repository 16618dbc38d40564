package provider

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// loadedState says what the cluster has of a resource's state.
type loadedState struct {
	// inStatus is the state that status and the record stand for, if they are known to.
	inStatus *plugin.State
	inSecret *savedState
	// missing lists the hidden values that were stored, or may have been, and could not be loaded.
	missing []string
}

func hasStatus(o object) bool { return !part(o, "Status", "AtProvider").IsZero() }

func valuesOf(state cty.Value) map[string]any {
	values, _ := plan.Encode(state).(map[string]any)
	return values
}

// forHooks returns a state as the functions in the options take it.
func (e *external) forHooks(state cty.Value) (values map[string]any) {
	if !e.typedState || !e.plugin.Type.HasDynamicTypes() {
		return valuesOf(state)
	}
	text, _ := ctyjson.Marshal(state, e.plugin.Type) // it came from the plugin
	_ = plan.Unmarshal(text, &values)
	return values
}

// refresh sets the current state, which is null if there is no resource.
func (e *external) refresh(ctx context.Context) (err error) {
	prior, err := e.load(ctx)
	if err != nil {
		return err
	}
	name := meta.GetExternalName(e.object)
	switch was := e.storedName(prior.Value); {
	case prior.Value.IsNull() && name == "":
		e.current = prior
		if !e.policy.ShouldCreate() && !meta.WasDeleted(e.object) {
			return fmt.Errorf("spec.managementPolicies allow no create, so the annotation %s must name a resource", meta.AnnotationKeyExternalName)
		}
	case prior.Value.IsNull():
		e.current, _, err = e.adopt(ctx, name)
	case name != "" && was != "" && name != was && !e.resumed:
		var other bool
		if other, err = e.adoptInstead(ctx, was, name); other || err != nil {
			break
		}
		fallthrough
	default:
		e.shown = append(e.shown, prior.Value)
		e.current, err = e.plugin.Read(ctx, prior)
	}
	e.shown = append(e.shown, e.current.Value)
	return err
}

// storedName returns the external name that the provider last gave the object, as far as is known.
func (e *external) storedName(state cty.Value) string {
	if e.record.Name != "" || state.IsNull() {
		return e.record.Name
	}
	name, _ := e.ExternalName.FromState(e.forHooks(state)) // then the annotation is taken on trust
	return name
}

// load returns the stored state, from the state Secret if the object has one and else from status.
func (e *external) load(ctx context.Context) (state plugin.State, err error) {
	// A Secret is written before the record that tells of it, and kubectl replace removes that record.
	if e.record.SecretNamespace != "" || (!e.upgraded || e.record.Name == "") && (hasStatus(e.object) || e.resumed) {
		if e.loaded.inSecret, err = e.readStateSecret(ctx, e.object, e.record); err != nil {
			return state, err
		}
	}
	saved := e.loaded.inSecret
	if e.unsaved || saved == nil {
		saved = e.state
	}
	if e.record.Name == "" && !e.resumed && !e.unsaved && hasStatus(e.object) {
		// Nothing tells that the provider created it.
		e.record.Imported = true
		// upjet has filled in its spec already.
		e.record.LateInitialized = e.record.LateInitialized || e.FromUpjet
	}
	switch {
	case saved != nil && saved.SchemaVersion == e.plugin.Version && e.upgraded:
		state.Private = saved.Private
		state.Value, err = ctyjson.Unmarshal(saved.Attributes, e.plugin.Type)
	case saved != nil:
		state.Private = saved.Private
		state.Value, err = e.plugin.Upgrade(ctx, saved.SchemaVersion, saved.Attributes)
	case hasStatus(e.object):
		state, err = e.loadStatus(ctx)
	default:
		return plugin.State{Value: e.plugin.Null()}, nil
	}
	if err != nil {
		if values := any(nil); saved != nil && plan.Unmarshal(saved.Attributes, &values) == nil {
			// It is not known which of these are secret.
			e.secrets.addJSON(values)
		}
		return state, fmt.Errorf("loading the stored state: %w", err)
	}
	e.upgraded = true
	return state, nil
}

// observed returns an object's status as Terraform's values.
func (e *external) observed(o object) (map[string]any, error) {
	values, err := converterOf(o).Observation()
	if err == nil && e.toTerraform != nil {
		return e.toTerraform(values)
	}
	return values, err
}

func (e *external) loadStatus(ctx context.Context) (state plugin.State, err error) {
	version, isNew := e.record.SchemaVersion, e.record.Name == ""
	if state.Private = []byte(e.record.Private); isNew {
		version, state.Private = int64(e.object.GetTerraformSchemaVersion()), []byte(e.object.GetAnnotations()[upjetPrivateAnnotation])
	}
	written, err := e.withSchemaVersion(version)
	if err != nil {
		return state, err
	}
	values, err := e.observed(written)
	if err != nil {
		return state, err
	}
	if isNew && e.FromUpjet && e.ExternalName.ToArguments != nil {
		// upjet leaves out of status the argument that it takes from the external name.
		e.ExternalName.ToArguments(meta.GetExternalName(e.object), values)
	}
	// Status is not all of the state if the Secret is gone, or if the object comes from a provider that kept none.
	partial := e.record.SecretNamespace != "" || isNew && !e.resumed
	var details map[string][]byte
	if partial {
		if details, err = e.readConnectionSecret(ctx, e.object); err != nil {
			return state, err
		}
		e.converter.Restore(values, details)
	}
	if version == e.plugin.Version && e.upgraded {
		state.Value, err = e.plugin.DecodeKnown(values)
		state.Value = e.plugin.AsState(state.Value)
	} else {
		state.Value, err = e.upgrade(ctx, version, values)
	}
	if err != nil {
		return state, err
	} else if !partial {
		if version == e.plugin.Version && !isNew {
			state, err = e.plugin.Pack(state)
			e.loaded.inStatus = new(state)
		}
		return state, err
	}

	spec, err := e.spec(ctx, e.object, both, optional)
	if err != nil {
		return state, err
	}
	state.Value = e.plugin.AsState(e.plugin.Assume(state.Value, spec))
	if e.record.Assumed, e.loaded.missing = !isNew, e.record.Hidden; isNew && details == nil {
		for _, m := range e.plugin.Members {
			if m.Hidden && m.Secret() && !m.Settable() {
				e.loaded.missing = append(e.loaded.missing, m.Name)
			}
		}
	}
	return state, nil
}

// upgrade sends values through the plugin's upgrade call, which wants each dynamic one beside its type.
func (e *external) upgrade(ctx context.Context, version int64, values map[string]any) (cty.Value, error) {
	for _, m := range e.plugin.Members {
		if !m.Type.HasDynamicTypes() {
			continue
		}
		if value, err := m.DecodeKnown(values[m.Name]); err == nil {
			if text, err := ctyjson.Marshal(value, m.Type); err == nil {
				values[m.Name] = json.RawMessage(text)
			}
		}
	}
	text, err := json.Marshal(values)
	if err != nil {
		return e.plugin.Null(), err
	}
	return e.plugin.Upgrade(ctx, version, text)
}
