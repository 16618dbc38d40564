//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/e2e/internal/server"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// cluster is kube-apiserver, and a repository whose provider runs against it.
type cluster struct {
	Project
	// files holds the kubeconfig and the provider's log.
	files  Project
	server *server.Server
	kube   client.Client
	// provider is the running one, if there is any.
	provider *process
}

// process is a command that a test has started in a process group of its own.
type process struct {
	*exec.Cmd
	ended chan struct{}
}

// background starts a command that runs until it is killed or the test ends.
func background(t testing.TB, cmd *exec.Cmd, log string) *process {
	t.Helper()
	file, err := os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	Must(t, err)
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr.Setpgid, cmd.Cancel = file, file, true, nil
	Must(t, cmd.Start())
	p := &process{cmd, make(chan struct{})}
	go func() {
		_, _ = cmd.Wait(), file.Close()
		close(p.ended)
	}()
	t.Cleanup(func() { p.signal(syscall.SIGKILL) })
	return p
}

// signal sends a signal to the whole group, as a terminal or a kubelet might, and waits for the process to end.
func (p *process) signal(s syscall.Signal) {
	select {
	case <-p.ended:
	default:
		_ = syscall.Kill(-p.Process.Pid, s) // it may have just ended
		<-p.ended
	}
}

func newCluster(t *testing.T, p Project) *cluster {
	need(t, "kube-apiserver", "etcd", "kubectl", "tofu")
	program, _ := exec.LookPath("kube-apiserver")
	s, err := server.StartBinaries(filepath.Dir(program))
	Must(t, err)
	c := &cluster{Project: p, files: Project{T: t, Dir: t.TempDir()}, server: s}
	s.Config.QPS, s.Config.WarningHandler = -1, rest.NoWarnings{}
	c.kube, err = client.New(s.Config, client.Options{FieldValidation: "Strict"})
	Must(t, err)
	c.files.Write("kubeconfig", s.Kubeconfig)
	setenv(t, "KUBECONFIG", c.files.Path("kubeconfig"))
	setenv(t, "KUBECACHEDIR", c.files.Path("cache"))
	t.Cleanup(func() {
		if Must(t, s.Stop()); t.Failed() && c.files.Has("log") {
			log := c.files.Read("log")
			t.Log(log[max(0, len(log)-3000):])
		}
	})
	return c
}

// start starts the provider with no files from before, as in a new pod.
func (c *cluster) start(script string) {
	c.stop()
	// The path of a plugin's socket must be short.
	temp, err := os.MkdirTemp("", "kg")
	Must(c.T, err)
	c.T.Cleanup(func() { Must(c.T, os.RemoveAll(temp)) })
	c.files.Write("temp", temp)
	c.provider = background(c.T, userShell(c.Project, script, "TMPDIR="+temp), c.files.Path("log"))
}

// stop kills the provider.
func (c *cluster) stop() {
	if c.provider != nil {
		c.provider.signal(syscall.SIGKILL)
	}
}

// install applies the CRDs in a folder, and waits until they are served.
func (c *cluster) install(dir string) {
	c.kubectl("apply", "--server-side", "--force-conflicts", "-f", dir)
	c.kubectl("wait", "crd", "--all", "--for=condition=Established")
}

func (c *cluster) kubectl(args ...string) string {
	c.T.Helper()
	return run(c.Project, append([]string{"kubectl"}, args...)...)
}

func (c *cluster) apply(apiVersion, kind, name, spec string) {
	c.T.Helper()
	c.files.Write("object.yaml", fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", apiVersion, kind, name, spec))
	c.kubectl("apply", "-f", c.files.Path("object.yaml"))
}

func (c *cluster) get(object, path string) string {
	c.T.Helper()
	return c.kubectl("get", object, "-o", "jsonpath={"+path+"}")
}

func (c *cluster) secret(name, key string) string {
	c.T.Helper()
	value, err := base64.StdEncoding.DecodeString(c.get("secret/"+name, ".data."+strings.ReplaceAll(key, ".", `\.`)))
	Must(c.T, err)
	return string(value)
}

// until waits for a text to hold another.
func (c *cluster) until(want string, text func() string) {
	c.T.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(text(), want); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.T.Fatalf("want %q in:\n%.3000s", want, text())
		}
	}
}

func (c *cluster) conditions(object string) func() string {
	return func() string {
		return c.get(object, `range .status.conditions[*]}{.type}={.status} {.message}{end`)
	}
}

func (c *cluster) ready(object string) {
	c.T.Helper()
	c.until("Ready=True", c.conditions(object))
	c.until("Synced=True", c.conditions(object))
}

// settled waits for a plan of an object, from now on, to be empty.
func (c *cluster) settled(name string) {
	c.T.Helper()
	before := len(c.files.Read("log"))
	c.until(`"upToDate": true`, func() (lines string) {
		for line := range strings.Lines(c.files.Read("log")[before:]) {
			if strings.Contains(line, `"`+name+`"`) {
				lines += line
			}
		}
		return lines
	})
}

// keepsSecret checks that a text is in no object of some kinds, no event and no line of the log.
func (c *cluster) keepsSecret(kinds, secret string) {
	c.T.Helper()
	if seen := c.kubectl("get", "events,"+kinds, "-A", "-o", "json") + c.files.Read("log"); len(secret) < 7 || strings.Contains(seen, secret) {
		c.T.Errorf("%q can be seen", secret)
	}
}

// collectGarbage runs the part of kube-controller-manager that deletes what has lost its owner, and any more of its controllers.
func (c *cluster) collectGarbage(more ...string) {
	background(c.T, command(c.files, "kube-controller-manager", "--kubeconfig", c.files.Path("kubeconfig"), "--secure-port=0", "--leader-elect=false",
		"--controllers="+strings.Join(append(more, "garbage-collector-controller"), ",")), c.files.Path("manager.log"))
}
