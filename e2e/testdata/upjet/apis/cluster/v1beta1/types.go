// Package v1beta1 has provider configs. The tests put the provider's name in place of the word in capitals.
// +kubebuilder:object:generate=true
// +groupName=NAME.example.com
package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// SchemeBuilder adds these kinds to a scheme.
var SchemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "NAME.example.com", Version: "v1beta1"}
	s.AddKnownTypes(version, &ProviderConfig{}, &ProviderConfigList{}, &ProviderConfigUsage{}, &ProviderConfigUsageList{})
	metav1.AddToGroupVersion(s, version)
	return nil
})

// Spec is that of every provider config.
type Spec struct {
	Credentials Credentials `json:"credentials"`
	// Server is the setting host.
	Server string `json:"server,omitempty"`
}

// Credentials says where the other settings are.
type Credentials struct {
	// +kubebuilder:validation:Enum=None;Secret;InjectedIdentity;Environment;Filesystem
	Source xpv2.CredentialsSource `json:"source"`

	xpv2.CommonCredentialSelectors `json:",inline"`
}

// ProviderConfig is a kind that is written by hand.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider,NAME}
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec                      `json:"spec"`
	Status            xpv2.ProviderConfigStatus `json:"status,omitempty"`
}

// ProviderConfigList is a list of those.
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfig `json:"items"`
}

// ProviderConfigUsage is a kind that is written by hand.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider,NAME}
type ProviderConfigUsage struct {
	metav1.TypeMeta          `json:",inline"`
	metav1.ObjectMeta        `json:"metadata,omitempty"`
	xpv2.ProviderConfigUsage `json:",inline"`
}

// ProviderConfigUsageList is a list of those.
// +kubebuilder:object:root=true
type ProviderConfigUsageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfigUsage `json:"items"`
}

// GetProviderConfigReference returns the config.
func (u *ProviderConfigUsage) GetProviderConfigReference() xpv2.Reference {
	return u.ProviderConfigReference
}

// SetProviderConfigReference sets the config.
func (u *ProviderConfigUsage) SetProviderConfigReference(r xpv2.Reference) {
	u.ProviderConfigReference = r
}

// GetResourceReference returns the object.
func (u *ProviderConfigUsage) GetResourceReference() xpv2.TypedReference { return u.ResourceReference }

// SetResourceReference sets the object.
func (u *ProviderConfigUsage) SetResourceReference(r xpv2.TypedReference) { u.ResourceReference = r }
