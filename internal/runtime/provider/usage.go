package provider

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A usage says that an object uses a provider config. It is beside the object, and has its UID for a name. Its finalizer
// keeps it for as long as the object is there, even while the namespace is deleted.

// Usages have the labels that Crossplane's own do.
const configNameLabel, configKindLabel = "crossplane.io/provider-config", "crossplane.io/provider-config-kind"

func usageFinalizer(group string) string { return group + "/in-use" }

// emptyUsage returns a usage for an object in a namespace, or in none. It has no kind if there is no such CRD.
func (c *configKinds) emptyUsage(key client.ObjectKey) *unstructured.Unstructured {
	usage := &unstructured.Unstructured{}
	if usage.SetGroupVersionKind(c.namespacedUsage); key.Namespace == "" {
		usage.SetGroupVersionKind(c.clusterUsage)
	}
	usage.SetNamespace(key.Namespace)
	usage.SetName(key.Name)
	return usage
}

// asLabel returns a name as it is if it fits in a label, and else its start and a digest.
func asLabel(name string) string {
	const most = 63
	if len(name) <= most {
		return name
	}
	return fmt.Sprintf("%s-%.5x", strings.TrimRight(name[:most-11], ".-"), sha256.Sum256([]byte(name)))
}

func (k configKey) usageLabels() map[string]string {
	if k.kinds.areOlder() {
		return map[string]string{configNameLabel: asLabel(k.Name)}
	}
	return map[string]string{configKindLabel: k.gvk().Kind, configNameLabel: asLabel(k.Name)}
}

// usedConfig returns the config that a usage names.
func (c *configKinds) usedConfig(usage *unstructured.Unstructured) (configKey, error) {
	reference, _, _ := unstructured.NestedStringMap(usage.Object, "providerConfigRef") // the CRD has checked the types
	return c.key(usage.GetNamespace(), reference["kind"], reference["name"])
}

// use records that an object uses a config. It comes before the plugin is asked anything, so no resource is made with
// a config that could still be deleted.
func (r *run) use(ctx context.Context, o object, config providerConfig) error {
	if r.used == config.GetUID() {
		return nil
	}
	usage := config.key.kinds.emptyUsage(client.ObjectKey{Namespace: o.GetNamespace(), Name: string(o.GetUID())})
	if usage.GetKind() == "" {
		return nil
	}
	err := r.live.Get(ctx, client.ObjectKeyFromObject(usage), usage)
	if kmeta.IsNoMatchError(err) {
		// The CRDs are from an earlier release.
		return nil
	} else if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading its usage: %w", err)
	}
	if was, _ := config.key.kinds.usedConfig(usage); r.renewsOwnerOf(usage, o) || was != config.key {
		if was != config.key && meta.WasDeleted(config) && !meta.WasDeleted(o) && !hasStatus(o) {
			return errors.New("it is being deleted, so no new object may use it")
		}
		switch err := r.writeUsage(ctx, usage, o, config.key); {
		case meta.WasDeleted(o) && kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
			return nil
		case err != nil:
			return fmt.Errorf("writing its usage: %w", err)
		}
	}
	if !controllerutil.ContainsFinalizer(config, configFinalizer) && !meta.WasDeleted(config) {
		// The config's own controller would do this a moment later.
		if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return r.holdNow(ctx, config.key) }); err != nil {
			return err
		}
	}
	r.used = config.GetUID()
	return nil
}

func (r *run) holdNow(ctx context.Context, key configKey) error {
	config, err := r.liveConfig(ctx, key)
	if err != nil {
		return err
	}
	asked := r.newReading(r.queue, r.request)
	_, unread := asked.readSettings(ctx, r.server, config, r.settingsFor[key.kinds.group])
	return r.hold(ctx, config, secretsToHold(config, asked.read, unread))
}

func (r *run) writeUsage(ctx context.Context, usage *unstructured.Unstructured, o object, config configKey) error {
	owner := meta.AsOwner(meta.TypedReferenceTo(o, r.gvk()))
	if usage.Object["providerConfigRef"] = (map[string]any{"kind": config.gvk().Kind, "name": config.Name}); config.kinds.areOlder() {
		usage.Object["providerConfigRef"] = map[string]any{"name": config.Name}
	}
	usage.Object["resourceRef"] = map[string]any{"apiVersion": owner.APIVersion, "kind": owner.Kind, "name": owner.Name, "uid": string(owner.UID)}
	if meta.AddLabels(usage, config.usageLabels()); usage.GetResourceVersion() != "" {
		return r.kube.Update(ctx, usage)
	}
	if config.kinds.published {
		// upjet would never remove a finalizer, and deletes a usage that has no controller.
		owner.Controller = new(true)
	} else {
		usage.SetFinalizers([]string{usageFinalizer(config.kinds.group)})
	}
	usage.SetOwnerReferences([]metav1.OwnerReference{owner})
	return r.kube.Create(ctx, usage)
}

// endUsage removes the usage of an object that is gone, and reports whether it is. The object may only have left this
// deployment's cache, so the API server is asked.
func (s *server) endUsage(ctx context.Context, kinds *configKinds, key client.ObjectKey) (ended bool, err error) {
	usage := kinds.emptyUsage(key)
	if usage.GetKind() == "" {
		return true, nil
	}
	if err := s.live.Get(ctx, key, usage); kerrors.IsNotFound(err) || kmeta.IsNoMatchError(err) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	reference, _, _ := unstructured.NestedStringMap(usage.Object, "resourceRef") // the CRD has checked the types
	user := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: reference["apiVersion"], Kind: reference["kind"]}}
	switch err := s.live.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: reference["name"]}, user); {
	case err == nil && user.UID == types.UID(reference["uid"]):
		return false, nil
	case err != nil && !kerrors.IsNotFound(err) && !kmeta.IsNoMatchError(err):
		return false, err
	}
	// In this order, a usage that is left half way is one that usageSweeper sees.
	if !meta.WasDeleted(usage) {
		// Crossplane does not let a provider delete its own kinds. The garbage collector then does, as the owner is gone.
		if err = s.kube.Delete(ctx, usage.DeepCopy()); kerrors.IsForbidden(err) {
			err = nil
		}
	}
	if err == nil {
		err = s.kube.Patch(ctx, usage, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
	}
	return true, client.IgnoreNotFound(err)
}

// usageSweeper lets a deleted usage go once its object has. That object's controller does so too, unless it was stopped
// at the time, or someone removed the object's finalizer.
type usageSweeper struct {
	*server
	kinds *configKinds
}

// Reconcile implements reconcile.Reconciler.
func (s usageSweeper) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ended, err := s.endUsage(ctx, s.kinds, request.NamespacedName)
	if ended || err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: time.Minute}, nil
}
