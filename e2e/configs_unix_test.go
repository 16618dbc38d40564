//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func (l lab) config(t testing.TB, kind, name string) handle {
	return l.handle(t, "lab.example.com/v1beta1", kind, name)
}

// using returns the member of spec with which an object uses the config.
func (h handle) using() string {
	return fmt.Sprintf("providerConfigRef: {kind: %s, name: %s}", h.kind, h.name)
}

// lacks waits until the value at a path does not have a text.
func (h handle) lacks(path, text string) handle {
	h.t.Helper()
	eventually(h.t, func() string {
		if value := h.get(path); strings.Contains(value, text) {
			return fmt.Sprintf("%s of %s is still %s", path, h.name, value)
		}
		return ""
	})
	return h
}

// ownCloud returns the lab with an empty cloud, whose journal has only the calls of the configs that name it.
func (l lab) ownCloud(t *testing.T) lab {
	l.cloud = Project{T: t, Dir: t.TempDir()}
	l.cloud.Write("journal", "")
	return l
}

func TestProviderConfigs(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.files.Write("credentials.json", "\ufeff"+l.settings("key-from-a-file")+"\r\n")
	l.restart("", "LAB_IDENTITY=pod", "LAB_SETTINGS='"+l.settings("key-from-a-variable")+"'")
	for _, test := range []struct {
		name string
		run  func(*testing.T, lab)
	}{
		{"settings are laid over the credentials", testTypedSettings},
		{"a refused config says so", testRefusedConfig},
		{"sources", testCredentialSources},
		{"a config in use stays", testUsages},
		{"a usage outlives no object", testOrphanedUsage},
		{"--namespaced-configs", testNamespacedConfigs},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, l) })
	}
}

func testTypedSettings(t *testing.T, l lab) {
	key := l.secretNamed(t, "typed").create("stringData: {key: first-typed-key}")
	config := l.config(t, "ProviderConfig", "typed")
	config.create("spec: {credentials: {secretRef: {name: lab, key: settings}}, settings: {host: typed.example.com, apiKeySecretRef: {name: typed, key: key}}}").says("Ready=True Accepted")
	o := l.object(t, "Thing", "typed").fault("create", "fail").make("", config.using())
	o.says("typed.example.com refused", "from the holder of (secret)")
	o.fault("create", "").ready()

	// The key in the credentials is good, so these show that the one in settings is used, and a change to it noticed.
	l.cloud.Write("revoked", "second-typed-key")
	key.patch("stringData: {key: second-typed-key}")
	config.says("Ready=False Refused", "the key (secret) is revoked")
	o.says("ProviderConfig typed", "is revoked")
	key.patch("data: {key: null}")
	config.says("Ready=False Unreadable", `spec.settings.apiKeySecretRef (api_key): the Secret default/typed has no key "key"`)
	l.keepsSecret("things,providerconfigs", "typed-key")

	config.patch(fmt.Sprintf("spec: {credentials: null, settings: {dir: %q, apiKeySecretRef: null}}", l.cloud.Dir)).says("Ready=True")
	o.ready()
	key.lacks("metadata", "finalizers")
}

func testRefusedConfig(t *testing.T, l lab) {
	config := l.config(t, "ClusterProviderConfig", "unused").create("spec: {settings: {host: nowhere}}")
	config.says("Ready=False Refused", "the setting dir")
	config.patch(fmt.Sprintf("spec: {settings: {dir: %q}}", l.cloud.Dir)).says("Ready=True")
	Contains(t, strings.Join(strings.Fields(l.kubectl("get", "clusterproviderconfig/unused")), " "), "NAME READY USERS AGE unused True")
	config.delete().gone()

	// The credentials expire, and nothing in the cluster changes.
	l = l.ownCloud(t)
	l.secretNamed(t, "expiring").create("stringData: {settings: '" + l.settings("expiring-key") + "'}")
	config = l.config(t, "ProviderConfig", "expiring").create("spec: {credentials: {secretRef: {name: expiring, key: settings}}}")
	o := l.object(t, "Thing", "expiring").make("", config.using()).reconciled()
	config.says("Ready=True")
	l.cloud.Write("revoked", "expiring-key")
	o.fault("read", "crash").annotate("test/nudge", "now")
	config.says("Ready=False Refused", "is revoked")
	o.fault("read", "")
	l.cloud.Write("revoked", "")
	config.says("Ready=True")
	o.ready().delete().gone()
}

func testCredentialSources(t *testing.T, l lab) {
	for name, credentials := range map[string]string{
		"variable": "source: Environment, env: {name: LAB_SETTINGS}", "file": fmt.Sprintf("source: Filesystem, fs: {path: %q}", l.files.Path("credentials.json")),
	} {
		config := l.config(t, "ClusterProviderConfig", name).create("spec: {credentials: {" + credentials + "}}").says("Ready=True")
		o := l.object(t, "Thing", name).fault("create", "fail").make("", config.using()).says("from the holder of (secret)")
		o.fault("create", "").ready()
	}
	for credentials, want := range map[string]string{
		"source: Environment, env: {name: NOTHING}": "the variable NOTHING is not set", "source: Environment, env: {name: LAB_IDENTITY}": "the variable LAB_IDENTITY does not hold a JSON object",
		"source: Filesystem, fs: {path: /dev/zero}": "more than 1 MiB", "source: Filesystem, fs: {path: /nothing}": "no such file",
	} {
		l.config(t, "ClusterProviderConfig", "broken").create("spec: {credentials: {"+credentials+"}}").says("Unreadable", want).delete().gone()
	}
	for object, want := range map[string]string{
		"kind: ClusterProviderConfig, spec: {credentials: {source: Filesystem}}":                         "fs is required",
		"kind: ProviderConfig, spec: {credentials: {source: Environment}}":                               "Unsupported value",
		"kind: ProviderConfig, spec: {settings: {apiKeySecretRef: {namespace: other, name: a, key: b}}}": "unknown field",
	} {
		l.files.Write("refused.yaml", "---\n{apiVersion: lab.example.com/v1beta1, metadata: {name: refused}, "+object+"}")
		out, _ := command(l.Project, "kubectl", "create", "-f", l.files.Path("refused.yaml")).CombinedOutput()
		Contains(t, string(out), want)
	}

	l.handle(t, "v1", "Namespace", "other").create("spec: {}")
	config := l.config(t, "ProviderConfig", "prying").in("other").create("spec: {credentials: {secretRef: {namespace: default, name: lab, key: settings}}}")
	config.says("Unreadable", "must be in its own namespace")
	l.object(t, "Thing", "prying").in("other").make("", config.using()).says("must be in its own namespace").expect(0, 0, 0)
}

func testUsages(t *testing.T, l lab) {
	settings := "stringData: {settings: '" + l.settings(labKey) + "'}"
	secret := l.secretNamed(t, "held").create(settings)
	// The name is too long for a label.
	config := l.config(t, "ProviderConfig", strings.Repeat("long.", 20)+"name").create("spec: {credentials: {secretRef: {name: held, key: settings}}}")
	first, second := l.object(t, "Thing", "first-user").make("", config.using()).ready(), l.object(t, "Thing", "second-user").make("", config.using()).ready()
	config.has("status.users", "2").has("status.heldSecrets", "held")
	usage := l.config(t, "ProviderConfigUsage", first.get("metadata.uid"))
	Contains(t, usage.get("resourceRef")+usage.get("providerConfigRef"), `"name":"first-user"`, config.name)

	// A Secret that is deleted alone goes, so that it can be replaced.
	secret.has("metadata.finalizers", "lab.example.com/config-").delete().gone()
	secret.create(settings).has("metadata.finalizers", "lab.example.com/config-")

	config.delete()
	secret.delete()
	l.object(t, "Thing", "late-user").make("", config.using()).says("is being deleted").delete().gone()
	second.patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: default}}").ready()
	config.has("status.users", "1")
	first.reconciled().delete().gone()
	first.expect(1, 0, 1)
	for _, o := range []handle{usage, config, secret} {
		o.gone()
	}

	// A cluster-scoped object has a cluster-scoped usage, and a config that is no longer used has no finalizer.
	config = l.config(t, "ClusterProviderConfig", "for-safe").create("spec: {credentials: {secretRef: {namespace: default, name: lab, key: settings}}}")
	safe := l.object(t, "Safe", "user").make("", config.using()).ready()
	Contains(t, config.get("metadata.finalizers"), "in-use.crossplane.io")
	fixture.Equal(t, "the usages", l.kubectl("get", "clusterproviderconfigusages", "-l", "crossplane.io/provider-config=for-safe", "-o", "jsonpath={..resourceRef.kind}"), "Safe")
	safe.delete().gone()
	config.lacks("metadata", "finalizers").has("status.users", "0")
}

func testOrphanedUsage(t *testing.T, l lab) {
	config := l.config(t, "ProviderConfig", "left").create("spec: {credentials: {secretRef: {name: lab, key: settings}}}")
	var usages, objects []handle
	for _, name := range []string{"collected", "uncollected"} {
		o := l.object(t, "Thing", name).make("", config.using()).ready()
		objects, usages = append(objects, o), append(usages, l.config(t, "ProviderConfigUsage", o.get("metadata.uid")))
	}
	l.stop()
	for _, o := range objects {
		o.patch("metadata: {finalizers: null}").delete().gone()
	}
	// This is what a garbage collector would do.
	usages[0].delete()
	l.restart("")
	usages[0].gone()
	config.has("status.users", "1").delete().gone()
	usages[1].gone()
}

func testNamespacedConfigs(t *testing.T, l lab) {
	l.stop()
	mine, theirs := l.ownCloud(t), l.ownCloud(t)
	spec := func(l lab) string { return fmt.Sprintf("spec: {settings: {dir: %q}}", l.cloud.Dir) }
	own, wide := l.config(t, "ProviderConfig", "tenant").create(spec(mine)), l.config(t, "ClusterProviderConfig", "admin").create(spec(theirs))
	tenant, admin := mine.object(t, "Thing", "tenant").make("", own.using()), theirs.object(t, "Thing", "admin").make("", wide.using())

	l.restart("--namespaced-configs=isolated", "LAB_IDENTITY=pod")
	tenant.ready()
	admin.ready()
	if Contains(t, theirs.cloud.Read("journal"), "[pod]"); strings.Contains(mine.cloud.Read("journal"), "[pod]") {
		t.Error("the plugin of a namespaced config has the pod's variables")
	}

	l.stop()
	mine.cloud.Write("journal", "")
	l.restart("--namespaced-configs=off")
	tenant.says("Synced=False", "--namespaced-configs=off")
	own.says("Ready=False Refused", "--namespaced-configs=off")
	admin.reconciled()
	fixture.Equal(t, "the calls for a namespaced config", mine.cloud.Read("journal"), "")
	l.stop()

	out, err := userShell(l.Project, "./provider --namespaced-configs=no").CombinedOutput()
	Contains(t, fmt.Sprint(string(out), err), "on, isolated or off", "exit status 1")
}
