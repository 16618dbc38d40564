//go:build crossplane

package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/kindgen/kindgen/internal/testkit"
)

const (
	crossplaneModule, crossplaneVersion = "github.com/crossplane/crossplane", "v2.4.0"
	crossplaneNamespace                 = "crossplane-system"
	// builtVariable leads the test, once it is in a network of its own, to the folder with all that was built.
	builtVariable = "KINDGEN_TEST_BUILT"
)

// withCrossplane runs a test in two parts. Crossplane listens on every interface, so the first builds all that is needed, and
// the second runs where there is only loopback, which also shows that a package needs no network. The first must leave a
// generated provider in the folder repo.
func withCrossplane(t *testing.T, build func(built Project), use func(t *testing.T, built Project, host string)) {
	needPods(t)
	if dir := os.Getenv(builtVariable); dir != "" {
		images := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		t.Cleanup(images.Close)
		built := Project{T: t, Dir: dir}
		t.Setenv("PATH", built.Path("bin")+":"+os.Getenv("PATH"))
		use(t, built, images.Listener.Addr().String())
		return
	}
	need(t, "ip", "tofu")
	built := stableFolder(t)
	Must(t, os.Mkdir(built.Path("repo"), 0o700))
	build(built)
	runAsUser(built, readWorkflowFile(built.Sub("repo"), releaseFile).Jobs["push"].script("Install the Crossplane CLI"), "GOBIN="+built.Path("bin"))
	core := built.Sub("core")
	core.Write("go.mod", fmt.Sprintf("module core\ngo 1.26.0\nrequire %[1]s/v2 %[2]s\nreplace %[1]s/apis/v2 => %[1]s/apis/v2 %[2]s\n", crossplaneModule, crossplaneVersion))
	runAsUser(core, fmt.Sprintf(`go build -mod=mod -ldflags='-X %[1]s-runtime/v2/pkg/version.version=%[2]s' %[1]s/v2/cmd/crossplane
		ln -s "$(go list -m -f '{{.Dir}}' %[1]s/v2)/cluster/crds" .`, crossplaneModule, crossplaneVersion))
	t.Log(run(checkout(t, "."), builtVariable+"="+built.Dir, "unshare", "--net", "sh", "-ec", `ip link set lo up; exec "$0" "$@"`, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$"))
}

func TestCrossplaneInstallsThePackage(t *testing.T) {
	withCrossplane(t, buildAcmePackages, installWithCrossplane)
}

func buildAcmePackages(built Project) {
	t := built.T.(*testing.T)
	releases, repo := built.Sub("releases"), built.Sub("repo")
	for _, architecture := range []string{"amd64", "arm64"} {
		releaseAcme(releases, architecture, "./providers/framework")
	}
	plugins := serveAcme(t, releases)
	packageAcme(repo, plugins)
	// With two versions of a kind, the provider must serve the webhook that Crossplane sets up.
	repo.Write(".gitignore", "*.xpkg\n")
	repo.Commit()
	built.Write("digest", printedDigest.FindString(runAsUser(repo,
		"go tool kindgen promote --base HEAD acme_net_network; go generate ./...; go tool kindgen package --out provider.xpkg", plugins)))

	// The release workflow's scripts build the package again for each processor.
	jobs := readWorkflowFile(repo, releaseFile).Jobs
	for _, architecture := range []string{"amd64", "arm64"} {
		out := runAsUser(repo, jobs["build"].script("Build"), plugins, "ARCHITECTURE="+architecture, "RUNNER_TEMP="+built.Dir)
		built.Write("digest-"+architecture, printedDigest.FindString(out))
	}
}

func installWithCrossplane(t *testing.T, built Project, host string) {
	repo := built.Sub("repo")
	single := host + "/team/single:v0.1.0"
	runAsUser(repo, docScript(t, "docs/package.md", "package-push"), "IMAGE="+single)
	runAsUser(built, readWorkflowFile(repo, releaseFile).Jobs["push"].script("Push"),
		"RUNNER_TEMP="+built.Dir, "REGISTRY="+host, "GITHUB_REPOSITORY=Team/Provider-Acme", "GITHUB_REF_NAME=v0.1.0")
	released := host + "/team/provider-acme:v0.1.0"
	for _, pushed := range []struct{ image, architecture, digest string }{
		{single, runtime.GOARCH, "digest"}, {released, runtime.GOARCH, "digest"}, {released, "amd64", "digest-amd64"}, {released, "arm64", "digest-arm64"},
	} {
		if digest, err := pull(t, pushed.image, pushed.architecture).Digest(); err != nil || digest.String() != built.Read(pushed.digest) {
			t.Errorf("%v has the digest %s: %v", pushed, digest, err)
		}
	}

	c := newCluster(t, repo)
	startCrossplane(c, built.Sub("core"))
	c.files.Write("runtime.yaml", docBlock(t, "docs/package.md", "package-runtime", "yaml"))
	c.kubectl("apply", "-f", c.files.Path("runtime.yaml"))
	install := background(t, userShell(repo, docScript(t, "docs/package.md", "package-install"), "IMAGE="+released), c.files.Path("install.log"))
	pod := actAsKubelet(c, released, t.TempDir(), "update netnetworks.acme.example.com", "watch customresourcedefinitions")
	<-install.ended
	Contains(t, strings.Join(strings.Fields(c.files.Read("install.log")), " "), "condition met", "my-provider True True "+released)
	t.Log(c.files.Read("install.log"), c.kubectl("get", "managedresourcedefinitions"))
	c.kubectl("wait", "crd", "--all", "--for=condition=Established")
	reconcileAcme(c, pod, "127.0.0.1:8080", "v1alpha2")
}

func pull(t *testing.T, image, architecture string) v1.Image {
	t.Helper()
	reference, err := name.ParseReference(image)
	Must(t, err)
	pulled, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
	Must(t, err)
	return pulled
}

// startCrossplane runs Crossplane's core and its RBAC manager as its Helm chart does, but with no webhooks. The RBAC manager
// always takes the port 8080, so it runs only in the provider's place; the function that is returned starts it again.
func startCrossplane(c *cluster, core Project) (grant func()) {
	c.kubectl("create", "namespace", crossplaneNamespace)
	c.kubectl("create", "serviceaccount", "--namespace", crossplaneNamespace, "crossplane")
	crossplane := func(args ...string) []string {
		return append([]string{
			"ENABLE_WEBHOOKS=false", "TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_SERVER_SECRET_NAME=crossplane-tls-server", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client",
			"TLS_CLIENT_CERTS_DIR=" + c.files.Path("tls"), "XPKG_CACHE_DIR=" + c.T.TempDir(), "./crossplane",
		}, args...)
	}
	// It fails if its CRDs are not served at once, and a kubelet then starts it again.
	eventually(c.T, func() string {
		if out, err := command(core, crossplane("core", "init", "--cr-ds-path=crds/", "--activation=*")...).CombinedOutput(); err != nil {
			return string(out)
		}
		return ""
	})
	var secret corev1.Secret
	Must(c.T, c.kube.Get(c.T.Context(), client.ObjectKey{Namespace: crossplaneNamespace, Name: "crossplane-tls-client"}, &secret))
	for key, value := range secret.Data {
		c.files.Write("tls/"+key, string(value))
	}
	c.collectGarbage()
	background(c.T, command(core, crossplane("core", "start", "--metrics-port=9080")...), c.files.Path("core.log"))
	grant = func() {
		c.stop()
		c.provider = background(c.T, command(core, crossplane("rbac", "start")...), c.files.Path("core.log"))
	}
	grant()
	c.T.Cleanup(func() {
		if c.T.Failed() {
			c.T.Log(c.files.Read("core.log"))
		}
	})
	return grant
}

// actAsKubelet waits for Crossplane to ask for a pod with an image and to allow it some requests, runs it with a folder as its
// /tmp, and says so.
func actAsKubelet(c *cluster, image, tmp string, requests ...string) pod {
	t := c.T.(*testing.T)
	var deployments appsv1.DeploymentList
	eventually(t, func() string {
		Must(t, c.kube.List(t.Context(), &deployments))
		if len(deployments.Items) != 1 || *deployments.Items[0].Spec.Replicas == 0 || deployments.Items[0].Spec.Template.Spec.Containers[0].Image != image {
			return c.kubectl("get", "providers.pkg,providerrevisions", "-o", "yaml")
		}
		return ""
	})
	deployment := &deployments.Items[0]
	spec := deployment.Spec.Template.Spec
	for _, request := range requests {
		eventually(t, func() string {
			out, _ := userShell(c.files, "kubectl auth can-i -A --as system:serviceaccount:"+crossplaneNamespace+":"+spec.ServiceAccountName+" "+request).Output()
			return lacking(string(out), "yes")
		})
	}
	container := spec.Containers[0]
	pod := unpack(t, pull(t, container.Image, runtime.GOARCH))
	if user := fmt.Sprint(*spec.SecurityContext.RunAsUser, ":", *spec.SecurityContext.RunAsGroup); user != pod.config.User || container.Command != nil {
		t.Fatalf("Crossplane runs %q as %s", container.Command, user)
	}
	pod.tmp.Dir = tmp
	Must(t, os.Chmod(tmp, 0o777|os.ModeSticky))
	mountCertificate(c, &pod, spec)
	// This stops the RBAC manager, whose work is done.
	pod.start(c, crossplaneNamespace, spec.ServiceAccountName, container.Args...)
	c.kubectl("patch", "deployment", "--namespace", crossplaneNamespace, deployment.Name, "--subresource=status", "--type=merge",
		"--patch", `{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`)
	return pod
}

// mountCertificate gives a pod the certificate for its webhook as a kubelet would, and makes its Service's address lead to it.
func mountCertificate(c *cluster, p *pod, spec corev1.PodSpec) {
	container := spec.Containers[0]
	dir := container.Env[slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == "TLS_SERVER_CERTS_DIR" })].Value
	mount := container.VolumeMounts[slices.IndexFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == dir })]
	volume := spec.Volumes[slices.IndexFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })].Secret
	var secret corev1.Secret
	Must(c.T, c.kube.Get(c.T.Context(), client.ObjectKey{Namespace: crossplaneNamespace, Name: volume.SecretName}, &secret))
	for _, item := range volume.Items {
		p.root.Write(dir+"/"+item.Path, string(secret.Data[item.Key]))
	}
	p.config.Env = append(p.config.Env, "TLS_SERVER_CERTS_DIR="+dir)
	// The test's network has only loopback.
	address := c.kubectl("get", "service", "--namespace", crossplaneNamespace, "my-provider", "-o", "jsonpath={.spec.clusterIP}")
	run(c.files, "ip", "address", "replace", address+"/32", "dev", "lo")
}
