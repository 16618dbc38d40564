package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// action is what would happen to a resource.
type action string

const (
	noChange action = "no change"
	create   action = "create"
	update   action = "update"
	replace  action = "replace"
)

// outcome is what applying one manifest would do.
type outcome struct {
	title      string
	controller *controller
	object     object

	action action
	// remark follows the action, and lines has one for each field.
	remark string
	lines  []string
	err    error
}

// isNew reports whether the object has no resource yet, nor the name of one to import.
func (o *outcome) isNew() bool { return !hasStatus(o.object) && meta.GetExternalName(o.object) == "" }

// preview takes the steps of a reconcile up to the plan.
func (o *outcome) preview(ctx context.Context) (err error) {
	defer catch(&err)
	c := o.controller
	r := c.newRun(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(o.object)}, &memory{}, func() {})
	ctx, r.stored, o.action = context.WithValue(ctx, runKey{}, r), copyOf(o.object), noChange
	policy := policyOf(o.object, c.policies)
	switch {
	case meta.WasDeleted(o.object):
		return errors.New("the object is being deleted")
	case meta.IsPaused(o.object) || policy.IsPaused():
		o.remark = "it is paused"
		return nil
	case c.isData():
		o.remark = "it only reads"
		return nil
	}
	if err := errors.Join(policy.Validate(), r.checkCreate(ctx, o.object), r.restoreUpjetFields(ctx, o.object)); err != nil {
		return err
	}
	for _, newInitializer := range c.initializers {
		if err := newInitializer(c.kube).Initialize(ctx, o.object); err != nil {
			return err
		}
	}
	if err := r.resolveReferences(ctx, o.object); err != nil {
		return err
	}
	e, err := r.connect(ctx, o.object)
	if err != nil {
		return err
	}
	defer e.lease.Release()
	ctx, cancel := e.within(ctx, e.Timeouts.Read)
	defer cancel()
	return e.explain(o.plan(ctx, e))
}

func (o *outcome) plan(ctx context.Context, e *external) error {
	known := hasStatus(o.object)
	if err := e.refresh(ctx); err != nil {
		return err
	}
	switch exists := !e.current.Value.IsNull(); {
	case !exists && !e.policy.ShouldCreate():
		return errors.New("the resource does not exist, and spec.managementPolicies allow no create")
	case !exists:
		if o.action = create; known {
			o.remark = "its resource is gone"
		}
		if err := e.planCreate(ctx); err != nil {
			return err
		}
	case !e.policy.ShouldUpdate():
		o.remark = "spec.managementPolicies allow no update"
		return nil
	default:
		if !known {
			o.remark = "it imports " + strconv.Quote(meta.GetExternalName(o.object))
		}
		// A reconcile stores the state before it plans, and so has the external name.
		if _, err := e.store(ctx, e.current); err != nil {
			return err
		}
		err := e.planUpdate(ctx)
		refusal, refused := errors.AsType[refusedReplacement](err)
		switch {
		case refused:
			o.action, o.remark = replace, "the provider will refuse: "+string(refusal)
		case err != nil || e.change.IsEmpty():
			return err
		case e.change.Replace != nil:
			o.action = replace
		default:
			o.action = update
		}
	}
	o.lines = e.describeChange()
	return nil
}

// describeChange returns a line for each field of the planned change.
func (e *external) describeChange() (lines []string) {
	change := e.change
	e.shown = append(e.shown, change.Planned.Value)
	hide := e.hidden().replacer()
	var forcing []string
	for _, path := range change.Replace {
		forcing = append(forcing, e.converter.SpecPath(steps(path)))
	}
	for _, d := range e.plugin.Differences(change.Prior.Value, change.Planned.Value, change.Legacy) {
		path := e.converter.SpecPath(d.Steps)
		// That a new resource will have values of its own choosing goes without saying.
		if !d.After.IsKnown() && d.Before.IsNull() && !hasUnknownAt(change.Config, d.Steps[0]) || d.Steps[0] == "id" && !d.After.IsKnown() {
			continue
		}
		show := func(v cty.Value) string {
			if d.Secret && v.IsKnown() {
				return "(secret)"
			}
			return hide.Replace(spell(v))
		}
		line := fmt.Sprintf("~ %s: %s -> %s", path, show(d.Before), show(d.After))
		if d.Before.IsNull() {
			line = fmt.Sprintf("+ %s: %s", path, show(d.After))
		} else if d.After.IsNull() {
			line = fmt.Sprintf("- %s: %s", path, show(d.Before))
		}
		if slices.ContainsFunc(forcing, func(above string) bool {
			rest, ok := strings.CutPrefix(path, above)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}) {
			line += " (forces replacement)"
		}
		lines = append(lines, line)
	}
	return lines
}

func hasUnknownAt(config cty.Value, name string) bool { return !config.GetAttr(name).IsWhollyKnown() }

// spell returns a value as JSON, with words for what is not known.
func spell(v cty.Value) string {
	const unknown = "(known after apply)"
	switch t := v.Type(); {
	case !v.IsKnown():
		return unknown
	case v.IsWhollyKnown():
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(plan.Encode(v)) // it is JSON
		return strings.TrimSuffix(line.String(), "\n")
	case t.IsMapType() || t.IsObjectType():
		var members []string
		for key, member := range v.Elements() {
			members = append(members, spell(key)+":"+spell(member))
		}
		return "{" + strings.Join(members, ",") + "}"
	default:
		var items []string
		for _, item := range v.Elements() {
			items = append(items, spell(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
}

// report prints the outcomes, and returns the exit code.
func report(to io.Writer, outcomes []outcome) int {
	counts, failed := map[action]int{}, 0
	for _, o := range outcomes {
		if o.err != nil {
			fmt.Fprintf(to, "%s: error: %v\n", o.title, o.err)
			failed++
			continue
		}
		if fmt.Fprintf(to, "%s: %s", o.title, o.action); o.remark != "" {
			fmt.Fprintf(to, "; %s", o.remark)
		}
		fmt.Fprintln(to, strings.Join(append([]string{""}, o.lines...), "\n  "))
		counts[o.action]++
	}
	fmt.Fprintf(to, "\n%d to create, %d to update, %d to replace, %d unchanged, %d failed\n", counts[create], counts[update], counts[replace], counts[noChange], failed)
	switch {
	case failed > 0:
		return exitFailed
	case counts[noChange] < len(outcomes):
		return exitChanges
	default:
		return exitSame
	}
}
