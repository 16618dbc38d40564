// Package e2e tests kindgen with the real thing: the compiler, an API server, controller-gen and the stock generators.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/kindgen/kindgen/e2e/internal/server"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// cleanups run when all tests have.
var cleanups []func() error

func TestMain(m *testing.M) {
	code := RunTests(m)
	for _, cleanup := range cleanups {
		if err := cleanup(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

var startShared = sync.OnceValues(func() (*server.Server, error) {
	s, err := server.Start()
	if err == nil {
		cleanups = append(cleanups, s.Stop)
	}
	return s, err
})

// apiServer returns the server that tests share. Each keeps to API groups of its own.
func apiServer(t testing.TB) *server.Server {
	t.Helper()
	s, err := startShared()
	Must(t, err)
	return s
}

// ownServer returns a server for this test alone.
func ownServer(t testing.TB) *server.Server {
	t.Helper()
	s, err := server.Start()
	Must(t, err)
	t.Cleanup(func() { Must(t, s.Stop()) })
	return s
}

var buildBinary = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "kindgen-bin-")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() error { return os.RemoveAll(dir) })
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), ".")
	build.Dir = ".."
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return filepath.Join(dir, "kindgen"), os.Chmod(dir, 0o755)
})

// binary returns the path of a built kindgen.
func binary(t testing.TB) string {
	t.Helper()
	path, err := buildBinary()
	Must(t, err)
	return path
}

// checkout returns a folder of this repository, by its path from e2e.
func checkout(t testing.TB, dir string) Project {
	t.Helper()
	abs, err := filepath.Abs(dir)
	Must(t, err)
	return Project{T: t, Dir: abs}
}

// shared returns the folder of other people's schemas and of the cases, which lies beside the checkout.
func shared(t testing.TB) Project {
	t.Helper()
	p := checkout(t, "../../shared")
	if !p.Has("cases") {
		Skip(t, "this test reads ../shared, beside the checkout, which is not there")
	}
	return p
}

// seed returns the seed of the property tests.
func seed(t testing.TB) uint64 {
	t.Helper()
	text := os.Getenv("KINDGEN_TEST_SEED")
	if text == "" {
		return 1
	}
	n, err := strconv.ParseUint(text, 10, 64)
	Must(t, err)
	return n
}

// mirror returns the folder that tofu installs providers from.
func mirror(t *testing.T) string {
	t.Helper()
	need(t, "tofu")
	dir := os.Getenv("KINDGEN_TEST_MIRROR")
	if dir == "" {
		Skip(t, "set KINDGEN_TEST_MIRROR to a filesystem mirror with the providers in docs/development.md")
	}
	return dir
}

// installFrom returns settings for tofu. With no direct block, it installs from the mirror alone.
func installFrom(mirror string) string {
	return fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror)
}

func useMirror(t *testing.T) {
	t.Helper()
	p := Project{T: t, Dir: t.TempDir()}
	p.Write("tofurc", installFrom(mirror(t)))
	t.Setenv("TF_CLI_CONFIG_FILE", p.Path("tofurc"))
}

// useMirrorForTofu lets tofu install hashicorp/tls, which it looks for under the name of its own registry.
func useMirrorForTofu(t *testing.T) {
	t.Helper()
	p := Project{T: t, Dir: t.TempDir()}
	Must(t, os.CopyFS(p.Path("registry.opentofu.org/hashicorp/tls"), os.DirFS(filepath.Join(mirror(t), "registry.terraform.io/hashicorp/tls"))))
	p.Write("tofurc", installFrom(p.Dir))
	t.Setenv("TF_CLI_CONFIG_FILE", p.Path("tofurc"))
}
