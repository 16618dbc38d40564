package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxManifests bounds one file.
const maxManifests = 64 << 20

// readManifests returns the objects in a file, in the manifests of a folder, or for "-" in the standard input.
func readManifests(path string) (all []*unstructured.Unstructured, err error) {
	if entries, err := os.ReadDir(path); err == nil {
		for _, entry := range entries {
			if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
				more, err := readManifests(filepath.Join(path, entry.Name()))
				if all = append(all, more...); err != nil {
					return nil, err
				}
			}
		}
		return all, nil
	}
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	limited := &io.LimitedReader{R: file, N: maxManifests + 1}
	if all, err = decodeManifests(limited); limited.N == 0 {
		err = fmt.Errorf("it has more than %d MiB", maxManifests>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}

func decodeManifests(from io.Reader) (all []*unstructured.Unstructured, err error) {
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), 4096)
	for n := 1; ; n++ {
		var document json.RawMessage
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("document %d: %w", n, err)
		} else if len(document) == 0 || string(document) == "null" {
			continue
		}
		decoded, _, err := unstructured.UnstructuredJSONScheme.Decode(document, nil, nil)
		if err != nil {
			// The decoder's own error quotes the document, which may be a Secret.
			return nil, fmt.Errorf("document %d is not an object with an apiVersion and a kind", n)
		}
		if list, ok := decoded.(*unstructured.UnstructuredList); ok {
			_ = list.EachListItem(func(item runtime.Object) error { // this returns no error
				all = append(all, item.(*unstructured.Unstructured))
				return nil
			})
		} else {
			all = append(all, decoded.(*unstructured.Unstructured))
		}
	}
}

// dryApply returns the object that applying a manifest would leave. The API server fills in the
// defaults and checks it. What the manifest no longer has is removed as by whatever applied it last.
func dryApply(ctx context.Context, kube client.Client, manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	kube = client.WithFieldValidation(client.NewDryRunClient(kube), client.FieldValidation(metav1.FieldValidationStrict))
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(manifest.GroupVersionKind())
	if err := kube.Get(ctx, client.ObjectKeyFromObject(manifest), live); kerrors.IsNotFound(err) {
		created := manifest.DeepCopy()
		if err = kube.Create(ctx, created); kerrors.IsNotFound(err) && manifest.GetNamespace() != "" {
			// Its namespace is yet to be made too.
			created.SetNamespace(metav1.NamespaceDefault)
			err = kube.Create(ctx, created)
			created.SetNamespace(manifest.GetNamespace())
		}
		return created, err
	} else if err != nil {
		return nil, err
	}
	manager, last := lastApplier(live), cmp.Or(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation], "{}")
	if manager == "" {
		// kubectl sends this annotation too. A manifest with none would remove all the others.
		manifest = manifest.DeepCopy()
		meta.AddAnnotations(manifest, map[string]string{corev1.LastAppliedConfigAnnotation: last})
	}
	wanted, err := manifest.MarshalJSON()
	current, err2 := live.MarshalJSON()
	if err := errors.Join(err, err2); err != nil {
		return nil, err
	}
	if manager != "" {
		return live, kube.Patch(ctx, live, client.RawPatch(types.ApplyPatchType, wanted), client.FieldOwner(manager), client.ForceOwnership)
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(last), wanted, current)
	if err != nil {
		return nil, errors.New("it cannot be merged with the annotation " + corev1.LastAppliedConfigAnnotation)
	}
	return live, kube.Patch(ctx, live, client.RawPatch(types.MergePatchType, patch))
}

// lastApplier returns the field manager that last applied an object on the server's side, if any has.
func lastApplier(o metav1.Object) (manager string) {
	var last *metav1.Time
	for _, entry := range o.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" && (manager == "" || last.Before(entry.Time)) {
			manager, last = entry.Manager, entry.Time
		}
	}
	return manager
}
