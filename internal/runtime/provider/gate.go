package provider

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// gated is work that starts once the API server serves some kinds.
type gated struct {
	kinds []schema.GroupVersionKind
	start func(context.Context) error
}

// Discovery is asked again soon after a CRD changes, since it lags. After that the pauses grow.
const firstLook, lastLook = 250 * time.Millisecond, time.Minute

// startWhenServed starts each of the waiting when its CRDs are there. It asks discovery, which needs no permission, and
// watches CRDs only to know when to ask. Crossplane's own gate would keep every CRD of the cluster in memory.
func (s *server) startWhenServed(ctx context.Context, waiting []gated) error {
	served, err := discovery.NewDiscoveryClientForConfigAndClient(s.manager.GetConfig(), s.manager.GetHTTPClient())
	if err != nil {
		return err
	}
	groups, changed := map[string]bool{}, make(chan struct{}, 1)
	for _, g := range waiting {
		groups[g.kinds[0].Group] = true
	}
	notify := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	watchCRDs := manager.RunnableFunc(func(ctx context.Context) error {
		crds := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
		return s.watchNames(ctx, crds, "a new one may be noticed only after a minute", notify, func(key client.ObjectKey, _ watch.EventType) {
			if _, group, _ := strings.Cut(key.Name, "."); groups[group] {
				notify()
			}
		})
	})
	for pause, watching := firstLook, false; ; watching = true {
		// One API that is down, such as that of metrics, gives an error beside all the others.
		_, lists, err := served.ServerGroupsAndResources()
		if err != nil && lists == nil {
			s.log.Info("Cannot find out which kinds are served", "error", err.Error())
		}
		kinds := map[schema.GroupVersionKind]bool{}
		for _, list := range lists {
			for _, r := range list.APIResources {
				kinds[schema.FromAPIVersionAndKind(list.GroupVersion, r.Kind)] = true
			}
		}
		waiting = slices.DeleteFunc(waiting, func(g gated) bool {
			if slices.ContainsFunc(g.kinds, func(kind schema.GroupVersionKind) bool { return !kinds[kind] }) {
				return false
			}
			err := g.start(ctx)
			if err != nil {
				s.log.Info("Cannot start", "kind", g.kinds[0].Kind, "error", err.Error())
			}
			return err == nil
		})
		if len(waiting) == 0 {
			return nil
		} else if !watching {
			s.log.Info("Some controllers wait for their CRDs", "count", len(waiting), "first", waiting[0].kinds[0].GroupKind().String())
			if err := s.manager.Add(watchCRDs); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			pause = firstLook
			time.Sleep(pause)
		case <-time.After(pause):
			pause = min(2*pause, lastLook)
		}
	}
}
