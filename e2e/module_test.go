package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"

	"github.com/kindgen/kindgen/e2e/internal/server"
	"github.com/kindgen/kindgen/e2e/roundtrip"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// stableFolder returns an empty folder that has the same path each time the test runs, unless that path is taken. A
// package's folder is part of its key in Go's build cache, so code in a t.TempDir would be compiled anew in every run.
func stableFolder(t testing.TB) Project { return stableFolderFor(t, t.Name()) }

func stableFolderFor(t testing.TB, name string) Project {
	t.Helper()
	for n := 0; ; n++ {
		dir := filepath.Join(os.TempDir(), fmt.Sprint("kindgen-", strings.ReplaceAll(name, "/", "-"), "-", n))
		if err := os.Mkdir(dir, 0o700); !os.IsExist(err) {
			Must(t, err)
			t.Cleanup(func() { Must(t, os.RemoveAll(dir)) })
			return Project{T: t, Dir: dir}
		}
	}
}

// newModule returns a scratch module with this one's requirements and tools, so that what is generated in it builds.
func newModule(t testing.TB) Project { return asModule(stableFolder(t)) }

func asModule(p Project) Project {
	t := p.T
	t.Helper()
	here := checkout(t, ".")
	file, err := modfile.Parse("go.mod", []byte(here.Read("go.mod")), nil)
	Must(t, err)
	for _, r := range file.Replace {
		if r.New.Version == "" {
			Must(t, file.AddReplace(r.Old.Path, "", here.Path(r.New.Path), ""))
		}
	}
	Must(t, file.AddRequire(file.Module.Mod.Path, "v0.0.0"))
	Must(t, file.AddReplace(file.Module.Mod.Path, "", here.Dir, ""))
	Must(t, file.AddModuleStmt(Module))
	text, err := file.Format()
	Must(t, err)
	p.Write("go.mod", string(text))
	p.Write("go.sum", here.Read("go.sum"))
	return p
}

// provider returns a provider block for a schema anywhere, in the groups below name.example.com.
func provider(label, schema, name string, lines ...string) string {
	return fmt.Sprintf("provider %q {\nschema = %q\ndomain = \"%s.example.com\"\n%s\n}\n", label, schema, name, strings.Join(lines, "\n"))
}

var goFlags, goCache = goEnv("GOFLAGS"), goEnv("GOCACHE")

func goEnv(name string) func() string {
	return sync.OnceValue(func() string {
		out, _ := exec.Command("go", "env", name).Output() // without the go command, the test that needs it will say so
		return strings.TrimSpace(string(out))
	})
}

// variables holds what setenv has set, by the name of the test.
var variables sync.Map

// setenv sets a variable for the commands that a test and its subtests start. Unlike t.Setenv, it allows t.Parallel.
func setenv(t testing.TB, name, value string) {
	variables.Store(t.Name(), append(environment(t), name+"="+value))
	t.Cleanup(func() { variables.Delete(t.Name()) })
}

// environment returns the variables of the commands that a test starts.
func environment(t testing.TB) []string {
	for name := t.Name(); name != "."; name = path.Dir(name) {
		if env, ok := variables.Load(name); ok {
			return slices.Clone(env.([]string))
		}
	}
	return os.Environ()
}

// command returns a command to run in the project. Leading arguments with an = are environment variables.
func command(p Project, args ...string) *exec.Cmd {
	// Generated code compiles in about two thirds of the time without optimisation and debug information.
	env := append(environment(p.T), "PWD="+p.Dir, "GOFLAGS="+goFlags()+" -ldflags=-s '-gcflags="+Module+"/...=-N -l -dwarf=false'")
	for strings.Contains(args[0], "=") {
		env, args = append(env, args[0]), args[1:]
	}
	cmd := exec.CommandContext(p.T.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.Dir, env
	return cmd
}

// run runs a command, which must succeed, and returns what it printed.
func run(p Project, args ...string) string {
	p.T.Helper()
	return succeed(p.T, command(p, args...))
}

func succeed(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%.200s: %v\n%.8000s", cmd, err, out)
	}
	return string(out)
}

// userShell returns a shell that runs a script as a user would: with the built kindgen on the PATH, none of the tests'
// variables, and the cache in its default place. env holds more variables.
func userShell(p Project, script string, env ...string) *exec.Cmd {
	p.T.Helper()
	cmd := exec.CommandContext(p.T.Context(), "sh", "-ec", script)
	cmd.Dir = p.Dir
	cmd.Env = slices.Concat(
		slices.DeleteFunc(environment(p.T), func(pair string) bool { return strings.HasPrefix(pair, "KINDGEN_") }),
		[]string{
			"PWD=" + p.Dir, "PATH=" + filepath.Dir(binary(p.T)) + string(filepath.ListSeparator) + os.Getenv("PATH"),
			// The user's cache folder is one that goes with the tests, but Go keeps its own.
			"XDG_CACHE_HOME=" + userCache(), "GOCACHE=" + goCache(),
		}, env)
	return cmd
}

func userCache() string { return filepath.Join(binDir, "cache") }

// runAsUser runs a script in userShell, which must succeed, and returns what it printed.
func runAsUser(p Project, script string, env ...string) string {
	p.T.Helper()
	return succeed(p.T, userShell(p, script, env...))
}

// connection returns the environment variable that leads a program to the server.
func connection(t testing.TB, s *server.Server) string {
	t.Helper()
	text, err := json.Marshal(roundtrip.Connection{Host: s.Config.Host, Token: s.Config.BearerToken, TLS: s.Config.TLSClientConfig})
	Must(t, err)
	return roundtrip.ServerVariable + "=" + string(text)
}

// drive runs a test from testdata/drivers against the code generated at the root of a module.
func drive(p Project, s *server.Server, name string) {
	p.T.Helper()
	p.Write("driver/driver_test.go", checkout(p.T, "testdata/drivers").Read(name+"/driver_test.go"))
	Contains(p.T, run(p, connection(p.T, s), "go", "test", "-count=1", "-v", "./driver"), "--- PASS")
	// A driver compiles only here, so this is where it is linted.
	lint(p, "driver")
}

// lint runs golangci-lint, if the tests were given one, on folders of a scratch module, generated files included.
func lint(p Project, folders ...string) {
	p.T.Helper()
	linter := os.Getenv("KINDGEN_TEST_LINTER")
	if linter == "" {
		return
	}
	root, work := checkout(p.T, ".."), Project{T: p.T, Dir: p.T.TempDir()}
	p.Write("lint.yml", strings.Replace(root.Read(".golangci.yml"), "  exclusions:\n", "  exclusions:\n    generated: disable\n", 1))
	run(work, "go", "work", "init", root.Dir, p.Dir)
	args := []string{"GOWORK=" + work.Path("go.work"), linter, "run", "--config", p.Path("lint.yml")}
	for _, folder := range folders {
		args = append(args, p.Path(folder))
	}
	// The linter's cache is keyed by the go.mod of the folder that it starts in. From here it shares that of make lint.
	run(root, args...)
}

// vetInProcess type-checks a module and runs go vet's analyzers on it. It loads each package once, where the go command
// would load all of a large clientset again for each package of its informers.
func vetInProcess(p Project) {
	p.T.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: p.Dir, Mode: packages.LoadAllSyntax}, "./...")
	Must(p.T, err)
	if len(loaded) == 0 {
		p.T.Fatal("there is no package")
	}
	for pkg := range packages.Postorder(loaded) {
		if len(pkg.Errors) > 0 {
			p.T.Fatalf("%s: %v", pkg, pkg.Errors)
		}
	}
	graph, err := checker.Analyze(vet.Suite, loaded, nil)
	Must(p.T, err)
	for _, action := range graph.Roots {
		if action.Err != nil || len(action.Diagnostics) > 0 {
			p.T.Errorf("%s: %v %v", action, action.Err, action.Diagnostics)
		}
	}
}
