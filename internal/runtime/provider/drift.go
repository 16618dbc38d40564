package provider

import (
	"context"
	"errors"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

const reasonCannotCompare xpv2.ConditionReason = "CannotCompare"

// reportDrift gives an object that may not update its resource the condition UpToDate. Any other is mended, and has none.
func (e *external) reportDrift(ctx context.Context) error {
	if e.policy.ShouldUpdate() {
		dropDrift(e.object)
		return nil
	}
	condition := xpv2.ObserveMatched()
	switch fields, err := e.drifted(ctx); {
	case errors.Is(err, plugin.ErrNoAnswer):
		return err
	case err != nil:
		// The resource has been observed, which is all that was asked.
		condition.Status, condition.Reason, condition.Message = corev1.ConditionUnknown, reasonCannotCompare, e.explain(err).Error()
	case fields != nil:
		condition = xpv2.UpdateRestricted().WithMessage("The resource differs from " + strings.Join(fields, ", "))
	}
	e.object.SetConditions(condition.WithObservedGeneration(e.object.GetGeneration()))
	return nil
}

func dropDrift(o object) { dropCondition(o, xpv2.TypeUpToDate) }

// drifted returns the fields in which the resource is not as spec states.
func (e *external) drifted(ctx context.Context) (fields []string, err error) {
	if part(e.object, "Spec", "ForProvider").IsZero() {
		return nil, nil
	}
	spec, err := e.spec(ctx, e.object, forProvider, optional)
	if err != nil {
		return nil, err
	}
	change, err := e.planFor(ctx, e.object, spec, e.current, plan.Removed{})
	if err != nil || change.IsEmpty() {
		return nil, err
	}
	for _, d := range e.plugin.Differences(change.Prior.Value, change.Planned.Value, change.Legacy) {
		// The rest only follows from those, or is a secret that the plugin cannot read.
		if stated := !spec.GetAttr(d.Steps[0]).IsNull(); stated && d.Steps[0] != "timeouts" && d.After.IsKnown() && (!d.Secret || !plan.IsZero(d.Before)) {
			fields = append(fields, e.converter.SpecPath(d.Steps))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields))), nil
}
