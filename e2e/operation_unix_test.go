//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// TestOperation has the cases about how a provider is run. Each starts its own.
func TestOperation(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, lab)
	}{
		{"a controller starts when its CRD appears", testSafeStart},
		{"annotations", testAnnotations},
		{"metrics", testMetrics},
		{"the limits hold across kinds", testSharedLimits},
		{"--selector", testSelector},
		{"another replica takes over from a killed leader", testLeaderElection},
	} {
		t.Run(test.name, func(t *testing.T) {
			defer l.stop()
			test.run(t, l)
		})
	}
}

// replica starts one more provider, with a log of its own.
func (l lab) replica(t *testing.T, name, flags string) *process {
	return background(t, userShell(l.Project, "exec ./provider --debug --plugin "+labPlugin+" "+flags), l.files.Path(name))
}

func testSafeStart(t *testing.T, l lab) {
	l.kubectl("delete", "crd", "shapes.lab.example.com")
	l.restart("")
	l.object(t, "Thing", "early").make("").ready()
	if log := l.files.Read("log"); !strings.Contains(log, "kind=thing") || strings.Contains(log, "kind=shape") || strings.Contains(log, "ERROR") {
		t.Errorf("the provider does not simply wait for the missing CRD:\n%.3000s", log)
	}
	l.install("crds")
	l.object(t, "Shape", "late").make("").ready()
}

func testAnnotations(t *testing.T, l lab) {
	l.restart("")
	o := l.object(t, "Thing", "annotated").make("").reconciled()
	o.annotate("crossplane.io/paused", `"true"`).says("Synced=False ReconcilePaused")
	o.edit("note: later").says("ReconcilePaused").expect(1, 0, 0)
	o.annotate("crossplane.io/paused", "null").holds(`"note":"later"`).ready()

	reads := len(o.calls("read"))
	o.annotate("crossplane.io/reconcile-requested-at", "please").has("status.lastHandledReconcileAt", "please").called("read", reads+1)

	// The interval is far less than the jitter that --poll has.
	o.annotate("crossplane.io/poll-interval", "1s").called("read", reads+6)
	o.delete().gone()
}

func testMetrics(t *testing.T, l lab) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, listener.Close())
	l.restart("--metrics-bind-address=" + listener.Addr().String())
	l.object(t, "Safe", "counted").make("").ready()
	failing := l.object(t, "Safe", "failing").fault("create", "fail").make("").says("Synced=False")
	const kind = `{gvk="lab.example.com/v1alpha1, Kind=Safe"} `
	eventually(t, func() string {
		response, err := http.Get("http://" + listener.Addr().String() + "/metrics")
		Must(t, err)
		text, err := io.ReadAll(response.Body)
		Must(t, err)
		Must(t, response.Body.Close())
		return lacking(string(text), "crossplane_managed_resource_exists"+kind+"2", "crossplane_managed_resource_ready"+kind+"1", "crossplane_managed_resource_synced"+kind+"1",
			"crossplane_managed_resource_first_time_to_readiness_seconds_count"+kind+"1", "controller_runtime_reconcile_total",
			`kindgen_plugin_request_duration_seconds_count{method="ApplyResourceChange",plugin="lab",resource="lab_safe",result="ok"} 1`,
			`kindgen_plugin_request_duration_seconds_count{method="ApplyResourceChange",plugin="lab",resource="lab_safe",result="error"}`)
	})
	failing.delete().gone()
}

func testSharedLimits(t *testing.T, l lab) {
	l.start("exec ./provider --max-reconcile-rate=2 --max-operations=1 --plugin " + labPlugin)
	var all []handle
	for _, kind := range []string{"Thing", "Vault", "Legacy"} {
		all = append(all, l.object(t, kind, "limited-"+strings.ToLower(kind)).fault("create", "hang"))
	}
	// most checks that just so many of the objects get one more call, which hangs.
	most := func(operation string, limit int, cause func(handle)) {
		count := func() (n int) {
			for _, o := range all {
				n += len(o.calls(operation))
			}
			return n
		}
		before := count()
		for _, o := range all {
			cause(o.fault(operation, "hang"))
		}
		eventually(t, func() string { return lacking(fmt.Sprint(min(count()-before, limit)), fmt.Sprint(limit)) })
		// A call that is not held back comes within the rate of reconciles.
		time.Sleep(3 * time.Second)
		fixture.Equal(t, "the calls to "+operation, count()-before, limit)
		for _, o := range all {
			o.fault(operation, "")
		}
		for _, o := range all {
			o.reconciled()
		}
	}
	most("create", 1, func(o handle) { o.make("") })
	time.Sleep(2 * time.Second)
	most("read", 2, func(o handle) { o.annotate("test/nudge", "now") })
}

func testSelector(t *testing.T, l lab) {
	in := func(shard, name, parameters string) handle {
		return l.object(t, "Thing", name).create(fmt.Sprintf("metadata: {labels: {shard: %s}}, spec: {forProvider: {name: %s, %s}}", shard, name, parameters))
	}
	a := l.replica(t, "a.log", "--leader-election --selector shard=a")
	second, unclaimed := in("b", "in-b", "peerIdRef: {name: in-a}"), in("c", "in-c", "")
	first := in("a", "in-a", "").reconciled()
	second.expect(0, 0, 0)

	// Both lead at once, and a reference reaches across.
	l.replica(t, "b.log", "--leader-election --selector shard=b")
	second.holds(`"peer_id":"` + first.annotation(externalName)).ready()
	if first.called("create", 1) == second.called("create", 1) {
		t.Error("one plugin made both")
	}

	first.patch("metadata: {labels: {shard: b}}").edit("note: moved").holds(`"note":"moved"`).reconciled().expect(1, 1, 0)
	fixture.Equal(t, "the plugin of the update", first.called("update", 1), second.called("create", 1))
	a.signal(syscall.SIGTERM)
	// It has left one deployment, but is not gone.
	fixture.Equal(t, "whether it has a usage", l.config(t, "ProviderConfigUsage", first.get("metadata.uid")).read() != nil, true)
	unclaimed.expect(0, 0, 0)
	unclaimed.delete()
}

func testLeaderElection(t *testing.T, l lab) {
	leader := l.replica(t, "leader.log", "--leader-election")
	o := l.object(t, "Vault", "led").make("").reconciled()
	l.replica(t, "follower.log", "--leader-election")
	eventually(t, func() string {
		return lacking(strings.ToLower(l.files.Read("follower.log")), "attempting to acquire leader lease")
	})
	token := o.edit("note: first").holds(`"note":"first"`).reconciled().resource()
	if strings.Contains(l.files.Read("follower.log"), "Reconciling") {
		t.Error("the follower reconciles")
	}

	leader.signal(syscall.SIGKILL)
	o.edit("note: second").holds(`"note":"second"`).reconciled().expect(1, 2, 0)
	fixture.Equal(t, "the resource", o.resource(), strings.Replace(token, "first", "second", 1))
}
