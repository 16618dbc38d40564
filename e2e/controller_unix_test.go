//go:build unix

package e2e

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kindgen/kindgen/e2e/controller"
	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestTheExampleController(t *testing.T) {
	t.Parallel()
	example := checkout(t, "controller")
	if r := example.Run("check"); r.Code != 0 {
		t.Fatalf("run make generate:\n%s%s", r.Stdout, r.Stderr)
	}
	c := newCluster(t, Project{T: t, Dir: t.TempDir()})
	c.install(example.Path("workers.yaml"))

	types := runtime.NewScheme()
	Must(t, scheme.AddToScheme(types))
	m, err := manager.New(c.server.Config, manager.Options{Scheme: types, Metrics: metrics.Options{BindAddress: "0"}})
	Must(t, err)
	Must(t, controller.Add(m))
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- m.Start(ctx) }()
	defer func() {
		stop()
		Must(t, <-ended)
	}()

	ready := func() string { return c.get("worker/mail", ".status.conditions[0]['status','message']") }
	pod := func() string {
		return c.get("deployment/mail", ".spec.template.spec['tolerations','nodeSelector']") + " " + c.get("deployment/mail", "..containers[0].resources.limits")
	}
	c.apply("jobs.example.com/v1", "Worker", "mail", "image: mail")
	c.until("False 0 of 1 copies are ready.", ready)
	c.apply("jobs.example.com/v1", "Worker", "mail", `image: mail, replicas: 2, resources: {limits: {cpu: "0.5"}}, placement: {nodeSelector: {disk: ssd}, tolerations: [{operator: Exists}]}`)
	c.until(`[{"operator":"Exists"}] {"disk":"ssd"} {"cpu":"500m"}`, pod)
	c.kubectl("patch", "deployment/mail", "--subresource=status", "--type=merge", "--patch", `{"status": {"replicas": 2, "readyReplicas": 2}}`)
	c.until("True 2 of 2 copies are ready.", ready)
}
