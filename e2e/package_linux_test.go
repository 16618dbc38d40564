package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	. "github.com/kindgen/kindgen/internal/testkit"
)

var printedDigest = regexp.MustCompile(`(?m)^sha256:[0-9a-f]{64}$`)

// packageAcme follows the docs in an empty folder, as far as provider.xpkg. It returns what that printed.
func packageAcme(p Project, registry string) string {
	// acme's ids are beyond what a float64 holds.
	const hint = `printf 'resource "acme_net_network" {\n  field "id" { type = int }\n}\n' >>gen.hcl; `
	script := strings.Replace(docScript(p.T.(*testing.T), "docs/package.md", "package-build"), "go generate", hint+"go generate", 1)
	return runAsUser(p, script, "PROVIDER=example.com/acme/acme@1.0.0", registry)
}

func readImage(t *testing.T, file string) v1.Image {
	t.Helper()
	image, err := tarball.ImageFromPath(file, nil)
	Must(t, err)
	return image
}

// refusesToPackage runs a script that must fail and write no package, and returns what it printed.
func refusesToPackage(p Project, script string, env ...string) string {
	p.T.Helper()
	out, err := userShell(p, script+" --out refused.xpkg", env...).CombinedOutput()
	if left := p.Glob(".kindgen*"); err == nil || p.Has("refused.xpkg") || len(left) > 0 {
		p.T.Errorf("%s ended with %v, and left %q:\n%s", script, err, left, out)
	}
	return string(out)
}

func TestPackage(t *testing.T) {
	t.Parallel()
	need(t, "tofu")
	p, releases := stableFolder(t), Project{T: t, Dir: t.TempDir()}
	other := map[bool]string{true: "arm64", false: "amd64"}[runtime.GOARCH == "amd64"]
	releaseAcme(releases, runtime.GOARCH, "./providers/framework")
	// The real plugin would take minutes to compile for another processor.
	releases.Write("main.go", "package main\nfunc main() {}\n")
	releaseAcme(releases, other, releases.Path("main.go"))
	Must(t, os.Remove(releases.Path("main.go")))
	registry := serveAcme(t, releases)
	out := packageAcme(p, registry)
	Contains(t, out, "wrote .github/workflows/release.yml", "example.com/acme/acme 1.0.0 comes with LICENSE.txt\n", "wrote provider.xpkg, with 6 CRDs")
	digest := printedDigest.FindString(out)
	in := func(t *testing.T) Project { return Project{T: t, Dir: p.Dir} }

	t.Run("Crossplane takes it", func(t *testing.T) { testCrossplaneTakes(t, p.Path("provider.xpkg"), digest) })

	t.Run("a copy has the same digest", func(t *testing.T) {
		elsewhere := Project{T: t, Dir: t.TempDir()}
		// As git checks it out on Windows.
		run(in(t), "sh", "-ec", `cp -R . "$0"; cd "$0"; rm provider.xpkg; sed -i 's/$/\r/' gen.hcl cmd/provider/configure.go`, elsewhere.Dir)
		elsewhere.Commit()
		Contains(t, runAsUser(elsewhere, "umask 077; go tool kindgen package --out new/provider.xpkg", registry, "TZ=Asia/Tokyo"), digest)
		if elsewhere.Read("new/provider.xpkg") != p.Read("provider.xpkg") {
			t.Error("the files differ")
		}
	})

	t.Run("it runs", func(t *testing.T) {
		needPods(t)
		pod := unpack(t, readImage(t, p.Path("provider.xpkg")))
		const want = `./etc/group ./etc/passwd ./etc/ssl/certs/ca-certificates.crt ./package.yaml ./provider/licenses/terraform-provider-acme/LICENSE.txt ` +
			`./provider/plugins/terraform-provider-acme ./provider/provider `
		if files := run(pod.root, "sh", "-c", "find . ! -type d | LC_ALL=C sort | tr '\n' ' '"); files != want {
			t.Errorf("the image has %s", files)
		}
		testPodReconciles(t, pod)
	})

	t.Run("another platform", func(t *testing.T) {
		// The flag makes go fail at once.
		Contains(t, refusesToPackage(in(t), "kindgen package --platform linux/"+other, registry, "GOFLAGS=-unknown"),
			"comes with LICENSE.txt", "building ./cmd/provider for linux/"+other, "The provider does not build", "-unknown")
		Contains(t, refusesToPackage(in(t), "kindgen package --platform linux/s390x", registry), "could not get example.com/acme/acme 1.0.0 for linux_s390x")
		Contains(t, refusesToPackage(in(t), "kindgen package --plugin "+releases.Path(other+"/terraform-provider-acme_v1.0.0")),
			"is built for "+other+", and the package for linux/"+runtime.GOARCH)
	})

	t.Run("a dynamic plugin", func(t *testing.T) { testDynamicPlugin(t, in(t)) })
}

// testCrossplaneTakes has Crossplane's code annotate, parse and lint the package of acme.
func testCrossplaneTakes(t *testing.T, file, digest string) {
	got := run(checkout(t, "."), "go", "run", "./xpkglint", file)
	Contains(t, got, digest+"\nprovider-acme\n", "\nclusterproviderconfigusages.acme.example.com\n", "\nnetnetworks.acme.example.com\n")
	if n := strings.Count(got, ".acme.example.com\n"); n != 6 || digest == "" {
		t.Errorf("%q has %d CRDs:\n%s", digest, n, got)
	}
}

// testDynamicPlugin packages a plugin that needs this machine's C library, on a base that has a copy of that.
func testDynamicPlugin(t *testing.T, p Project) {
	need(t, "gcc", "ldd")
	needPods(t)
	files := Project{T: t, Dir: t.TempDir()}
	run(checkout(t, "."), "CGO_ENABLED=1", "go", "build", "-o", files.Path("plugin"), "./providers/framework")
	script := "kindgen package --plugin " + files.Path("plugin")
	Contains(t, refusesToPackage(p, script), "is linked dynamically", "libc.so", "--base")

	// patchelf has rewritten this one.
	tls := filepath.Join(mirror(t), "registry.terraform.io/hashicorp/tls/4.3.0/linux_"+runtime.GOARCH, "terraform-provider-tls_v4.3.0")
	Contains(t, refusesToPackage(p, "kindgen package --plugin "+tls), "is linked dynamically", "It needs /lib", "/ld-linux")

	base := func(without string) string {
		run(files, "sh", "-ec", `ldd plugin | grep -o '/[^ ]*' | grep -v "$0" | tar --create --dereference --file layer.tar --files-from -`, without)
		layer, err := tarball.LayerFromFile(files.Path("layer.tar"))
		Must(t, err)
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH})
		Must(t, err)
		image, err = mutate.AppendLayers(image, layer)
		Must(t, err)
		Must(t, tarball.WriteToFile(files.Path("base.tar"), nil, image))
		return script + " --base " + files.Path("base.tar")
	}
	Contains(t, refusesToPackage(p, base("/ld-")), "lacks its loader")
	Contains(t, refusesToPackage(p, base("/libc.so")), "it needs the library libc.so")
	out := runAsUser(p, base("nothing")+" --out "+files.Path("provider.xpkg"))
	Contains(t, out, "Warning: No licence")
	testCrossplaneTakes(t, files.Path("provider.xpkg"), printedDigest.FindString(out))
	testPodReconciles(t, unpack(t, readImage(t, files.Path("provider.xpkg"))))
}

// grantedByCrossplane is what Crossplane lets a provider do, as make crossplane sees for itself. It may delete none of its kinds.
const grantedByCrossplane = `rules: [
	{apiGroups: [acme.example.com], resources: ["*"], verbs: [get, list, watch, update, patch, create]},
	{apiGroups: ["", coordination.k8s.io], resources: [secrets, configmaps, events, leases], verbs: ["*"]},
	{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}]`

// testPodReconciles runs the image of acme's package with no Crossplane.
func testPodReconciles(t *testing.T, pod pod) {
	c := newCluster(t, Project{T: t, Dir: t.TempDir()})
	_, crds, _ := strings.Cut(pod.root.Read("package.yaml"), "\n---\n")
	c.Write("crds.yaml", crds)
	c.install("crds.yaml")
	c.collectGarbage()
	c.kubectl("create", "serviceaccount", "provider")
	c.handle(t, "rbac.authorization.k8s.io/v1", "ClusterRole", "provider").create(grantedByCrossplane)
	c.kubectl("create", "clusterrolebinding", "provider", "--clusterrole=provider", "--serviceaccount=default:provider")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, listener.Close())
	Contains(t, strings.Join(pod.config.Entrypoint, " "), "--metrics-bind-address=:8080")
	pod.start(c, "default", "provider", "--metrics-bind-address="+listener.Addr().String())
	reconcileAcme(c, pod, listener.Addr().String(), "v1alpha1")
}

// reconcileAcme creates and deletes an object and its config, for a pod that serves metrics at an address.
// version is the one that the object's controller has.
func reconcileAcme(c *cluster, pod pod, metrics, version string) {
	t := c.T
	config := c.handle(t, "acme.example.com/v1beta1", "ProviderConfig", "own").create("spec: {settings: {dir: /tmp}}")
	network := c.handle(t, "acme.example.com/v1alpha1", "NetNetwork", "main")
	network.create("spec: {forProvider: {name: main}, writeConnectionSecretToRef: {name: keys}, " + config.using() + "}").ready()
	resource := "acme_net_network-" + network.annotation(externalName) + ".json"
	Contains(t, run(pod.tmp, "stat", "--format=owner %u:%g.", resource), "owner 2000:2000.")
	eventually(t, func() string { return lacking(fmt.Sprint(c.secretData(t, "keys")), "attribute.keys:") })
	config.has("status.users", "1").says("Ready=True")
	eventually(t, func() string {
		response, err := http.Get("http://" + metrics + "/metrics")
		Must(t, err)
		text, err := io.ReadAll(response.Body)
		Must(t, err)
		Must(t, response.Body.Close())
		return lacking(string(text), `crossplane_managed_resource_ready{gvk="acme.example.com/`+version+`, Kind=NetNetwork"} 1`)
	})

	// The root is read-only: a file there that anyone could write is refused.
	pod.root.Write("open/file", "")
	Must(t, os.Chmod(pod.root.Path("open"), 0o777))
	locked := c.handle(t, "acme.example.com/v1beta1", "ClusterProviderConfig", "default").create("spec: {settings: {dir: /open}}")
	refused := c.handle(t, "acme.example.com/v1alpha1", "NetNetwork", "refused").create("spec: {forProvider: {name: refused}}").says("read-only file system")

	usage := c.handle(t, "acme.example.com/v1beta1", "ProviderConfigUsage", network.get("metadata.uid"))
	config.delete()
	network.delete().gone()
	refused.delete().gone()
	usage.gone()
	config.gone()
	locked.delete().gone()
	if log := c.files.Read("log"); pod.tmp.Has(resource) || strings.Contains(log, "forbidden") {
		t.Errorf("the resource is left, or the provider lacks a permission:\n%s", log)
	}
}
