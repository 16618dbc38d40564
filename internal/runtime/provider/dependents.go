package provider

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// dependency is a Secret or a provider config that a reconcile asked for, whether or not it was there.
type dependency struct {
	// config is empty for a Secret.
	config schema.GroupKind
	key    client.ObjectKey
	// output says that the provider writes this Secret, so that only its deletion is news.
	output bool
}

// queue holds the requests of a controller.
type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// dependent is an object or a provider config that is reconciled when a dependency changes.
type dependent struct {
	queue   queue
	request reconcile.Request
}

// dependents knows which objects depend on what. It holds names, and nothing of the Secrets themselves.
type dependents struct {
	mutex sync.Mutex
	of    map[dependency]map[dependent]bool
	on    map[dependent][]dependency
}

func newDependents() *dependents {
	return &dependents{of: map[dependency]map[dependent]bool{}, on: map[dependent][]dependency{}}
}

// reading is what one reconcile asks for.
type reading struct {
	who      dependent
	register *dependents
	from     client.Reader
	read     []dependency
}

func (s *server) newReading(q queue, request reconcile.Request) reading {
	return reading{who: dependent{q, request}, register: s.dependents, from: s.live}
}

// dependOn must be called before the dependency is read, so that no change falls between the two.
func (r *reading) dependOn(on dependency) {
	r.read = append(r.read, on)
	r.register.add(r.who, on)
}

// secret reads a Secret from the API server.
func (r *reading) secret(ctx context.Context, on dependency) (*corev1.Secret, error) {
	r.dependOn(on)
	var secret corev1.Secret
	return &secret, r.from.Get(ctx, on.key, &secret)
}

// finish drops what earlier reconciles asked for, and this one did not.
func (r *reading) finish() { r.register.keepOnly(r.who, r.read) }

func (d *dependents) add(who dependent, on dependency) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.of[on] == nil {
		d.of[on] = map[dependent]bool{}
	}
	if !d.of[on][who] {
		d.of[on][who], d.on[who] = true, append(d.on[who], on)
	}
}

// keepOnly drops an object's other dependencies.
func (d *dependents) keepOnly(who dependent, kept []dependency) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.on[who] = slices.DeleteFunc(d.on[who], func(on dependency) bool {
		if slices.Contains(kept, on) {
			return false
		}
		if delete(d.of[on], who); len(d.of[on]) == 0 {
			delete(d.of, on)
		}
		return true
	})
	if len(d.on[who]) == 0 {
		delete(d.on, who)
	}
}

func (d *dependents) forget(who dependent) { d.keepOnly(who, nil) }

func (d *dependents) wake(on dependency) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for who := range d.of[on] {
		who.queue.Add(who.request)
	}
}

func (d *dependents) wakeAll() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for who := range d.on {
		who.queue.Add(who.request)
	}
}

// watchSecrets wakes the dependents of each Secret that changes, until ctx ends.
func (s *server) watchSecrets(ctx context.Context) error {
	// What was read before the watch began may have changed unseen.
	return s.watchNames(ctx, corev1.SchemeGroupVersion.WithResource("secrets"), "a change to one may be noticed only at the next poll", s.dependents.wakeAll,
		func(key client.ObjectKey, change watch.EventType) {
			if s.dependents.wake(dependency{key: key}); change == watch.Deleted {
				s.dependents.wake(dependency{key: key, output: true})
			}
		})
}

// watchConfigs puts a kind of provider config in the cache, and wakes the dependents of each whose spec changes. Until then
// configs are read one by one.
func (s *server) watchConfigs(ctx context.Context, kind schema.GroupVersionKind) error {
	wake := func(config any) {
		if name, err := toolscache.DeletionHandlingObjectToName(config); err == nil {
			s.dependents.wake(dependency{config: kind.GroupKind(), key: name.AsNamespacedName()})
		}
	}
	informer, err := s.configCache.GetInformerForKind(ctx, kind)
	if err != nil {
		return err
	}
	s.cachedConfigs.Store(kind, true)
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: wake, UpdateFunc: func(was, now any) {
		if a, b := was.(client.Object), now.(client.Object); a.GetGeneration() != b.GetGeneration() || a.GetUID() != b.GetUID() {
			wake(now)
		}
	}})
	return err
}
