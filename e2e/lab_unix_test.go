//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

const labHints = `crossplane {}
terraform {
  required_providers {
    lab = { source = "example.com/lab/lab", version = "1.0.0" }
  }
}
output { generators = ["deepcopy", "crds"] }
resource "lab_thing" {
  field "peer_id"  { reference = { resource = "lab_thing" } }
  field "peer_ids" { reference = { resource = "lab_thing" } }
}
resource "lab_safe" { scope = "Cluster" }
resource "lab_legacy" {
  external_name = { attribute = "name" }
}
`

// newerLabHints are those that the last release would refuse.
const newerLabHints = `
resource "data.lab_thing" {
  field "thing_id" { reference = { resource = "lab_thing" } }
}
resource "lab_saf?" {
  field "zone" { type = any }
}
resource "lab_vault" {
  field "peer_id*" { reference = [{ resource = "lab_thing" }, { resource = "lab_safe" }, { resource = "data.lab_thing", attribute = "note" }] }
}
`

// labHook is the provider's configure.go.
const labHook = `package main

import (
	"context"
	"os"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/demo/cmd/provider/internal/provider"
)

func Customize(o *provider.Options) {
	if os.Getenv("LAB_HOOK") == "" {
		return
	}
	delete(o.Resources, "lab_shape")
	o.Resources["lab_legacy"].Timeouts.Create = 7 * time.Minute
	thing := o.Resources["lab_thing"]
	thing.ExternalName.FromState = func(state map[string]any) (string, error) { return "things/" + state["id"].(string), nil }
	thing.ExternalName.ImportID = func(_ context.Context, name string, _, _ map[string]any) (string, error) { return name[len("things/"):], nil }
	thing.ConnectionDetails = func(state map[string]any) (map[string][]byte, error) {
		return map[string][]byte{"url": []byte("https://" + state["name"].(string))}, nil
	}
	o.Settings = func(_ context.Context, _ client.Client, _ resource.Managed, settings map[string]any) error {
		settings["host"] = "hooked.example.com"
		return nil
	}
}
`

const (
	labPlugin = "mirror/example.com/lab/lab/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH + "/terraform-provider-lab"
	labKey    = "hunter2-hunter2"
)

var labOnce sync.Once

// builtLab returns a folder with the plugin in providers/lab, and the provider and CRDs that are generated for it.
func builtLab(t *testing.T) Project {
	built := Project{T: t, Dir: filepath.Join(binDir, "lab")}
	labOnce.Do(func() {
		p := asModule(stableFolderFor(t, "lab"))
		run(p, "go", "build", "-o", built.Path(labPlugin), "github.com/kindgen/kindgen/e2e/providers/lab")
		p.Write("gen.hcl", provider("lab", "schema.json", "lab", `data_sources = ["*"]`)+labHints+newerLabHints)
		p.Write("cmd/provider/configure.go", labHook)
		run(p, "TF_CLI_CONFIG_FILE="+installFrom(t, built.Path("mirror")), binary(t))
		Must(t, os.CopyFS(built.Path("crds"), os.DirFS(p.Path("config/crd/bases"))))
		run(p, "go", "build", "-o", built.Path("provider"), "./cmd/provider")
	})
	if !built.Has("provider") {
		t.Fatal("the provider for lab was not built")
	}
	return built
}

// lab is a cluster with that provider, and the folder that is its plugin's cloud.
type lab struct {
	*cluster
	cloud Project
}

func newLab(t *testing.T) lab {
	need(t, "kube-apiserver", "etcd", "kubectl", "tofu")
	l := lab{newCluster(t, builtLab(t)), Project{T: t, Dir: t.TempDir()}}
	l.cloud.Write("journal", "")
	l.install("crds")
	l.secretNamed(t, "lab").create("stringData: {settings: '" + l.settings(labKey) + "'}")
	l.handle(t, "lab.example.com/v1beta1", "ClusterProviderConfig", "default").create("spec: {credentials: {secretRef: {namespace: default, name: lab, key: settings}}}")
	return l
}

func (l lab) settings(key string) string {
	return fmt.Sprintf(`{"dir": %q, "host": "lab.example.com:8443", "api_key": %q}`, l.cloud.Dir, key)
}

// restart kills the provider if it runs, and starts it. Unless a flag says otherwise it polls every ten minutes, so
// whatever a test sees it do was done at once.
func (l lab) restart(flags string, env ...string) {
	l.start(strings.Join(env, " ") + " exec ./provider --debug --max-reconcile-rate=200 --plugin " + labPlugin + " " + flags)
}

func (l lab) secretNamed(t testing.TB, name string) handle { return l.handle(t, "v1", "Secret", name) }

// object returns an object whose resource has the same name. The methods below are for such objects.
func (l lab) object(t testing.TB, kind, name string) handle {
	o := l.handle(t, "lab.example.com/v1alpha1", kind, name)
	o.cloud = l.cloud
	return o
}

// make creates the object, with more members of spec.forProvider and of spec.
func (h handle) make(parameters string, spec ...string) handle {
	h.t.Helper()
	h.create(fmt.Sprintf("spec: {forProvider: {name: %s, %s}, %s}", h.name, parameters, strings.Join(spec, ", ")))
	return h
}

// calls returns the lines of the journal for an operation on the resource, split into words.
func (h handle) calls(operation string) (lines [][]string) {
	for line := range strings.Lines(h.cloud.Read("journal")) {
		if strings.HasPrefix(line, operation+" "+h.name+" ") && strings.HasSuffix(line, "\n") {
			lines = append(lines, strings.SplitN(line, " ", 4))
		}
	}
	return lines
}

// called waits until there have been at least some calls, and returns the process that got the last.
func (h handle) called(operation string, times int) (pid int) {
	h.t.Helper()
	eventually(h.t, func() string {
		if n := len(h.calls(operation)); n < times {
			return fmt.Sprintf("%s has had %d calls to %s, and not %d:\n%s", h.name, n, operation, times, h.conditions())
		}
		return ""
	})
	pid, err := strconv.Atoi(h.calls(operation)[times-1][2])
	Must(h.t, err)
	return pid
}

// expect checks how often the resource has been created, updated and deleted.
func (h handle) expect(creates, updates, deletes int) {
	h.t.Helper()
	if got, want := [3]int{len(h.calls("create")), len(h.calls("update")), len(h.calls("delete"))}, [3]int{creates, updates, deletes}; got != want {
		h.t.Errorf("%s has had %v creates, updates and deletes, and not %v", h.name, got, want)
	}
}

// reconciled waits until the object has been reconciled from start to end, and found up to date.
func (h handle) reconciled() handle {
	h.t.Helper()
	h.ready()
	for range 2 {
		reads := len(h.calls("read"))
		h.annotate("test/nudge", fmt.Sprintf("n%d", reads))
		h.called("read", reads+1)
	}
	h.ready()
	return h
}

func (h handle) fault(operation, fault string) handle {
	h.cloud.Write("fault-"+operation+"-"+h.name, fault)
	return h
}

// resource returns the JSON of the object's resource, or nothing if there is none.
func (h handle) resource() string {
	text, _ := os.ReadFile(h.cloud.Path(h.annotation(externalName) + ".json"))
	return string(text)
}

// holds waits until the resource has some texts.
func (h handle) holds(texts ...string) handle {
	h.t.Helper()
	eventually(h.t, func() string {
		if problem := lacking(h.resource(), texts...); problem != "" {
			return problem + "\n" + h.conditions()
		}
		return ""
	})
	return h
}

// made returns the ids of the resources in the cloud that have the object's name.
func (h handle) made() (ids []string) {
	for _, file := range h.cloud.Glob("*.json") {
		if text, _ := os.ReadFile(h.cloud.Path(file)); strings.Contains(string(text), `"name":"`+h.name+`"`) {
			ids = append(ids, strings.TrimSuffix(file, ".json"))
		}
	}
	return ids
}
