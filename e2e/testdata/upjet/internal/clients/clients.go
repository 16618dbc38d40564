// Package clients turns a provider config into settings.
package clients

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cluster "example.com/demo/apis/cluster/v1beta1"
	namespaced "example.com/demo/apis/namespaced/v1beta1"
	"example.com/demo/config"
)

// Setup notes that an object uses its config, and returns the settings from that.
func Setup() terraform.SetupFn {
	return func(ctx context.Context, kube client.Client, o resource.Managed) (terraform.Setup, error) {
		setup := terraform.Setup{Version: "1.11.0", Requirement: terraform.ProviderRequirement{Source: "test/" + config.Name, Version: config.Version}, Configuration: map[string]any{}}
		spec, err := specOf(ctx, kube, o)
		if err != nil {
			return setup, err
		}
		text, err := resource.CommonCredentialExtractor(ctx, spec.Credentials.Source, kube, spec.Credentials.CommonCredentialSelectors)
		if err == nil && text != nil {
			err = json.Unmarshal(text, &setup.Configuration)
		}
		if spec.Server != "" {
			setup.Configuration["host"] = spec.Server
		}
		return setup, err
	}
}

func specOf(ctx context.Context, kube client.Client, o resource.Managed) (cluster.Spec, error) {
	if older, ok := o.(resource.LegacyManaged); ok {
		var config cluster.ProviderConfig
		err := errors.Join(kube.Get(ctx, client.ObjectKey{Name: older.GetProviderConfigReference().Name}, &config),
			resource.NewLegacyProviderConfigUsageTracker(kube, &cluster.ProviderConfigUsage{}).Track(ctx, older))
		return config.Spec, err
	}
	modern := o.(resource.ModernManaged)
	reference := modern.GetProviderConfigReference()
	if err := resource.NewProviderConfigUsageTracker(kube, &namespaced.ProviderConfigUsage{}).Track(ctx, modern); err != nil {
		return cluster.Spec{}, err
	} else if reference.Kind == "ClusterProviderConfig" {
		var config namespaced.ClusterProviderConfig
		err := kube.Get(ctx, client.ObjectKey{Name: reference.Name}, &config)
		return config.Spec, err
	}
	var config namespaced.ProviderConfig
	err := kube.Get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: reference.Name}, &config)
	if secret := config.Spec.Credentials.SecretRef; secret != nil {
		secret.Namespace = o.GetNamespace()
	}
	return config.Spec, err
}
