//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// cost is what some commands took, one after the other, with all that they started.
type cost struct {
	cpu, wall time.Duration
	peakMiB   int64
}

func (c cost) plus(other cost) cost {
	return cost{c.cpu + other.cpu, c.wall + other.wall, max(c.peakMiB, other.peakMiB)}
}

func (c cost) over(other cost) float64 { return c.cpu.Seconds() / other.cpu.Seconds() }

func (c cost) print(what string) cost {
	fmt.Printf("  %-44s %8.2f CPU s %8.2f s %6d MiB\n", what, c.cpu.Seconds(), c.wall.Seconds(), c.peakMiB)
	return c
}

func verdict(met bool, format string, args ...any) {
	fmt.Printf("  => %s: %s\n", fmt.Sprintf(format, args...), map[bool]string{true: "met", false: "MISSED"}[met])
}

// median returns the middle of three runs.
func median(run func(i int) cost) cost {
	costs := []cost{run(0), run(1), run(2)}
	slices.SortFunc(costs, func(a, b cost) int { return int(a.cpu - b.cpu) })
	return costs[1]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// folder is where commands run.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// run runs a command, which must succeed. Leading arguments with an = are environment variables.
func (f folder) run(args ...string) cost {
	env := append(os.Environ(), "PWD="+string(f))
	for strings.Contains(args[0], "=") {
		env, args = append(env, args[0]), args[1:]
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = string(f), env
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%.300s: %v\n%.4000s", cmd, err, out))
	}
	state := cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" {
		peak >>= 10
	}
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), peak}
}

func (f folder) write(name, content string) {
	must(0, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(0, os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f folder) read(name string) string { return string(must(os.ReadFile(f.path(name)))) }

func (f folder) remove(names ...string) {
	for _, name := range names {
		must(0, os.RemoveAll(f.path(name)))
	}
}

func (f folder) linesOfGo(dir string) (lines int) {
	must(0, fs.WalkDir(os.DirFS(string(f)), dir, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") {
			lines += strings.Count(f.read(name), "\n")
		}
		return err
	}))
	return lines
}
