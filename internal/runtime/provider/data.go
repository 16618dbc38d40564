package provider

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// observeData reads a data source. It has no state to keep, and no external name: many have another id each time.
func (e *external) observeData(ctx context.Context) (observation managed.ExternalObservation, err error) {
	defer func() {
		// After a failure status keeps the last result, which others should not take for current.
		if err == nil {
			e.object.SetConditions(xpv2.Available())
		} else {
			e.object.SetConditions(xpv2.Unavailable())
		}
	}()
	config, err := e.spec(ctx, e.object, forProvider, required)
	if err == nil {
		err = e.validate(ctx, config)
	}
	if err == nil {
		e.current, err = e.plugin.ReadData(ctx, config)
	}
	if err != nil {
		return observation, err
	}
	e.shown = append(e.shown, e.current.Value)
	if err := e.setStatus(e.current.Value); err != nil {
		return observation, err
	}
	observation.ResourceExists, observation.ResourceUpToDate = true, true
	observation.ConnectionDetails, err = e.connectionDetails()
	return observation, err
}
