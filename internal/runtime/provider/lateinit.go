package provider

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

func parametersOf(o object) (parameters map[string]any, err error) {
	err = plan.Recode(part(o, "Spec", "ForProvider").Interface(), &parameters)
	return parameters, err
}

func setParameters(o object, parameters map[string]any) error {
	return setJSON(part(o, "Spec", "ForProvider"), parameters)
}

func setJSON(field reflect.Value, parameters map[string]any) error {
	next := reflect.New(field.Type())
	text, err := json.Marshal(parameters)
	if err := errors.Join(err, kjson.Unmarshal(text, next.Interface())); err != nil {
		return err
	}
	field.Set(next.Elem())
	return nil
}

// lateInitialize copies into spec what the resource has and spec leaves out. It does so once in the life of a resource,
// so a field that is removed stays removed. It copies only what the plugin finds valid and plans no change for.
func (e *external) lateInitialize(ctx context.Context) error {
	if e.record.LateInitialized || !e.policy.ShouldLateInitialize() {
		return nil
	}
	filled := copyOf(e.object)
	err := e.fillFromStatus(filled)
	if err != nil || sameJSON(part(filled, "Spec"), part(e.object, "Spec")) {
		e.record.LateInitialized = err == nil
		return err
	}
	stated, err := e.tryParameters(ctx, filled)
	if err == nil && stated == nil {
		stated, err = e.tryEach(ctx, filled)
	}
	if err != nil {
		return err
	}
	done := e.record
	if done.LateInitialized = true; stated != nil {
		if e.policy.ShouldUpdate() {
			done.Applied = stated
		}
		done.writeTo(filled)
		if err := (objectClient{e.kube}).Update(ctx, filled); err == nil {
			reflect.ValueOf(e.object).Elem().Set(reflect.ValueOf(filled).Elem())
		} else if done.Applied = e.record.Applied; !kerrors.IsInvalid(err) && !kerrors.IsForbidden(err) {
			// Those two come from a rule or a webhook, which would refuse it every time.
			return err
		}
	}
	e.record = done
	return nil
}

// fillFromStatus leaves out the field that holds the external name, so that an edit of the annotation stays an edit of both.
func (e *external) fillFromStatus(filled object) error {
	if _, err := converterOf(filled).LateInitialize(); err != nil || !e.NameIsSettable {
		return err
	}
	before, err := parametersOf(e.object)
	after, err2 := parametersOf(filled)
	if err := errors.Join(err, err2); err != nil {
		return err
	}
	if name := strings.TrimPrefix(e.converter.SpecPath([]string{e.NameAttribute}), "spec.forProvider."); before[name] == nil {
		delete(after, name)
	}
	return setParameters(filled, after)
}

// tryParameters returns what an object's spec sets, or nil if the plugin refuses it or would change the resource.
func (e *external) tryParameters(ctx context.Context, o object) (plan.Stated, error) {
	spec, err := e.spec(ctx, o, forProvider, optional)
	if err != nil {
		return nil, err
	}
	change, err := e.planFor(ctx, o, spec, e.current, plan.Removed{})
	if errors.Is(err, plugin.ErrNoAnswer) {
		return nil, err
	} else if err == nil && (change.IsEmpty() || !e.policy.ShouldUpdate()) {
		return e.plugin.Stated(spec), nil
	}
	return nil, nil
}

// tryEach leaves in an object only those of its new top-level fields that pass, taken one by one.
func (e *external) tryEach(ctx context.Context, filled object) (stated plan.Stated, err error) {
	kept, err := parametersOf(e.object)
	offered, err2 := parametersOf(filled)
	if err := errors.Join(err, err2); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		if reflect.DeepEqual(kept[name], offered[name]) {
			continue
		}
		trial := maps.Clone(kept)
		trial[name] = offered[name]
		if err := setParameters(filled, trial); err != nil {
			return nil, err
		}
		if passed, err := e.tryParameters(ctx, filled); err != nil {
			return nil, err
		} else if passed != nil {
			kept, stated = trial, passed
		}
	}
	return stated, setParameters(filled, kept)
}
