package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"golang.org/x/crypto/openpgp"       //nolint:staticcheck // It signs with a key that lasts for one test.
	"golang.org/x/crypto/openpgp/armor" //nolint:staticcheck // As above.

	. "github.com/kindgen/kindgen/internal/testkit"
)

// serveAcme runs a registry on loopback, from which tofu gets example.com/acme/acme 1.0.0. Each folder in releases is named
// after an architecture, and holds that one's release. It returns the variable that leads tofu there.
func serveAcme(t *testing.T, releases Project) string {
	t.Helper()
	files := map[string][]byte{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text, ok := files[r.URL.Path]; ok {
			_, _ = w.Write(text) // tofu reports a short answer
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	type object = map[string]any
	serveJSON := func(path string, value object) {
		text, err := json.Marshal(value)
		Must(t, err)
		files["/acme/acme/"+path] = text
	}
	signer, err := openpgp.NewEntity("acme", "", "", nil)
	Must(t, err)
	var key bytes.Buffer
	armored, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	Must(t, err)
	Must(t, errors.Join(signer.Serialize(armored), armored.Close()))

	var platforms []object
	for _, architecture := range releases.Glob("*") {
		var packed, signature bytes.Buffer
		archive := zip.NewWriter(&packed)
		Must(t, errors.Join(archive.AddFS(os.DirFS(releases.Path(architecture))), archive.Close()))
		name, sum := "terraform-provider-acme_1.0.0_linux_"+architecture+".zip", fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))
		sums := []byte(sum + "  " + name + "\n")
		Must(t, openpgp.DetachSign(&signature, signer, bytes.NewReader(sums), nil))
		files["/"+name], files["/"+name+".sums"], files["/"+name+".sig"] = packed.Bytes(), sums, signature.Bytes()
		serveJSON("1.0.0/download/linux/"+architecture, object{
			"protocols": []string{"6.0"}, "os": "linux", "arch": architecture, "filename": name, "shasum": sum,
			"download_url": server.URL + "/" + name, "shasums_url": server.URL + "/" + name + ".sums", "shasums_signature_url": server.URL + "/" + name + ".sig",
			"signing_keys": object{"gpg_public_keys": []object{{"ascii_armor": key.String()}}},
		})
		platforms = append(platforms, object{"os": "linux", "arch": architecture})
	}
	serveJSON("versions", object{"versions": []object{{"version": "1.0.0", "protocols": []string{"6.0"}, "platforms": platforms}}})
	settings := Project{T: t, Dir: t.TempDir()}
	settings.Write("tofurc", fmt.Sprintf("host \"example.com\" {\n  services = { \"providers.v1\" = %q }\n}\n", server.URL+"/"))
	return "TF_CLI_CONFIG_FILE=" + settings.Path("tofurc")
}

// releaseAcme builds a program as providers are released, into a folder for serveAcme.
func releaseAcme(releases Project, architecture, program string) {
	releases.T.Helper()
	releases.Write(architecture+"/LICENSE.txt", "The terms of acme.\n")
	releases.Write(architecture+"/README.md", "Not for the image.\n")
	succeed(releases.T, userShell(checkout(releases.T, "."), `go build -trimpath -o "$OUT" `+program,
		"CGO_ENABLED=0", "GOARCH="+architecture, "OUT="+releases.Path(architecture+"/terraform-provider-acme_v1.0.0")))
}
