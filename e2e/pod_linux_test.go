package e2e

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// pod is an image that is unpacked, as a kubelet would have it.
type pod struct {
	config v1.Config
	// root is the image's files, and tmp is mounted at /tmp.
	root, tmp Project
}

func needPods(t *testing.T) {
	t.Helper()
	if need(t, "unshare", "mount", "chroot", "tar", "kube-controller-manager"); os.Getuid() != 0 {
		Skip(t, "only root can run an image as another user")
	}
}

func unpack(t *testing.T, image v1.Image) pod {
	t.Helper()
	config, err := image.ConfigFile()
	Must(t, err)
	p := pod{config.Config, Project{T: t, Dir: t.TempDir()}, Project{T: t, Dir: t.TempDir()}}
	tar := command(p.root, "tar", "--extract", "--same-permissions", "--numeric-owner")
	tar.Stdin = mutate.Extract(image)
	succeed(t, tar)
	Must(t, os.Chmod(p.root.Dir, 0o755))
	Must(t, os.Chmod(p.tmp.Dir, 0o777|os.ModeSticky))
	return p
}

// start runs the image's entrypoint as its user, with a read-only root and the token of a service account.
func (p pod) start(c *cluster, namespace, account string, args ...string) {
	c.T.Helper()
	const secrets = "var/run/secrets/kubernetes.io/serviceaccount/"
	p.root.Write(secrets+"token", strings.TrimSpace(c.kubectl("create", "token", "--namespace", namespace, account)))
	p.root.Write(secrets+"ca.crt", string(c.server.Config.CAData))
	p.root.Write(secrets+"namespace", namespace)
	run(p.root, "sh", "-ec", "mkdir -p proc dev; touch dev/null; chmod -R a+rX var dev")
	server, err := url.Parse(c.server.Config.Host)
	Must(c.T, err)
	const script = `
		mount --bind "$0" "$0"
		mount --bind "$1" "$0/tmp"
		mount --bind /dev/null "$0/dev/null"
		mount --types proc proc "$0/proc"
		mount --options remount,bind,ro "$0"
		shift
		exec "$@"`
	c.stop()
	c.provider = background(c.T, command(p.root, slices.Concat(
		[]string{"unshare", "--mount", "--pid", "--fork", "sh", "-ec", script, p.root.Dir, p.tmp.Dir},
		[]string{"env", "--ignore-environment", "KUBERNETES_SERVICE_HOST=" + server.Hostname(), "KUBERNETES_SERVICE_PORT=" + server.Port()}, p.config.Env,
		[]string{strings.TrimSpace(run(p.root, "sh", "-c", "command -v chroot")), "--userspec=" + p.config.User, p.root.Dir}, p.config.Entrypoint, args,
	)...), c.files.Path("log"))
}
