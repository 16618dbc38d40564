package roundtrip

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// client is the typed client for one kind.
type client struct{ reflect.Value }

// clientFor finds clientset.GroupVersion().Plural(namespace) by the type that its Create takes.
func clientFor(clientset reflect.Value, object runtime.Object) (client, error) {
	for group := range clientset.Type().Methods() {
		if group.Type.NumIn() != 1 || group.Type.NumOut() != 1 || group.Type.Out(0).Kind() != reflect.Interface {
			continue
		}
		for getter := range group.Type.Out(0).Methods() {
			if getter.Type.NumOut() == 0 || getter.Type.Out(0).Kind() != reflect.Interface {
				continue
			}
			if create, ok := getter.Type.Out(0).MethodByName("Create"); !ok || create.Type.In(1) != reflect.TypeOf(object) {
				continue
			}
			var args []reflect.Value
			if namespace := object.(metav1.Object).GetNamespace(); namespace != "" {
				args = append(args, reflect.ValueOf(namespace))
			}
			if len(args) != getter.Type.NumIn() {
				return client{}, fmt.Errorf("%s has the wrong scope", getter.Name)
			}
			return client{clientset.Method(group.Index).Call(nil)[0].MethodByName(getter.Name).Call(args)[0]}, nil
		}
	}
	return client{}, fmt.Errorf("no client takes %T", object)
}

func (c client) call(method string, args ...reflect.Value) (runtime.Object, error) {
	out := c.MethodByName(method).Call(args)
	if err, _ := reflect.TypeAssert[error](out[1]); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	object, _ := reflect.TypeAssert[runtime.Object](out[0])
	return object, nil
}

var of = reflect.ValueOf

// listed checks that the client lists the object, and that the object is as wanted.
func (c client) listed(ctx context.Context, object runtime.Object, want json.RawMessage, ignore ...string) error {
	list, err := c.call("List", of(ctx), of(metav1.ListOptions{FieldSelector: "metadata.name=" + object.(metav1.Object).GetName()}))
	if err != nil {
		return err
	}
	items, err := meta.ExtractList(list)
	if err != nil || len(items) != 1 {
		return fmt.Errorf("listed %d objects: %w", len(items), err)
	}
	return same(want, items[0], append(ignore, "apiVersion", "kind", "metadata")...)
}

func (c checker) throughFakes(ctx context.Context, object runtime.Object, want json.RawMessage) error {
	seeded, err := clientFor(c.newFake(object), object)
	if err != nil {
		return err
	}
	if err := seeded.listed(ctx, object, want); err != nil {
		return fmt.Errorf("seeded: %w", err)
	}
	empty, err := clientFor(c.newFake(), object)
	if err != nil {
		return err
	}
	if _, err := empty.call("Create", of(ctx), of(object), of(metav1.CreateOptions{})); err != nil {
		return err
	}
	return empty.listed(ctx, object, want)
}

func (c checker) throughServer(ctx context.Context, object runtime.Object, want json.RawMessage) error {
	typed, err := clientFor(c.real, object)
	if err != nil {
		return err
	}
	created, err := typed.call("Create", of(ctx), of(object), of(metav1.CreateOptions{FieldValidation: "Strict"}))
	if err != nil {
		return err
	}
	if typed.MethodByName("UpdateStatus").IsValid() {
		withStatus := object.DeepCopyObject()
		withStatus.(metav1.Object).SetResourceVersion(created.(metav1.Object).GetResourceVersion())
		if _, err := typed.call("UpdateStatus", of(ctx), of(withStatus), of(metav1.UpdateOptions{FieldValidation: "Strict"})); err != nil {
			return err
		}
	}
	return typed.listed(ctx, object, want)
}

// throughApplyConfiguration checks that the type which Apply takes can hold all of the object.
func (c checker) throughApplyConfiguration(object runtime.Object, want json.RawMessage) error {
	typed, err := clientFor(c.real, object)
	if err != nil {
		return err
	}
	configuration := reflect.New(typed.MethodByName("Apply").Type().In(1).Elem()).Interface()
	if err := kjson.Unmarshal(want, configuration); err != nil {
		return err
	}
	// An apply configuration leaves out a field that is null, which is how apply gives it up.
	return same(withoutNullFields(want), json.RawMessage(withoutNullFields(must(json.Marshal(configuration)))))
}

func must(text []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return text
}

func withoutNullFields(text []byte) []byte {
	var strip func(any)
	strip = func(value any) {
		items, _ := value.([]any)
		members, _ := value.(map[string]any)
		maps.DeleteFunc(members, func(_ string, member any) bool { return member == nil })
		for _, below := range slices.AppendSeq(slices.Clip(items), maps.Values(members)) {
			strip(below)
		}
	}
	var value any
	must(nil, kjson.Unmarshal(text, &value))
	strip(value)
	return must(json.Marshal(value))
}
