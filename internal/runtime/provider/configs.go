package provider

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"
)

// The reasons of a config's condition Ready.
const (
	reasonAccepted   = "Accepted"
	reasonRefused    = "Refused"
	reasonUnreadable = "Unreadable"
	reasonNotChecked = "NotChecked"
)

// configController reconciles the provider configs of one group, of both kinds. It counts their users, holds those that
// have any, and says whether the plugin takes their settings.
type configController struct {
	*server
	kinds *configKinds

	mutex    sync.Mutex
	queue    queue
	verdicts map[client.ObjectKey]verdict
}

// verdict is what a plugin said of some settings.
type verdict struct {
	settings digest
	refusal  error
	// pause is how long a refusal stands from when it was given.
	given time.Time
	pause time.Duration
}

func (c *configController) gated() gated {
	return gated{append(c.kinds.configs(), c.kinds.usages()...), func(context.Context) error { return c.register() }}
}

func (c *configController) register() error {
	options := ctrlcontroller.Options{MaxConcurrentReconciles: c.maxRate}
	configs := ctrl.NewControllerManagedBy(c.manager).Named("providerconfig/" + c.kinds.group).WithOptions(options).
		WatchesRawSource(ctrlsource.Func(func(_ context.Context, q queue) error {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.queue = q
			return nil
		}))
	usages := ctrl.NewControllerManagedBy(c.manager).Named("providerconfigusage/" + c.kinds.group).WithOptions(options)
	for _, kind := range c.kinds.configs() {
		configs.WatchesRawSource(ctrlsource.Kind(c.configCache, resource.MustCreateObject(kind, c.kube.Scheme()).(client.Object), &handler.EnqueueRequestForObject{}, predicate.Or(
			predicate.GenerationChangedPredicate{},
			predicate.Funcs{UpdateFunc: func(e ctrlevent.UpdateEvent) bool {
				return e.ObjectOld.GetUID() != e.ObjectNew.GetUID() || len(e.ObjectOld.GetFinalizers()) != len(e.ObjectNew.GetFinalizers())
			}},
		)))
	}
	// The pause lets one reconcile count many new usages.
	count := func(q queue, usage client.Object) {
		if key, err := c.kinds.usedConfig(usage.(*unstructured.Unstructured)); err == nil {
			q.AddAfter(reconcile.Request{NamespacedName: key.ObjectKey}, 500*time.Millisecond)
		}
	}
	for _, kind := range c.kinds.usages() {
		usage := &unstructured.Unstructured{}
		usage.SetGroupVersionKind(kind)
		configs.WatchesRawSource(ctrlsource.Kind[client.Object](c.configCache, usage, handler.Funcs{
			CreateFunc: func(_ context.Context, e ctrlevent.CreateEvent, q queue) { count(q, e.Object) },
			UpdateFunc: func(_ context.Context, e ctrlevent.UpdateEvent, q queue) {
				count(q, e.ObjectOld)
				count(q, e.ObjectNew)
			},
			DeleteFunc: func(_ context.Context, e ctrlevent.DeleteEvent, q queue) { count(q, e.Object) },
		}))
		usages.WatchesRawSource(ctrlsource.Kind[client.Object](c.configCache, usage, &handler.EnqueueRequestForObject{},
			predicate.NewPredicateFuncs(func(o client.Object) bool { return meta.WasDeleted(o) })))
	}
	if c.kinds.published {
		// Their usages have no finalizer.
		return configs.Complete(c)
	}
	return errors.Join(configs.Complete(c), usages.Complete(usageSweeper{c.server, c.kinds}))
}

// Reconcile implements reconcile.Reconciler.
func (c *configController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	c.mutex.Lock()
	asked := c.newReading(c.queue, request)
	c.mutex.Unlock()
	defer asked.finish()
	config, err := c.liveConfig(ctx, configKey{c.kinds, request.NamespacedName})
	var again time.Duration
	if err == nil {
		again, err = c.reconcile(ctx, config, &asked)
	}
	switch {
	case kerrors.IsNotFound(err):
		c.forget(config.key)
	case kerrors.IsConflict(err):
		again = 100 * time.Millisecond
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: again}, nil
}

func (c *configController) reconcile(ctx context.Context, config providerConfig, asked *reading) (again time.Duration, err error) {
	given, unread := asked.readSettings(ctx, c.server, config, c.settingsFor[c.kinds.group])
	users, err := c.countUsers(ctx, config)
	if err != nil {
		return 0, err
	}
	if users != config.status().Users {
		if err := c.patchStatus(ctx, config, "users", users); err != nil {
			return 0, err
		}
	}
	if users > 0 {
		err = c.hold(ctx, config, secretsToHold(config, asked.read, unread))
	} else {
		err = c.release(ctx, config)
	}
	if err != nil || users == 0 && meta.WasDeleted(config) {
		return 0, err
	}
	ready, again := c.check(ctx, config, given, unread)
	conditions := config.status().Conditions
	if ready.Type, ready.ObservedGeneration = "Ready", config.GetGeneration(); ready.Status != "" && kmeta.SetStatusCondition(&conditions, ready) {
		err = c.patchStatus(ctx, config, "conditions", conditions)
	}
	return again, err
}

// countUsers returns how many usages a config has. The cache may lack a new one, so it is not trusted to release a config.
func (c *configController) countUsers(ctx context.Context, config providerConfig) (int, error) {
	usages, err := usagesOf(ctx, c.configCache, config.key)
	if err == nil && len(usages) == 0 && controllerutil.ContainsFinalizer(config, configFinalizer) {
		usages, err = usagesOf(ctx, c.live, config.key)
	}
	// A usage outlives its object if that was removed while no provider ran, and no garbage collector has seen it.
	for ended := true; err == nil && ended && meta.WasDeleted(config) && len(usages) > 0; {
		if ended, err = c.endUsage(ctx, c.kinds, usages[0]); ended {
			usages = usages[1:]
		}
	}
	return len(usages), err
}

func usagesOf(ctx context.Context, from client.Reader, config configKey) (all []client.ObjectKey, err error) {
	kinds := config.kinds.usages()
	if config.Namespace != "" {
		kinds = present(config.kinds.namespacedUsage)
	}
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := from.List(ctx, list, client.InNamespace(config.Namespace), client.MatchingLabels(config.usageLabels()), client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing its usages: %s", err.Error()) // a missing CRD is not a missing config
		}
		for _, usage := range list.Items {
			all = append(all, client.ObjectKeyFromObject(&usage))
		}
	}
	return all, nil
}

// check returns a config's condition Ready, which has no status while the plugin is yet to answer, and when to look again.
func (c *configController) check(ctx context.Context, config providerConfig, given settings, unread error) (_ metav1.Condition, again time.Duration) {
	failed := func(reason string, err error) metav1.Condition {
		const maxMessage = 32768
		message := err.Error()
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: reason, Message: strings.ToValidUTF8(message[:min(len(message), maxMessage)], "")}
	}
	switch {
	case errors.Is(unread, errConfigsOff):
		return failed(reasonRefused, unread), 0
	case unread != nil:
		return failed(reasonUnreadable, unread), time.Minute
	case c.options.Settings != nil:
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: reasonNotChecked, Message: "This provider completes the settings for each object, so see the objects' conditions"}, 0
	case c.settingsFor[c.kinds.group] == nil:
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: reasonNotChecked, Message: "No kind uses the plugin that these settings are for"}, 0
	}
	v, answered := c.ask(ctx, config, given)
	switch {
	case !answered:
		return metav1.Condition{}, 10 * time.Millisecond
	case v.refusal != nil:
		return failed(reasonRefused, v.refusal), max(v.pause-time.Since(v.given), time.Second)
	default:
		return metav1.Condition{Status: metav1.ConditionTrue, Reason: reasonAccepted}, 0
	}
}

// ask returns the plugin's verdict on some settings. It waits only a little for a process, which goes on starting meanwhile.
func (c *configController) ask(ctx context.Context, config providerConfig, given settings) (v verdict, answered bool) {
	key, sum := config.key, sha256.Sum256([]byte(text(given.values)))
	c.mutex.Lock()
	v, known := c.verdicts[key.ObjectKey]
	if was := kmeta.FindStatusCondition(config.status().Conditions, "Ready"); !known && was != nil && was.Reason == reasonAccepted && was.ObservedGeneration == config.GetGeneration() {
		// A restart does not start a plugin for every config. Its objects will tell if this no longer holds.
		v.settings = sum
		c.verdicts[key.ObjectKey] = v
	}
	c.mutex.Unlock()
	if v.settings != sum {
		v = verdict{settings: sum}
	} else if v.refusal == nil || time.Since(v.given) < v.pause {
		return v, true
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	select {
	case <-c.installed:
	case <-ctx.Done():
		return v, false
	}
	lease, err := c.settingsFor[c.kinds.group].acquire(ctx, key.user(), given, false)
	if err == nil {
		lease.Release()
	} else if ctx.Err() != nil || c.work.isClosed() {
		return v, false
	}
	v.refusal, v.given, v.pause = err, time.Now(), min(max(2*v.pause, 15*time.Second), c.poll)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.verdicts[key.ObjectKey] = v
	return v, true
}

// user is what the pool of processes knows a config by.
func (k configKey) user() string { return k.kinds.group + "/" + k.ObjectKey.String() }

// compare has a config checked again if an object has just fared otherwise with it. Credentials can expire unchanged.
func (c *configController) compare(key configKey, refused bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if v, ok := c.verdicts[key.ObjectKey]; ok && refused != (v.refusal != nil) {
		c.verdicts[key.ObjectKey] = verdict{}
		c.queue.Add(reconcile.Request{NamespacedName: key.ObjectKey})
	}
}

func (c *configController) forget(key configKey) {
	if source := c.settingsFor[c.kinds.group]; source != nil {
		source.Forget(key.user())
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.verdicts, key.ObjectKey)
}
