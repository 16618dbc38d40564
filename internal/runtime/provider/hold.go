package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// A config that is in use has a finalizer. So have the Secrets of a namespaced one, because a namespace deletes them at the
// same time as the objects whose resources are yet to be deleted. Nothing is left on either once the last user has gone.

// configFinalizer is the one that Crossplane's own providers use.
const configFinalizer = "in-use.crossplane.io"

func (k configKey) secretFinalizer() string { return k.kinds.group + "/" + asLabel("config-"+k.Name) }

// secretsToHold returns the names of a config's Secrets, given what was asked for to read its settings. After an error that
// may not be all of them.
func secretsToHold(config providerConfig, read []dependency, unread error) (names []string) {
	if config.key.Namespace == "" || config.key.kinds.published {
		return nil
	} else if unread != nil {
		names = slices.Clone(config.status().HeldSecrets)
	}
	for _, on := range read {
		names = append(names, on.key.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// hold keeps a config, and these of its Secrets, from being deleted.
func (s *server) hold(ctx context.Context, config providerConfig, secrets []string) error {
	if !meta.WasDeleted(config) {
		if err := s.setFinalizer(ctx, config.configObject, configFinalizer, true); err != nil {
			return err
		}
	}
	return s.holdSecrets(ctx, config, secrets)
}

// release undoes hold.
func (s *server) release(ctx context.Context, config providerConfig) error {
	if err := s.holdSecrets(ctx, config, nil); err != nil {
		return err
	}
	return s.setFinalizer(ctx, config.configObject, configFinalizer, false)
}

// holdSecrets gives these Secrets the config's finalizer, and no others. Status lists a Secret before it has that.
func (s *server) holdSecrets(ctx context.Context, config providerConfig, wanted []string) error {
	list := func(names []string) error {
		if slices.Equal(names, config.status().HeldSecrets) {
			return nil
		}
		return s.patchStatus(ctx, config, "heldSecrets", names)
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, config.status().HeldSecrets))))
	if err := list(all); err != nil {
		return err
	}
	for _, name := range all {
		if err := s.holdSecret(ctx, config, name, slices.Contains(wanted, name)); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("setting the finalizer of the Secret %s: %w", name, err)
		}
	}
	return list(wanted)
}

func (s *server) holdSecret(ctx context.Context, config providerConfig, name string, wanted bool) error {
	secret := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	err := s.live.Get(ctx, client.ObjectKey{Namespace: config.key.Namespace, Name: name}, secret)
	if err != nil {
		return err
	}
	if wanted && meta.WasDeleted(secret) {
		// Someone who deletes only the Secret means to replace it, or to take the credentials away.
		if wanted = meta.WasDeleted(config); !wanted {
			wanted, err = s.isTerminating(ctx, config.key.Namespace)
		}
		if wanted || err != nil {
			return err
		}
	}
	return s.setFinalizer(ctx, secret, config.key.secretFinalizer(), wanted)
}

// isTerminating reports whether a namespace is being deleted. Crossplane does not let a provider read namespaces, so it
// asks whether a Secret could be created there.
func (s *server) isTerminating(ctx context.Context, namespace string) (bool, error) {
	err := s.kube.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "probe-"}}, client.DryRunAll)
	if refusal, ok := errors.AsType[*kerrors.StatusError](err); ok && refusal.Status().Code < 429 {
		return kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause), nil
	}
	return false, err
}

func (s *server) setFinalizer(ctx context.Context, o client.Object, finalizer string, wanted bool) error {
	if controllerutil.ContainsFinalizer(o, finalizer) == wanted {
		return nil
	}
	patch := client.MergeFromWithOptions(o.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
	if controllerutil.RemoveFinalizer(o, finalizer); wanted {
		controllerutil.AddFinalizer(o, finalizer)
	}
	return s.kube.Patch(ctx, o, patch)
}

// patchStatus sets one member of a config's status, unless the config has changed since it was read.
func (s *server) patchStatus(ctx context.Context, config providerConfig, name string, value any) error {
	type members = map[string]any
	text, _ := json.Marshal(members{"metadata": members{"resourceVersion": config.GetResourceVersion()}, "status": members{name: value}}) // it is JSON
	// The answer is decoded over what is there.
	part(config.configObject, "Status").SetZero()
	return s.kube.Status().Patch(ctx, config.configObject, client.RawPatch(types.MergePatchType, text))
}
