package provider

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// specPart picks spec.forProvider, spec.initProvider or the two merged.
type specPart int

const (
	forProvider specPart = iota
	initProvider
	both
)

// need says whether the Secrets that a spec refers to must exist.
type need bool

const required, optional need = true, false

// arguments returns a part of an object's spec as Terraform's values.
func (e *external) arguments(ctx context.Context, o object, which specPart, secrets need) (map[string]any, error) {
	get := func(namespace, name string) (map[string][]byte, error) {
		secret, err := e.secret(ctx, dependency{key: client.ObjectKey{Namespace: namespace, Name: name}})
		if secrets == optional && kerrors.IsNotFound(err) {
			return nil, nil
		}
		return secret.Data, err
	}
	arguments, err := converterOf(o).Arguments(which != initProvider, which != forProvider, secrets == optional, get, e.secrets.add)
	if err == nil && e.toTerraform != nil {
		arguments, err = e.toTerraform(arguments)
	}
	if err != nil || which == initProvider {
		return arguments, err
	}
	if e.inject != nil {
		parameters, err := parametersOf(o)
		if err := errors.Join(err, e.inject(parameters, arguments)); err != nil {
			return nil, err
		}
	}
	if e.ExternalName.ToArguments != nil && !e.isData() {
		e.ExternalName.ToArguments(meta.GetExternalName(o), arguments)
	}
	if block := e.plugin.Member("timeouts"); block != nil && e.Timeouts != (Timeouts{}) {
		timeouts, _ := arguments[block.Name].(map[string]any)
		if timeouts == nil {
			timeouts = map[string]any{}
		}
		for name, timeout := range e.Timeouts.byName() {
			if timeout != 0 && block.Member(name) != nil && timeouts[name] == nil {
				timeouts[name], arguments[block.Name] = timeout.String(), timeouts
			}
		}
	}
	return arguments, nil
}

// spec returns the same as a value of the resource's type.
func (e *external) spec(ctx context.Context, o object, which specPart, secrets need) (cty.Value, error) {
	arguments, err := e.arguments(ctx, o, which, secrets)
	if err != nil {
		return e.plugin.Null(), err
	}
	value, err := e.plugin.Decode(arguments)
	if err == nil && e.previewing {
		value = withUnknowns(value)
	}
	if err == nil {
		e.shown = append(e.shown, value)
	}
	return value, err
}
