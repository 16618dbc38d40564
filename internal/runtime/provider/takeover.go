package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

const (
	// upjetTestAnnotation asks for the condition Test, which uptest waits for.
	upjetTestAnnotation = "upjet.upbound.io/test"
	// upjetFieldsAnnotation is where upjet's webhook keeps the fields that the stored version lacks.
	upjetFieldsAnnotation = "internal.upjet.crossplane.io/field-conversions"
)

// settleUpjetConditions is for an object that is up to date. A call that upjet last said had failed, or was under way, is over.
func (e *external) settleUpjetConditions() {
	if !e.FromUpjet {
		return
	}
	for _, which := range []xpv2.ConditionType{"AsyncOperation", "LastAsyncOperation"} {
		if e.object.GetCondition(which).Status == corev1.ConditionFalse {
			dropCondition(e.object, which)
		}
	}
	if e.object.GetAnnotations()[upjetTestAnnotation] == "true" {
		e.object.SetConditions(xpv2.Condition{Type: "Test", Status: corev1.ConditionTrue, Reason: "UpToDate", LastTransitionTime: metav1.Now()})
	}
}

// restoreUpjetFields moves into spec the values that upjet's webhook left in its annotation. It does so before the first
// reconcile, and not again, so that a field which is removed later stays removed.
func (r *run) restoreUpjetFields(ctx context.Context, o object) error {
	kept, ok := o.GetAnnotations()[upjetFieldsAnnotation]
	if _, started := o.GetAnnotations()[recordAnnotation]; !ok || started || !r.FromUpjet {
		return nil
	}
	var values, spec map[string]any
	if err := errors.Join(plan.Unmarshal([]byte(kept), &values), plan.Recode(part(o, "Spec").Interface(), &spec)); err != nil {
		return fmt.Errorf("the annotation %s is damaged. Correct or remove it", upjetFieldsAnnotation)
	}
	paved, next := fieldpath.Pave(spec), copyOf(o)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if path, inSpec := strings.CutPrefix(key, "spec."); inSpec {
			if _, err := paved.GetValue(path); fieldpath.IsNotFound(err) {
				if err := paved.SetValue(path, values[key]); err != nil {
					return fmt.Errorf("restoring %s from the annotation %s: %w", key, upjetFieldsAnnotation, err)
				}
			}
		}
	}
	if err := setJSON(part(next, "Spec"), paved.UnstructuredContent()); err != nil || sameJSON(part(next, "Spec"), part(o, "Spec")) {
		return err
	}
	if err := (objectClient{r.kube}).Update(ctx, next); err != nil {
		return err
	}
	reflect.ValueOf(o).Elem().Set(reflect.ValueOf(next).Elem())
	return nil
}
