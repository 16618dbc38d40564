package testkit

import (
	"encoding/json"
	"fmt"
	"os/exec"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// Commit commits all of the project to its git repository, which it makes if there is none.
func (p Project) Commit() {
	p.T.Helper()
	fixture.Commit(p.T, p.Dir)
}

// Tag commits all of the project, and tags that commit.
func (p Project) Tag(name string) {
	p.T.Helper()
	p.Commit()
	Must(p.T, exec.Command("git", "-C", p.Dir, "update-ref", "refs/tags/"+name, "HEAD").Run())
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
