// Package roundtrip is linked with freshly generated code. It sends objects through JSON, DeepCopy, the fake clientset
// and a real one, and checks that they come back as they went.
package roundtrip

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
)

// Case is one object to check. A file holds one on each line.
type Case struct {
	Object json.RawMessage
	// Want is the object in the normal form of its Go type.
	Want json.RawMessage
	// Stored is Want with the server's defaults. Without it, the object is not sent to the server.
	Stored json.RawMessage `json:",omitempty"`
	// Schema is that of a Terraform kind's resource, and Cut says that its CRD was shortened.
	Schema *tfjson.SchemaBlock `json:",omitempty"`
	Cut    bool
}

// ServerVariable holds a Connection as JSON.
const ServerVariable = "KINDGEN_TEST_SERVER"

// Connection is the part of a rest.Config that a test hands to a program that it runs.
type Connection struct {
	Host, Token string
	TLS         rest.TLSClientConfig
}

// Config returns the connection to the test's server.
func Config() (*rest.Config, error) {
	var c Connection
	err := json.Unmarshal([]byte(os.Getenv(ServerVariable)), &c)
	return &rest.Config{Host: c.Host, BearerToken: c.Token, TLSClientConfig: c.TLS, QPS: -1, WarningHandler: rest.NoWarnings{}}, err
}

// Check checks the cases in a file against one generated API.
func Check[Real, Fake any](file string, addToScheme func(*runtime.Scheme) error, newReal func(*rest.Config) (Real, error), newFake func(...runtime.Object) Fake) error {
	scheme := runtime.NewScheme()
	config, err := Config()
	if err := errors.Join(err, addToScheme(scheme)); err != nil {
		return err
	}
	clientset, err := newReal(config)
	if err != nil {
		return err
	}
	c := checker{
		decoder: serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer(),
		real:    reflect.ValueOf(clientset),
		newFake: func(seed ...runtime.Object) reflect.Value { return reflect.ValueOf(newFake(seed...)) },
	}
	return eachCase(file, func(one Case) error { return c.check(context.Background(), one) })
}

func eachCase(file string, check func(Case) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	var errs []error
	checked := 0
	for d := json.NewDecoder(bufio.NewReader(f)); d.More() && len(errs) < 5; checked++ {
		var one Case
		if err := d.Decode(&one); err != nil {
			return err
		}
		if err := check(one); err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %.3000w", file, checked+1, err))
		}
	}
	if checked == 0 {
		return fmt.Errorf("%s holds no object", file)
	}
	return errors.Join(errs...)
}

type checker struct {
	decoder runtime.Decoder
	real    reflect.Value
	newFake func(...runtime.Object) reflect.Value
}

func (c checker) check(ctx context.Context, one Case) error {
	object, _, err := c.decoder.Decode(one.Object, nil, nil)
	if err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	copied := object.DeepCopyObject()
	if path := shared(reflect.ValueOf(object), reflect.ValueOf(copied)); path != "" {
		return fmt.Errorf("DeepCopy shares %s", path)
	}
	if err := same(one.Want, copied); err != nil {
		return fmt.Errorf("after decode, DeepCopy and encode: %w", err)
	}
	if err := c.throughFakes(ctx, object, one.Want); err != nil {
		return fmt.Errorf("through the fake clientset: %w", err)
	}
	if err := c.throughApplyConfiguration(object, one.Want); err != nil {
		return fmt.Errorf("as an apply configuration: %w", err)
	}
	if one.Schema != nil {
		if err := throughTerraform(object, one); err != nil {
			return fmt.Errorf("through Terraform's values: %w", err)
		}
	}
	if one.Stored != nil {
		if err := c.throughServer(ctx, object, one.Stored); err != nil {
			return fmt.Errorf("through the server: %w", err)
		}
	}
	return nil
}

// same compares an object with JSON, less the top-level keys to ignore.
func same[T any](want json.RawMessage, object T, ignore ...string) error {
	encoded, err := json.Marshal(object)
	var a, b map[string]any
	if err := errors.Join(err, kjson.Unmarshal(want, &a), kjson.Unmarshal(encoded, &b)); err != nil {
		return err
	}
	for _, key := range ignore {
		delete(a, key)
		delete(b, key)
	}
	if !reflect.DeepEqual(a, b) {
		return fmt.Errorf("(-want +got)\n%s", cmp.Diff(a, b))
	}
	return nil
}

// shared returns the path to memory that both values reach, or nothing.
func shared(a, b reflect.Value) string {
	below := func(name string, a, b reflect.Value) string {
		if path := shared(a, b); path != "" {
			return name + path
		}
		return ""
	}
	path := ""
	switch a.Kind() {
	case reflect.Pointer:
		// All values of no size have one address.
		if !a.IsNil() && a.Type().Elem().Size() > 0 && a.Pointer() == b.Pointer() {
			return " (pointer)"
		} else if !a.IsNil() && !b.IsNil() {
			return shared(a.Elem(), b.Elem())
		}
	case reflect.Slice:
		if a.Len() > 0 && a.Type().Elem().Size() > 0 && a.Pointer() == b.Pointer() {
			return " (slice)"
		}
		for i := 0; i < min(a.Len(), b.Len()) && path == ""; i++ {
			path = below("[]", a.Index(i), b.Index(i))
		}
	case reflect.Map:
		if !a.IsNil() && a.Pointer() == b.Pointer() {
			return " (map)"
		}
		for entry := a.MapRange(); entry.Next() && path == ""; {
			if other := b.MapIndex(entry.Key()); other.IsValid() {
				path = below("[]", entry.Value(), other)
			}
		}
	case reflect.Struct:
		for i := 0; i < a.NumField() && path == ""; i++ {
			if f := a.Type().Field(i); f.IsExported() {
				path = below("."+f.Name, a.Field(i), b.Field(i))
			}
		}
	}
	return path
}
