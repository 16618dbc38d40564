package provider

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	stateSecretType      corev1.SecretType = "kindgen/state"
	connectionSecretType                   = resource.SecretTypeConnection
	stateKey                               = "state.json.gz"
	// maxState bounds what a state Secret may unpack to.
	maxState = 64 << 20
)

// savedState is the whole state of a resource, as the state Secret holds it.
type savedState struct {
	Format int `json:"format"`
	// Owner is the object that it was written for, and Name the resource's external name.
	Owner         types.UID `json:"owner"`
	Name          string    `json:"name"`
	SchemaVersion int64     `json:"schemaVersion"`
	// Attributes are as in a state file.
	Attributes json.RawMessage `json:"attributes"`
	Private    []byte          `json:"private,omitempty"`
}

func (s *savedState) equal(other *savedState) bool {
	return other != nil && s.Owner == other.Owner && s.Name == other.Name && s.SchemaVersion == other.SchemaVersion &&
		bytes.Equal(s.Attributes, other.Attributes) && bytes.Equal(s.Private, other.Private)
}

func (s *savedState) pack() []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_ = errors.Join(json.NewEncoder(writer).Encode(s), writer.Close()) // it is JSON, and a buffer takes all
	return packed.Bytes()
}

func unpack(packed []byte) (*savedState, error) {
	var s savedState
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil || json.NewDecoder(io.LimitReader(reader, maxState)).Decode(&s) != nil || s.Format < 1 {
		return nil, errors.New("it is damaged. Restore it, or delete it to go on from the object's status")
	} else if s.Format > recordFormat {
		return nil, errors.New("it is from a newer provider than this one")
	}
	return &s, nil
}

// stateSecretName does not depend on the object's UID, which a restore from a backup changes.
func stateSecretName(k Kind, name string) string {
	sum := sha256.Sum256([]byte(k.Group + "/" + k.Name + "/" + name))
	return fmt.Sprintf("%s-state-%x", strings.TrimRight(name[:min(len(name), 200)], ".-"), sum[:5])
}

// stateSecretKey returns where an object's state Secret is, or would go.
func (r *run) stateSecretKey(o object, rec record) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(o.GetNamespace(), rec.SecretNamespace, r.stateNamespace), Name: stateSecretName(r.Kind, o.GetName())}
}

// readStateSecret returns nil if there is none, or if it was left by an earlier object of the same name.
func (r *run) readStateSecret(ctx context.Context, o object, rec record) (*savedState, error) {
	key := r.stateSecretKey(o, rec)
	secret, err := r.secret(ctx, dependency{key: key, output: true})
	if kerrors.IsNotFound(err) || err == nil && secret.Type != stateSecretType {
		return nil, nil
	}
	var state *savedState
	if err == nil {
		state, err = unpack(secret.Data[stateKey])
	}
	if err != nil {
		return nil, fmt.Errorf("reading the state Secret %s: %w", key, err)
	}
	if restored := rec.SecretNamespace != "" && rec.Name == state.Name; state.Owner != o.GetUID() && !restored {
		return nil, nil
	}
	return state, nil
}

func (r *run) writeStateSecret(ctx context.Context, o object, key client.ObjectKey, state *savedState) error {
	err := persistently(func() error {
		secret, err := r.secret(ctx, dependency{key: key, output: true})
		if client.IgnoreNotFound(err) != nil {
			return err
		} else if err == nil && secret.Type != stateSecretType {
			return kerrors.NewForbidden(corev1.Resource("secrets"), key.Name, errors.New("it is someone else's"))
		}
		secret.Namespace, secret.Name, secret.Type, secret.Data = key.Namespace, key.Name, stateSecretType, map[string][]byte{stateKey: state.pack()}
		secret.OwnerReferences = []metav1.OwnerReference{meta.AsOwner(meta.TypedReferenceTo(o, r.gvk()))}
		if err != nil {
			return r.kube.Create(ctx, secret)
		}
		return r.kube.Update(ctx, secret)
	})
	if err != nil {
		return fmt.Errorf("writing the state Secret %s: %w", key, err)
	}
	return nil
}

func (r *run) deleteStateSecret(ctx context.Context, o object) error {
	rec, _ := recordOf(o) // without it, the Secret still goes with its owner
	if rec.SecretNamespace == "" && r.state == nil {
		return nil
	}
	key := r.stateSecretKey(o, rec)
	secret, err := r.secret(ctx, dependency{key: key, output: true})
	if err == nil && secret.Type == stateSecretType {
		err = r.kube.Delete(ctx, secret)
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the state Secret %s: %w", key, err)
	}
	return nil
}

func hasController(o metav1.Object) bool { return metav1.GetControllerOfNoCopy(o) != nil }

// connectionSecretKey returns where an object's connection Secret is. It has no name if the object asks for none.
func connectionSecretKey(o object) client.ObjectKey {
	if local, ok := o.(resource.LocalConnectionSecretWriterTo); ok && local.GetWriteConnectionSecretToReference() != nil {
		return client.ObjectKey{Namespace: o.GetNamespace(), Name: local.GetWriteConnectionSecretToReference().Name}
	} else if global, ok := o.(resource.ConnectionSecretWriterTo); ok && global.GetWriteConnectionSecretToReference() != nil {
		return client.ObjectKey{Namespace: global.GetWriteConnectionSecretToReference().Namespace, Name: global.GetWriteConnectionSecretToReference().Name}
	}
	return client.ObjectKey{}
}

// readConnectionSecret returns the data of the object's connection Secret, or nil if it has none.
func (r *run) readConnectionSecret(ctx context.Context, o object) (map[string][]byte, error) {
	key := connectionSecretKey(o)
	if key.Name == "" {
		return nil, nil
	}
	secret, err := r.secret(ctx, dependency{key: key, output: true})
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the connection Secret %s: %w", key, err)
	}
	if secret.Type != connectionSecretType || hasController(secret) && !metav1.IsControlledBy(secret, o) {
		return nil, nil
	}
	return secret.Data, nil
}
