// Package e2e tests kindgen with the real thing: the compiler, an API server, controller-gen and the stock generators.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/kindgen/kindgen/e2e/internal/server"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// binDir holds the built kindgen, and stopShared stops the server that tests share.
var (
	binDir     string
	stopShared = func() error { return nil }
)

func TestMain(m *testing.M) {
	// The API servers and the CRDs that tests read make much garbage, and little of it lives long.
	debug.SetGCPercent(300)
	// But four times what a test on all of aws holds would fit on few machines.
	debug.SetMemoryLimit(10 << 30)
	// Some tests mostly wait, so more run at once than there are cores. A -parallel flag is parsed later, and overrules this.
	err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+2))
	if err == nil {
		binDir, err = os.MkdirTemp("", "kindgen-bin-")
	}
	code := 1
	if err == nil {
		code = RunTests(m)
	}
	if err := errors.Join(err, stopShared(), os.RemoveAll(binDir)); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

var startShared = sync.OnceValues(func() (*server.Server, error) {
	s, err := server.Start()
	if err == nil {
		stopShared = s.Stop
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

// usersGoFlags returns GOFLAGS less its compiler flags, for a build of kindgen. With -trimpath, init could not find the
// clone that it was built from. go tool ignores such flags too, so the two share Go's build cache.
func usersGoFlags() string {
	return "GOFLAGS=" + strings.Join(regexp.MustCompile(`-(mod|buildvcs)\S*`).FindAllString(goFlags(), -1), " ")
}

var buildBinary = sync.OnceValue(func() error {
	cmd := exec.Command("go", "-C", "..", "build", "-ldflags=-w", "-o", binDir+string(filepath.Separator), ".")
	cmd.Env = append(cmd.Environ(), usersGoFlags())
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return os.Chmod(binDir, 0o755)
})

// binary returns the path of a built kindgen.
func binary(t testing.TB) string {
	t.Helper()
	Must(t, buildBinary())
	return filepath.Join(binDir, "kindgen")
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

// mirrorSettings returns settings for tofu. With no direct block, it installs from the mirrors alone.
func mirrorSettings(mirrors ...string) (blocks string) {
	for _, mirror := range mirrors {
		blocks += fmt.Sprintf("  filesystem_mirror { path = %q }\n", mirror)
	}
	return "provider_installation {\n" + blocks + "}\n"
}

// installFrom returns a file with those settings, for TF_CLI_CONFIG_FILE.
func installFrom(t testing.TB, mirrors ...string) string {
	t.Helper()
	p := Project{T: t, Dir: t.TempDir()}
	p.Write("tofurc", mirrorSettings(mirrors...))
	return p.Path("tofurc")
}

// acmePlugin is where a mirror has the provider acme.
const acmePlugin = "example.com/acme/acme/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH + "/terraform-provider-acme"

// useMirrorForTofu lets the test's commands install hashicorp/tls, which tofu looks for under the name of its own registry.
func useMirrorForTofu(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	Must(t, os.CopyFS(filepath.Join(dir, "registry.opentofu.org/hashicorp/tls"), os.DirFS(filepath.Join(mirror(t), "registry.terraform.io/hashicorp/tls"))))
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, dir))
}
