//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kindgen/kindgen/internal/cli"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// undumped returns a project whose schema is yet to be dumped, for a provider of the mirror.
func undumped(t *testing.T, source, version string, lines ...string) Project {
	t.Helper()
	label := source[strings.LastIndex(source, "/")+1:]
	p := New(t, provider(label, "schema.json", "dump", lines...)+crdsOnly+
		fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = %q, version = %q }\n}\n}\n", label, source, version), "")
	Must(t, os.Remove(p.Path("schema.json")))
	return p
}

// onlyOnPath makes these programs all that is on the PATH. With "old/" before it, a name means a release before 1.11.
func onlyOnPath(t *testing.T, programs ...string) {
	t.Helper()
	dir := Project{T: t, Dir: t.TempDir()}
	for _, program := range programs {
		name, isOld := strings.CutPrefix(program, "old/")
		if program = name; isOld {
			old := os.Getenv("KINDGEN_TEST_OLD_PROGRAMS")
			if old == "" {
				Skip(t, "set KINDGEN_TEST_OLD_PROGRAMS to a folder with a tofu and a terraform from before 1.11")
			}
			program = old + "/" + name
		}
		need(t, program)
		path, _ := exec.LookPath(program)
		Must(t, os.Symlink(path, dir.Path(name)))
	}
	t.Setenv("PATH", dir.Dir)
}

func TestDumpKeepsWriteOnly(t *testing.T) {
	t.Setenv("TF_CLI_CONFIG_FILE", installFrom(t, mirror(t)))
	var first string
	for _, programs := range []string{"tofu", "terraform", "old/tofu terraform"} {
		t.Run(programs, func(t *testing.T) {
			onlyOnPath(t, strings.Fields(programs)...)
			p := undumped(t, "registry.terraform.io/hashicorp/kubernetes", "3.1.0", `include = ["kubernetes_secret_v1"]`)
			p.Generate()
			Contains(t, p.Read("schema.json"), `"write_only": true`)
			crd := p.Read("config/crd/bases/dump.example.com_secretv1s.yaml")
			if Contains(t, crd, " dataWoSecretRef:"); strings.Contains(crd, " dataWo:") {
				t.Error("the write-only attribute is a plain field")
			}
			if first == "" {
				first = crd
			} else if crd != first {
				t.Error("the CRD differs from that of the other program's dump")
			}
		})
	}
}

func TestDumpRefusesAProgramThatLosesWriteOnly(t *testing.T) {
	t.Setenv("TF_CLI_CONFIG_FILE", installFrom(t, mirror(t)))
	for programs, want := range map[string][]string{"old/tofu": {"tofu 1."}, "old/terraform": {"terraform 1."}, "old/tofu old/terraform": {"tofu 1.", "terraform 1."}} {
		t.Run(programs, func(t *testing.T) {
			onlyOnPath(t, strings.Fields(programs)...)
			want := append(want, "leaves write_only out", "Install version 1.11 or later")
			undumped(t, "registry.terraform.io/hashicorp/tls", "4.3.0").Refuse(want...)
			p := Project{T: t, Dir: t.TempDir()}
			r := p.Run("init", "--provider", "registry.terraform.io/hashicorp/tls@4.3.0")
			if Contains(t, r.Stderr, want...); r.Code != 1 || len(p.Glob("*")) > 0 {
				t.Errorf("init exits with %d, and writes %q", r.Code, p.Glob("*"))
			}
		})
	}
}

func TestDumpPassesTheEnvironmentOn(t *testing.T) {
	plugins := mirror(t)
	for _, program := range []string{"tofu", "terraform"} {
		for name, flags := range map[string]string{
			"TF_CLI_ARGS_init": `-plugin-dir="our mirror's" -lockfile=readonly -backend-config=missing.hcl -upgrade`,
			"TF_CLI_ARGS":      `-input=false -plugin-dir our\ mirror\'s`,
		} {
			t.Run(program+" "+name, func(t *testing.T) {
				onlyOnPath(t, program)
				p := undumped(t, "registry.terraform.io/hashicorp/tls", "4.3.0")
				Must(t, os.Symlink(plugins, p.Path("our mirror's")))
				p.Write("empty.rc", mirrorSettings(t.TempDir()))
				// This is too long for the path of a socket.
				temp := p.Path(strings.Repeat("long", 30))
				Must(t, os.Mkdir(temp, 0o700))
				t.Chdir(p.Dir)
				for name, value := range map[string]string{
					"TF_CLI_CONFIG_FILE": "empty.rc", "TF_DATA_DIR": p.Path("data"), "TF_WORKSPACE": "production", "TF_VAR_region": "eu",
					"TF_REATTACH_PROVIDERS": "for a debugger", "TMPDIR": temp,
				} {
					t.Setenv(name, value)
				}
				p.Refuse(program + " could not install")
				t.Setenv(name, flags)
				t.Setenv("TF_LOG", "debug")
				t.Setenv("TF_LOG_PATH", "log.txt")
				p.Generate()
				if Contains(t, p.Read("log.txt"), "terraform-provider-tls"); p.Has("data") {
					t.Error("the dump wrote to TF_DATA_DIR")
				}
			})
		}
	}
}

// hangingPlugin returns tofu's settings file for a mirror whose plugin never answers, and ignores an interrupt as real
// ones do. The plugin writes the process ID of tofu to a named pipe, which it holds open for as long as it lives.
func hangingPlugin(t *testing.T) (tofurc, pipe string) {
	t.Helper()
	need(t, "tofu")
	files := Project{T: t, Dir: t.TempDir()}
	files.Write(acmePlugin, "#!/bin/sh\ntrap '' INT\n: >\"$TMPDIR/socket\"\nexec 3>'"+files.Path("alive")+"'\necho $PPID >&3\nexec sleep 3600\n")
	Must(t, os.Chmod(files.Path(acmePlugin), 0o755))
	Must(t, syscall.Mkfifo(files.Path("alive"), 0o600))
	return installFrom(t, files.Dir), files.Path("alive")
}

func TestCancellingADumpLeavesNoProcessAndNoFile(t *testing.T) {
	p, temp := undumped(t, "example.com/acme/acme", "1.0.0"), t.TempDir()
	tofurc, alive := hangingPlugin(t)
	t.Setenv("TF_CLI_CONFIG_FILE", tofurc)
	t.Setenv("TMPDIR", temp)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := readPipe(alive, cancel)
		ended <- err
	}()
	before := p.Snapshot()
	var stderr strings.Builder
	if code := cli.Run(ctx, []string{"--config", p.Path("gen.hcl")}, io.Discard, &stderr); code == 0 || ctx.Err() == nil {
		t.Fatalf("kindgen exited with %d before it was cancelled:\n%s", code, &stderr)
	}
	select {
	case err := <-ended:
		Must(t, err)
	case <-time.After(time.Minute):
		t.Error("the plugin still runs")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 || len(before.Changes(p.Snapshot())) > 0 {
		t.Errorf("it left %v, and made %q", left, before.Changes(p.Snapshot()))
	}
}

// readPipe calls opened once a named pipe has a writer, and returns when it has none again.
func readPipe(name string, opened func()) ([]byte, error) {
	pipe, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	opened()
	return io.ReadAll(pipe)
}

func TestAProviderIsAddedToASchemaFile(t *testing.T) {
	t.Setenv("TF_CLI_CONFIG_FILE", installFrom(t, mirror(t)))
	p := undumped(t, "registry.terraform.io/hashicorp/tls", "4.3.0")
	p.Generate()
	pin := `required_providers {` + "\n" + `local = { source = "registry.terraform.io/hashicorp/local", version = "2.9.0" }`
	p.Write("gen.hcl", strings.Replace(p.Read("gen.hcl"), "required_providers {", pin, 1)+provider("local", "schema.json", "local"))
	if r := p.Run("check"); r.Code != 3 || !strings.Contains(r.Stderr, "does not have hashicorp/local yet") {
		t.Errorf("check: %+v", r)
	}
	p.Generate()
	Contains(t, p.Read("schema.json"), `"tls_private_key"`, `"local_file"`)
	Contains(t, p.Read("config/crd/bases/local.example.com_files.yaml"), "filename:")
}
