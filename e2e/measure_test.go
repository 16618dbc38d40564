package e2e

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/kindgen/kindgen/internal/testkit"
)

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// measure runs the binary in a project. It returns the CPU time, and on Linux the peak memory. That is read from /proc,
// because the peak in a child's rusage starts at its parent's.
func measure(p Project) (cpu time.Duration, peakMiB int) {
	p.T.Helper()
	var out bytes.Buffer
	cmd, done := command(p, binary(p.T)), make(chan error, 1)
	cmd.Stdout, cmd.Stderr = &out, &out
	Must(p.T, cmd.Start())
	go func() { done <- cmd.Wait() }()
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)) // it may have ended
		if m := highWaterMark.FindSubmatch(status); m != nil {
			kib, _ := strconv.Atoi(string(m[1]))
			peakMiB = kib >> 10
		}
		select {
		case err := <-done:
			if err != nil {
				p.T.Fatalf("%v\n%s", err, &out)
			}
			return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMiB
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// benchmark times the binary as it writes all of a project's output anew.
func benchmark(b *testing.B, dir string) {
	p := Project{T: b, Dir: dir}
	binary(b)
	var total time.Duration
	var most int
	for b.Loop() {
		b.StopTimer()
		for _, name := range []string{"apis", "client", "config", "gen.lock"} {
			Must(b, os.RemoveAll(p.Path(name)))
		}
		b.StartTimer()
		cpu, peak := measure(p)
		total, most = total+cpu, max(most, peak)
	}
	b.ReportMetric(total.Seconds()/float64(b.N), "CPU-s/op")
	b.ReportMetric(float64(most), "peak-MiB")
}
