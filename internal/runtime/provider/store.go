package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// store writes a state to the state Secret, if the object needs one, and to status. The external name and the record are
// set in memory, for saveRecord. In that order, what is written first is enough to find the resource after a crash.
// mismatch says that a value does not fit the type that status has for it; the Secret then holds it.
func (e *external) store(ctx context.Context, state plugin.State) (mismatch, err error) {
	o, rec := e.object, &e.record
	if was := e.loaded.inStatus; was != nil && bytes.Equal(was.Private, state.Private) && state.HasValueOf(*was) {
		meta.SetExternalName(o, rec.Name)
		e.noteLost(state)
		return nil, nil
	}
	e.loaded.inStatus = nil
	attributes, err := ctyjson.Marshal(state.Value, e.plugin.Type)
	if err != nil {
		return nil, err
	}
	// A resource that was made in part may have no name yet.
	name, unnamed := e.ExternalName.FromState(e.forHooks(state.Value))
	if unnamed == nil && name != "" {
		meta.SetExternalName(o, name)
		rec.Name = name
	}
	saved := &savedState{recordFormat, o.GetUID(), rec.Name, e.plugin.Version, attributes, state.Private}
	e.state, e.unsaved = saved, true

	mismatch = e.setStatus(state.Value)
	rec.SchemaVersion, rec.Private = e.plugin.Version, ""
	if rec.SecretNamespace == "" && e.loaded.inSecret == nil && mismatch == nil && rec.Name != "" && isBookkeeping(state.Private) && !e.mayLoseStatus() && e.statusHolds(state.Value) {
		rec.Private = string(state.Private)
	} else {
		key := e.stateSecretKey(o, *rec)
		if rec.SecretNamespace = key.Namespace; !saved.equal(e.loaded.inSecret) {
			if err = e.writeStateSecret(ctx, o, key, saved); err == nil {
				e.loaded.inSecret = saved
			}
		}
	}
	e.noteLost(state)
	if !sameJSON(part(o, "Status", "AtProvider"), part(e.stored, "Status", "AtProvider")) {
		if saving := e.saveStatus(ctx, o); saving != nil {
			err = errors.Join(err, fmt.Errorf("writing status: %w", saving))
		}
	}
	if e.stateWritten = err == nil; err != nil {
		// The name alone is worth much.
		err = errors.Join(err, e.saveRecord(ctx))
	}
	return errors.Join(mismatch, unnamed), err
}

// saveRecord writes the record and the external name, if they have changed.
func (e *external) saveRecord(ctx context.Context) error {
	e.record.writeTo(e.object)
	if err := e.saveAnnotations(ctx, e.object); err != nil {
		return fmt.Errorf("writing annotations: %w", err)
	}
	if e.stateWritten {
		if e.unsaved = false; e.record.SecretNamespace == "" {
			e.state = nil
		}
	}
	return nil
}

func (e *external) setStatus(state cty.Value) (err error) {
	values := valuesOf(state)
	if e.fromTerraform != nil {
		if values, err = e.fromTerraform(values); err != nil {
			return err
		}
	}
	return e.object.FromTerraform(values)
}

// statusHolds reports whether a state can be rebuilt from the object's status, once an API server has stored that.
func (e *external) statusHolds(state cty.Value) bool {
	var stored any
	o := copyOf(e.example)
	text, err := json.Marshal(part(e.object, "Status", "AtProvider").Interface())
	err = errors.Join(err, kjson.Unmarshal(text, &stored))
	text, err2 := json.Marshal(stored)
	if errors.Join(err, err2, kjson.Unmarshal(text, part(o, "Status", "AtProvider").Addr().Interface())) != nil || !hasStatus(o) {
		return false
	}
	values, err := e.observed(o)
	if err != nil {
		return false
	}
	rebuilt, err := e.plugin.DecodeKnown(values)
	if err != nil {
		return false
	}
	// SDKv2 providers report an empty text for each secret that is not set, and take null for the same. They are
	// known by their id, which is optional.
	id := e.plugin.Member("id")
	isSDK := id != nil && id.Optional && id.Computed
	withoutEmpty, _ := cty.Transform(state, func(path cty.Path, v cty.Value) (cty.Value, error) {
		if m := e.plugin.At(path); m.Hidden && !m.Block && plan.IsZero(v) && isSDK {
			return cty.NullVal(v.Type()), nil
		}
		return v, nil
	})
	return e.plugin.AsState(rebuilt).RawEquals(withoutEmpty)
}

// privateData stands for the plugin's private data among the hidden values.
const privateData = "(the plugin's private data)"

// noteLost records which hidden values the state has, and says in a condition which of those that it had are gone.
func (e *external) noteLost(state plugin.State) {
	var hidden []string
	if e.record.SecretNamespace != "" {
		e.plugin.Walk(state.Value, func(path []string, f *plan.Field, v cty.Value) bool {
			if f.Hidden && !plan.IsZero(v) {
				hidden = append(hidden, strings.Join(path, "."))
			}
			return !f.Hidden
		})
		if !isBookkeeping(state.Private) {
			hidden = append(hidden, privateData)
		}
	}
	set := func(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }
	lost := slices.DeleteFunc(slices.Concat(e.record.Lost, e.loaded.missing), func(path string) bool {
		if m := e.plugin.Member(path); m != nil && !slices.Contains(e.record.Hidden, path) && !slices.Contains(e.record.Lost, path) {
			// It is not known to have had a value, and the plugin does report one, if only an empty one.
			return !state.Value.GetAttr(path).IsNull()
		}
		return slices.Contains(hidden, path)
	})
	if e.record.Hidden, e.record.Lost = set(hidden), set(lost); len(lost) == 0 {
		setStateKnown(e.object, reasonNothingMissing, "")
		return
	}
	setStateKnown(e.object, reasonValuesLost, fmt.Sprintf("No Secret holds %s any longer, and the plugin cannot read it back. The resource itself is unchanged. "+
		"To get new values, delete this object and create it again", strings.Join(e.record.Lost, ", ")))
}

// forget prepares for a create, by removing from the cluster the state of any resource that is no more.
func (e *external) forget(ctx context.Context) error {
	o := e.object
	if err := e.deleteStateSecret(ctx, o); err != nil {
		return err
	}
	e.loaded, e.state, e.unsaved, e.seen = loadedState{}, nil, false, false
	if name := meta.GetExternalName(o); name != "" && name == e.record.Name && !e.nameIsArgument(name) {
		meta.RemoveAnnotations(o, meta.AnnotationKeyExternalName)
	}
	e.record = record{Applied: e.stated, References: e.record.References}
	setStateKnown(o, reasonNothingMissing, "")
	o.SetConditions(xpv2.Creating())
	part(o, "Status", "AtProvider").SetZero()
	if err := e.saveStatus(ctx, o); err != nil {
		return fmt.Errorf("writing status: %w", err)
	}
	return e.saveRecord(ctx)
}

// nameIsArgument reports whether an external name adds to the arguments from spec.
func (e *external) nameIsArgument(name string) bool {
	plain, err := e.converter.Parameters(true, true)
	named, err2 := e.converter.Parameters(true, true)
	if errors.Join(err, err2) != nil {
		return true
	}
	if e.ExternalName.ToArguments != nil {
		e.ExternalName.ToArguments(name, named)
	}
	return !reflect.DeepEqual(plain, named)
}
