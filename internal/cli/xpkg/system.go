package xpkg

import (
	"encoding/pem"
	"slices"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// The provider runs as the user that Crossplane gives its pods. Only tempPath is written to.
const userID, userName, tempPath = "2000", "provider", "/tmp"

// certificatePaths are where Go programs look for CA certificates on Linux, in their order.
var certificatePaths = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
	"/etc/pki/tls/cacert.pem", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/cert.pem",
}

// systemFiles returns what a plugin expects of any machine, and the base may lack.
func (b *base) systemFiles() []file {
	files := []file{{path: b.resolve(tempPath), mode: 0o1777, folder: true}}
	unlessThere := func(text []byte, paths ...string) {
		if !slices.ContainsFunc(paths, b.hasFile) {
			files = append(files, file{path: b.resolve(paths[0]), mode: 0o644, text: text})
		}
	}
	unlessThere([]byte("root:x:0:0::/:/sbin/nologin\n"+userName+":x:"+userID+":"+userID+"::"+tempPath+":/sbin/nologin\n"), "/etc/passwd")
	unlessThere([]byte("root:x:0:\n"+userName+":x:"+userID+":\n"), "/etc/group")
	unlessThere(certificates(), certificatePaths...)
	return files
}

// certificates returns Mozilla's CA certificates. A file cannot say that one is trusted only in part, so those are left out.
func certificates() (text []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}
