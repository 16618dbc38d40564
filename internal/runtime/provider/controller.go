package provider

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"
)

// controller reconciles the objects of one kind with Crossplane's managed reconciler. That runs in a goroutine of its
// own, which the worker stops waiting for once it creates, updates or deletes. So a slow call holds up no other object,
// and is still inside the reconciler's own protocol for creates.
type controller struct {
	*server
	Kind
	*Resource
	example    object
	source     *source
	reconciler reconcile.Reconciler
	queue      queue

	mutex    sync.Mutex
	memories map[reconcile.Request]*memory
}

// memory is what is known of an object between its reconciles. All that must outlast a restart is in the cluster too.
type memory struct {
	// busy says that a reconcile is under way, and again that another was asked for meanwhile. The controller's mutex
	// guards these two, and the rest belongs to that reconcile.
	busy, again bool
	// failures counts the reconciles in a row that made no progress, and crashes those in which the plugin died.
	failures, crashes int
	// written is the resource version that was last written, until the cache has caught up.
	written string
	objectMemory
}

// objectMemory is the part that does not pass to a new object of the same name.
type objectMemory struct {
	// used is the UID of the provider config that the object is known to have a usage for.
	uid, used types.UID
	// upgraded says that the state has been through the plugin's upgrade call, seen that the resource has been read since
	// it was created, updated that the last reconcile ended in an update, and destroyed that the plugin has deleted it.
	upgraded, seen, updated, destroyed bool
	// renewed says that its Secrets are known to name it by its current version.
	renewed bool
	// valid is the digest of the config that the plugin last found valid.
	valid digest
	// state is a copy of the state Secret, or with unsaved set, a state that the cluster may not have yet.
	state   *savedState
	unsaved bool
}

// forever stands for no timeout in the managed reconciler, since each call to the plugin has its own.
const forever = 100 * 365 * 24 * time.Hour

func (c *controller) register() error {
	name, kube := managed.ControllerName(c.gvk().String()), objectClient{c.kube}
	initializers := []managed.Initializer{managed.InitializerFn(func(ctx context.Context, o resource.Managed) error {
		if err := runOf(ctx).checkCreate(ctx, o.(object)); err != nil {
			return err
		}
		return runOf(ctx).restoreUpjetFields(ctx, o.(object))
	})}
	for _, newInitializer := range c.initializers {
		initializers = append(initializers, newInitializer(kube))
	}
	finalizer := resource.NewAPIFinalizer(kube, managed.FinalizerName)
	options := []managed.ReconcilerOption{
		managed.WithExternalConnector(managed.ExternalConnectorFn(connect)),
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(ctx context.Context, o resource.Managed) error {
			return runOf(ctx).resolveReferences(ctx, o.(object))
		})),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn: finalizer.AddFinalizer,
			RemoveFinalizerFn: func(ctx context.Context, o resource.Object) error {
				if err := runOf(ctx).deleteStateSecret(ctx, o.(object)); err != nil {
					return err
				}
				return finalizer.RemoveFinalizer(ctx, o)
			},
		}),
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, o client.Object) error {
			return runOf(ctx).recordCreate(ctx, o.(object))
		})),
		managed.WithRecorder(event.NewAPIRecorder(c.manager.GetEventRecorderFor(name))), //nolint:staticcheck // Crossplane takes no other.
		managed.WithInitializers(initializers...), managed.WithLogger(c.log.WithValues("controller", name)), managed.WithTimeout(forever),
		managed.WithPollInterval(c.poll), managed.WithMinPollInterval(time.Second), managed.WithPollIntervalHook(jittered),
	}
	if c.policies {
		options = append(options, managed.WithManagementPolicies())
	}
	if c.metrics != nil {
		options = append(options, managed.WithMetricRecorder(c.metrics.lifecycle))
	}
	c.memories = map[reconcile.Request]*memory{}
	c.reconciler = managed.NewReconciler(withClient{c.manager, kube}, resource.ManagedKind(c.gvk()), options...)
	err := ctrl.NewControllerManagedBy(c.manager).Named(name).WithOptions(ctrlcontroller.Options{MaxConcurrentReconciles: c.maxRate}).
		For(c.example).WithEventFilter(predicate.Funcs{UpdateFunc: needsReconcile}).
		WatchesRawSource(ctrlsource.Func(func(_ context.Context, q queue) error {
			c.queue = q
			return nil
		})).
		Complete(ratelimiter.NewReconciler(name, c, c.limiter))
	if err != nil || c.metrics == nil {
		return err
	}
	return c.manager.Add(manager.RunnableFunc(c.recordStates))
}

// jittered returns a poll interval give or take 5%, so that objects which were made together drift apart.
func jittered(_ resource.Managed, interval time.Duration) time.Duration {
	return time.Duration(float64(interval) * (0.95 + rand.Float64()/10))
}

// withClient is a manager with another client.
type withClient struct {
	ctrl.Manager
	client client.Client
}

func (m withClient) GetClient() client.Client { return m.client }

// needsReconcile passes over the changes that a reconcile makes to keep its own records, or a failing one would start
// the next at once.
func needsReconcile(e ctrlevent.UpdateEvent) bool {
	was, now := e.ObjectOld, e.ObjectNew
	others := func(o client.Object) map[string]string {
		annotations := maps.Clone(o.GetAnnotations())
		for _, key := range append(createAnnotations[:], recordAnnotation) {
			delete(annotations, key)
		}
		maps.DeleteFunc(annotations, isVersionsAnnotation)
		return annotations
	}
	return was.GetResourceVersion() == now.GetResourceVersion() || was.GetGeneration() != now.GetGeneration() ||
		!maps.Equal(was.GetLabels(), now.GetLabels()) || !maps.Equal(others(was), others(now)) ||
		meta.WasDeleted(now) && len(was.GetFinalizers()) != len(now.GetFinalizers()) ||
		meta.ExternalCreateIncomplete(was) && meta.GetExternalCreatePending(now).IsZero()
}

// Reconcile implements reconcile.Reconciler.
func (c *controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	select {
	case <-c.installed:
	case <-ctx.Done():
		return reconcile.Result{}, nil
	}
	select {
	case c.observing <- struct{}{}:
		defer func() { <-c.observing }()
	case <-ctx.Done():
		return reconcile.Result{}, nil
	}
	m := c.claim(request)
	if m == nil {
		return reconcile.Result{}, nil
	}
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	if c.work.start(func() {
		defer release()
		c.reconcile(context.WithoutCancel(ctx), request, m, release)
	}) {
		select {
		case <-released:
		case <-ctx.Done():
		}
	}
	return reconcile.Result{}, nil
}

// claim returns the memory of an object, or nil if it is being reconciled already.
func (c *controller) claim(request reconcile.Request) *memory {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m := c.memories[request]
	if m == nil {
		m = &memory{}
		c.memories[request] = m
	}
	if m.again = m.busy; m.busy {
		return nil
	}
	m.busy = true
	return m
}

// reconcile reconciles an object, and schedules the next time. It calls release when it no longer needs its worker.
func (c *controller) reconcile(ctx context.Context, request reconcile.Request, m *memory, release func()) {
	r := c.newRun(request, m, release)
	result, err := r.reconcileOnce(ctx)
	if r.wantsSlot {
		// The plan would be stale after the wait, so it is made again.
		if release(); c.work.awaitSlot() {
			r = c.newRun(request, m, release)
			r.hasSlot = true
			result, err = r.reconcileOnce(ctx)
		}
	}
	if r.hasSlot {
		c.work.freeSlot()
	}
	if r.gone && m.uid != "" {
		_, err = c.endUsage(ctx, c.configs[c.ConfigGroup].kinds, client.ObjectKey{Namespace: request.Namespace, Name: string(m.uid)})
	}
	if err != nil {
		c.log.Info("Cannot reconcile", "kind", c.Name, "request", request, "error", err.Error())
	}
	if m.crashes++; !r.crashed {
		m.crashes = 0
	}
	after, retry := result.RequeueAfter, result.Requeue || err != nil //nolint:staticcheck // Crossplane's reconciler still sets it.
	switch {
	case r.soon && err == nil:
		after, m.failures = time.Millisecond, 0
	case retry:
		after, m.failures = min(time.Second<<min(m.failures, 6), time.Minute), m.failures+1
	default:
		m.failures = 0
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	if m.busy = false; m.again {
		c.queue.Add(request)
	} else if r.gone && err == nil {
		delete(c.memories, request)
		c.dependents.forget(r.who)
		c.source.Forget(r.user())
	} else if after > 0 {
		c.queue.AddAfter(request, after)
	}
}

// run is one reconcile of one object. It travels in the context, since Crossplane's reconciler calls back with no more.
type run struct {
	*controller
	*memory
	reading
	request       reconcile.Request
	releaseWorker func()
	// stored is the object as the API server last had it.
	stored object

	hasSlot, wantsSlot bool
	// gone says that the object is no more, soon that the next reconcile need not wait, crashed that the plugin died, and
	// uncertain that a create may have made a resource of which nothing is known.
	gone, soon, crashed, uncertain bool
	// resumed says that the stored state is that of a create whose end, and so whose external name, was not recorded.
	resumed bool
}

type runKey struct{}

func runOf(ctx context.Context) *run { return ctx.Value(runKey{}).(*run) }

func (c *controller) newRun(request reconcile.Request, m *memory, release func()) *run {
	return &run{controller: c, memory: m, reading: c.newReading(c.queue, request), request: request, releaseWorker: release}
}

func (r *run) user() string { return r.Kind.Resource + "/" + r.request.String() }

func (r *run) reconcileOnce(ctx context.Context) (result reconcile.Result, err error) {
	defer catch(&err)
	defer r.finish()
	return r.reconciler.Reconcile(context.WithValue(ctx, runKey{}, r), r.request)
}

var errWaiting = errors.New("other operations are under way")

// claimSlot lets the run go on to a create, update or delete. It comes before anything is recorded of that, so that an
// operation which is still waiting when the provider stops has left no trace.
func (r *run) claimSlot() error {
	if r.hasSlot = r.hasSlot || r.work.trySlot(); !r.hasSlot || r.work.isClosed() {
		r.wantsSlot = !r.hasSlot
		return quietly(errWaiting)
	}
	r.releaseWorker()
	return nil
}
