//go:build crossplane

package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// TestCrossplaneMovesFromUpjet changes the package of an installed Provider from upjet's to ours, and back.
func TestCrossplaneMovesFromUpjet(t *testing.T) {
	withCrossplane(t, buildLabPackages, switchPackages)
}

func buildLabPackages(built Project) {
	t := built.T.(*testing.T)
	need(t, "ldd")
	run(checkout(t, "."), "CGO_ENABLED=0", "go", "build", "-o", built.Path(labPlugin), "./providers/lab")
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, built.Path("mirror")))
	published := upjetRepository(built.Sub("upjet"), "example.com/lab/lab", "1.0.0", dumpSchema(t, "example.com/lab/lab", "1.0.0"))
	buildUpjet(published, "provider", "CGO_ENABLED=0")
	addTerraform(published, built.Path(labPlugin))
	published.Write("tofurc", mirrorSettings("/mirror"))
	published.Write("package/crossplane.yaml", "apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: provider-lab}\n")
	// tofu may need the loader and the C library, as sh does.
	run(published, "sh", "-ec", `mkdir tmp; tar --create --dereference --mode a+rX --file layer.tar tmp bin mirror provider tofurc config/schema.json $(ldd /bin/sh | grep -o '/[^ ]*')`)
	layer, err := tarball.LayerFromFile(published.Path("layer.tar"))
	Must(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, Config: v1.Config{
		User: "2000:2000", Entrypoint: []string{"/provider"}, Env: []string{"PATH=/bin", "HOME=/tmp", "TF_CLI_CONFIG_FILE=/tofurc"},
	}})
	Must(t, err)
	image, err = mutate.AppendLayers(image, layer)
	Must(t, err)
	Must(t, tarball.WriteToFile(published.Path("image.tar"), name.MustParseReference("example.com/lab:v1"), image))

	runAsUser(built.Sub("repo"), docScript(t, "docs/upjet.md", "upjet-init")+"\nkindgen package --out provider.xpkg --plugin "+built.Path(labPlugin), "UPJET="+published.Dir)
}

func switchPackages(t *testing.T, built Project, host string) {
	theirs, ours, published := host+"/team/provider-lab:v1.0.0", host+"/team/provider-lab:v2.0.0", built.Sub("upjet")
	run(published, "crossplane", "xpkg", "build", "--package-root=package", "--embed-runtime-image-tarball=image.tar", "--package-file=provider.xpkg")
	runAsUser(published, docScript(t, "docs/package.md", "package-push"), "IMAGE="+theirs)
	runAsUser(built.Sub("repo"), docScript(t, "docs/package.md", "package-push"), "IMAGE="+ours)

	tmp := Project{T: t, Dir: t.TempDir()}
	l := lab{newCluster(t, built), tmp.Sub("cloud")}
	l.cloud.Write("journal", "")
	grant := startCrossplane(l.cluster, built.Sub("core"))
	switchTo := func(image string) {
		grant()
		// Of the last pod's files, only the cloud is left.
		run(tmp, "sh", "-ec", "find . -mindepth 1 -maxdepth 1 ! -name cloud -exec rm -r {} +; : >cloud/journal; chmod -R a+rwX cloud")
		install := background(t, userShell(built, docScript(t, "docs/package.md", "package-install"), "IMAGE="+image), l.files.Path("install.log"))
		actAsKubelet(l.cluster, image, tmp.Dir, "update things.lab.lab.example.com")
		<-install.ended
		l.until("True True "+image, func() string { return strings.Join(strings.Fields(l.kubectl("get", "providers.pkg")), " ") })
		l.kubectl("wait", "crd", "--all", "--for=condition=Established")
	}
	world := func() string { return run(l.cloud, "sh", "-c", "cat *.json") + fmt.Sprint(l.secretData(t, "vault")) }

	switchTo(theirs)
	l.secretNamed(t, "lab").create("stringData: {password: first-password, settings: '" + strings.Replace(l.settings(labKey), tmp.Dir, "/tmp", 1) + "'}")
	const credentials = "spec: {credentials: {source: Secret, secretRef: {namespace: default, name: lab, key: settings}}}"
	l.handle(t, "lab.example.com/v1beta1", "ProviderConfig", "default").in("").create(credentials)
	l.handle(t, "lab.m.example.com/v1beta1", "ClusterProviderConfig", "default").in("").create(credentials)
	kept, thing := l.fromUpjet(t, "Thing", "kept", false).make("", "deletionPolicy: Orphan"), l.fromUpjet(t, "Thing", "thing", false).make("rules: [{port: 80}]")
	vault := l.fromUpjet(t, "Vault", "vault", true).make("passwordSecretRef: {name: lab, key: password}", "writeConnectionSecretToRef: {name: vault}")
	before := l.settle(thing, vault, kept)
	was := world()

	switchTo(ours)
	for _, o := range before {
		o.has("metadata.annotations", "kindgen/record").reconciled().expect(0, 0, 0)
		o.expectUnchanged()
	}
	fixture.Equal(t, "the resources and the connection Secret", world(), was)
	id := kept.annotation(externalName)
	kept.delete().gone()
	fixture.Equal(t, "the orphaned resource", kept.made(), []string{id})
	later := l.fromUpjet(t, "Thing", "later", true).make("").ready()

	switchTo(theirs)
	for _, o := range []handle{thing, vault, later} {
		o.called("read", 1)
		o.ready().expect(0, 0, 0)
	}
	for _, o := range before[:2] {
		o.expectUnchanged()
	}
	for _, o := range []handle{thing, vault, later} {
		o.delete().gone()
	}
	fixture.Equal(t, "what is left", l.cloud.Glob("*.json"), []string{id + ".json"})
	if strings.Contains(l.files.Read("log"), "forbidden") {
		t.Error("a provider lacks a permission")
	}
}
