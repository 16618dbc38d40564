//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func labManifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: lab.example.com/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func passwordManifest(password string) string {
	return "---\n{apiVersion: v1, kind: Secret, metadata: {name: input}, stringData: {password: " + password + "}}\n"
}

// plan runs the command on some manifests, and returns what it printed and its exit code.
func (l lab) plan(t *testing.T, manifests ...string) string {
	t.Helper()
	l.files.Write("manifests.yaml", strings.Join(manifests, ""))
	cmd := userShell(l.Project, "./provider plan "+l.files.Path("manifests.yaml")+" --plugin "+labPlugin)
	out, _ := cmd.CombinedOutput()
	return fmt.Sprint(string(out), "exit ", cmd.ProcessState.ExitCode())
}

func TestPlan(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := []string{
		passwordManifest("first-password"),
		labManifest("Vault", "vault", "forProvider: {name: vault, note: old, peerIdRef: {name: thing}, passwordSecretRef: {name: input, key: password}}"),
		labManifest("Thing", "thing", "forProvider: {name: thing, zone: a, rules: [{port: 80, note: web}]}"),
		labManifest("Legacy", "legacy", "forProvider: {name: legacy, tags: {a: b, c: d}, heap: [{key: one}, {key: two}]}"),
		"---\n# Nothing but a comment.\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n",
	}
	// Nothing exists yet, and no provider runs.
	fixture.Equal(t, "the first plan", l.plan(t, first...), `Vault default/vault: create
  + spec.forProvider.name: "vault"
  + spec.forProvider.note: "old"
  + spec.forProvider.passwordSecretRef: (secret)
  + spec.forProvider.peerId: (known after apply)
  + spec.forProvider.size: 1
Thing default/thing: create
  + spec.forProvider.name: "thing"
  + spec.forProvider.rules[0].note: "web"
  + spec.forProvider.rules[0].port: 80
  + spec.forProvider.size: 1
  + spec.forProvider.zone: "a"
Legacy default/legacy: create
  + spec.forProvider.heap[*].key: "one"
  + spec.forProvider.heap[*].mode: "plain"
  + spec.forProvider.heap[*].key: "two"
  + spec.forProvider.heap[*].mode: "plain"
  + spec.forProvider.name: "legacy"
  + spec.forProvider.patient: true
  + spec.forProvider.size: 1
  + spec.forProvider.tags: {"a":"b","c":"d"}

3 to create, 0 to update, 0 to replace, 0 unchanged, 0 failed
exit 3`)
	fixture.Equal(t, "what exists", l.kubectl("get", "things,vaults,legacies,configmaps,providerconfigusages", "-o", "name")+fmt.Sprint(l.cloud.Glob("*.json")), "[]")

	l.files.Write("first.yaml", strings.Join(first, ""))
	l.kubectl("apply", "-f", l.files.Path("first.yaml"))
	l.files.Write("sided.yaml", labManifest("Thing", "sided", "forProvider: {name: sided, note: old}"))
	l.kubectl("apply", "--server-side", "--field-manager=robot", "-f", l.files.Path("sided.yaml"))
	l.restart("")
	objects := []handle{l.object(t, "Thing", "thing"), l.object(t, "Vault", "vault"), l.object(t, "Legacy", "legacy"), l.object(t, "Thing", "sided")}
	for _, o := range objects {
		o.reconciled()
	}
	l.stop()
	everything := func() string {
		return l.kubectl("get", "things,vaults,legacies,secrets,events,providerconfigusages,clusterproviderconfigs", "-o", "json")
	}
	before := everything()

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(strings.Join(first, ""), "\n", "\r\n"))
	Must(t, err)
	Contains(t, l.plan(t, wide), "Vault default/vault: no change\n", "3 unchanged, 0 failed\nexit 0")

	l.cloud.Write("theirs.json", `{"id":"theirs","name":"theirs","note":"kept","size":5}`)
	second := []string{
		passwordManifest("second-password"),
		strings.Replace(first[1], "note: old", "note: 'a <b> second-password'", 1),
		labManifest("Thing", "thing", "forProvider: {name: thing, zone: b, rules: [{port: 80}]}"),
		labManifest("Legacy", "legacy", "forProvider: {name: legacy, tags: {a: x}, heap: [{key: one}, {key: two, note: added}]}"),
		labManifest("Thing", "sided", "forProvider: {name: sided}"),
		strings.Replace(labManifest("Thing", "theirs", "forProvider: {name: theirs, size: 6}"), "{name: theirs}", "{name: theirs, annotations: {"+externalName+": theirs}}", 1),
		labManifest("ThingData", "look", "forProvider: {thingId: theirs}"),
	}
	fixture.Equal(t, "the second plan", l.plan(t, second...), `Vault default/vault: update
  ~ spec.forProvider.note: "old" -> "a <b> (secret)"
  ~ spec.forProvider.passwordSecretRef: (secret) -> (secret)
Thing default/thing: replace; the provider will refuse: a change to spec.forProvider.zone needs the resource to be deleted and created again. Undo it, or allow that with the annotation kindgen/allow-replace: "true"
  - spec.forProvider.rules[0].note: "web"
  ~ spec.forProvider.zone: "a" -> "b" (forces replacement)
Legacy default/legacy: update
  ~ spec.forProvider.heap[*].note: "" -> "added"
  ~ spec.forProvider.tags["a"]: "b" -> "x"
  - spec.forProvider.tags["c"]: "d"
Thing default/sided: update
  - spec.forProvider.note: "old"
Thing default/theirs: update; it imports "theirs"
  ~ spec.forProvider.size: 5 -> 6
ThingData default/look: no change; it only reads

0 to create, 4 to update, 1 to replace, 1 unchanged, 0 failed
exit 3`)

	Contains(t, l.plan(t,
		labManifest("Thing", "typo", "forProvider: {name: typo, nots: x}"), labManifest("Thing", "bad", "forProvider: {name: bad, rules: [{port: 1, ipVersion: v5}]}"),
		labManifest("Thing", "lonely", "forProvider: {name: lonely, peerIdRef: {name: nobody}}"), labManifest("Thang", "odd", ""), first[2], first[2],
	), `unknown field "spec.forProvider.nots"`, "spec.forProvider.rules[0].ipVersion: ", `"nobody" not found`, "Thang odd: error", "have it twice", "1 unchanged, 5 failed\nexit 1")
	if out := l.plan(t, strings.Replace(first[0], "stringData", "stringDate", 1)); !strings.Contains(out, "Secret default/input: error") || strings.Contains(out, "first-password") {
		t.Errorf("a Secret with a typing mistake gives:\n%s", out)
	}
	Contains(t, l.plan(t, labManifest("Thing", "n", "forProvider: {name: x}")), "needs quotes", "exit 1")
	Contains(t, l.plan(t, "a: [\n"), "manifests.yaml: document 1", "exit 1")
	Contains(t, l.plan(t, ""), "no object of this provider's kinds", "exit 1")

	fixture.Equal(t, "the cluster", everything(), before)
	for _, o := range objects {
		o.expect(1, 0, 0)
	}
}
