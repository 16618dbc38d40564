// Package driver uses the API generated from the CRDs of the corpus.
package driver

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"

	elbv2alpha "example.com/demo/all/apis/elbv2/v1alpha1"
	elbv2 "example.com/demo/all/apis/elbv2/v1beta1"
	monitoring "example.com/demo/all/apis/monitoring/v1"
	traefik "example.com/demo/all/apis/traefik/v1alpha1"
	monitoringapply "example.com/demo/all/client/applyconfiguration/monitoring/v1"
	"example.com/demo/all/client/clientset/versioned"
	"github.com/kindgen/kindgen/e2e/roundtrip"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func clientset(t *testing.T) versioned.Interface {
	config, err := roundtrip.Config()
	must(t, err)
	return versioned.NewForConfigOrDie(config)
}

var (
	named  = metav1.ObjectMeta{GenerateName: "driver-"}
	create = metav1.CreateOptions{FieldValidation: "Strict"}
)

func TestIntOrString(t *testing.T) {
	ctx, c := t.Context(), clientset(t)
	for port, interval := range map[intstr.IntOrString]intstr.IntOrString{intstr.FromInt32(80): intstr.FromInt32(80), intstr.FromString("http"): intstr.FromString("100ms")} {
		alpha, err := c.Elbv2V1alpha1().TargetGroupBindings("default").Create(ctx, &elbv2alpha.TargetGroupBinding{ObjectMeta: named,
			Spec: &elbv2alpha.TargetGroupBindingSpec{ServiceRef: elbv2alpha.TargetGroupBindingServiceRef{Name: "web", Port: port}}}, create)
		must(t, err)
		beta, err := c.Elbv2V1beta1().TargetGroupBindings("default").Create(ctx, &elbv2.TargetGroupBinding{ObjectMeta: named,
			Spec: &elbv2.TargetGroupBindingSpec{ServiceRef: elbv2.TargetGroupBindingServiceRef{Name: "web", Port: port}}}, create)
		must(t, err)
		route, err := c.TraefikV1alpha1().IngressRoutes("default").Create(ctx, &traefik.IngressRoute{ObjectMeta: named,
			Spec: traefik.IngressRouteSpec{Routes: []traefik.IngressRouteRoutes{{Services: []traefik.IngressRouteServices{{Name: "web", Port: &port}}}}}}, create)
		must(t, err)
		// The CRD's own pattern lets this string be a duration only.
		middleware, err := c.TraefikV1alpha1().Middlewares("default").Create(ctx, &traefik.Middleware{ObjectMeta: named,
			Spec: traefik.MiddlewareSpec{Retry: &traefik.MiddlewareRetry{InitialInterval: &interval}}}, create)
		must(t, err)
		got := []intstr.IntOrString{alpha.Spec.ServiceRef.Port, beta.Spec.ServiceRef.Port, *route.Spec.Routes[0].Services[0].Port, *middleware.Spec.Retry.InitialInterval}
		if diff := cmp.Diff([]intstr.IntOrString{port, port, port, interval}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestQuantities(t *testing.T) {
	p := &monitoring.Prometheus{ObjectMeta: named}
	p.Spec.Resources = &monitoring.PrometheusSpecResources{Limits: map[string]resource.Quantity{"memory": resource.MustParse("5Gi")}}
	got, err := clientset(t).MonitoringV1().Prometheuses("default").Create(t.Context(), p, create)
	must(t, err)
	if memory := got.Spec.Resources.Limits["memory"]; memory.Value() != 5<<30 {
		t.Errorf("got %v", &memory)
	}
}

// Extract must give back what was applied, through atomic maps and lists that merge by key.
func TestExtract(t *testing.T) {
	applied := monitoringapply.Prometheus("extract", "default").WithSpec(monitoringapply.PrometheusSpec().
		WithContainers(monitoringapply.PrometheusContainers().WithName("side").WithArgs("a")).
		WithServiceMonitorSelector(metaapply.LabelSelector().WithMatchLabels(map[string]string{"team": "a"})))
	got, err := clientset(t).MonitoringV1().Prometheuses("default").Apply(t.Context(), applied, metav1.ApplyOptions{FieldManager: "driver"})
	must(t, err)
	extracted, err := monitoringapply.ExtractPrometheus(got, "driver")
	must(t, err)
	if diff := cmp.Diff(applied, extracted); diff != "" {
		t.Error(diff)
	}
}
