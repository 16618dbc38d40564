//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func testSeveralKinds(t *testing.T, l lab) {
	made := func(kind, name string) string {
		o := l.object(t, kind, name).make("").ready()
		return o.patch("metadata: {labels: {sort: several}}").annotation(externalName)
	}
	thing, safe := made("Thing", "one-thing"), made("Safe", "one-safe")
	o := l.object(t, "Vault", "chooser").make("peerIdRef: {name: one-safe}, peerIdsRefs: [{name: one-safe}, {name: one-thing}]")
	o.holds(`"peer_id":"`+safe, fmt.Sprintf(`"peer_ids":[%q,%q]`, safe, thing)).ready()
	l.object(t, "Vault", "selector").make("peerIdsSelector: {matchLabels: {sort: several}}, peerIdSelector: {matchLabels: {sort: several}}, peerIdRefKind: Safe").
		holds(`"peer_id":"`+safe, fmt.Sprintf(`"peer_ids":[%q,%q]`, min(safe, thing), max(safe, thing)))

	thing, safe = made("Thing", "twin"), made("Safe", "twin")
	o.edit("peerIdRef: {name: twin}").says("both a Thing.lab.example.com and a Safe.lab.example.com called twin")
	o.edit("peerIdRefKind: Thing").holds(`"peer_id":"` + thing)
	o.edit("peerIdRefKind: Safe.lab").holds(`"peer_id":"` + safe)
	o.edit("peerIdRefKind: Saf").says(`peerIdRefKind is "Saf", and must be one of [Thing.lab.example.com Safe.lab.example.com ThingData.lab.example.com]`)
	o.edit("peerIdRefKind: null, peerIdRef: {name: nobody}").says(`Thing or Safe or ThingData "nobody" not found`)
}

func testInitialReferences(t *testing.T, l lab) {
	o := l.object(t, "Thing", "seeded").make("", "initProvider: {peerIdRef: {name: seed}}").says("spec.initProvider.peerId", "not found")
	seed := l.object(t, "Thing", "seed").make("").ready().annotation(externalName)
	o.holds(`"peer_id":"` + seed).reconciled()
	l.cloud.Write(o.annotation(externalName)+".json", strings.Replace(o.resource(), seed, "moved", 1))
	o.edit("note: text").holds(`"note":"text"`, `"peer_id":"moved"`).reconciled().expect(1, 1, 0)
}

func testDataSources(t *testing.T, l lab) {
	l.cloud.Write("sought.json", `{"id":"sought","name":"sought","note":"first","token":"found-token"}`)
	data := l.object(t, "ThingData", "sought").create("spec: {forProvider: {thingId: sought}, writeConnectionSecretToRef: {name: sought}}").ready()
	fixture.Equal(t, "the note and the token", data.get("status.atProvider.note")+" "+l.secretData(t, "sought")["attribute.token"], "first found-token")
	l.keepsSecret("thingdata", "found-token")
	l.object(t, "Vault", "informed").make("peerIdRef: {name: sought}").holds(`"peer_id":"first"`)
	// Its changing id starts no reconcile.
	if reads := len(data.calls("lookup")); reads > 3 {
		t.Errorf("it was read %d times", reads)
	}

	l.cloud.Write("sought.json", `{"id":"sought","name":"sought","note":"second"}`)
	data.annotate("test/nudge", "now").has("status.atProvider.note", "second")
	data.edit("thingId: nothing").says("Ready=False", "Synced=False", "there is no such thing")
	data.patch("spec: {providerConfigRef: {name: none}}").says("not found").delete().gone()
	Contains(t, l.cloud.Read("sought.json"), "second")

	l.object(t, "Thing", "looked-at").make("note: seen")
	l.object(t, "ThingData", "looker").create("spec: {forProvider: {thingIdRef: {name: looked-at}}}").ready().has("status.atProvider.note", "seen")
	l.files.Write("bare.yaml", "---\n{apiVersion: lab.example.com/v1alpha1, kind: ThingData, metadata: {name: bare}, spec: {managementPolicies: [Observe], forProvider: {}}}")
	out, _ := command(l.Project, "kubectl", "create", "-f", l.files.Path("bare.yaml")).CombinedOutput()
	Contains(t, string(out), "spec.forProvider.thingId is required")
}
