package provider

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// These are format 1 as it was first written. Every later release must read them.
const (
	firstRecord = `{"format":1,"owner":"u","name":"n","schemaVersion":2,"private":"null","secretNamespace":"ns","hidden":["token"],"lost":["key"],"assumed":true,` +
		`"applied":{":name":["a"]},"tried":{"rules:port":["b"]},"imported":true,"lateInitialized":true,"references":{"peerId":["c"]}}`
	firstState = `{"format":1,"owner":"u","name":"n","schemaVersion":2,"attributes":{"id":"n"},"private":"e30="}`
)

func TestFormat1(t *testing.T) {
	t.Parallel()
	o := &metav1.ObjectMeta{UID: "u", Annotations: map[string]string{"kindgen/record": firstRecord}}
	rec, err := recordOf(o)
	fixture.Must(t, err)
	rec.writeTo(o)
	fixture.Equal(t, "the record", o.Annotations["kindgen/record"], firstRecord)

	var state savedState
	fixture.Must(t, plan.Unmarshal([]byte(firstState), &state))
	unpacked, err := unpack(state.pack())
	fixture.Must(t, err)
	fixture.Equal(t, "the state", text(unpacked), firstState)

	// A digest that changed would make every item look edited, and another name would lose every Secret.
	schema := (&plan.Field{}).Nest(plan.Single, []*plan.Field{{Name: "name", Type: cty.String}})
	fixture.Equal(t, "the digests", fmt.Sprint(schema.Stated(cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("n")})), digestOf(map[string]any{"name": "n"})), "map[:name:[Gc_WesHT]]98a370e0")
	fixture.Equal(t, "the Secret's name", stateSecretName(Kind{Group: "g", Name: "K"}, "n"), "n-state-f6f2f2a372")
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"": "damaged", "{}": "damaged", `{"format":1,"name":5}`: "damaged", `{"format":2}`: "newer provider"} {
		_, err := recordOf(&metav1.ObjectMeta{Annotations: map[string]string{recordAnnotation: text}})
		fixture.Contains(t, fmt.Sprint(err), recordAnnotation, want)
	}
	for want, packed := range map[string][]byte{"damaged": []byte(firstState), "newer provider": (&savedState{Format: 2}).pack()} {
		_, err := unpack(packed)
		fixture.Contains(t, fmt.Sprint(err), want)
	}
}

func TestOnlyTheSDKsOwnPrivateDataGoesInTheRecord(t *testing.T) {
	t.Parallel()
	for private, want := range map[string]bool{
		"": true, "null": true, `{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":6e10},"schema_version":"1"}`: true,
		`{"schema_version":"hunter2"}`: false, `{"token":"aGk="}`: false, "\x00": false,
	} {
		fixture.Equal(t, private, isBookkeeping([]byte(private)), want)
	}
}

func TestSettingsAsUsersSaveThem(t *testing.T) {
	t.Parallel()
	const plain = "{\r\n\"port\": 9007199254740993}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	fixture.Must(t, err)
	for _, content := range []string{plain, "\ufeff" + plain, wide} {
		settings, _ := parseSettings([]byte(content))
		fixture.Equal(t, "the settings", text(settings), `{"port":9007199254740993}`)
	}
	for _, content := range []string{"", "null", "[]", "port = 1", "{} {}"} {
		if _, ok := parseSettings([]byte(content)); ok {
			t.Errorf("%q is taken for settings", content)
		}
	}
}

func TestRedactionHidesSecretsAndNotAddresses(t *testing.T) {
	t.Parallel()
	schema := (&plan.Field{}).Nest(plan.Single, []*plan.Field{{Name: "tenant", Type: cty.String, Sensitive: true}})
	var secrets secretTexts
	secrets.addSettings(schema, "", map[string]any{
		"host": "db.example.com", "port": "5432", "username": "admin", "tenant": "marked", "api_key": "un\"marked<", "pat": "odd name",
		"url": "https://user:in-url@api.example.com/v1", "endpoints": []any{map[string]any{"s3": "s3.example.com"}}, "webhook_url": "https://hook/x",
		"cluster": map[string]any{"token": "nested\n"}, "pin": "123",
	})
	cause := errors.New(`db.example.com:5432 admin marked "un\"marked<" "un\"marked\u003c" odd+name https://user:in-url@api.example.com/v1 s3.example.com https://hook/x nested 123`)
	err := secrets.redact(cause)
	fixture.Equal(t, "the error", err.Error(), `db.example.com:5432 admin (secret) "(secret)" "(secret)" (secret) https://(secret)@api.example.com/v1 s3.example.com (secret) (secret) 123`)
	fixture.Equal(t, "whether it has its cause", errors.Is(err, cause), true)
}

func TestErrorsAreLocated(t *testing.T) {
	t.Parallel()
	path := cty.GetAttrPath("rule").IndexInt(1).IndexString("k")
	schema := (&plan.Field{}).Nest(plan.Single, []*plan.Field{{Name: "rule", Type: cty.String}})
	for err, want := range map[error]string{
		fmt.Errorf("%w", plugin.Problems{{Text: "timeout: soon"}, {Text: `"rule.0": odd`}, {Text: "expected rule to be"}}): `rule/0: "rule.0": odd; rule: expected rule to be; timeout: soon`,
		fmt.Errorf("planning: %w", plugin.Problems{{Text: "bad", Path: path}, {Text: "worse"}}):                            "planning: rule/1/k: bad; worse",
		fmt.Errorf("%w", path.NewErrorf("odd")): "rule/1/k: odd", errors.New("plain"): "plain",
	} {
		fixture.Equal(t, "the error", locate(err, schema, func(steps []string) string { return strings.Join(steps, "/") }).Error(), want)
	}
}

func TestWhichFailedCreatesMayHaveHappened(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"timeout while waiting for state to become 'ACTIVE'": true, `Post "https://x": context deadline exceeded`: true, "504 Gateway Timeout": true,
		"read tcp 10.0.0.1:1->10.0.0.2:2: i/o timeout": true, `Post "https://x": EOF`: true, "read: connection reset by peer": true,
		"dial tcp 10.0.0.2:2: i/o timeout": false, "invalid value for timeout": false, "409 already exists": false,
	} {
		fixture.Equal(t, text, mayHaveHappened(plugin.Problems{{Text: text}}), want)
	}
}

func TestWhichEditsNeedAReconcile(t *testing.T) {
	t.Parallel()
	const pending = meta.AnnotationKeyExternalCreatePending
	was := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1", Annotations: map[string]string{pending: "2020-01-01T00:00:00Z"}}}
	for name, c := range map[string]struct {
		edit func(*metav1.ObjectMeta)
		want bool
	}{
		"status":     {func(*metav1.ObjectMeta) {}, false},
		"the record": {func(o *metav1.ObjectMeta) { o.Annotations[recordAnnotation] = "{}" }, false},
		"a failed create": {func(o *metav1.ObjectMeta) {
			o.Annotations[meta.AnnotationKeyExternalCreateFailed] = "2020-01-01T00:00:01Z"
		}, false},
		"no longer pending": {func(o *metav1.ObjectMeta) { delete(o.Annotations, pending) }, true},
		"the external name": {func(o *metav1.ObjectMeta) { meta.SetExternalName(o, "x") }, true},
		"spec":              {func(o *metav1.ObjectMeta) { o.Generation++ }, true},
		"--sync":            {func(o *metav1.ObjectMeta) { o.ResourceVersion = "1" }, true},
	} {
		now := was.DeepCopy()
		now.ResourceVersion = "2"
		c.edit(&now.ObjectMeta)
		fixture.Equal(t, name, needsReconcile(event.UpdateEvent{ObjectOld: was, ObjectNew: now}), c.want)
	}
}

func TestAPanicInAHookIsAnError(t *testing.T) {
	t.Parallel()
	o := newOptions(Program{Kinds: []Kind{{Resource: "a"}}, Hooks: []func(*Options){func(o *Options) {
		o.Resources["a"].ConnectionDetails = func(map[string]any) (map[string][]byte, error) { panic("hunter2") }
		o.Resources["a"].ExternalName.FromState = func(state map[string]any) (string, error) { return state["id"].(string), nil }
	}}})
	_, err := o.Resources["a"].ConnectionDetails(nil)
	fixture.Equal(t, "the error", fmt.Sprint(err), "panic: a string")
	_, err = o.Resources["a"].ExternalName.FromState(nil)
	fixture.Contains(t, fmt.Sprint(err), "panic: interface conversion")
}

func TestThePluginFlag(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "a=b")
	fixture.Must(t, os.WriteFile(file, nil, 0o700))
	find := func(all sources, args ...string) string {
		var f flags
		set := flag.NewFlagSet("", flag.ContinueOnError)
		f.define(set)
		fixture.Must(t, set.Parse(append(args, "--terraform=installer")))
		defer all.removeDownloads()
		err := all.find(t.Context(), &f)
		return fmt.Sprint(all["one"].File, " ", err)
	}
	fixture.Equal(t, "for one", find(sources{"one": {}}, "--plugin", file), file+" <nil>")
	fixture.Contains(t, find(sources{"one": {}, "two": {}}, "--plugin", "one="+file), file+` exec: "installer"`)
	fixture.Contains(t, find(sources{"one": {}, "two": {}}, "--plugin", file), "NAME is one of one, two")
	fixture.Contains(t, find(sources{"one": {}}, "--plugin", file+"x"), "--plugin", file+"x")
}

func TestJitterIsAPartOfEachInterval(t *testing.T) {
	t.Parallel()
	seen := map[time.Duration]bool{}
	for range 1000 {
		interval := jittered(nil, time.Second)
		if seen[interval] = true; interval < 950*time.Millisecond || interval > 1050*time.Millisecond {
			t.Fatalf("a second becomes %s", interval)
		}
	}
	fixture.Equal(t, "whether they vary", len(seen) > 900, true)
}

func TestEachSelectorHasALease(t *testing.T) {
	t.Parallel()
	lease := func(args ...string) string {
		var f flags
		set := flag.NewFlagSet("", flag.ContinueOnError)
		f.define(set)
		fixture.Must(t, set.Parse(args))
		return f.leaseName("provider-acme")
	}
	// Two releases run side by side during an upgrade, so these must not change.
	fixture.Equal(t, "with none", lease()+" "+lease("--selector="), "crossplane-leader-election-provider-acme crossplane-leader-election-provider-acme")
	fixture.Equal(t, "with one", lease("--selector=shard=a"), "crossplane-leader-election-provider-acme-3d8dfb268d")
	fixture.Equal(t, "in another order", lease("--selector=a=b, c in (e,d)"), lease("--selector=c in (d,e),a=b"))
}

func TestTheExternalNameThatIsAPartOfTheID(t *testing.T) {
	for _, c := range [][3]string{
		{"{external_name}", "a/b", "a/b"},
		{"projects/{project}/disks/{external_name}", "projects/p/disks/d", "d"},
		{"{external_name}:{zone}", "d:z", "d"},
		{"{a}/{b}/{external_name}", "a/b/d", "d"},
		{"/Groups/{a}/{external_name}/(x)", "/groups/a/d/(x)", "d"},
		{"disks/{external_name}", "another form", "another form"},
	} {
		name, err := Kind{NameAttribute: "id", ObjectName: true, ImportID: c[0]}.externalName().FromState(map[string]any{"id": c[1]})
		fixture.Must(t, err)
		fixture.Equal(t, "the name in "+c[1], name, c[2])
	}
	name, _ := Kind{NameAttribute: "id", ImportID: "disks/{external_name}"}.externalName().FromState(map[string]any{"id": "disks/d"})
	fixture.Equal(t, "the name that is no object's", name, "disks/d")
}
