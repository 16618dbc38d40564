// Package terraform converts between the objects of this API and Terraform's values.
package terraform

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Secrets returns the data of a Secret.
type Secrets = func(namespace, name string) (map[string][]byte, error)

// Part is a pointer to a part of an object, such as spec.forProvider. With a type parameter in its place, each function would be
// compiled again for every kind, and that would be two fifths of the time that an API takes to compile.
type Part = any

// Kind says how one kind stands to its Terraform resource.
type Kind struct {
	// Type is the resource's type, Provider its provider's local name, and Source that provider's address.
	Type, Provider, Source string
	// Data says that it is a data source.
	Data bool
	// FromUpjet says that its objects and their connection Secrets are as a provider that runs on upjet has them.
	FromUpjet bool
	// Tables starts with that of the resource itself.
	Tables []Table

	once sync.Once
	root *step
}

func (k *Kind) steps() *step {
	k.once.Do(func() { k.root = link(k.Tables) })
	return k.root
}

// Values returns the parameters of an object in a namespace as Terraform's values.
func Values(k *Kind, parameters Part, namespace string, get Secrets) (map[string]any, error) {
	return values(k, parameters, writer{secretReader: &secretReader{namespace: namespace, get: get}})
}

func values(k *Kind, parameters Part, w writer) (map[string]any, error) {
	spec, err := asJSON(parameters)
	if w.skipsUnnamed = k.FromUpjet; err == nil {
		spec, err = w.value(k.steps(), spec)
	}
	if err != nil {
		return nil, located(err, "spec.forProvider")
	}
	object, _ := spec.(map[string]any)
	return object, nil
}

var resourceName = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_-]*$`)

// metaArguments mean something to Terraform itself. A resource's own arguments of these names go in a block called _.
var metaArguments = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "provisioner"}

// File returns a .tf.json file that declares the parameters as a resource or data source with this name.
func File(k *Kind, name string, parameters Part, namespace string, get Secrets) ([]byte, error) {
	if !resourceName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a Terraform resource: use letters, digits, dashes and underscores, and start with a letter or an underscore", name)
	}
	body, err := values(k, parameters, writer{secretReader: &secretReader{namespace: namespace, get: get}, templates: true})
	if err != nil {
		return nil, err
	}
	k.finish(body)
	requirement := object{"source": k.Source}
	if _, _, version := k.Requirement(); version != "" {
		requirement["version"] = version
	}
	block := "resource"
	if k.Data {
		block = "data"
	}
	return encode(object{
		"terraform": object{"required_providers": object{k.Provider: requirement}},
		block:       object{k.Type: object{name: body}},
	}, "  ")
}

// finish makes values the body of a resource.
func (k *Kind) finish(body object) {
	escaped := object{}
	for _, key := range metaArguments {
		if value, ok := body[key]; ok {
			escaped[key], body["_"] = value, escaped
			delete(body, key)
		}
	}
	if implied, _, _ := strings.Cut(k.Type, "_"); implied != k.Provider {
		body["provider"] = k.Provider
	}
}

// Requirement returns the kind's entry in required_providers. It has a version only if it is pinned.
func (k *Kind) Requirement() (name, source, version string) {
	return k.Provider, k.Source, versions[[2]string{k.Provider, k.Source}]
}

// Observe replaces an observation by Terraform's values, less the secret ones. After an error it is as it was.
func Observe(k *Kind, values map[string]any, observation Part) error {
	into := reflect.ValueOf(observation).Elem()
	next := reflect.New(into.Type())
	status, err := read(k.steps(), values)
	if err != nil {
		return located(err, "status.atProvider")
	}
	text, err := encode(status, "")
	if err := errors.Join(err, kjson.Unmarshal(text, next.Interface())); err != nil {
		return located(err, "status.atProvider")
	}
	into.Set(next.Elem())
	return nil
}
