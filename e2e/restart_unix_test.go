//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// ended waits until a process has ended.
func ended(t testing.TB, pid int) {
	t.Helper()
	eventually(t, func() string {
		// An orphan is a zombie until init collects it, which a container's may never do.
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z ")) {
			return ""
		}
		return fmt.Sprint("the process ", pid, " still runs")
	})
}

func TestARestartLosesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.restart("")
	const secrets, connection = "passwordSecretRef: {name: input, key: password}, pinWoSecretRef: {name: input, key: pin}", "writeConnectionSecretToRef: {name: %s}"
	input := l.secretNamed(t, "input").create("stringData: {password: first-password, pin: first-pin}")
	vault := func(name string, spec ...string) handle { return l.object(t, "Vault", name).make(secrets, spec...) }
	bare, lostConnection, lostState, lostBoth, deleted, restored := vault("bare"), vault("a", fmt.Sprintf(connection, "a")), vault("b", fmt.Sprintf(connection, "b")),
		vault("c", fmt.Sprintf(connection, "c")), vault("deleted"), vault("restored")
	safe, legacy := l.object(t, "Safe", "safe").make(""), l.object(t, "Legacy", "legacy").make("passwordSecretRef: {name: input, key: password}")
	unrecorded, vanished := l.object(t, "Vault", "unrecorded").make("").reconciled(), l.object(t, "Thing", "vanished").make("").reconciled()
	token := func(o handle) string {
		return regexp.MustCompile(`"token":"([^"]+)"`).FindStringSubmatch(o.resource())[1]
	}
	tokens := map[string]string{}
	for _, o := range []handle{bare, lostConnection, lostState, lostBoth, deleted, restored, safe} {
		tokens[o.name] = token(o.reconciled())
	}
	plugin := legacy.reconciled().called("create", 1)
	Must(t, filepath.WalkDir(l.files.Read("temp"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			t.Errorf("the provider has written %s", name)
		}
		return err
	}))

	if l.stop(); runtime.GOOS == "linux" {
		ended(t, plugin)
	}
	input.patch("stringData: {password: second-password}")
	l.secretNamed(t, "a").delete()
	l.stateSecrets(lostState)[0].delete()
	l.secretNamed(t, "c").delete()
	l.stateSecrets(lostBoth)[0].delete()
	deleted.delete()
	// A backup has neither status nor UID.
	backup := restored.read()
	restored.patch("metadata: {finalizers: null}").delete().gone()
	backup.SetUID("")
	backup.SetResourceVersion("")
	Must(t, l.kube.Create(t.Context(), backup))

	// These two were left by a kill just after a create had been stored. The resource of one has vanished since.
	for _, o := range []handle{unrecorded, vanished} {
		o.patch("metadata: {annotations: {" + externalName + ": null, kindgen/record: '{\"format\":1}', " +
			createPending + ": '2020-01-01T00:00:00Z', crossplane.io/external-create-succeeded: null}}")
	}
	Must(t, os.Remove(l.cloud.Path(vanished.made()[0]+".json")))

	l.restart("--state-namespace=kube-system")
	vanished.called("create", 2)
	unrecorded.has("metadata.annotations", externalName).reconciled().expect(1, 0, 0)
	deleted.gone()
	deleted.expect(1, 0, 1)
	for _, o := range []handle{bare, lostConnection, lostState, restored, legacy} {
		o.holds(`"password":"second-password"`).reconciled().expect(1, 1, 0)
	}
	safe.edit("note: text")
	safe.holds(`"note":"text"`)
	for _, o := range []handle{bare, lostConnection, lostState, restored, safe} {
		fixture.Equal(t, "the token of "+o.name, token(o), tokens[o.name])
	}
	fixture.Equal(t, "the connection Secret", l.secretData(t, "a"), map[string]string{"attribute.token": tokens["a"]})
	if conditions := bare.conditions() + lostConnection.conditions() + restored.conditions(); strings.Contains(conditions, "StateKnown") || len(bare.calls("no-receipt")) > 0 {
		t.Errorf("something was lost:\n%s", conditions)
	}
	lostState.says("StateKnown=False ValuesLost: No Secret holds (the plugin's private data) any")
	lostBoth.says("StateKnown=False ValuesLost: No Secret holds (the plugin's private data), token any")

	// A new version of the plugin upgrades each state once.
	thing := l.object(t, "Thing", "thing").make("").reconciled()
	for range 2 {
		l.restart("", "LAB_NEWER=1")
		lostConnection.reconciled()
		thing.reconciled()
	}
	fixture.Equal(t, "the upgraded token", l.secretData(t, "a")["attribute.token"], "v1:"+tokens["a"])
	fixture.Equal(t, "the upgrades", [2]int{len(thing.calls("upgrade")), len(lostConnection.calls("upgrade"))}, [2]int{1, 1})
	lostBoth.says("ValuesLost")
	l.restart("")
	thing.says("Synced=False", "schema version 1, and this plugin knows only 0")
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	// terminate sends SIGTERM, calls meanwhile once the provider has noticed, and waits for both processes to end.
	terminate := func(plugin int, meanwhile func()) {
		before := len(l.files.Read("log"))
		Must(t, syscall.Kill(-l.provider.Process.Pid, syscall.SIGTERM))
		eventually(t, func() string { return lacking(l.files.Read("log")[before:], "Draining") })
		meanwhile()
		<-l.provider.ended
		fixture.Equal(t, "the exit code", l.provider.ProcessState.ExitCode(), 0)
		ended(t, plugin)
	}

	l.restart("--drain-timeout=10m --max-operations=1")
	finished := l.object(t, "Vault", "finished").fault("create", "hang").make("")
	plugin := finished.called("create", 1)
	waiting := l.object(t, "Thing", "waiting").make("")
	eventually(t, func() string { return lacking(l.files.Read("log"), `"name":"waiting"`) })
	terminate(plugin, func() { finished.fault("create", "") })
	fixture.Equal(t, "the resources", finished.made(), []string{finished.annotation(externalName)})
	fixture.Equal(t, "what a create that waited has left", waiting.annotation(createPending), "")

	l.restart("--drain-timeout=100ms")
	finished.reconciled().expect(1, 0, 0)
	waiting.reconciled().expect(1, 0, 0)
	var cut []handle
	for _, fault := range []string{"linger", "hang", "deaf"} {
		cut = append(cut, l.object(t, "Vault", fault).fault("create", fault).make(""))
		plugin = cut[len(cut)-1].called("create", 1)
	}
	terminate(plugin, func() {})
	l.restart("")
	cut[0].reconciled()
	for _, o := range cut[1:] {
		o.says("CreateUnanswered", "the provider is shutting down", "cannot determine creation result")
	}
	for _, o := range cut {
		o.expect(1, 0, 0)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	l := newLab(t)

	out, err := userShell(l.Project, "./provider --plugin nothing").CombinedOutput()
	Contains(t, fmt.Sprint(string(out), err), "provider-lab: --plugin", "nothing", "exit status 1")

	// There are more creates under way than workers.
	l.start("exec ./provider --max-reconcile-rate=2 --max-operations=4 --plugin " + labPlugin)
	var slow []handle
	for i := range 3 {
		slow = append(slow, l.object(t, "Thing", fmt.Sprint("slow", i)).fault("create", "hang").make(""))
		slow[i].called("create", 1)
	}
	l.object(t, "Thing", "quick").make("").ready()
	for _, o := range slow {
		o.fault("create", "").ready()
	}

	l.restart("--timeout=3s")
	partly, silent := l.object(t, "Thing", "partly").fault("create", "linger").make(""), l.object(t, "Thing", "silent").fault("create", "hang").make("")
	silent.says("CreateUnanswered", "the time was up", "cannot determine creation result")
	partly.reconciled().expect(1, 0, 0)
	silent.expect(1, 0, 0)

	// An object that crashes the plugin on every read is moved away from the others.
	l.restart("")
	slow[0].reconciled().fault("read", "crash").annotate("test/nudge", "now").says("panic: out of luck")
	slow[0].called("read", len(slow[0].calls("read"))+2)
	careful := l.object(t, "Thing", "careful").fault("create", "hang").make("")
	careful.called("create", 1)
	slow[0].annotate("test/nudge", "again")
	slow[0].called("read", len(slow[0].calls("read"))+1)
	careful.fault("create", "").reconciled().expect(1, 0, 0)
}

// writes returns how many writes the API server has had for the provider's kinds, Secrets and events.
func (l lab) writes() (n int) {
	for _, m := range regexp.MustCompile(`(?m)^apiserver_request_total\{.*(?:group="lab.example.com"|resource="(?:secrets|events)").*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*\} (\d+)$`).
		FindAllStringSubmatch(l.kubectl("get", "--raw", "/metrics"), -1) {
		count, err := strconv.Atoi(m[1])
		Must(l.T, err)
		n += count
	}
	return n
}

func TestAnUpToDateObjectWritesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.restart("--poll=100ms", "LAB_HOOK=1")
	l.secretNamed(t, "input").create("stringData: {password: first-password}")
	l.cloud.Write("theirs.json", `{"id":"theirs","name":"imported","size":5}`)
	imported := l.object(t, "Thing", "imported")
	imported.create(named("things/theirs") + "spec: {managementPolicies: [Observe, Update], forProvider: {name: imported}}")
	all := []handle{
		imported,
		l.object(t, "Thing", "thing").make("peerIdRef: {name: imported}, rules: [{port: 1}]", "writeConnectionSecretToRef: {name: thing}"),
		l.object(t, "Vault", "vault").make("passwordSecretRef: {name: input, key: password}", "writeConnectionSecretToRef: {name: vault}"),
		l.object(t, "Legacy", "legacy").make("ratio: 0.1, heap: [{key: a}, {key: b}]"),
	}
	polls := func() {
		for _, o := range all {
			o.ready()
			o.called("read", len(o.calls("read"))+5)
		}
	}
	polls()
	// A key of the user's own in a connection Secret is left alone.
	l.secretNamed(t, "vault").patch("stringData: {own: x}")
	polls()
	before := l.writes()
	polls()
	l.restart("--poll=100ms", "LAB_HOOK=1")
	polls()
	if after := l.writes(); before == 0 || after != before {
		t.Errorf("there were %d writes, and then %d", before, after)
	}

	// This is what the hook has changed.
	fixture.Equal(t, "the connection Secret", l.secretData(t, "thing"), map[string]string{"url": "https://thing"})
	fixture.Equal(t, "the external name", all[1].annotation(externalName), "things/"+all[1].made()[0])
	all[3].holds(`"timeout":"7m0s"`)
	l.object(t, "Thing", "refused").fault("create", "fail").make("").says("hooked.example.com refused")
	Contains(t, l.files.Read("log"), "kind=vault")
	if strings.Contains(l.files.Read("log"), "kind=shape") {
		t.Error("a kind that the hook has removed has a controller")
	}
}

func TestAWholeNamespaceIsDeleted(t *testing.T) {
	t.Parallel()
	need(t, "kube-controller-manager")
	l := newLab(t)
	l.collectGarbage("namespace-controller")
	l.restart("")
	namespace := l.handle(t, "v1", "Namespace", "team").create("spec: {}")
	l.secretNamed(t, "input").in("team").create("stringData: {password: first-password, pin: first-pin}")
	o := l.object(t, "Vault", "vault").in("team")
	o.make("passwordSecretRef: {name: input, key: password}, pinWoSecretRef: {name: input, key: pin}", "writeConnectionSecretToRef: {name: vault}").reconciled()
	// These have their config and its two Secrets in the namespace too.
	credentials := l.secretNamed(t, "credentials").in("team").create("stringData: {settings: '" + l.settings("unused-key") + "'}")
	key := l.secretNamed(t, "key").in("team").create("stringData: {key: team-key}")
	config := l.config(t, "ProviderConfig", "own").in("team")
	config.create("spec: {credentials: {secretRef: {name: credentials, key: settings}}, settings: {apiKeySecretRef: {name: key, key: key}}}")
	own := l.object(t, "Thing", "own").in("team").make("", config.using()).ready()
	stubborn := l.object(t, "Thing", "stubborn").in("team").make("", config.using()).ready().fault("delete", "fail")
	// This one has no usage, like an object of an earlier release, and the namespace will refuse it one.
	unrecorded := l.object(t, "Thing", "unrecorded").in("team").make("").ready()

	// With no provider running, every Secret is gone before the object's turn comes.
	l.stop()
	l.config(t, "ProviderConfigUsage", unrecorded.get("metadata.uid")).in("team").patch("metadata: {finalizers: null}").delete()
	namespace.delete()
	for _, secret := range append(l.stateSecrets(o), l.secretNamed(t, "input").in("team"), l.secretNamed(t, "vault").in("team")) {
		secret.gone()
	}
	for _, held := range []handle{o, own, stubborn, unrecorded, config, credentials, key} {
		held.has("metadata", "deletionTimestamp")
	}
	l.restart("")
	own.gone()
	stubborn.says("refused")
	// What the last object needs outlasts another restart.
	l.restart("")
	stubborn.fault("delete", "")
	namespace.gone()
	for _, o := range []handle{o, own, stubborn, unrecorded} {
		o.expect(1, 0, 1)
	}
}
