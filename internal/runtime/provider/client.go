package provider

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// beyondSelector reads from the API server. With --selector the cache has only this deployment's objects, and a reference or
// a hook may ask for any.
type beyondSelector struct {
	client.Client
	live client.Reader
}

func (c beyondSelector) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	return c.live.Get(ctx, key, into, options...)
}

func (c beyondSelector) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	return c.live.List(ctx, into, options...)
}

// objectClient is the client that Crossplane's reconciler gets. It never reads an object that is older than the last
// write, and makes no write that would change nothing.
type objectClient struct{ client.Client }

// own returns the run, if a call is about the object that is being reconciled.
func own(ctx context.Context, key client.ObjectKey, o client.Object) (*run, object) {
	r, ok := ctx.Value(runKey{}).(*run)
	if !ok || key != r.request.NamespacedName || reflect.TypeOf(o) != reflect.TypeOf(r.example) {
		return nil, nil
	}
	return r, o.(object)
}

func (c objectClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	r, o := own(ctx, key, into)
	if _, isSecret := into.(*corev1.Secret); isSecret && ctx.Value(runKey{}) != nil {
		runOf(ctx).dependOn(dependency{key: key, output: true})
	}
	if r == nil || r.stored != nil {
		return c.Client.Get(ctx, key, into, options...)
	}
	err := r.manager.GetCache().Get(ctx, key, into, options...)
	if cached := o.GetResourceVersion(); r.written != "" && cached != r.written || r.unsaved && err != nil {
		reflect.ValueOf(o).Elem().SetZero()
		if err = r.live.Get(ctx, key, o); err == nil && o.GetResourceVersion() == cached {
			r.written = ""
		}
		o.GetObjectKind().SetGroupVersionKind(r.gvk())
	} else {
		r.written = ""
	}
	if err == nil && !r.selects(o) && !r.unsaved {
		// It is another deployment's now, and the cluster has all that is known of it.
		err = kerrors.NewNotFound(schema.GroupResource{Group: r.Group, Resource: r.Name}, key.Name)
	}
	if r.gone = kerrors.IsNotFound(err); err != nil {
		return err
	}
	if r.stored = copyOf(o); r.uid != o.GetUID() {
		r.objectMemory = objectMemory{uid: o.GetUID()}
	}
	return nil
}

// Update leaves the object with the status that it had, where the server would answer with the stored one.
func (c objectClient) Update(ctx context.Context, changed client.Object, options ...client.UpdateOption) error {
	r, o := own(ctx, client.ObjectKeyFromObject(changed), changed)
	if r == nil {
		return c.Client.Update(ctx, changed, options...)
	}
	sent := copyOf(o)
	if err := c.Client.Update(ctx, sent, options...); err != nil {
		return err
	}
	r.wrote(o, sent)
	part(o, "ObjectMeta").Set(part(copyOf(sent), "ObjectMeta"))
	return nil
}

// wrote notes the server's answer to a write that was made on the object's own resource version.
func (r *run) wrote(o, answer object) {
	r.stored, r.written = answer, answer.GetResourceVersion()
	if o.SetResourceVersion(r.written); r.OlderVersions != nil {
		followVersionsAnnotations(o, answer)
	}
}

// detailPrefix starts the keys of a connection Secret that hold computed secrets.
const detailPrefix = "attribute."

// Patch is called for a connection Secret whenever that has a key which the details lack, and would leave the key there.
func (c objectClient) Patch(ctx context.Context, o client.Object, patch client.Patch, options ...client.PatchOption) error {
	secret, ok := o.(*corev1.Secret)
	if !ok || secret.Type != connectionSecretType || patch.Type() != types.MergePatchType || secret.ResourceVersion == "" {
		return c.Client.Patch(ctx, o, patch, options...)
	}
	var wanted corev1.Secret
	text, err := patch.Data(o)
	if err := errors.Join(err, json.Unmarshal(text, &wanted)); err != nil {
		return err
	}
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	// The Go code of a provider that ran on upjet may have written such keys too.
	if r, ok := ctx.Value(runKey{}).(*run); !ok || !r.FromUpjet {
		maps.DeleteFunc(data, func(key string, _ []byte) bool { return strings.HasPrefix(key, detailPrefix) })
	}
	if maps.Copy(data, wanted.Data); maps.EqualFunc(data, secret.Data, func(a, b []byte) bool { return string(a) == string(b) }) {
		return nil
	}
	if secret.Data = data; !hasController(secret) {
		secret.OwnerReferences = append(secret.OwnerReferences, wanted.OwnerReferences...)
	}
	return c.Client.Update(ctx, secret)
}

func (c objectClient) Status() client.SubResourceWriter { return statusClient{c.Client.Status()} }

type statusClient struct{ client.SubResourceWriter }

func (c statusClient) Update(ctx context.Context, changed client.Object, options ...client.SubResourceUpdateOption) error {
	r, o := own(ctx, client.ObjectKeyFromObject(changed), changed)
	if r == nil {
		return c.SubResourceWriter.Update(ctx, changed, options...)
	}
	part(o, "Status", "ObservedGeneration").SetInt(o.GetGeneration())
	return r.updateStatus(ctx, o)
}

func (r *run) updateStatus(ctx context.Context, o object) error {
	if sameJSON(part(o, "Status"), part(r.stored, "Status")) {
		return nil
	}
	sent := copyOf(o)
	if err := r.kube.Status().Update(ctx, sent); err != nil {
		return err
	}
	r.wrote(o, sent)
	return nil
}

// sameJSON reports whether two values are the same once stored. Raw JSON and times may be spelled in several ways.
func sameJSON(a, b reflect.Value) bool {
	if reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface()) {
		return true
	}
	var x, y any
	return errors.Join(plan.Recode(a.Interface(), &x), plan.Recode(b.Interface(), &y)) == nil && reflect.DeepEqual(x, y)
}

// persistently repeats a write for a few seconds, unless the server refuses it for good.
func persistently(write func() error) error {
	return retry.OnError(wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Steps: 8}, func(err error) bool {
		return !kerrors.IsNotFound(err) && !kerrors.IsInvalid(err) && !kerrors.IsForbidden(err) && !kerrors.IsRequestEntityTooLargeError(err)
	}, write)
}

// saveStatus writes the object's status even if the object has been edited since it was read. The object then stays
// stale, so that no later update undoes the edit.
func (r *run) saveStatus(ctx context.Context, o object) error {
	return persistently(func() error {
		if err := r.updateStatus(ctx, o); !kerrors.IsConflict(err) {
			return err
		}
		fresh := copyOf(r.example)
		if err := r.live.Get(ctx, r.request.NamespacedName, fresh); err != nil {
			return err
		} else if fresh.GetUID() != o.GetUID() {
			return kerrors.NewNotFound(schema.GroupResource{Group: r.Group, Resource: r.Name}, o.GetName())
		}
		part(fresh, "Status").Set(part(copyOf(o), "Status"))
		if err := r.kube.Status().Update(ctx, fresh); err != nil {
			return err
		}
		r.written = fresh.GetResourceVersion()
		part(r.stored, "Status").Set(part(fresh, "Status"))
		return nil
	})
}

// saveAnnotations does the same for the annotations that this run has changed.
func (r *run) saveAnnotations(ctx context.Context, o object) error {
	type metadata struct {
		UID             types.UID          `json:"uid"`
		ResourceVersion string             `json:"resourceVersion,omitempty"`
		Annotations     map[string]*string `json:"annotations"`
	}
	changes := metadata{o.GetUID(), o.GetResourceVersion(), map[string]*string{}}
	for key := range r.stored.GetAnnotations() {
		if _, ok := o.GetAnnotations()[key]; !ok {
			changes.Annotations[key] = nil
		}
	}
	for key, value := range o.GetAnnotations() {
		if r.stored.GetAnnotations()[key] != value {
			changes.Annotations[key] = &value
		}
	}
	if len(changes.Annotations) == 0 {
		return nil
	}
	return persistently(func() error {
		answer := copyOf(r.example)
		answer.SetNamespace(o.GetNamespace())
		answer.SetName(o.GetName())
		text, _ := json.Marshal(map[string]metadata{"metadata": changes}) // it holds only text
		err := r.kube.Patch(ctx, answer, client.RawPatch(types.MergePatchType, text))
		switch {
		case kerrors.IsConflict(err):
			changes.ResourceVersion = ""
		case err == nil && changes.ResourceVersion != "":
			r.wrote(o, answer)
		case err == nil:
			r.written = answer.GetResourceVersion()
			r.stored.SetAnnotations(maps.Clone(o.GetAnnotations()))
		}
		return err
	})
}

// quietly returns an error on which Crossplane's reconciler tries again, with no condition and no event.
func quietly(err error) error { return kerrors.NewConflict(schema.GroupResource{}, "", err) }
