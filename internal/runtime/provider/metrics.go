package provider

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// metrics are those that every Crossplane provider has.
type metrics struct {
	lifecycle *managed.MRMetricRecorder
	states    *statemetrics.MRStateMetrics
}

// newMetrics registers those, and one for the requests to the plugins.
func newMetrics(all sources) *metrics {
	m := &metrics{managed.NewMRMetricRecorder(), statemetrics.NewMRStateMetrics()}
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "kindgen_plugin_request_duration_seconds", Help: "How long a Terraform plugin took to answer a request.",
		Buckets: []float64{0.01, 0.1, 0.5, 1, 5, 15, 60, 300, 1800},
	}, []string{"plugin", "method", "resource", "result"})
	for name, s := range all {
		s.Observe = func(method, resource string, took time.Duration, err error) {
			result := "ok"
			if errors.Is(err, plugin.ErrNoAnswer) {
				result = "no_answer"
			} else if err != nil {
				result = "error"
			}
			requests.WithLabelValues(name, method, resource, result).Observe(took.Seconds())
		}
	}
	ctrlmetrics.Registry.MustRegister(m.lifecycle, m.states, requests)
	return m
}

// recordStates counts the kind's objects every few seconds. Crossplane's own recorder would copy them all each time.
func (c *controller) recordStates(ctx context.Context) error {
	kind := c.gvk()
	listKind := kind.GroupVersion().WithKind(kind.Kind + "List")
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		list := resource.MustCreateObject(listKind, c.kube.Scheme()).(resource.ManagedList)
		if c.manager.GetCache().List(ctx, list, client.UnsafeDisableDeepCopy) != nil {
			return
		}
		objects := list.GetItems()
		c.metrics.states.Exists.WithLabelValues(kind.String()).Set(float64(len(objects)))
		for condition, gauge := range map[xpv2.ConditionType]*prometheus.GaugeVec{xpv2.TypeReady: c.metrics.states.Ready, xpv2.TypeSynced: c.metrics.states.Synced} {
			n := 0
			for _, o := range objects {
				if o.GetCondition(condition).Status == corev1.ConditionTrue {
					n++
				}
			}
			gauge.WithLabelValues(kind.String()).Set(float64(n))
		}
	}, 5*time.Second)
	return nil
}
