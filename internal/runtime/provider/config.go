package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// The kinds in a ConfigGroup, and their version.
const (
	namespacedConfig = "ProviderConfig"
	clusterConfig    = "ClusterProviderConfig"
	namespacedUsage  = "ProviderConfigUsage"
	clusterUsage     = "ClusterProviderConfigUsage"
	configVersion    = "v1beta1"
)

// configKey names a provider config. It is a ClusterProviderConfig if it has no namespace.
type configKey struct {
	group string
	client.ObjectKey
}

func (k configKey) gvk() schema.GroupVersionKind {
	if k.Namespace == "" {
		return configKind(k.group, clusterConfig)
	}
	return configKind(k.group, namespacedConfig)
}

func configKind(group, kind string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: group, Version: configVersion, Kind: kind}
}

func (k configKey) String() string { return k.gvk().Kind + " " + k.Name }

// configKeyOf returns the config that a kind and a name stand for, when an object in a namespace refers to them.
func configKeyOf(group, namespace, kind, name string) (configKey, error) {
	key := configKey{group, client.ObjectKey{Name: name}}
	if kind == namespacedConfig && namespace != "" {
		key.Namespace = namespace
	} else if kind != clusterConfig {
		return key, fmt.Errorf("spec.providerConfigRef.kind is %q; write ClusterProviderConfig or, in a namespace, ProviderConfig", kind)
	}
	return key, nil
}

// providerConfig is a provider config of either kind.
type providerConfig struct {
	key configKey
	configObject
}

// configObject is the generated type of a provider config.
type configObject interface {
	client.Object
	ToTerraform(get secretGetter) (map[string]any, error)
}

// credentials is spec.credentials. The CRD has checked that the source has its field.
type credentials struct {
	Source    string
	SecretRef struct{ Namespace, Name, Key string }
	Env       struct{ Name string }
	Fs        struct{ Path string }
}

func (c providerConfig) credentials() (from credentials, err error) {
	err = plan.Recode(part(c.configObject, "Spec", "Credentials").Interface(), &from)
	return from, err
}

func (c providerConfig) conditions() *[]metav1.Condition {
	return part(c.configObject, "Status", "Conditions").Addr().Interface().(*[]metav1.Condition)
}

// heldSecrets returns status.heldSecrets, which only a namespaced config has.
func (c providerConfig) heldSecrets() []string {
	if c.key.Namespace == "" {
		return nil
	}
	return part(c.configObject, "Status", "HeldSecrets").Interface().([]string)
}

func (s *server) emptyConfig(key configKey) providerConfig {
	return providerConfig{key, resource.MustCreateObject(key.gvk(), s.kube.Scheme()).(configObject)}
}

// liveConfig reads a config from the API server.
func (s *server) liveConfig(ctx context.Context, key configKey) (providerConfig, error) {
	config := s.emptyConfig(key)
	return config, s.live.Get(ctx, key.ObjectKey, config.configObject)
}

// configOf returns the config of an object. It may be the cache's own, and must not be changed.
func (r *run) configOf(ctx context.Context, o object) (providerConfig, error) {
	reference := o.GetProviderConfigReference()
	if reference == nil {
		return providerConfig{}, errors.New("spec.providerConfigRef is not set")
	}
	key, err := configKeyOf(r.ConfigGroup, o.GetNamespace(), reference.Kind, reference.Name)
	if err != nil {
		return providerConfig{}, err
	}
	r.dependOn(dependency{config: key.gvk().GroupKind(), key: key.ObjectKey})
	config := r.emptyConfig(key)
	if _, cached := r.cachedConfigs.Load(key.gvk()); cached && r.configCache.Get(ctx, key.ObjectKey, config.configObject, client.UnsafeDisableDeepCopy) == nil {
		return config, nil
	}
	// The cache may be behind, and a config is often applied together with its objects.
	if config, err = r.liveConfig(ctx, key); err != nil {
		return config, fmt.Errorf("%s: %w", key, err)
	}
	return config, nil
}
