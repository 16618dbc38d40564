// Package driver is a program that was written for v1alpha1 of the kinds in TestPromotedProvider.
package driver

import (
	"os"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"example.com/demo/apis/kubernetes/v1alpha1"
	"example.com/demo/client/clientset/versioned"
	"github.com/kindgen/kindgen/e2e/roundtrip"
)

// TestOldClient lists the services, and gives the config map the name of this program as a value.
func TestOldClient(t *testing.T) {
	config, err := roundtrip.Config()
	if err != nil {
		t.Fatal(err)
	}
	kube := versioned.NewForConfigOrDie(config).KubernetesV1alpha1()
	services, err := kube.ServiceV1s("default").List(t.Context(), metav1.ListOptions{})
	if err != nil || len(services.Items) != 1 || *services.Items[0].Status.AtProvider.Spec.Port[0].Port != 80 {
		t.Fatalf("the services are %+v: %v", services, err)
	}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		var m *v1alpha1.ConfigMapV1
		if m, err = kube.ConfigMapV1s("default").Get(t.Context(), "map", metav1.GetOptions{}); err == nil {
			m.Spec.ForProvider.Data["client"] = os.Args[0]
			_, err = kube.ConfigMapV1s("default").Update(t.Context(), m, metav1.UpdateOptions{})
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}
