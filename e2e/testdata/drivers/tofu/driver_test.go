// Package driver takes objects through OpenTofu and back, as a controller would.
package driver

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	k8s "example.com/demo/apis/k8s/v1alpha1"
	local "example.com/demo/apis/local/v1alpha1"
	random "example.com/demo/apis/random/v1alpha1"
	tls "example.com/demo/apis/tls/v1alpha1"
	"example.com/demo/client/clientset/versioned"
	"github.com/kindgen/kindgen/e2e/roundtrip"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// workspace is a folder with one resource.
type workspace struct {
	t   *testing.T
	dir string
}

func (w workspace) tofu(args ...string) []byte {
	w.t.Helper()
	cmd := exec.Command("tofu", append([]string{"-chdir=" + w.dir}, args...)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return out
}

var stored = map[string][]byte{}

func newWorkspace(t *testing.T, object roundtrip.Terraformed) workspace {
	w := workspace{t, t.TempDir()}
	file := must(object.TerraformJSON("it", func(string, string) (map[string][]byte, error) { return stored, nil }))
	must(0, os.WriteFile(filepath.Join(w.dir, "main.tf.json"), file, 0o600))
	w.tofu("init", "-plugin-dir="+os.Getenv("KINDGEN_TEST_MIRROR"))
	return w
}

// apply creates the resource, fills the object's status, and returns all of the resource's values.
func apply(t *testing.T, object roundtrip.Terraformed) map[string]any {
	w := newWorkspace(t, object)
	w.tofu("apply", "-auto-approve")
	var state struct {
		Values struct {
			Module struct {
				Resources []struct{ Values map[string]any }
			} `json:"root_module"`
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(w.tofu("show", "-json")))
	decoder.UseNumber()
	must(0, decoder.Decode(&state))
	values := state.Values.Module.Resources[0].Values
	must(0, object.FromTerraform(values))
	w.tofu("plan", "-detailed-exitcode")
	return values
}

var (
	client  = versioned.NewForConfigOrDie(must(roundtrip.Config()))
	named   = metav1.ObjectMeta{Name: "it"}
	created = metav1.CreateOptions{FieldValidation: "Strict"}
	updated = metav1.UpdateOptions{FieldValidation: "Strict"}
)

func TestTLS(t *testing.T) {
	keys, certs := client.TlsV1alpha1().PrivateKeys("default"), client.TlsV1alpha1().SelfSignedCerts("default")
	key := must(keys.Create(t.Context(), &tls.PrivateKey{ObjectMeta: named, Spec: tls.PrivateKeySpec{
		ForProvider: tls.PrivateKeyParameters{Algorithm: new("ED25519")},
	}}, created))
	private := apply(t, key)["private_key_pem"].(string)
	key = must(keys.UpdateStatus(t.Context(), key, updated))

	stored["pem"] = []byte(private)
	cert := must(certs.Create(t.Context(), &tls.SelfSignedCert{ObjectMeta: named, Spec: tls.SelfSignedCertSpec{ForProvider: tls.SelfSignedCertParameters{
		PrivateKeyPEMSecretRef: &tls.SecretKeyRef{Name: "key", Key: "pem"}, ValidityPeriodHours: new(int32(12)),
		AllowedUses: []string{"server_auth"}, Subject: &tls.SelfSignedCertSubject{CommonName: new("example.com")},
	}}}, created))
	apply(t, cert)
	cert = must(certs.UpdateStatus(t.Context(), cert, updated))

	status := string(must(json.Marshal(key.Status))) + string(must(json.Marshal(cert.Status)))
	for text, want := range map[string]bool{
		"BEGIN PUBLIC KEY": true, "BEGIN CERTIFICATE": true, `"commonName":"example.com"`: true, `"validityPeriodHours":12`: true, "PRIVATE KEY": false,
	} {
		if strings.Contains(status, text) != want {
			t.Errorf("%q, want %t: %s", text, want, status)
		}
	}
}

const template = `${file("x")} %{ if true }$${a}$$${b}%%{`

func TestRandom(t *testing.T) {
	const large = 1<<53 + 1
	integers := client.RandomV1alpha1().Integers("default")
	n := must(integers.Create(t.Context(), &random.Integer{ObjectMeta: named, Spec: random.IntegerSpec{ForProvider: random.IntegerParameters{
		Min: new(int64(large)), Max: new(int64(large)), Keepers: map[string]string{template: template},
	}}}, created))
	apply(t, n)
	if got := must(integers.UpdateStatus(t.Context(), n, updated)).Status.AtProvider; *got.Result != large || got.Keepers[template] != template {
		t.Errorf("got %d and %q", *got.Result, got.Keepers)
	}
}

func TestLocal(t *testing.T) {
	files, name := client.LocalV1alpha1().Files("default"), filepath.Join(t.TempDir(), "out")
	file := must(files.Create(t.Context(), &local.File{ObjectMeta: named, Spec: local.FileSpec{
		ForProvider: local.FileParameters{Filename: &name, Content: new(template)},
	}}, created))
	apply(t, file)
	if got := must(files.UpdateStatus(t.Context(), file, updated)).Status.AtProvider; *got.Content != template || string(must(os.ReadFile(name))) != template {
		t.Errorf("status has %q, and the file %q", *got.Content, must(os.ReadFile(name)))
	}
}

func TestIngress(t *testing.T) {
	var ingress k8s.IngressV1
	must(0, json.Unmarshal([]byte(`{"metadata":{"name":"web"},"spec":{"defaultBackend":{"service":{"name":"a","port":{"number":80}}},
		"rule":[{"http":{"path":[{"path":"/","backend":{"service":{"name":"b","port":{"name":"http"}}}}]}}]}}`), &ingress.Spec.ForProvider))
	w := newWorkspace(t, &ingress)
	w.tofu("validate")
	if file := must(os.ReadFile(filepath.Join(w.dir, "main.tf.json"))); bytes.Count(file, []byte(`backend": [`)) != 2 {
		t.Errorf("a backend is missing: %s", file)
	}
}
