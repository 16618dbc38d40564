package provider

import (
	"context"
	"net/http"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// watchNames tells of each change to the objects of a resource until ctx ends, and keeps none of them in memory. It calls
// begun at the start, and again after each gap. The log says what the loss is if the watch fails.
func (s *server) watchNames(ctx context.Context, resource schema.GroupVersionResource, loss string, begun func(), changed func(client.ObjectKey, watch.EventType)) error {
	kube, err := metadata.NewForConfigAndClient(s.manager.GetConfig(), s.manager.GetHTTPClient())
	if err != nil {
		return err
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := follow(ctx, kube.Resource(resource), begun, changed); err != nil && ctx.Err() == nil {
			s.log.Info("Cannot watch "+resource.Resource+", so "+loss, "error", err.Error())
			select {
			case <-ctx.Done():
			case <-time.After(time.Minute):
			}
		}
	}, time.Second)
	return nil
}

// follow tells of the changes from now on, until the server can no longer tell them.
func follow(ctx context.Context, objects metadata.ResourceInterface, begun func(), changed func(client.ObjectKey, watch.EventType)) error {
	list, err := objects.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &toolscache.ListWatch{WatchFuncWithContext: objects.Watch})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	begun()
	for event := range watcher.ResultChan() {
		if event.Type == watch.Error {
			// With Gone the server has only dropped the history that the watch was to go on from.
			if status, ok := event.Object.(*metav1.Status); !ok || status.Code != http.StatusGone {
				return kerrors.FromObject(event.Object)
			}
		}
		if o, ok := event.Object.(*metav1.PartialObjectMetadata); ok {
			changed(client.ObjectKeyFromObject(o), event.Type)
		}
	}
	return nil
}
