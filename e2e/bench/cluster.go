//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/e2e/bench/disk"
)

// cluster is the kube-apiserver on the PATH, on loopback.
type cluster struct {
	*envtest.Environment
	kube client.Client
}

func newCluster(crds ...string) cluster {
	log.SetLogger(logr.Discard())
	env := &envtest.Environment{BinaryAssetsDirectory: filepath.Dir(must(exec.LookPath("kube-apiserver"))), UseExistingCluster: new(false), CRDDirectoryPaths: crds}
	env.ControlPlane.GetAPIServer().Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	config := must(env.Start())
	work.write("kubeconfig", string(env.KubeConfig))
	return cluster{env, must(client.New(config, client.Options{}))}
}

func (c cluster) create(format string, args ...any) {
	var u unstructured.Unstructured
	must(0, yaml.Unmarshal(fmt.Appendf(nil, format, args...), &u))
	must(0, c.kube.Create(context.Background(), &u))
}

// awaitReady waits until some number of volumes are ready and synced.
func (c cluster) awaitReady(apiVersion string, count int) {
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": apiVersion, "kind": "VolumeList"}}
		must(0, c.kube.List(context.Background(), &list))
		if text := string(must(list.MarshalJSON())); strings.Count(text, `"reason":"Available"`) == count && strings.Count(text, `"reason":"ReconcileSuccess"`) == count {
			return
		}
	}
	panic("the volumes of " + apiVersion + " are not ready:\n" + work.read("log"))
}

var writeCount = regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="(?:volumes|secrets|events)".*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*\} (\S+)$`)

// writes returns how many requests there have been to change volumes, Secrets and events.
func (c cluster) writes() (n float64) {
	text := must(discovery.NewDiscoveryClientForConfigOrDie(c.Config).RESTClient().Get().AbsPath("/metrics").DoRaw(context.Background()))
	for _, m := range writeCount.FindAllSubmatch(text, -1) {
		n += must(strconv.ParseFloat(string(m[1]), 64))
	}
	return n
}

// running is a provider that has been started.
type running struct{ *exec.Cmd }

func (c contender) start(flags ...string) running {
	work.write("reads", "")
	cmd, output := exec.Command("./provider", flags...), must(os.Create(work.path("log")))
	cmd.Env = append(os.Environ(), "KUBECONFIG="+work.path("kubeconfig"), "TMPDIR="+string(work), disk.CounterVariable+"="+work.path("reads"))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(c.folder), output, output, &syscall.SysProcAttr{Setpgid: true}
	must(0, cmd.Start())
	must(0, output.Close())
	return running{cmd}
}

func (r running) stop() {
	must(0, syscall.Kill(-r.Process.Pid, syscall.SIGKILL))
	_ = r.Wait() // it was killed
}

// usage is what a process and all below it have used. The time includes that of children which have ended.
type usage struct {
	cpu time.Duration
	// bytes are resident, and own has those of them that no file backs, which the kernel cannot reclaim.
	bytes, own, count, reads int
}

func (u usage) mib() float64 { return float64(u.bytes) / (1 << 20) }

func (u usage) ownMiB() float64 { return float64(u.own) / (1 << 20) }

// usage reads /proc, so it needs Linux.
func (r running) usage() usage {
	u := usage{reads: int(must(os.Stat(work.path("reads"))).Size())}
	for pids := []string{strconv.Itoa(r.Process.Pid)}; len(pids) > 0; pids = pids[1:] {
		stat, err := os.ReadFile("/proc/" + pids[0] + "/stat")
		if err != nil {
			continue
		}
		// These start at the third of the fields in proc_pid_stat(5).
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		for _, ticks := range fields[11:15] {
			u.cpu += time.Duration(must(strconv.Atoi(ticks))) * 10 * time.Millisecond
		}
		u.bytes, u.count = u.bytes+must(strconv.Atoi(fields[21]))*os.Getpagesize(), u.count+1
		var size, resident, shared int
		pages, _ := os.ReadFile("/proc/" + pids[0] + "/statm") // it may have ended
		_, _ = fmt.Sscan(string(pages), &size, &resident, &shared)
		u.own += (resident - shared) * os.Getpagesize()
		for _, file := range must(filepath.Glob("/proc/" + pids[0] + "/task/*/children")) {
			children, _ := os.ReadFile(file) // the thread may have ended
			pids = append(pids, strings.Fields(string(children))...)
		}
	}
	return u
}

// watch waits for some more reads. It returns what they took, with the most memory and processes seen meanwhile.
func (r running) watch(reads int) (taken usage) {
	for start := r.usage(); taken.reads < reads; {
		time.Sleep(250 * time.Millisecond)
		now := r.usage()
		taken = usage{now.cpu - start.cpu, max(taken.bytes, now.bytes), max(taken.own, now.own), max(taken.count, now.count), now.reads - start.reads}
	}
	return taken
}
