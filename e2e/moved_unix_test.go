//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// dumpSchema returns the schema of a provider as tofu prints it.
func dumpSchema(t *testing.T, source, version string) string {
	p := Project{T: t, Dir: t.TempDir()}
	p.Write("main.tf", fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = %q, version = %q }\n}\n}\n", path.Base(source), source, version))
	run(p, "sh", "-ec", "tofu init; tofu providers schema -json >schema.json")
	return p.Read("schema.json")
}

// addTerraform gives a repository from buildUpjet what its provider runs: tofu under the name terraform, and a plugin in a
// mirror. upjet takes no source with a host, so there it is test/NAME, in the registries of both programs.
func addTerraform(published Project, plugin string) {
	tofu, err := exec.LookPath("tofu")
	Must(published.T, err)
	parts := strings.Split(plugin, "/")
	run(published, "sh", "-ec", `mkdir -p bin; cp "$0" bin/terraform
		for host in registry.terraform.io registry.opentofu.org; do mkdir -p mirror/$host/test/$2; cp "$1" mirror/$host/test/$2; done`,
		tofu, plugin, path.Join(parts[len(parts)-4:len(parts)-1]...))
}

// startUpjet installs the CRDs of such a repository, and runs its provider.
func (c *cluster) startUpjet(published Project) {
	c.install(published.Path("package/crds"))
	c.start(fmt.Sprintf(`cd %q; PATH=$PWD/bin:$PATH TF_CLI_CONFIG_FILE=%q exec ./provider`, published.Dir, installFrom(c.T, published.Path("mirror"))))
}

// stored is what a move must leave as it is.
type stored struct {
	handle
	spec, metadata string
	status         map[string]any
}

func storedOf(h handle) stored {
	o := h.read()
	annotations := o.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return key == "kindgen/record" || key == "test/nudge" })
	status, _, _ := unstructured.NestedMap(o.Object, "status", "atProvider")
	return stored{h, h.get("spec"), fmt.Sprint(o.GetUID(), o.GetGeneration(), annotations, o.GetLabels(), o.GetFinalizers()), status}
}

// expectUnchanged lets status gain fields, and nothing else.
func (was stored) expectUnchanged() {
	was.t.Helper()
	now := storedOf(was.handle)
	maps.DeleteFunc(now.status, func(name string, _ any) bool { return was.status[name] == nil })
	fixture.Equal(was.t, "the spec and metadata of "+was.name, now.spec+now.metadata, was.spec+was.metadata)
	fixture.Equal(was.t, "the status of "+was.name, now.status, was.status)
}

// settle waits until upjet has nothing left to write, and returns what it has stored.
func (c *cluster) settle(objects ...handle) (all []stored) {
	for _, o := range objects {
		o.ready().has("status.atProvider", `"id"`)
		o.annotate("upjet.upbound.io/test", `"true"`).says("Test=True").ready()
	}
	c.stop()
	for _, o := range objects {
		all = append(all, storedOf(o))
	}
	return all
}

// TestMovingRandomFromUpjet follows the guide, with no edit to what init writes. This provider has nothing but its state, so a
// resource that is made again shows as another value.
func TestMovingRandomFromUpjet(t *testing.T) {
	t.Parallel()
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, mirror(t)))
	const source, version = "registry.terraform.io/hashicorp/random", "3.9.0"
	c := newCluster(t, stableFolder(t))
	published := upjetRepository(stableFolderFor(t, "upjet-on-random"), source, version, dumpSchema(t, source, version))
	buildUpjet(published, "provider")
	addTerraform(published, filepath.Join(mirror(t), source, version, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-random_v"+version))
	// upjet asks whether a new object's resource exists with a state that has no id, and this plugin finds any resource.
	published.Write("bin/terraform", `#!/bin/sh
if grep -qs '"id":""' terraform.tfstate; then echo '{"version": 4, "serial": 1, "lineage": "none", "resources": []}' >terraform.tfstate; fi
exec tofu "$@"`)
	Must(t, os.Chmod(published.Path("bin/terraform"), 0o700))
	c.startUpjet(published)
	c.handle(t, "random.example.com/v1beta1", "ProviderConfig", "default").in("").create("spec: {credentials: {source: None}}")
	c.handle(t, "random.m.example.com/v1beta1", "ClusterProviderConfig", "default").in("").create("spec: {credentials: {source: None}}")
	password := c.handle(t, "random.random.example.com/v1alpha1", "Password", "login").in("").
		create("spec: {deletionPolicy: Orphan, forProvider: {length: 20, keepers: {a: b}}, writeConnectionSecretToRef: {namespace: default, name: login}}")
	pet := c.handle(t, "random.random.m.example.com/v1alpha1", "Pet", "pet").create("spec: {forProvider: {length: 3}}")
	before, secret := c.settle(password, pet), c.secretData(t, "login")
	fixture.Equal(t, "the length of the password", len(secret["attribute.result"]), 20)

	files := published.Snapshot()
	out := runAsUser(c.Project, docScript(t, "docs/upjet.md", "upjet-init"), "UPJET="+published.Dir)
	Contains(t, out, "Could hurt a stored object: 0.", "internal/clients/clients.go:19: Port what", "random_bytes: It is not reconciled")
	fixture.Equal(t, "what changed in upjet's repository", files.Changes(published.Snapshot()), nil)
	fixture.Equal(t, "what the move lost", lostInTheMove(published, c.Project), nil)
	run(c.Project, "go", "build", "-o", c.files.Path("provider"), "./cmd/provider")
	runAsUser(c.Project, docScript(t, "docs/upjet.md", "upjet-apply"))
	c.start("exec " + c.files.Path("provider") + " --debug --poll=2s")
	for _, was := range before {
		was.has("metadata.annotations", "kindgen/record").ready()
		c.settled(was.name)
		was.expectUnchanged()
	}
	fixture.Equal(t, "the connection Secret", c.secretData(t, "login"), secret)
	Contains(t, c.files.Read("log"), "This kind is not reconciled", "random_bytes")
	password.delete().gone()
	pet.delete().gone()

	// The other tests of Configure have this module's requirements, and not a user's.
	c.Write("cmd/provider/reused.go", "package main\n\nimport \"github.com/crossplane/upjet/v2/pkg/config\"\n\nfunc Configure(*config.Provider) {}\n")
	runAsUser(c.Project, docScript(t, "docs/upjet.md", "upjet-configure"))
	Contains(t, c.Read("cmd/provider/zz_generated.main.go"), "provider.Upjet(Configure)")
	run(c.Project, "go", "build", "./cmd/provider/internal/provider")
}

// fromUpjet returns an object of a kind that upjet made for lab.
func (l lab) fromUpjet(t *testing.T, kind, name string, namespaced bool) handle {
	o := l.object(t, kind, name)
	if o.apiVersion = "lab.lab.m.example.com/v1alpha1"; !namespaced {
		o.apiVersion, o.namespace = "lab.lab.example.com/v1alpha1", ""
	}
	return o
}

// movedHook does what the report asks, if the variable PORTED is set. It reuses the upjet provider's configurators and extractor.
const movedHook = `package main

import (
	"context"
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"

	configs "example.com/demo/apis/labexample/v1beta1"
	"example.com/demo/cmd/provider/internal/provider"
	"example.com/demo/resources"
)

func Configure(p *config.Provider) {
	if os.Getenv("PORTED") != "" {
		resources.Configure(p)
	}
}

func Customize(o *provider.Options) {
	if os.Getenv("PORTED") == "" {
		return
	}
	o.Extractors["resources.Shouted"] = resources.Shouted()
	o.ConfigSettings = func(_ context.Context, c provider.Config) (map[string]any, error) {
		own, ok := c.Object.(*configs.ProviderConfig)
		if !ok || own.Spec.Server == nil {
			return c.Settings()
		}
		host := *own.Spec.Server
		own.Spec.Server = nil
		settings, err := c.Settings()
		if err == nil {
			settings["host"] = host
		}
		return settings, err
	}
}
`

// TestMovingLabFromUpjet moves a provider whose resources can be seen, uses all that the dialect has, and moves it back.
func TestMovingLabFromUpjet(t *testing.T) {
	t.Parallel()
	need(t, "kube-apiserver", "etcd", "kubectl", "tofu")
	built := builtLab(t)
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, built.Path("mirror")))
	l := lab{newCluster(t, newModule(t)), Project{T: t, Dir: t.TempDir()}}
	published := upjetRepository(stableFolderFor(t, "upjet-on-lab"), "example.com/lab/lab", "1.0.0", dumpSchema(t, "example.com/lab/lab", "1.0.0"))
	buildUpjet(published, "provider")
	addTerraform(published, built.Path(labPlugin))
	l.cloud.Write("journal", "")
	l.startUpjet(published)

	const credentials = "credentials: {source: Secret, secretRef: {namespace: %s, name: lab, key: settings}}"
	l.secretNamed(t, "lab").create("stringData: {password: first-password, settings: '" + l.settings(labKey) + "'}")
	older := l.handle(t, "lab.example.com/v1beta1", "ProviderConfig", "default").in("").create(fmt.Sprintf("spec: {"+credentials+"}", "default"))
	l.handle(t, "lab.example.com/v1beta1", "ProviderConfig", "served").in("").create(fmt.Sprintf("spec: {server: other.example.com, "+credentials+"}", "default"))
	own := l.handle(t, "lab.m.example.com/v1beta1", "ProviderConfig", "own").create(fmt.Sprintf("spec: {"+credentials+"}", "ignored"))
	kept := l.fromUpjet(t, "Thing", "kept", false).make("rules: [{port: 80}]", "deletionPolicy: Orphan")
	vault := l.fromUpjet(t, "Vault", "vault", true).make("passwordSecretRef: {name: lab, key: password}", own.using(), "writeConnectionSecretToRef: {name: vault}")
	named := l.fromUpjet(t, "Legacy", "named", false).create("spec: {forProvider: {one: [{key: a}], passwordSecretRef: {namespace: default, name: lab, key: password}}}")
	shape := l.fromUpjet(t, "Shape", "shape", false).make("tags: {a: b}")
	served := l.fromUpjet(t, "Thing", "served", false).make("", "providerConfigRef: {name: served, policy: {resolve: Always}}")
	before := l.settle(kept, vault, named, shape, served)
	world := func() (all string) {
		for _, file := range l.cloud.Glob("*.json") {
			all += l.cloud.Read(file)
		}
		return all + fmt.Sprint(l.secretData(t, "vault"))
	}
	was := world()
	Contains(t, was, "attribute.password:first-password", "attribute.token:")

	report := run(l.Project, binary(t), "init", "--from-upjet", published.Dir)
	Contains(t, report, "Whole: 8 of the 10 published kinds", "config/resources/resources.go:39: lab_shape: spec.forProvider.invented (also in spec.initProvider and status.atProvider): a server will drop it",
		"config/resources/resources.go:32: lab_shape: It is not reconciled", "config/resources/resources.go:44: Add the extractor resources.Shouted")
	l.Write("cmd/provider/configure.go", movedHook)
	l.Write("resources/resources.go", published.Read("config/resources/resources.go"))
	run(l.Project, binary(t), "--strict")
	fixture.Equal(t, "how many paths were lost", len(lostInTheMove(published, l.Project)), 2*3)
	run(l.Project, "go", "build", "./cmd/provider")
	l.cloud.Write("journal", "")
	l.install("config/crd/bases")
	script := "exec ./provider --debug --max-reconcile-rate=200 --plugin " + built.Path(labPlugin)

	// Until someone has ported the Go code, all that needs it waits.
	l.start(script)
	served.says("it has spec.server, and this provider has no Go code")
	shouting := l.fromUpjet(t, "Thing", "shouting", false).make("noteRef: {name: kept}").says(`no extractor "resources.Shouted"`)
	kept.reconciled()
	if len(shape.calls("read")) > 0 || shape.annotation("kindgen/record") != "" {
		t.Error("a kind with no external name was reconciled")
	}
	fixture.Equal(t, "the resources and connection Secrets", world(), was)
	shouting.delete().gone()

	l.start("PORTED=yes " + script)
	for _, o := range before {
		o.has("metadata.annotations", "kindgen/record").reconciled().expect(0, 0, 0)
		o.expectUnchanged()
	}
	fixture.Equal(t, "the resources and connection Secrets", world(), was)
	older.has("status.users", "3").says("Ready=True")
	own.has("status.users", "1")

	id := kept.annotation(externalName)
	linked := l.fromUpjet(t, "Thing", "linked", false).make("peerRef: {name: kept}, noteRef: {name: kept}").holds(`"peer_id":"`+id, `"note":"`+strings.ToUpper(id))
	optional := l.fromUpjet(t, "Thing", "optional", true).make("peerRef: {name: nobody, policy: {resolution: Optional}}", own.using()).ready()
	later := l.fromUpjet(t, "Legacy", "later", false).create("spec: {forProvider: {one: [{key: b}]}}").holds(`"name":"later"`, `"key":"b"`).ready()
	safe := l.fromUpjet(t, "ThingLister", "safe", true).make("noteSecretRef: {name: lab, key: password}", own.using(), "writeConnectionSecretToRef: {name: safe}").ready()
	eventually(t, func() string { return lacking(fmt.Sprint(l.secretData(t, "safe")), "attribute.note:first-password") })
	// upjet's webhook keeps here what the stored version lacks. It is taken once, so it can be removed.
	converted := l.fromUpjet(t, "Thing", "converted", false).create(`metadata: {annotations: {internal.upjet.crossplane.io/field-conversions: '{"spec.forProvider.note": "kept aside"}'}}, `+
		"spec: {forProvider: {name: converted}}").holds(`"note":"kept aside"`).has("spec.forProvider.note", "kept aside").ready()
	converted.edit("note: null").called("update", 1)
	converted.reconciled()
	fixture.Equal(t, "a restored field that was removed", strings.Contains(converted.get("spec")+converted.resource(), "kept aside"), false)
	kept.annotate("kindgen/allow-replace", `"true"`).edit("zone: elsewhere").says("which spec.deletionPolicy does not allow")
	kept.delete().gone()
	fixture.Equal(t, "the orphaned resource", kept.made(), []string{id})
	for _, o := range []handle{linked, optional, safe, served, shape, converted} {
		o.delete().gone()
	}

	// upjet takes back its own objects, and one that it has never seen.
	l.stop()
	l.cloud.Write("journal", "")
	l.startUpjet(published)
	for _, o := range []handle{vault, named, later} {
		o.called("read", 1)
		o.ready().expect(0, 0, 0)
		o.delete().gone()
	}
	fixture.Equal(t, "what is left", l.cloud.Glob("*.json"), []string{id + ".json"})
}
