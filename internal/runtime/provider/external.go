package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// external is the managed.ExternalClient of one run.
type external struct {
	*run
	object    object
	converter converter
	record    record
	policy    managed.ManagementPoliciesChecker
	settings  settings
	lease     *plugin.Lease
	plugin    plugin.Resource

	// current is the resource's state, and loaded what the cluster has of it. stateWritten says that only the record lags.
	current      plugin.State
	loaded       loadedState
	stateWritten bool
	// change is the plan that Observe left, stated what its spec sets, and obstacle the reason that an update has no plan.
	change   plugin.Change
	stated   plan.Stated
	obstacle error
	// unconverted is set if spec lacks a value that the object has in another version, and that the plugin would need.
	unconverted error

	// secrets and the secret fields in shown are kept out of errors.
	secrets secretTexts
	shown   []cty.Value
}

// suspectAfter is how many crashes in a row move an object to another process than those it might bring down.
const suspectAfter = 2

func connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	e, err := runOf(ctx).connect(ctx, mg.(object))
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (r *run) connect(ctx context.Context, o object) (*external, error) {
	e := &external{run: r, object: o, converter: converterOf(o), policy: policyOf(o, r.policies)}
	if (r.destroyed || r.isData()) && meta.WasDeleted(o) {
		// Nothing more is asked of the plugin, and its config may be gone.
		return e, nil
	}
	ctx, cancel := e.within(ctx, 0)
	defer cancel()
	var err error
	if e.record, err = recordOf(o); err != nil {
		return nil, err
	}
	if meta.WasDeleted(o) && meta.GetExternalName(o) == "" && e.record.Name == "" && !e.unsaved && !hasStatus(o) {
		// No resource was ever made.
		r.destroyed = true
		return e, nil
	}
	config, err := r.configOf(ctx, o)
	if err != nil {
		return nil, err
	}
	if !r.previewing {
		err = r.use(ctx, o, config)
	}
	if err == nil {
		err = e.open(ctx, config)
	}
	if err != nil {
		return nil, e.unlessStopping(fmt.Errorf("%s: %w", config.key, err))
	}
	if e.plugin, err = e.lease.Resource(r.Kind.Resource); err != nil {
		e.lease.Release()
		return nil, err
	}
	e.unconverted = e.checkConverted()
	return e, nil
}

// open takes a lease on a plugin that has the settings of a config.
func (e *external) open(ctx context.Context, config providerConfig) (err error) {
	if e.settings, err = e.readSettings(ctx, e.server, config, e.source); err != nil {
		return err
	}
	if e.options.Settings != nil {
		if err := e.options.Settings(ctx, e.kube, e.object, e.settings.values); err != nil {
			return err
		}
	}
	e.lease, err = e.source.acquire(ctx, e.user(), e.settings, e.crashes >= suspectAfter)
	if e.settingsFor[e.ConfigGroup] == e.source {
		e.configs[e.ConfigGroup].compare(config.key, err != nil)
	}
	return err
}

// unlessStopping keeps out of conditions the errors that come only from the provider's own shutdown.
func (e *external) unlessStopping(err error) error {
	if err != nil && e.work.isClosed() {
		return quietly(err)
	}
	return err
}

// within returns a context for a call that has a timeout of its own, or zero.
func (e *external) within(ctx context.Context, own time.Duration) (context.Context, context.CancelFunc) {
	if own != 0 && e.plugin.Member("timeouts") != nil {
		// The plugin was given the same, and should be the first to notice.
		own += time.Minute
	}
	return context.WithTimeout(ctx, cmp.Or(own, e.timeout))
}

func (e *external) Disconnect(context.Context) error {
	if e.lease != nil {
		e.lease.Release()
	}
	return nil
}

func (e *external) Observe(ctx context.Context, _ resource.Managed) (observation managed.ExternalObservation, err error) {
	defer catch(&err)
	if e.lease == nil {
		meta.RemoveAnnotations(e.object, createAnnotations[:]...)
		return managed.ExternalObservation{}, nil
	}
	ctx, cancel := e.within(ctx, e.Timeouts.Read)
	defer cancel()
	if err := e.renewOwner(ctx); err != nil {
		return observation, err
	} else if e.isData() && e.unconverted != nil {
		return observation, e.unconverted
	}
	if e.isData() {
		observation, err = e.observeData(ctx)
	} else {
		observation, err = e.observe(ctx)
	}
	return observation, e.unlessStopping(e.explain(err))
}

func (e *external) observe(ctx context.Context) (observation managed.ExternalObservation, err error) {
	if err := e.refresh(ctx); err != nil {
		return observation, err
	} else if e.current.Value.IsNull() {
		return observation, e.observeAbsent(ctx)
	}
	e.seen, observation.ResourceExists = true, true
	if meta.WasDeleted(e.object) {
		return observation, e.claimSlot()
	}
	mismatch, err := e.store(ctx, e.current)
	if err != nil {
		return observation, err
	}
	if observation.ConnectionDetails, err = e.connectionDetails(); err != nil {
		return observation, err
	}

	if err := e.reportDrift(ctx); err != nil {
		return observation, err
	}
	e.obstacle = e.planUpdate(ctx)
	observation.ResourceUpToDate = e.obstacle == nil && (!e.policy.ShouldUpdate() || e.change.IsEmpty())
	e.log.Debug("Planned", "kind", e.Name, "request", e.request, "upToDate", observation.ResourceUpToDate)
	// A create that failed half way is not done until an update has carried it on.
	if observation.ResourceUpToDate || !e.policy.ShouldUpdate() || e.object.GetCondition(xpv2.TypeReady).Reason != xpv2.ReasonCreating {
		e.object.SetConditions(xpv2.Available())
	}
	switch {
	case observation.ResourceUpToDate:
		e.record.Applied, e.record.Tried, e.updated = e.stated, nil, false
		e.settleUpjetConditions()
		err = errors.Join(e.lateInitialize(ctx), mismatch)
	case e.obstacle == nil:
		if err = e.claimSlot(); err == nil {
			e.record.Tried = e.record.Tried.Plus(e.stated.Minus(e.record.Applied))
		}
	}
	if saving := e.saveRecord(ctx); saving != nil {
		return observation, saving
	}
	return observation, err
}

// observeAbsent prepares for a create, if one is to follow.
func (e *external) observeAbsent(ctx context.Context) error {
	const visibleWithin = 30 * time.Second
	o := e.object
	reason := o.GetCondition(xpv2.TypeReady).Reason
	if seen := e.seen || reason == xpv2.ReasonAvailable || reason == xpv2.ReasonDeleting; !seen && meta.ExternalCreateSucceededDuring(o, visibleWithin) {
		// The managed reconciler waits as long for it to appear.
		return nil
	}
	dropDrift(o)
	// These count in whole seconds, so an old one could hide that the next create has no outcome.
	meta.RemoveAnnotations(o, createAnnotations[:]...)
	if reason == xpv2.ReasonAvailable {
		o.SetConditions(xpv2.Unavailable())
	}
	if meta.WasDeleted(o) || !e.policy.ShouldCreate() {
		return nil
	}
	if err := e.planCreate(ctx); err != nil {
		return fmt.Errorf("cannot plan the create: %w", err)
	}
	return e.claimSlot()
}

// connectionDetails returns those of the current state.
func (e *external) connectionDetails() (managed.ConnectionDetails, error) {
	if reference := part(e.object, "Spec", "WriteConnectionSecretToReference"); reference.IsNil() {
		return nil, nil
	}
	details := e.converter.ConnectionDetails(valuesOf(e.current.Value))
	if e.ConnectionDetails != nil {
		more, err := e.ConnectionDetails(e.forHooks(e.current.Value))
		if err != nil {
			return nil, fmt.Errorf("making the connection details: %w", err)
		}
		maps.Copy(details, more)
	}
	return details, nil
}

// apply carries out a change, and stores whatever state comes of it.
func (e *external) apply(ctx context.Context, change plugin.Change, timeout time.Duration) (applying, storing error) {
	call, cancel := e.within(ctx, timeout)
	defer cancel()
	if e.current, applying = e.plugin.Apply(call, change); e.current.Value.IsNull() {
		return applying, nil
	}
	e.shown = append(e.shown, e.current.Value)
	switch {
	case applying == nil:
		e.record.Applied, e.record.Tried = e.stated, nil
	case change.Prior.Value.IsNull():
		e.record.Assumed = true
	case !change.Config.IsNull():
		e.current = e.current.With(e.plugin.Undone(e.current.Value, change.Prior.Value, change.Planned.Value))
	}
	_, storing = e.store(ctx, e.current)
	return applying, errors.Join(storing, e.saveRecord(ctx))
}

func (e *external) Update(ctx context.Context, _ resource.Managed) (update managed.ExternalUpdate, err error) {
	switch {
	case e.current.Value.IsNull():
		err = errors.New("the resource does not exist, and spec.managementPolicies allow no create")
	case e.obstacle != nil:
		err = e.obstacle
	case e.change.Replace != nil:
		err = e.destroyForReplacement(ctx)
	default:
		// An imported object has no conditions yet, and the call may be slow.
		if err = e.saveStatus(ctx, e.object); err != nil {
			break
		}
		e.log.Debug("Updating", "kind", e.Name, "request", e.request, "fields", e.changedFields())
		if err = errors.Join(e.apply(ctx, e.change, e.Timeouts.Update)); err == nil {
			e.object.SetConditions(xpv2.Available())
			// Late initialisation waits for a reconcile that finds nothing to do.
			e.soon, e.updated = !e.updated && !e.record.LateInitialized && e.policy.ShouldLateInitialize(), true
			update.ConnectionDetails, err = e.connectionDetails()
		}
	}
	return update, e.explain(err)
}

func (e *external) changedFields() (paths []string) {
	for _, m := range e.plugin.Members {
		if planned := e.change.Planned.Value.GetAttr(m.Name); m.Settable() && planned.IsKnown() && !planned.RawEquals(e.change.Prior.Value.GetAttr(m.Name)) {
			paths = append(paths, e.converter.SpecPath([]string{m.Name}))
		}
	}
	return paths
}

func (e *external) Delete(ctx context.Context, _ resource.Managed) (managed.ExternalDelete, error) {
	// Some plugins read nothing, and would go on saying that the resource is there.
	err := e.destroy(ctx)
	e.destroyed, e.soon = err == nil, err == nil
	return managed.ExternalDelete{}, e.explain(err)
}

func (e *external) destroy(ctx context.Context) error {
	planning, cancel := e.within(ctx, e.Timeouts.Read)
	defer cancel()
	change, err := e.plugin.Plan(planning, e.current, e.plugin.Null())
	if err != nil {
		return err
	}
	return errors.Join(e.apply(ctx, change, e.Timeouts.Delete))
}

// destroyForReplacement deletes the resource. The next reconcile creates the new one, as it would any other.
func (e *external) destroyForReplacement(ctx context.Context) error {
	if err := e.destroy(ctx); err != nil {
		return err
	}
	meta.RemoveAnnotations(e.object, createAnnotations[:]...)
	err := e.forget(ctx)
	e.soon = err == nil
	return err
}
