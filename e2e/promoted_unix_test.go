//go:build unix

package e2e

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// promotedConfig returns gen.hcl for a release of a provider for kubernetes and lab, with some hints for lab_thing.
func promotedConfig(kubernetes, webhook, hints string) string {
	return provider("kubernetes", "kubernetes.json", "kubernetes", `include = ["kubernetes_{config_map_v1,service_v1}"]`) +
		provider("lab", "lab.json", "lab", `include = ["lab_{thing,vault}"]`, `scope = "Both"`) + fmt.Sprintf(`crossplane {}
terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes", version = %q }
    lab        = { source = "example.com/lab/lab", version = "1.0.0" }
  }
}
conversion { url = "https://%s/convert" }
output { generators = ["deepcopy", "clientset", "crds"] }
resource "lab_thing" {
  field "peer_id" { reference = { resource = "lab_vault" } }
%s
}
`, kubernetes, webhook, hints)
}

// The fields of the plugin lab never change, so hints give lab_thing the changes that a bump would.
const (
	oldThing = `field "size" { type = string }
field "note" { name = "remark" }
field "rules" { type = object }`
	newThing = `field "size" { type = int }
field "peer_ids" { omit = true }`
)

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, listener.Close())
	return listener.Addr().String()
}

// promoted is a cluster in which a provider goes through the life of a version.
type promoted struct {
	lab
	t *testing.T
	// webhook is the address in the CRDs, and all holds the objects that are there from the start.
	webhook string
	all     []handle
}

func (p *promoted) release() {
	run(p.Project, "go", "build", "./cmd/provider")
	p.stop()
	p.install("config/crd/bases")
}

func (p *promoted) command(webhook string) string {
	return fmt.Sprintf("exec ./provider --debug --poll=2s --max-reconcile-rate=200 --leader-election --plugin lab=%s --webhook-bind-address=%s", builtLab(p.t).Path(labPlugin), webhook)
}

// startReplicas starts a leader, and then the replica that the CRDs lead to, which never becomes the leader.
func (p *promoted) startReplicas() {
	p.kubectl("delete", "leases", "--all")
	certificates := "export TLS_SERVER_CERTS_DIR=" + p.Path("tls") + "; "
	p.start(certificates + p.command(freeAddress(p.t)))
	p.until("crossplane-leader-election", func() string { return p.kubectl("get", "leases") })
	background(p.t, userShell(p.Project, certificates+p.command(p.webhook)), p.files.Path("log"))
	eventually(p.t, func() string {
		if out, err := command(p.Project, "kubectl", "get", "things.v1alpha2.lab.m.example.com").CombinedOutput(); err != nil {
			return string(out)
		}
		return ""
	})
}

func (p *promoted) thing(version, name string) handle {
	h := p.handle(p.t, "lab.m.example.com/"+version, "Thing", name)
	h.cloud = p.cloud
	return h
}

func (p *promoted) kubernetes(version, kind, name string) handle {
	return p.handle(p.t, "kubernetes.example.com/"+version, kind, name)
}

const oldManifests = `
apiVersion: kubernetes.example.com/v1alpha1
kind: ConfigMapV1
metadata: {name: map}
spec: {forProvider: {metadata: {name: made}, data: {one: "1"}}}
---
apiVersion: kubernetes.example.com/v1alpha1
kind: ServiceV1
metadata: {name: service}
spec: {forProvider: {metadata: {name: made}, spec: {port: [{port: 80}]}}}
---
apiVersion: lab.m.example.com/v1alpha1
kind: Thing
metadata: {name: old}
spec:
  writeConnectionSecretToRef: {name: old}
  forProvider: {name: old, size: "007", remark: first, rules: {port: 22}, peerIdRef: {name: peer}}
`

func TestPromotedProvider(t *testing.T) {
	t.Parallel()
	need(t, "jq")
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, mirror(t), builtLab(t).Path("mirror")))
	p := &promoted{lab: lab{newCluster(t, newModule(t)), Project{T: t, Dir: t.TempDir()}}, t: t, webhook: freeAddress(t)}
	p.cloud.Write("journal", "")
	p.Write(".gitignore", "/provider\n/old-client\n")

	p.firstRelease()
	made := func() string {
		return p.get("configmap/made", ".metadata.uid") + p.get("service/made", ".metadata.uid")
	}
	before := made()
	p.bump()
	p.oldClientsStillWork()
	p.applyRemovesAField()
	p.whatAVersionCannotHold()
	p.retire()
	if after := made(); after != before || len(before) != 2*36 {
		t.Errorf("the config map and the service had the UIDs %s, and have %s", before, after)
	}
	p.thing("v1alpha2", "old").reconciled().expect(1, 3, 0)
}

// firstRelease runs the provider for kubernetes 2.38.0, and has it create objects.
func (p *promoted) firstRelease() {
	t := p.t
	p.Write("gen.hcl", promotedConfig("2.38.0", p.webhook, oldThing))
	runAsUser(p.Project, "kindgen")
	// The next version of the plugin will not have this field.
	p.Write("lab.json", regexp.MustCompile(`(?s)"resource_schemas":.*?"lab_thing":.*?"attributes": \{`).ReplaceAllString(p.Read("lab.json"), `$0 "colour": {"type": "string", "optional": true},`))
	runAsUser(p.Project, "kindgen")
	p.Write("driver/driver_test.go", checkout(t, "testdata/drivers").Read("oldclient/driver_test.go"))
	run(p.Project, "go", "test", "-vet=off", "-c", "-o", "old-client", "./driver")
	p.Commit()
	p.release()
	for name, settings := range map[string]string{"lab": p.settings(labKey), "kubernetes": fmt.Sprintf(`{"config_path": %q}`, p.files.Path("kubeconfig"))} {
		p.secretNamed(t, name).create("stringData: {settings: '" + settings + "'}")
		p.handle(t, name+".example.com/v1beta1", "ClusterProviderConfig", "default").create("spec: {credentials: {secretRef: {namespace: default, name: " + name + ", key: settings}}}")
	}
	p.start(p.command(p.webhook))

	// Each scope has a peer of the same name, and a reference finds that of its own.
	peers := map[string]handle{}
	for scope, group := range map[string]string{"namespaced": "lab.m.example.com", "cluster": "lab.example.com"} {
		peers[scope] = p.handle(t, group+"/v1alpha1", "Vault", "peer").create("spec: {forProvider: {name: " + scope + "}}")
	}
	p.files.Write("old.yaml", oldManifests)
	p.kubectl("apply", "-f", p.files.Path("old.yaml"))
	shared := p.object(t, "Thing", "shared").make("peerIdRef: {name: peer}")
	p.thing("v1alpha1", "old").ready().holds(`"size":7`, `"note":"first"`, `"port":22`, `"peer_id":"`+peers["namespaced"].annotation(externalName)+`"`)
	shared.ready().holds(`"peer_id":"` + peers["cluster"].annotation(externalName) + `"`)
	p.thing("v1alpha1", "listed").make("peerIds: [left-out]").reconciled()
	p.all = []handle{p.kubernetes("v1alpha1", "ConfigMapV1", "map").ready(), p.kubernetes("v1alpha1", "ServiceV1", "service").ready(), shared}
}

// bump moves to kubernetes 3.1.0, promotes, and restarts.
func (p *promoted) bump() {
	t := p.t
	p.Write("gen.hcl", promotedConfig("3.1.0", p.webhook, newThing))
	setenv(t, "LAB_NEWER", "1")
	Must(t, os.Remove(p.Path("lab.json")))
	Contains(t, runAsUser(p.Project, "kindgen"), "Breaking changes")
	Contains(t, runAsUser(p.Project, docScript(t, "docs/upgrading.md", "promote"), "BASE=HEAD"), "lab_thing: v1alpha1 -> v1alpha2\nkindgen: 1 resource promoted")
	// Nothing in these two is breaking.
	runAsUser(p.Project, "kindgen promote --base HEAD kubernetes_config_map_v1 kubernetes_service_v1; kindgen; kindgen diff --base HEAD; kindgen check")
	checkGoFiles(p.Project)
	p.release()

	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	Must(t, err)
	p.Write("tls/tls.crt", string(certificate))
	p.Write("tls/tls.key", string(key))
	p.Write("ca.crt", string(certificate))
	for _, crd := range withVersions(p.CRDs()) {
		runAsUser(p.Project, docScript(t, "docs/versions.md", "ca-bundle"), "CRD="+crd.Name)
	}
	p.startReplicas()
	for _, h := range p.all {
		p.settled(h.name)
		h.ready()
	}
	p.thing("v1alpha2", "old").reconciled().has("spec.forProvider", `"size":7`, `"note":"first"`, `"rules":[{`).expect(1, 0, 0)
	p.thing("v1alpha1", "old").has("spec.forProvider", `"size":"007"`, `"remark":"first"`, `"rules":{`).has("status.atProvider", `"size":"7"`, `"rules":{`)

	// The plugin upgrades a state in the shape that it was written in, with a field that only the older version has.
	listed := p.thing("v1alpha1", "listed")
	listed.called("upgrade", 1)
	Contains(t, listed.calls("upgrade")[0][3], "left-out")
	listed.delete().gone()
}

func (p *promoted) oldClientsStillWork() {
	t := p.t
	p.files.Write("old.yaml", strings.NewReplacer(`one: "1"`, `one: "2"`, "first", "second").Replace(oldManifests))
	plan, _ := userShell(p.Project, "./provider plan --plugin lab="+builtLab(t).Path(labPlugin)+" "+p.files.Path("old.yaml")).CombinedOutput()
	Contains(t, string(plan), `~ spec.forProvider.note: "first" -> "second"`, "0 to create, 2 to update, 0 to replace, 1 unchanged, 0 failed")
	p.kubectl("apply", "--server-side", "--force-conflicts", "-f", p.files.Path("old.yaml"))
	p.thing("v1alpha1", "old").holds(`"note":"second"`)
	made := p.handle(t, "v1", "ConfigMap", "made").has("data.one", "2")

	Contains(t, run(p.Project, connection(t, p.server), "./old-client", "-test.v"), "--- PASS")
	made.has("data.client", "old-client")
	// Its source still compiles, too.
	drive(p.Project, p.server, "oldclient")
	made.has("data.client", "driver.test")
}

// applyRemovesAField takes a field that only the annotations hold out of a manifest, while the provider manages other
// fields through the newer version.
func (p *promoted) applyRemovesAField() {
	old := p.thing("v1alpha1", "old")
	p.files.Write("more.yaml", strings.Replace(p.files.Read("old.yaml"), "remark:", "colour: red, remark:", 1))
	p.kubectl("apply", "--server-side", "-f", p.files.Path("more.yaml"))
	old.says("Converted=False FieldsIgnored")
	p.kubectl("apply", "--server-side", "-f", p.files.Path("old.yaml"))
	if spec := old.get("spec.forProvider"); strings.Contains(spec, "colour") || !strings.Contains(spec, `"size":"007"`) {
		p.t.Errorf("the apply has left %s", spec)
	}
}

func (p *promoted) whatAVersionCannotHold() {
	older, newer := p.thing("v1alpha1", "old"), p.thing("v1alpha2", "old")
	newer.edit("rules: [{port: 22}, {port: 443}]").holds(`"port":443`)
	older.edit("rules: {port: 2222}").holds(`"port":2222`, `"port":443`)

	refused := p.thing("v1alpha1", "refused").make("size: large, peerIds: [a]")
	refused.says("Converted=False ValuesRefused: v1alpha2 cannot hold what is in spec.forProvider.peerIds of v1alpha1, spec.forProvider.size of v1alpha1", "Synced=False").expect(0, 0, 0)
	Contains(p.t, p.kubectl("get", "things.v1alpha2.lab.m.example.com"), "refused", "old")
	refused.edit(`size: "3", peerIds: null, colour: red`).says("Ready=True", "Converted=False FieldsIgnored", "spec.forProvider.colour of v1alpha1").holds(`"size":3`)
	refused.edit("colour: null")
	eventually(p.t, func() string {
		return map[bool]string{true: refused.conditions()}[strings.Contains(refused.conditions(), "Converted")]
	})
	refused.delete().gone()

	huge := strings.Repeat("{port: 1, note: "+strings.Repeat("x", 1000)+"}, ", 300)
	p.files.Write("huge.yaml", "---\n{apiVersion: lab.m.example.com/v1alpha2, kind: Thing, metadata: {name: huge}, spec: {forProvider: {name: huge, rules: ["+huge+"]}}}")
	refusal, _ := command(p.Project, "kubectl", "create", "-f", p.files.Path("huge.yaml")).CombinedOutput()
	Contains(p.t, string(refusal), "Thing huge: v1alpha1 cannot hold all of spec")
}

// retire moves the objects of lab_thing to its new version, and drops the old one.
func (p *promoted) retire() {
	t := p.t
	const older = `older_versions = ["v1alpha1"]`
	p.Write("gen.hcl", strings.Replace(p.Read("gen.hcl"), older, older+"\nstorage_version = \"v1alpha2\"", 1))
	runAsUser(p.Project, "kindgen")
	p.install("config/crd/bases")
	p.Commit()

	p.Write("gen.hcl", strings.Replace(p.Read("gen.hcl"), older, "", 1))
	runAsUser(p.Project, "rm gen.versions/lab_thing.*; kindgen")
	if changes := p.Diff(); changes[0].Kind != "Thing.lab.example.com/v1alpha1" || changes[0].String() != " removed!" {
		t.Errorf("retiring gives %v", changes)
	}
	for _, group := range []string{"lab.example.com", "lab.m.example.com"} {
		replace, file := docScript(t, "docs/upgrading.md", "retire"), "FILE=config/crd/bases/"+group+"_things.yaml"
		refusal, _ := userShell(p.Project, replace, file).CombinedOutput()
		Contains(t, string(refusal), "status.storedVersions")
		runAsUser(p.Project, docScript(t, "docs/upgrading.md", "move-objects"), "CRD=things."+group, "VERSION=v1alpha2")
		runAsUser(p.Project, docScript(t, "docs/upgrading.md", "move-managers"), "CRD=things."+group, "OLD=v1alpha1", "VERSION=v1alpha2")
		runAsUser(p.Project, replace, file)
	}
	// Server-side apply still works, and knows who manages what.
	p.files.Write("new.yaml", "---\n{apiVersion: lab.m.example.com/v1alpha2, kind: Thing, metadata: {name: old}, spec: {forProvider: {name: other}}}")
	conflict, _ := command(p.Project, "kubectl", "apply", "--server-side", "--field-manager=other", "-f", p.files.Path("new.yaml")).CombinedOutput()
	Contains(t, string(conflict), `with "kubectl"`, ".spec.forProvider.name")
	p.thing("v1alpha2", "old").has("spec.forProvider", `"size":7`, `"port":2222`, `"port":443`)
	// The garbage collector can still find the owner of what the first release made.
	Contains(t, p.get("secret/old", ".metadata.ownerReferences[0].apiVersion"), "v1alpha2")
	Contains(t, p.get("providerconfigusage.lab.example.com/"+p.thing("v1alpha2", "old").get("metadata.uid"), ".metadata.ownerReferences[0].apiVersion"), "v1alpha2")
}
