package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// configKinds holds the kinds of a ConfigGroup. One that it lacks is empty.
type configKinds struct {
	group string
	// published says that their CRDs are those of a provider that ran on upjet, which must be able to take the objects back.
	published                       bool
	clusterConfig, namespacedConfig schema.GroupVersionKind
	clusterUsage, namespacedUsage   schema.GroupVersionKind
}

var ownConfigKinds = []ConfigKind{
	{"v1beta1", "ProviderConfig", true}, {"v1beta1", "ClusterProviderConfig", false},
	{"v1beta1", "ProviderConfigUsage", true}, {"v1beta1", "ClusterProviderConfigUsage", false},
}

func (g ConfigGroup) kinds() *configKinds {
	all, listed := &configKinds{group: g.Name, published: g.Published != nil}, g.Published
	if !all.published {
		listed = ownConfigKinds
	}
	for _, k := range listed {
		switch kind, isUsage := (schema.GroupVersionKind{Group: g.Name, Version: k.Version, Kind: k.Name}), strings.HasSuffix(k.Name, "Usage"); {
		case isUsage && k.Namespaced:
			all.namespacedUsage = kind
		case isUsage:
			all.clusterUsage = kind
		case k.Namespaced:
			all.namespacedConfig = kind
		default:
			all.clusterConfig = kind
		}
	}
	return all
}

func present(kinds ...schema.GroupVersionKind) []schema.GroupVersionKind {
	return slices.DeleteFunc(kinds, schema.GroupVersionKind.Empty)
}

func (c *configKinds) configs() []schema.GroupVersionKind {
	return present(c.namespacedConfig, c.clusterConfig)
}

func (c *configKinds) usages() []schema.GroupVersionKind {
	return present(c.namespacedUsage, c.clusterUsage)
}

// areOlder reports whether they are from before Crossplane v2: one cluster-scoped ProviderConfig, which is named with no kind.
func (c *configKinds) areOlder() bool { return c.clusterConfig.Kind == "ProviderConfig" }

// configKey names a provider config. It is cluster-scoped if it has no namespace.
type configKey struct {
	kinds *configKinds
	client.ObjectKey
}

func (k configKey) gvk() schema.GroupVersionKind {
	if k.Namespace == "" {
		return k.kinds.clusterConfig
	}
	return k.kinds.namespacedConfig
}

func (k configKey) String() string { return k.gvk().Kind + " " + k.Name }

// key returns the config that a kind and a name stand for, when an object in a namespace refers to them.
func (c *configKinds) key(namespace, kind, name string) (configKey, error) {
	key := configKey{c, client.ObjectKey{Name: name}}
	if kind == c.namespacedConfig.Kind && namespace != "" {
		key.Namespace = namespace
	}
	if key.gvk().Empty() || kind != key.gvk().Kind && !c.areOlder() {
		return key, fmt.Errorf("spec.providerConfigRef.kind is %q; write ClusterProviderConfig or, in a namespace, ProviderConfig", kind)
	}
	return key, nil
}

// providerConfig is a provider config of any kind, in its generated type.
type providerConfig struct {
	key configKey
	configObject
}

type configObject = client.Object

// credentials is spec.credentials.
type credentials struct {
	Source    string
	SecretRef struct{ Namespace, Name, Key string }
	Env       struct{ Name string }
	Fs        struct{ Path string }
}

// configStatus is what the provider keeps in a config's status. Only its own namespaced kind has HeldSecrets.
type configStatus struct {
	Conditions  []metav1.Condition
	Users       int
	HeldSecrets []string
}

// member decodes spec or status. The Go types of those differ from one CRD to another.
func member[T any](c providerConfig, name string, into *T) error {
	if value := part(c.configObject, name); value.IsValid() {
		return plan.Recode(value.Interface(), into)
	}
	return nil
}

func (c providerConfig) credentials() (credentials, error) {
	var spec struct{ Credentials credentials }
	err := member(c, "Spec", &spec)
	return spec.Credentials, err
}

func (c providerConfig) status() (status configStatus) {
	_ = member(c, "Status", &status) // what does not fit is written anew
	return status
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
	var reference xpv2.ProviderConfigReference
	switch written := part(o, "Spec", "ProviderConfigReference").Interface().(type) {
	case *xpv2.ProviderConfigReference:
		reference = *cmp.Or(written, &reference)
	case *xpv2.Reference:
		reference.Name = cmp.Or(written, &xpv2.Reference{}).Name
	}
	if reference.Name == "" {
		return providerConfig{}, errors.New("spec.providerConfigRef is not set")
	}
	key, err := r.configs[r.ConfigGroup].kinds.key(o.GetNamespace(), reference.Kind, reference.Name)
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
