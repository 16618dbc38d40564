package terraform

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestArgumentsAreNoTemplates(t *testing.T) {
	t.Parallel()
	o, _ := objectOf(`{"tags":{"a":"${a}"},"pinSecretRef":{"name":"vault","key":"text"}}`, `{"zone":"z"}`, `{}`)
	var seen []string
	arguments, err := o.(Object).Arguments(true, true, false, secrets, func(text string) { seen = append(seen, text) })
	expect(t, arguments, err, `{"pin":"hunter2","tags":{"a":"${a}"},"zone":"z"}`)
	expect(t, seen, nil, `["hunter2"]`)
}

func TestAnOptionalSecretMayBeMissingButNotUnreadable(t *testing.T) {
	t.Parallel()
	o, _ := objectOf(`{"pinSecretRef":{"name":"vault","key":"text"}}`, `{}`, `{}`)
	arguments, err := o.(Object).Arguments(true, false, true, func(string, string) (map[string][]byte, error) { return nil, nil }, nil)
	expect(t, arguments, err, `{}`)
	_, err = o.(Object).Arguments(true, false, true, func(string, string) (map[string][]byte, error) { return nil, errors.New("forbidden") }, nil)
	expect(t, fmt.Sprint(err), nil, `"spec.forProvider.pinSecretRef (pin): reading the Secret home/vault: forbidden"`)
}

func TestConnectionDetailsRestoreAState(t *testing.T) {
	t.Parallel()
	state, _ := decode([]byte(`{"body":{"value":1},"disks":[{"key":"k0"}]}`))
	status, _ := decode([]byte(`{"body":{"value":1},"disks":[{}]}`))
	thing.Restore(status.(object), thing.ConnectionDetails(state.(object)))
	expect(t, status, nil, `{"body":{"value":1},"disks":[{"key":"k0"}]}`)
}

func TestPathsAsSpecHasThem(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		"disk 0 key": ".disk.keySecretRef", "disks 2 size": ".disks[2].size", "disks size": ".disks[*].size", "disks": ".disks",
		"tags a.b": `.tags["a.b"]`, "pin inside": ".pinSecretRef", "body a 0": ".body", "omitted": ".omitted",
	} {
		if got := thing.SpecPath(strings.Fields(path)); got != "spec.forProvider"+want {
			t.Errorf("%s is %s", path, got)
		}
	}
	for path, want := range map[string]string{"zone": "true true false", "policy": "true true true", "disks key": "true false true", "disks omitted": "false false false", "body a": "true true false"} {
		if got := fmt.Sprint(thing.Describe(strings.Fields(path))); got != want {
			t.Errorf("%s is described as %s", path, got)
		}
	}
}

// The keys are those that upjet's GetSensitiveAttributes gives.
func TestConnectionDetailsAsUpjetHasThem(t *testing.T) {
	t.Parallel()
	secret := func(name string, via ...Op) Row {
		return Row{Name: name, JSON: name, Via: via, Form: String, Hidden: true}
	}
	k := &Kind{FromUpjet: true, Tables: []Table{
		{Name: "top", Rows: []Row{
			secret("password", SecretKey), secret("tokens", List, SecretKey), secret("headers", SecretData), {Name: "login", JSON: "login", Via: []Op{InList}, Table: "login"},
		}},
		{Name: "login", Rows: []Row{secret("key", SecretKey)}},
	}}
	const whole = `{"headers":{"a.b":"h"},"login":[{"key":"k"}],"password":"p","tokens":["t0","t1"]}`
	state, _ := decode([]byte(whole))
	details := k.ConnectionDetails(state.(object))
	expect(t, fmt.Sprintf("%s", details), nil, `"map[attribute.header.a.b:h attribute.login.0.key:k attribute.password:p attribute.token.0:t0 attribute.token.1:t1]"`)
	status := object{"login": []any{object{}}}
	k.Restore(status, details)
	expect(t, status, nil, whole)

	// upjet's Go types write a required reference that is not set as one with no name.
	unnamed, named := object{"name": "", "key": ""}, object{"name": "vault", "key": "text"}
	o := NewObject(k, &metav1.ObjectMeta{Namespace: "home"}, &object{"password": unnamed, "login": object{"key": unnamed}}, &object{"password": named}, &object{})
	arguments, err := o.(Object).Arguments(true, true, false, secrets, func(string) {})
	expect(t, arguments, err, `{"login":[{}],"password":"hunter2"}`)

	// In initProvider a secret map or list holds any text. That must not lead to another namespace.
	var read []string
	spy := func(namespace, name string) (map[string][]byte, error) {
		read = append(read, namespace+"/"+name)
		return secrets(namespace, name)
	}
	initially := func(parameters object) error {
		_, err := NewObject(k, &metav1.ObjectMeta{Namespace: "home"}, &object{}, &parameters, &object{}).(Object).Arguments(true, true, false, spy, func(string) {})
		return err
	}
	_ = initially(object{"headers": object{"name": "vault", "namespace": "other"}}) // only what it reads matters
	expect(t, read, nil, `["home/vault"]`)
	if err := initially(object{"tokens": []any{"text"}}); err == nil || !strings.Contains(err.Error(), "give them in spec.forProvider") {
		t.Errorf("a list of text gave %v", err)
	}
}
