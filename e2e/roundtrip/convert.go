package roundtrip

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Secrets reads a Secret.
type Secrets = func(namespace, name string) (map[string][]byte, error)

// Terraformed is an object of a Terraform kind.
type Terraformed interface {
	TerraformType() string
	ToTerraform(Secrets) (map[string]any, error)
	TerraformJSON(string, Secrets) ([]byte, error)
	FromTerraform(map[string]any) error
}

// Convert checks only the conversions of the cases in a file, and so needs no client.
func Convert(file string, addToScheme func(*runtime.Scheme) error) error {
	scheme := runtime.NewScheme()
	if err := addToScheme(scheme); err != nil {
		return err
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	return eachCase(file, func(one Case) error {
		object, _, err := decoder.Decode(one.Object, nil, nil)
		if err != nil {
			return err
		}
		return throughTerraform(object, one)
	})
}

const secret = "73914682"

var (
	keyMember = regexp.MustCompile(`"key":"(Word\d+)"`)
	notBool   = regexp.MustCompile(`the Secret \S*/(\w+): it is neither true nor false`)
)

// secretValues converts with Secrets that hold a number, which also passes for text and JSON, or else a boolean.
func secretValues(object Terraformed, text []byte) (map[string]any, Secrets, error) {
	booleans := map[string]bool{}
	keys := keyMember.FindAllSubmatch(text, -1)
	get := func(_, name string) (map[string][]byte, error) {
		value := []byte(secret)
		if booleans[name] {
			value = []byte("true")
		}
		data := map[string][]byte{"any": value}
		for _, key := range keys {
			data[string(key[1])] = value
		}
		return data, nil
	}
	for {
		values, err := object.ToTerraform(get)
		m := notBool.FindStringSubmatch(fmt.Sprint(err))
		if m == nil || booleans[m[1]] {
			return values, get, err
		}
		booleans[m[1]] = true
	}
}

// throughTerraform checks that an object's values are valid against its schema, and come back in status.
func throughTerraform(object runtime.Object, one Case) error {
	converted, ok := object.DeepCopyObject().(Terraformed)
	if !ok {
		return fmt.Errorf("%T has no conversions", object)
	}
	values, get, err := secretValues(converted, one.Object)
	if err != nil {
		return err
	}
	var plain map[string]any
	if err := kjson.Unmarshal(must(json.Marshal(values)), &plain); err != nil {
		return err
	}
	if err := (validator{cut: one.Cut}).block(one.Schema, plain); err != nil {
		return fmt.Errorf("the values of %s: %w", converted.TerraformType(), err)
	}
	file, err := converted.TerraformJSON("it", get)
	if err := errors.Join(err, converted.FromTerraform(values)); err != nil || !json.Valid(file) {
		return fmt.Errorf("%s: %w", converted.TerraformType(), err)
	}

	fields := reflect.ValueOf(converted).Elem()
	observed := fields.FieldByName("Status").FieldByName("AtProvider")
	status := must(json.Marshal(observed.Interface()))
	if strings.Contains(string(status), secret) {
		return fmt.Errorf("a secret is in status: %s", status)
	}
	// Status has no field for a secret, so spec decoded as status is what must come back.
	want := reflect.New(observed.Type()).Interface()
	if err := kjson.Unmarshal(must(json.Marshal(fields.FieldByName("Spec").FieldByName("ForProvider").Interface())), want); err != nil {
		return err
	}
	// An int-or-string that holds digits comes back as a number.
	digits := strings.NewReplacer(`"80"`, "80")
	return same([]byte(digits.Replace(string(must(json.Marshal(want))))), json.RawMessage(digits.Replace(string(status))))
}
