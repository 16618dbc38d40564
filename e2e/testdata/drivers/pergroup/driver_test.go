// Package driver uses the clients of one group, of an API that has several.
package driver

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apply "example.com/demo/client/lb/applyconfiguration/lb/v1alpha1"
	"example.com/demo/client/lb/clientset/versioned"
	"example.com/demo/client/lb/clientset/versioned/fake"
	"example.com/demo/client/lb/informers/externalversions"
	"github.com/kindgen/kindgen/e2e/roundtrip"
)

func TestAnInformerSeesWhatIsApplied(t *testing.T) {
	config, err := roundtrip.Config()
	if err != nil {
		t.Fatal(err)
	}
	for _, clientset := range []versioned.Interface{versioned.NewForConfigOrDie(config), fake.NewClientset()} {
		policy := apply.Policy("open", "default").WithSpec(apply.PolicySpec().WithForProvider(apply.PolicyParameters().WithName("all")))
		written, err := clientset.LbV1alpha1().Policies("default").Apply(t.Context(), policy, metav1.ApplyOptions{FieldManager: "driver"})
		if err != nil {
			t.Fatal(err)
		}
		factory := externalversions.NewSharedInformerFactory(clientset, 0)
		lister := factory.Lb().V1alpha1().Policies().Lister().Policies("default")
		factory.Start(t.Context().Done())
		if cached, err := roundtrip.Cached(t.Context(), lister.Get, written); err != nil || *cached.Spec.ForProvider.Name != "all" {
			t.Errorf("%T: the lister has %+v: %v", clientset, cached, err)
		}
	}
}
