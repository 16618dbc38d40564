package xpkg_test

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/kindgen/kindgen/internal/cli/xpkg"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// request returns one whose provider and plugin are programs that do nothing.
func request(t *testing.T) xpkg.Request {
	t.Helper()
	dir := fixture.Folder(t, fixture.Files{
		"go.mod": "module example.com/demo\n", "cmd/main.go": "package main\nfunc main() {}\n",
		"release/license.md": "terms", "release/NOTICE": "notice", "release/licensed-users.csv": "",
	})
	plugin := xpkg.Plugin{Provider: model.Provider{Name: "acme"}, File: filepath.Join(dir, "release/plugin")}
	cmd := exec.CommandContext(t.Context(), "go", "-C", dir, "build", "-trimpath", "-o", plugin.File, "./cmd")
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return xpkg.Request{ModuleDir: dir, Command: "cmd", Architecture: runtime.GOARCH, Manifests: []byte("kind: Provider\n"), Plugins: []xpkg.Plugin{plugin}, Log: io.Discard}
}

// write builds a package, and returns its file and its image.
func write(t *testing.T, r xpkg.Request) (string, v1.Image) {
	t.Helper()
	var text bytes.Buffer
	_, err := xpkg.Write(t.Context(), &text, r)
	fixture.Must(t, err)
	name := filepath.Join(fixture.Folder(t, fixture.Files{"out": text.String()}), "out")
	image, err := tarball.ImageFromPath(name, nil)
	fixture.Must(t, err)
	fixture.Must(t, validate.Image(image))
	return name, image
}

// list returns a line with the name and the mode of each entry of an image, and the contents by name.
func list(t *testing.T, image v1.Image) (string, fixture.Files) {
	t.Helper()
	var lines []string
	contents := fixture.Files{}
	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			slices.Sort(lines)
			return strings.Join(lines, "\n") + "\n", contents
		}
		fixture.Must(t, err)
		text, err := io.ReadAll(archive)
		fixture.Must(t, err)
		lines, contents[header.Name] = append(lines, fmt.Sprintf("%s %o%s", header.Name, header.Mode, header.Linkname)), string(text)
	}
}

// saveBase writes an image of one layer, and returns its file.
func saveBase(t *testing.T, config v1.ConfigFile, entries ...tar.Header) string {
	t.Helper()
	var text bytes.Buffer
	archive := tar.NewWriter(&text)
	for _, header := range entries {
		fixture.Must(t, archive.WriteHeader(&header))
	}
	_ = archive.Close() // one test leaves out an entry's content
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text.Bytes())), nil })
	fixture.Must(t, err)
	image, err := mutate.ConfigFile(empty.Image, &config)
	fixture.Must(t, err)
	image, err = mutate.AppendLayers(image, layer)
	fixture.Must(t, err)
	name := filepath.Join(t.TempDir(), "base.tar")
	fixture.Must(t, tarball.WriteToFile(name, nil, image))
	return name
}

func TestWhatAPackageHolds(t *testing.T) {
	t.Parallel()
	r := request(t)
	first, image := write(t, r)
	entries, contents := list(t, image)
	fixture.Equal(t, "the entries", entries, `etc 755
etc/group 644
etc/passwd 644
etc/ssl 755
etc/ssl/certs 755
etc/ssl/certs/ca-certificates.crt 644
package.yaml 644
provider 755
provider/licenses 755
provider/licenses/terraform-provider-acme 755
provider/licenses/terraform-provider-acme/NOTICE 644
provider/licenses/terraform-provider-acme/license.md 644
provider/plugins 755
provider/plugins/terraform-provider-acme 755
provider/provider 755
tmp 1777
`)
	if text := contents["etc/ssl/certs/ca-certificates.crt"]; !x509.NewCertPool().AppendCertsFromPEM([]byte(text)) || strings.Count(text, "BEGIN") < 50 {
		t.Errorf("the certificates are %.300s", text)
	}
	if strings.Contains(contents["provider/provider"], r.ModuleDir) {
		t.Error("the provider tells its folder")
	}

	// On a package as the base, only the new package.yaml is marked, and a licence can be named.
	r.Base, r.Manifests, r.Plugins[0].Licenses = first, []byte("kind: Newer\n"), []string{filepath.Join(r.ModuleDir, "go.mod")}
	_, image = write(t, r)
	config, err := image.ConfigFile()
	fixture.Must(t, err)
	layers, err := image.Layers()
	fixture.Must(t, err)
	top, err := layers[len(layers)-1].Digest()
	fixture.Must(t, err)
	fixture.Equal(t, "the labels", config.Config.Labels, map[string]string{"io.crossplane.xpkg:" + top.String(): "base"})
	fixture.Equal(t, "the length of the history", len(config.History), len(layers))
	_, contents = list(t, image)
	fixture.Contains(t, contents["package.yaml"]+contents["provider/licenses/terraform-provider-acme/go.mod"], "Newer", "module")
}

func TestTheBaseKeepsWhatItHas(t *testing.T) {
	t.Parallel()
	r := request(t)
	r.Base = saveBase(t, v1.ConfigFile{OS: "linux", Architecture: r.Architecture, Config: v1.Config{
		Env: []string{"HOME=/root", "PATH=/bin"}, Cmd: []string{"bash"}, User: "root", Labels: map[string]string{"team": "a"},
	}},
		tar.Header{Name: "./etc/", Typeflag: tar.TypeDir, Mode: 0o711}, tar.Header{Name: "./etc/passwd", Mode: 0o444},
		tar.Header{Name: "etc/pki/bundle", Mode: 0o444}, tar.Header{Name: "etc/ssl/cert.pem", Typeflag: tar.TypeSymlink, Linkname: "../pki/bundle"},
		tar.Header{Name: "tmp", Typeflag: tar.TypeSymlink, Linkname: "/var/tmp"})
	_, image := write(t, r)
	entries, contents := list(t, image)
	fixture.Contains(t, entries, "etc 711\netc/group 644\netc/passwd 444\n", "\ntmp 0/var/tmp\nvar 755\nvar/tmp 1777\n")
	fixture.Equal(t, "our own certificates", contents["etc/ssl/certs/ca-certificates.crt"], "")
	config, err := image.ConfigFile()
	fixture.Must(t, err)
	got := config.Config
	fixture.Equal(t, "the settings", fmt.Sprint(got.Env, got.Cmd, got.User, " ", got.Labels["team"]), "[PATH=/bin HOME=/tmp USER=provider] []2000:2000 a")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	good := request(t)
	program, err := os.ReadFile(good.Plugins[0].File)
	fixture.Must(t, err)
	patched := func(at int, value byte) string {
		text := slices.Clone(program)
		text[at] = value
		return string(text)
	}
	dir := fixture.Folder(t, fixture.Files{
		"script": "#!/bin/sh\n", "part": string(program[:len(program)/4]), "freebsd": patched(7, 9), "riscv": patched(18, 243), "a/LICENSE": "", "b/LICENSE": "",
	})
	linux := v1.ConfigFile{OS: "linux", Architecture: good.Architecture}
	for want, change := range map[string]func(*xpkg.Request, *xpkg.Plugin){
		"script is not a whole program for Linux": func(_ *xpkg.Request, p *xpkg.Plugin) { p.File = dir + "/script" },
		"part is not a whole program for Linux":   func(_ *xpkg.Request, p *xpkg.Plugin) { p.File = dir + "/part" },
		"is built for FREEBSD on":                 func(_ *xpkg.Request, p *xpkg.Plugin) { p.File = dir + "/freebsd" },
		"is built for RISCV":                      func(_ *xpkg.Request, p *xpkg.Plugin) { p.File = dir + "/riscv" },
		"is not a plain file":                     func(_ *xpkg.Request, p *xpkg.Plugin) { p.File = dir },
		"the licence gone does not exist":         func(_ *xpkg.Request, p *xpkg.Plugin) { p.Licenses = []string{"gone"} },
		"are called LICENSE":                      func(_ *xpkg.Request, p *xpkg.Plugin) { p.Licenses = []string{dir + "/a/LICENSE", dir + "/b/LICENSE"} },
		"script is not an image":                  func(r *xpkg.Request, _ *xpkg.Plugin) { r.Base = dir + "/script" },
		"is for windows/arm": func(r *xpkg.Request, _ *xpkg.Plugin) {
			r.Base = saveBase(t, v1.ConfigFile{OS: "windows", Architecture: "arm"})
		},
		"has over 4 GiB": func(r *xpkg.Request, _ *xpkg.Plugin) {
			r.Base = saveBase(t, linux, tar.Header{Name: "a", Size: 5 << 30})
		},
		"unsafe tar path":                     func(r *xpkg.Request, _ *xpkg.Plugin) { r.Base = saveBase(t, linux, tar.Header{Name: "../a"}) },
		"Crossplane reads only the first 200": func(r *xpkg.Request, _ *xpkg.Plugin) { r.Manifests = make([]byte, 200<<20+1) },
		"the provider does not build":         func(r *xpkg.Request, _ *xpkg.Plugin) { r.Command = "release" },
	} {
		r := good
		r.Plugins = slices.Clone(r.Plugins)
		change(&r, &r.Plugins[0])
		_, err := xpkg.Write(t.Context(), io.Discard, r)
		fixture.Contains(t, fmt.Sprint(err), want)
	}
}
