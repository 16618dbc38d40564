package testkit

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

// Commit commits all of the project to its git repository, which it makes if there is none. The date is fixed, so the
// same files are the same commit.
func (p Project) Commit() {
	p.T.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		Skip(p.T, "this test needs git")
	}
	for _, args := range [][]string{{"init", "--quiet", "--initial-branch=main"}, {"add", "--all"}, {"commit", "--quiet", "--allow-empty", "--message=Snapshot"}} {
		cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"}, args...)...)
		cmd.Dir = p.Dir
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z")
		if out, err := cmd.CombinedOutput(); err != nil {
			p.T.Fatalf("git %s: %v\n%s", args[0], err, out)
		}
	}
}

// Change is an entry of kindgen diff --format json.
type Change struct {
	Kind, Path, Change, Detail string
	Breaking                   bool
}

// String gives the path and the sort of change, and a ! if it is breaking.
func (c Change) String() string {
	return fmt.Sprintf("%s %s%s", c.Path, c.Change, map[bool]string{true: "!"}[c.Breaking])
}

// Diff returns the changes since HEAD, and checks that the exit code agrees with them.
func (p Project) Diff() []Change {
	p.T.Helper()
	r := p.Run("diff", "--base", "HEAD", "--format", "json")
	var report struct{ Changes []Change }
	if err := json.Unmarshal([]byte(r.Stdout), &report); err != nil || report.Changes == nil {
		p.T.Fatalf("diff printed %q: %v\n%s", r.Stdout, err, r.Stderr)
	}
	if breaking := len(report.Changes) > 0 && report.Changes[0].Breaking; r.Code != map[bool]int{true: 3}[breaking] {
		p.T.Errorf("diff exited with %d for %v", r.Code, report.Changes)
	}
	return report.Changes
}
