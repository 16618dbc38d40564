//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// TestReconciling has the cases that one provider can serve without a restart.
func TestReconciling(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.restart("--state-namespace=kube-system")
	for _, test := range []struct {
		name string
		run  func(*testing.T, lab)
	}{
		{"an import changes only what spec states", testImport},
		{"an object that only observes", testObserveOnly},
		{"a removed field is cleared", testRemovedFields},
		{"late initialisation", testLateInitialization},
		{"references follow their edits", testReferences},
		{"references to several kinds", testSeveralKinds},
		{"initProvider", testInitProvider},
		{"references in initProvider", testInitialReferences},
		{"data sources", testDataSources},
		{"secrets", testSecrets},
		{"deletion needs no input", testDeletion},
		{"replacement", testReplacement},
		{"errors", testErrors},
		{"external names", testExternalNames},
		{"creates that go wrong", testFailedCreates},
		{"a slow create holds up nothing", testSlowCreate},
		{"a resource that vanishes", testVanished},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, l) })
	}
	l.keepsSecret("things,vaults,safes,legacies", labKey)
	l.keepsSecret("things,vaults,safes,legacies", "first-password")
}

func named(name string) string {
	return "metadata: {annotations: {" + externalName + ": " + name + "}}, "
}

func testImport(t *testing.T, l lab) {
	const existing = `{"id":"theirs","name":"theirs","note":"a note","peer_id":"p1","peer_ids":["p2","p3"],"region":"south",` +
		`"rules":[{"ip_version":"v6","note":"web","open":true,"port":80},{"ip_version":null,"note":"ssh","open":false,"port":22}],"size":5,"zone":"z1"}`
	l.cloud.Write("theirs.json", existing)
	o := l.object(t, "Thing", "theirs")
	o.create(named("theirs") + "spec: {managementPolicies: [Observe, Update], forProvider: {name: theirs}}")
	o.reconciled().expect(0, 0, 0)

	// The items are in another order, and each leaves out what the other states.
	o.edit("note: mine, rules: [{port: 22, open: true}, {port: 80, note: www}]")
	o.holds(`"note":"mine"`).reconciled().expect(0, 1, 0)
	fixture.Equal(t, "the resource", o.resource(), `{"id":"theirs","name":"theirs","note":"mine","peer_id":"p1","peer_ids":["p2","p3"],"region":"south",`+
		`"rules":[{"ip_version":null,"note":"ssh","open":true,"port":22},{"ip_version":"v6","note":"www","open":true,"port":80}],"size":5,"zone":"z1"}`)

	// The plugin can read the zone, so it knows that this resource has none.
	l.cloud.Write("zoneless.json", `{"id":"zoneless","name":"zoneless","size":1}`)
	l.object(t, "Thing", "zoneless").create(named("zoneless") + "spec: {forProvider: {name: zoneless, zone: a}}").says("a change to spec.forProvider.zone needs")
	l.cloud.Write("unread.json", `{"name":"unread","size":1}`)
	unread := l.object(t, "Legacy", "unread").create(named("unread") + "spec: {forProvider: {patient: false}}")
	unread.reconciled().edit("patient: true").says("a change to spec.forProvider.patient needs").expect(0, 0, 0)

	// A hint has made the zone JSON text, and a change to it would need a new resource.
	l.cloud.Write("spaced.json", `{"id":"spaced","name":"spaced","size":1,"zone":"{ \"b\": 1, \"a\": [] }"}`)
	spaced := l.object(t, "Safe", "spaced").create(named("spaced") + "spec: {forProvider: {name: spaced, zone: {a: [], b: 1}}}").ready().reconciled()
	spaced.edit("note: mine").holds(`"note":"mine"`, `{ \"b\": 1, \"a\": [] }`).reconciled().expect(0, 1, 0)
	spaced.edit("zone: {b: 2}").says("a change to spec.forProvider.zone needs")

	// With every policy, and with an SDKv2 resource whose defaults and blocks would be reset.
	l.cloud.Write("full.json", strings.ReplaceAll(existing, "theirs", "full"))
	full := l.object(t, "Thing", "full")
	full.create(named("full") + "spec: {forProvider: {name: full}}")
	full.reconciled().expect(0, 0, 0)
	l.cloud.Write("old.json", `{"name":"old","size":9,"note":"kept","tags":{"a":"b"},"heap":[{"key":"k","mode":"odd","note":"text"}],"one":[{"key":"o","mode":"odd"}]}`)
	old := l.object(t, "Legacy", "old")
	old.create(named("old") + "spec: {managementPolicies: [Observe, Update], forProvider: {}}")
	old.reconciled().expect(0, 0, 0)
	old.edit("ratio: 0.1, heap: [{key: k}, {key: new}]")
	old.holds(`"ratio":0.1`, `"size":9`, `"note":"kept"`, `"tags":{"a":"b"}`, `"key":"k","mode":"odd","note":"text"`, `"key":"new","mode":"plain"`, `"key":"o","mode":"odd"`)
	old.reconciled().expect(0, 1, 0)
}

func testObserveOnly(t *testing.T, l lab) {
	l.cloud.Write("watched.json", `{"id":"watched","name":"watched","size":3}`)
	o := l.object(t, "Thing", "watched")
	o.create(named("watched") + "spec: {managementPolicies: [Observe], forProvider: {size: 4}}").ready()
	fixture.Equal(t, "status", o.get("status.atProvider"), `{"id":"watched","name":"watched","size":3}`)
	o.says("UpToDate=False UpdateRestricted: The resource differs from spec.forProvider.size\n")
	o.edit("size: 3").says("UpToDate=True ObserveMatched")
	l.cloud.Write("watched.json", `{"id":"watched","name":"watched","size":3,"note":"theirs","zone":"a","rules":[{"port":1,"note":"x"},{"port":2}]}`)
	o.edit("zone: b, rules: [{port: 1}, {port: 3}]").says("differs from spec.forProvider.rules[1].port, spec.forProvider.zone\n", "Synced=True")
	o.edit("rules: [{port: 1, ipVersion: v5}]").says("UpToDate=Unknown CannotCompare", "spec.forProvider.rules[0].ipVersion", "Synced=True")
	o.patch("spec: {managementPolicies: [Observe, Update], forProvider: {name: watched, zone: null, rules: null}}").ready().lacks("status.conditions", "UpToDate")
	o.delete().gone()
	o.expect(0, 0, 0)

	// A secret that cannot be read back is no drift.
	l.cloud.Write("sealed.json", `{"id":"sealed","name":"sealed","size":1}`)
	l.secretNamed(t, "sealed").create("stringData: {password: first-password}")
	l.object(t, "Vault", "sealed").create(named("sealed") + "spec: {managementPolicies: [Observe], forProvider: {passwordSecretRef: {name: sealed, key: password}}}").says("UpToDate=True")
	l.object(t, "Thing", "absent").create(named("absent") + "spec: {managementPolicies: [Observe], forProvider: {}}").says("does not exist")
	l.object(t, "Thing", "uncreated").create(named("absent") + "spec: {managementPolicies: [Observe, Update], forProvider: {name: uncreated}}").says("does not exist")
	l.object(t, "Thing", "unnamed").create("spec: {managementPolicies: [Observe], forProvider: {}}").says(externalName + " must name a resource")
}

func testRemovedFields(t *testing.T, l lab) {
	o := l.object(t, "Thing", "pruned").make("note: text, size: 4, rules: [{port: 1, note: a}, {port: 2, note: b}]").reconciled()
	region := o.get("spec.forProvider.region")
	Contains(t, region, "region-")
	o.edit("note: null, size: null, rules: [{port: 1}, {port: 2, note: b}]")
	o.holds(`"name":"pruned","note":null`, `"size":1`, `"note":null,"open":null,"port":1`, `"note":"b"`).reconciled().expect(1, 1, 0)
	fixture.Equal(t, "spec", o.get("spec.forProvider"), `{"name":"pruned","region":"`+region+`","rules":[{"port":1},{"note":"b","port":2}]}`)

	// A field that spec does not set is not the provider's to mend.
	l.cloud.Write(o.annotation(externalName)+".json", strings.Replace(o.resource(), `"name":"pruned","note":null`, `"name":"pruned","note":"theirs"`, 1))
	o.reconciled().expect(1, 1, 0)

	// What an update set is cleared later, even though that update failed.
	o.fault("update", "crash").edit("peerId: p").holds(`"peer_id":"p"`).says("Synced=False")
	o.edit("peerId: null")
	o.fault("update", "").holds(`"peer_id":null`, `"note":"theirs"`).ready()

	legacy := l.object(t, "Legacy", "pruned-too").make("note: text, tags: {a: b}, row: [{key: k}], one: {key: o, note: text}").reconciled()
	legacy.edit("note: null, tags: null, row: null, one: {note: null}")
	legacy.holds(`"name":"pruned-too","note":""`, `"tags":{}`, `"row":[]`, `"key":"o","mode":"plain","note":""`).reconciled().expect(1, 1, 0)
}

func testLateInitialization(t *testing.T, l lab) {
	l.cloud.Write("late.json", `{"id":"late","name":"late","note":"text","size":1,"rules":[{"port":0,"open":false,"note":""}]}`)
	o := l.object(t, "Thing", "late")
	o.create(named("late")+"spec: {forProvider: {name: late}}").has("spec.forProvider", `{"name":"late","note":"text","rules":[{"note":"","open":false,"port":0}],"size":1}`)
	generation := o.get("metadata.generation")
	o.reconciled().expect(0, 0, 0)
	fixture.Equal(t, "the generation", o.get("metadata.generation"), generation)

	// The plugin reports a value that it would refuse in a config.
	l.cloud.Write("odd.json", `{"id":"odd","name":"odd","note":"text","size":1,"rules":[{"port":1,"ip_version":"v5"}]}`)
	odd := l.object(t, "Thing", "odd")
	odd.create(named("odd")+"spec: {forProvider: {name: odd}}").has("spec.forProvider", `{"name":"odd","note":"text","size":1}`)
	odd.reconciled().expect(0, 0, 0)
}

func testReferences(t *testing.T, l lab) {
	a, b := l.object(t, "Thing", "peer-a").make("").ready().annotation(externalName), l.object(t, "Thing", "peer-b").make("").ready().annotation(externalName)
	o := l.object(t, "Thing", "referrer").make("peerIdRef: {name: peer-a}, peerIdsRefs: [{name: peer-a}, {name: peer-b}]")
	o.holds(`"peer_id":"`+a, fmt.Sprintf(`"peer_ids":[%q,%q]`, a, b)).ready()
	o.edit("peerIdRef: {name: peer-b}, peerIdsRefs: [{name: peer-b}]")
	o.holds(`"peer_id":"`+b, fmt.Sprintf(`"peer_ids":[%q]`, b))
	o.edit("peerIdsRefs: []")
	o.holds(`"peer_ids":[]`)
	// A value that is set by hand wins over a reference that has not changed.
	o.edit("peerId: other")
	o.holds(`"peer_id":"other"`).reconciled().expect(1, 3, 0)
}

func testInitProvider(t *testing.T, l lab) {
	o := l.object(t, "Legacy", "initial").make("tags: {a: b}", "initProvider: {size: 3, tags: {c: d}}").holds(`"size":3`, `"tags":{"a":"b","c":"d"}`).reconciled()
	l.cloud.Write("initial.json", strings.NewReplacer(`"size":3`, `"size":8`, `"c":"d"`, `"c":"e"`).Replace(o.resource()))
	o.edit("note: text")
	o.holds(`"note":"text"`, `"size":8`, `"tags":{"a":"b","c":"e"}`).reconciled().expect(1, 1, 0)
}

func testSecrets(t *testing.T, l lab) {
	o := l.object(t, "Vault", "guarded").make("passwordSecretRef: {name: guard, key: password}", "writeConnectionSecretToRef: {name: guarded}")
	o.says("spec.forProvider.passwordSecretRef", "the Secret default/guard", "not found")
	input := l.secretNamed(t, "guard").create("stringData: {password: first-password}")
	o.holds(`"password":"first-password"`).ready()
	input.patch("stringData: {password: second-password}")
	o.holds(`"password":"second-password"`).reconciled().expect(1, 1, 0)
	token := l.secretData(t, "guarded")["attribute.token"]
	o.holds(`"token":"` + token + `"`)

	// This is what kubectl replace does.
	o.patch("metadata: {annotations: null}").has("metadata.annotations", "kindgen/record", externalName).edit("note: text")
	o.holds(`"note":"text"`, `"token":"`+token+`"`).reconciled().expect(1, 2, 0)

	// Both Secrets come back, whole.
	l.secretNamed(t, "guarded").delete()
	l.stateSecrets(o)[0].delete()
	eventually(t, func() string {
		return lacking(fmt.Sprint(len(l.stateSecrets(o)), l.secretData(t, "guarded")), "1 map[attribute.token:"+token)
	})
	o.delete().gone()
	fixture.Equal(t, "state Secrets after the delete", len(l.stateSecrets(o)), 0)
	fixture.Equal(t, "updates without the private data", len(o.calls("no-receipt")), 0)

	fixture.Equal(t, "state Secrets of a plain object", len(l.stateSecrets(l.object(t, "Thing", "plain").make("note: text, peerIds: []").ready())), 0)
	fixture.Equal(t, "state Secrets of a plain SDKv2 object", len(l.stateSecrets(l.object(t, "Legacy", "plain-too").make("row: [{key: k}]").ready())), 0)
	fixture.Equal(t, "where a cluster-scoped object's is", l.stateSecrets(l.object(t, "Safe", "wide").make("").ready())[0].namespace, "kube-system")
}

func testDeletion(t *testing.T, l lab) {
	input := l.secretNamed(t, "brief").create("stringData: {password: first-password, pin: '1234'}")
	o := l.object(t, "Vault", "orphaned").make("passwordSecretRef: {name: brief, key: password}, pinWoSecretRef: {name: brief, key: pin}").holds(`"pin":"1234"`)
	o.ready()
	input.delete()
	o.says("the Secret default/brief", "not found").delete().gone()
	o.expect(1, 0, 1)

	l.cloud.Write("doomed.json", `{"id":"doomed","name":"doomed"}`)
	doomed := l.object(t, "Thing", "doomed")
	doomed.create(named("doomed") + "spec: {managementPolicies: [Observe, Delete], forProvider: {}}").ready().delete().gone()
	doomed.expect(0, 0, 1)

	// An SDKv2 provider finds its timeouts in the private data.
	legacy := l.object(t, "Legacy", "timed").make("")
	legacy.ready().delete().gone()
	fixture.Equal(t, "the time for the delete", legacy.calls("delete-within")[0][3], "[3m0s]\n")

	stubborn := l.object(t, "Thing", "stubborn").fault("delete", "fail").make("")
	stubborn.ready().delete().says("delete failed", "refused")
	stubborn.fault("delete", "").gone()
	fixture.Equal(t, "what is left", stubborn.made(), nil)

	l.object(t, "Thing", "never").make("", "providerConfigRef: {kind: ProviderConfig, name: none}").says("ProviderConfig none").delete().gone()
}

func testReplacement(t *testing.T, l lab) {
	for kind, name := range map[string]string{"Thing": "moved", "Legacy": "moved-too"} {
		o := l.object(t, kind, name).make("zone: a").reconciled()
		o.edit("zone: b").says("Ready=True", "Synced=False", "a change to spec.forProvider.zone needs", "kindgen/allow-replace")
		o.expect(1, 0, 0)
		o.annotate("kindgen/allow-replace", "'true'")
		o.holds(`"zone":"b"`).reconciled().expect(2, 0, 1)
		fixture.Equal(t, "the resources", o.made(), []string{o.annotation(externalName)})
	}
	kept := l.object(t, "Thing", "kept").make("zone: a", "managementPolicies: [Observe, Create, Update]")
	kept.ready().annotate("kindgen/allow-replace", "'true'").edit("zone: b").says("spec.managementPolicies do not allow")
	kept.expect(1, 0, 0)
}

func testErrors(t *testing.T, l lab) {
	l.object(t, "Thing", "invalid").make("rules: [{port: 1}, {port: 2, ipVersion: v5}]").says("spec.forProvider.rules[1].ipVersion: Bad version")
	l.secretNamed(t, "loud").create("stringData: {password: first-password}")
	l.object(t, "Vault", "refused").fault("create", "fail").make("passwordSecretRef: {name: loud, key: password}").
		says("lab.example.com:8443 refused", "password:(secret)", "the holder of (secret)")

	settings := l.secretNamed(t, "typo").create(`stringData: {settings: '{"dir": "x", "hots": "first-password"}'}`)
	l.handle(t, "lab.example.com/v1beta1", "ProviderConfig", "typo").create("spec: {credentials: {secretRef: {name: typo, key: settings}}}")
	o := l.object(t, "Thing", "misconfigured").make("", "providerConfigRef: {kind: ProviderConfig, name: typo}")
	o.says("ProviderConfig typo: the setting hots: the plugin has no such field")
	settings.patch("stringData: {settings: 'first-password'}")
	o.says(`key "settings" of the Secret default/typo does not hold a JSON object`)
	settings.patch("stringData: {settings: '" + l.settings("one") + "'}")
	first := o.called("create", 1)
	o.ready()

	// New credentials get a new process, and the old one ends.
	settings.patch("stringData: {settings: '" + l.settings("two") + "'}")
	ended(t, first)
	o.reconciled()
}

func testExternalNames(t *testing.T, l lab) {
	o := l.object(t, "Thing", "renamed").make("note: text").reconciled()
	id := o.annotation(externalName)
	o.annotate(externalName, "nothing").says(fmt.Sprintf(`was changed from %q to "nothing": there is no such resource`, id))
	fixture.Equal(t, "the annotation", o.annotation(externalName), "nothing")
	o.annotate(externalName, "null").ready().has("metadata.annotations", id)

	l.cloud.Write("another.json", `{"id":"another","name":"renamed","note":"theirs","peer_id":"p"}`)
	o.annotate(externalName, "another").has("status.atProvider.id", "another")
	o.holds(`"note":"text"`, `"peer_id":"p"`).reconciled().expect(1, 1, 0)

	// The import of this name finds nothing, and a read with spec's values does. After an edit, that would hide a mistake.
	l.cloud.Write("sought.json", `{"id":"sought","name":"sought","note":"theirs","size":1}`)
	sought := l.object(t, "Thing", "sought")
	sought.create(named("by-name")+"spec: {forProvider: {name: sought}}").has("status.atProvider.note", "theirs").reconciled().expect(0, 0, 0)
	sought.annotate(externalName, "by-name").says("there is no such resource")

	// A manifest that is applied again has the name that its resource was imported by.
	l.cloud.Write("aliased.json", `{"id":"aliased","name":"aliased","size":1}`)
	aliased := l.object(t, "Thing", "aliased")
	aliased.create(named("alias/aliased")+"spec: {forProvider: {name: aliased, note: text}}").has("metadata.annotations", `"aliased"`).holds(`"note":"text"`).reconciled()
	aliased.patch(named("alias/aliased") + "spec: {forProvider: {note: null}}").holds(`"note":null`)

	// The annotation fills the name, which the plugin requires.
	filled := l.object(t, "Legacy", "filled")
	filled.create(named("filled") + "spec: {forProvider: {}}")
	filled.reconciled().expect(1, 0, 0)
	l.cloud.Write("refilled.json", strings.ReplaceAll(filled.resource(), "filled", "refilled"))
	filled.annotate(externalName, "refilled").has("status.atProvider.name", "refilled").ready()

	// A copy of an object has its annotations, and is an import all the same.
	copied := l.object(t, "Thing", "copied")
	copied.create("metadata: {annotations: " + o.get("metadata.annotations") + "}, spec: {managementPolicies: [Observe, Update], forProvider: {name: renamed}}").ready()
	o.reconciled().expect(1, 1, 0)
	l.object(t, "Legacy", "unfilled").create("spec: {forProvider: {}}").says("spec.forProvider.name: Missing required argument")
}

func testFailedCreates(t *testing.T, l lab) {
	half := l.object(t, "Vault", "half").fault("create", "half").fault("update", "fail").make("note: text")
	half.says("update failed", "Ready=False")
	half.fault("update", "").holds(`"note":"text"`).reconciled().expect(1, 1, 0)

	// After a failure an SDKv2 provider reports the new password, which it cannot read back, as if it had been set.
	input := l.secretNamed(t, "doubted").create("stringData: {password: first-password}")
	legacy := l.object(t, "Legacy", "doubted").fault("create", "half").make("passwordSecretRef: {name: doubted, key: password}")
	legacy.holds(`"password":"first-password"`).reconciled().expect(1, 1, 0)
	legacy.fault("update", "fail")
	input.patch("stringData: {password: second-password}")
	legacy.called("refuse", 1)
	legacy.fault("update", "").holds(`"password":"second-password"`)

	refused := l.object(t, "Thing", "retried").fault("create", "fail").make("")
	refused.called("refuse", 2)
	refused.fault("create", "").reconciled().expect(1, 0, 0)

	for fault, cause := range map[string]string{"timeout": "timeout while waiting", "crash": "panic: out of luck"} {
		o := l.object(t, "Thing", fault).fault("create", fault).make("")
		o.says("StateKnown=False CreateUnanswered", cause, "cannot determine creation result")
		o.fault("create", "").edit("note: text").says("Synced=False")
		o.annotate(externalName, o.made()[0]).annotate(createPending, "null").says("StateKnown=True")
		o.holds(`"note":"text"`).reconciled().expect(1, 1, 0)
	}
}

func testSlowCreate(t *testing.T, l lab) {
	// The provider has 200 workers for each kind here, so TestLimits is what shows that these hold none.
	o := l.object(t, "Thing", "slow").fault("create", "hang").make("note: first")
	o.says("Ready=False Creating").called("create", 1)
	l.object(t, "Thing", "quick").make("").ready()
	o.edit("note: second").annotate("edited", "meanwhile")
	o.fault("create", "").holds(`"note":"second"`).reconciled().expect(1, 1, 0)
	fixture.Equal(t, "the annotation", o.annotation("edited"), "meanwhile")

	deleted := l.object(t, "Thing", "regretted").fault("create", "hang").make("")
	deleted.called("create", 1)
	deleted.delete()
	deleted.fault("create", "").gone()
	deleted.expect(1, 0, 1)
}

func testVanished(t *testing.T, l lab) {
	o := l.object(t, "Vault", "vanished").make("", "writeConnectionSecretToRef: {name: vanished}").reconciled()
	id := o.annotation(externalName)
	Must(t, os.Remove(l.cloud.Path(id+".json")))
	o.annotate("test/nudge", "now")
	o.called("create", 2)
	o.reconciled().expect(2, 0, 0)
	fixture.Equal(t, "the resources", o.made(), []string{o.annotation(externalName)})
	o.holds(`"token":"` + l.secretData(t, "vanished")["attribute.token"] + `"`)
}
