// Package provider runs a Crossplane provider that talks straight to Terraform plugins. Options, and the types in it,
// are for Customize in configure.go. The rest is for generated code, and may change with kindgen's version.
package provider

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Options are what Customize may change. In the values that its functions are given, names are Terraform's and numbers
// are json.Number.
type Options struct {
	// Resources has an entry for each kind, by the type of its Terraform resource, with "data." before that of a data source.
	// Delete one to run no controller for it.
	Resources map[string]*Resource
	// Settings, if set, may change the settings from an object's provider config. It is called on every reconcile, and
	// each distinct result has a plugin process of its own.
	Settings func(ctx context.Context, kube client.Client, object resource.Managed, settings map[string]any) error

	// ConfigSettings turns a provider config into settings, where the dialect is upjet's. It starts as Config.Settings.
	ConfigSettings func(ctx context.Context, config Config) (map[string]any, error)
	// Extractors holds the functions that reference hints name. Each returns the value that an object gives to a field, or
	// nothing if it has none yet.
	Extractors map[string]func(resource.Managed) string

	program Program
}

// Resource holds the options of one kind.
type Resource struct {
	// ExternalName starts with the functions that follow from gen.hcl.
	ExternalName ExternalName
	// ConnectionDetails, if set, returns more keys for the connection Secret.
	ConnectionDetails func(state map[string]any) (map[string][]byte, error)
	Timeouts          Timeouts

	initializers []func(client.Client) managed.Initializer

	// The rest is set only for a repository that has upjet's hook.
	toTerraform, fromTerraform func(values map[string]any) (map[string]any, error)
	// inject adds to the arguments what follows from the JSON of spec.forProvider.
	inject func(parameters, arguments map[string]any) error
	// stateID returns the id for a state that is made up from the external name.
	stateID func(ctx context.Context, name string, arguments, settings map[string]any) (string, error)
	// typedState says that the functions take dynamic values as a state file has them, each beside its type.
	typedState bool
}

// ExternalName says how the annotation crossplane.io/external-name stands to a resource's values.
type ExternalName struct {
	// FromState returns the name of a resource that exists.
	FromState func(state map[string]any) (string, error)
	// ToArguments adds to the arguments from spec what follows from the name, which is empty if the object has none yet.
	ToArguments func(name string, arguments map[string]any)
	// ImportID returns what terraform import would be given. It is nil if the resource cannot be imported.
	ImportID func(ctx context.Context, name string, arguments, settings map[string]any) (string, error)
}

// Timeouts say how long each call may take, in place of --timeout. If the resource has a timeouts block, they are also
// put in that, where spec sets no other.
type Timeouts struct {
	Create, Read, Update, Delete time.Duration
}

func (t Timeouts) byName() map[string]time.Duration {
	return map[string]time.Duration{"create": t.Create, "read": t.Read, "update": t.Update, "delete": t.Delete}
}

// newOptions returns the options as the program's hooks leave them.
func newOptions(p Program) *Options {
	o := &Options{Resources: map[string]*Resource{}, Extractors: map[string]func(resource.Managed) string{}, program: p}
	o.ConfigSettings = func(_ context.Context, config Config) (map[string]any, error) { return config.Settings() }
	for _, k := range p.Kinds {
		if o.Resources[k.Resource] = (&Resource{ExternalName: k.externalName()}); k.ObjectName {
			o.Resources[k.Resource].initializers = []func(client.Client) managed.Initializer{nameAsExternalName}
		}
	}
	for _, hook := range p.Hooks {
		hook(o)
	}
	if inner := o.Settings; inner != nil {
		o.Settings = func(ctx context.Context, kube client.Client, object resource.Managed, settings map[string]any) (err error) {
			defer catch(&err)
			return inner(ctx, kube, object, settings)
		}
	}
	for _, r := range o.Resources {
		if r != nil {
			r.ConnectionDetails, r.ExternalName.FromState = catching(r.ConnectionDetails), catching(r.ExternalName.FromState)
		}
	}
	return o
}

func nameAsExternalName(kube client.Client) managed.Initializer {
	return managed.NewNameAsExternalName(kube)
}

// catch turns a panic into an error, so that one in a user's function shows on the object.
func catch(err *error) {
	if cause := recover(); cause != nil {
		// The cause might quote a secret, unless it is Go's own.
		if _, own := cause.(runtime.Error); !own {
			cause = fmt.Sprintf("a %T", cause)
		}
		ctrl.Log.Info("Panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		*err = fmt.Errorf("panic: %v", cause)
	}
}

func catching[T any](f func(state map[string]any) (T, error)) func(map[string]any) (T, error) {
	if f == nil {
		return nil
	}
	return func(state map[string]any) (_ T, err error) {
		defer catch(&err)
		return f(state)
	}
}
