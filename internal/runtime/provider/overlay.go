package provider

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// overlay is the cluster as it would be once some manifests are applied. It takes writes, and drops them.
type overlay struct {
	client.Client
	applied []client.Object
}

// apply adds a manifest, and fills an object of its kind, in any version, with the result.
func (o *overlay) apply(ctx context.Context, manifest *unstructured.Unstructured, into client.Object) error {
	applied, err := dryApply(ctx, o.Client, manifest)
	if _, isSecret := into.(*corev1.Secret); isSecret && (kerrors.IsInvalid(err) || kerrors.IsBadRequest(err)) {
		// The server's own words may quote all of it.
		return errors.New("the API server finds it invalid; kubectl apply --dry-run=server says why")
	} else if err != nil {
		return err
	}
	typed := resource.MustCreateObject(manifest.GroupVersionKind(), o.Scheme())
	isOlder := reflect.TypeOf(typed) != reflect.TypeOf(into)
	if !isOlder {
		typed = into
	}
	text, err := applied.MarshalJSON()
	if err = errors.Join(err, kjson.Unmarshal(text, typed)); err == nil && isOlder {
		err = o.Scheme().Convert(typed, into, nil)
	}
	if err != nil {
		return err
	}
	o.applied = append(o.applied, into)
	return nil
}

func (o *overlay) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	for _, applied := range o.applied {
		if reflect.TypeOf(applied) == reflect.TypeOf(into) && client.ObjectKeyFromObject(applied) == key {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(applied.DeepCopyObject()).Elem())
			return nil
		}
	}
	return o.Client.Get(ctx, key, into, options...)
}

func (o *overlay) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	if err := o.Client.List(ctx, into, options...); err != nil {
		return err
	}
	items, err := kmeta.ExtractList(into)
	if err != nil {
		return err
	}
	wanted := (&client.ListOptions{LabelSelector: labels.Everything()}).ApplyOptions(options)
	for _, applied := range o.applied {
		if reflect.TypeOf(applied).Elem() != part(into, "Items").Type().Elem() {
			continue
		}
		items = slices.DeleteFunc(items, func(item runtime.Object) bool {
			return client.ObjectKeyFromObject(item.(client.Object)) == client.ObjectKeyFromObject(applied)
		})
		if (wanted.Namespace == "" || wanted.Namespace == applied.GetNamespace()) && wanted.LabelSelector.Matches(labels.Set(applied.GetLabels())) {
			items = append(items, applied.DeepCopyObject())
		}
	}
	return kmeta.SetList(into, items)
}

func (*overlay) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }

func (*overlay) Update(context.Context, client.Object, ...client.UpdateOption) error { return nil }

func (*overlay) Delete(context.Context, client.Object, ...client.DeleteOption) error { return nil }

// Patch answers with the object as it is.
func (o *overlay) Patch(ctx context.Context, patched client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return o.Get(ctx, client.ObjectKeyFromObject(patched), patched)
}

func (o *overlay) Status() client.SubResourceWriter { return noStatus{o.Client.Status()} }

type noStatus struct{ client.SubResourceWriter }

func (noStatus) Update(context.Context, client.Object, ...client.SubResourceUpdateOption) error {
	return nil
}

// notYetKnown is what a reference takes from an object whose resource is yet to be made. It fits a text and any number.
const notYetKnown = "-2147483641"

// withUnknowns makes a value unknown wherever it is notYetKnown.
func withUnknowns(value cty.Value) cty.Value {
	number := cty.MustParseNumberVal(notYetKnown)
	value, _ = cty.Transform(value, func(_ cty.Path, v cty.Value) (cty.Value, error) { // this returns no error
		if v.RawEquals(cty.StringVal(notYetKnown)) || v.RawEquals(number) {
			return cty.UnknownVal(v.Type()), nil
		}
		return v, nil
	})
	return value
}
