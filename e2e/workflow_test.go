package e2e

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// These need quoting in YAML, in a shell, in a go:generate directive, and in globs and regular expressions.
const (
	oddModule = `services/c++ (it's #1: [x])`
	oddConfig = `my api/${{ a }} $HOME "b".hcl`
)

const workflowFile, releaseFile = ".github/workflows/regenerate.yml", ".github/workflows/release.yml"

// workflow is what the tests read of a GitHub workflow.
type workflow struct {
	Permissions map[string]string
	Jobs        map[string]workflowJob
}

type workflowJob struct {
	Needs       string
	Permissions map[string]string
	Defaults    struct{ Run map[string]string }
	Steps       []struct {
		Name, Uses, Run string
		With            struct {
			GoVersionFile      string `json:"go-version-file"`
			PersistCredentials *bool  `json:"persist-credentials"`
		}
	}
}

// script returns what the step of a name runs.
func (j workflowJob) script(name string) string {
	for _, step := range j.Steps {
		if step.Name == name {
			return step.Run
		}
	}
	return "echo 'there is no such step'; exit 1"
}

func readWorkflow(p Project) workflow { return readWorkflowFile(p, workflowFile) }

func readWorkflowFile(p Project, name string) (w workflow) {
	Must(p.T, yaml.Unmarshal([]byte(p.Read(name)), &w))
	return w
}

func TestWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	need(t, "actionlint")
	run(checkout(t, "example"), "actionlint", workflowFile)
	repo := Project{T: t, Dir: t.TempDir()}
	repo.Commit()
	run(repo, binary(t), "init", "--config", path.Join("!"+oddModule, oddConfig), "--schema", checkout(t, "example").Path("schema.json"))
	run(repo, "actionlint", workflowFile)
}

func TestReleaseWorkflowBuildsWithoutAWriteToken(t *testing.T) {
	t.Parallel()
	need(t, "actionlint")
	repo := Project{T: t, Dir: t.TempDir()}
	repo.Commit()
	const config = `${{ a }} $HOME "b".hcl`
	run(repo, binary(t), "init", "--crossplane", "--config", path.Join(oddModule, config), "--schema", checkout(t, "example").Path("schema.json"))
	run(repo, "actionlint", releaseFile)
	w := readWorkflowFile(repo, releaseFile)
	build, push := w.Jobs["build"], w.Jobs["push"]
	if got := fmt.Sprint(w.Permissions != nil, w.Permissions, build.Permissions, push.Permissions, push.Needs); got != "true map[] map[contents:read] map[packages:write]build" {
		t.Errorf("the permissions are %s", got)
	}
	if first, second, _ := strings.Cut(repo.Read(releaseFile), "\n  push:\n    needs"); strings.Contains(first, "github.token") || strings.Contains(second, "checkout") {
		t.Error("the repository's code runs where there is a token")
	}
	// make crossplane runs the scripts with the real programs.
	Contains(t, runAsUser(repo.Sub(build.Defaults.Run["working-directory"]), `go() { ls go.mod; printf '[%s]' "$@"; }; `+build.script("Build"), "ARCHITECTURE=arm64", "RUNNER_TEMP=a b"),
		"[package][--config]["+config+"][--platform][linux/arm64][--out][a b/packages/arm64.xpkg]")
}

func TestWorkflowRegeneratesWithoutAWriteToken(t *testing.T) {
	t.Parallel()
	example := checkout(t, "example")
	w := readWorkflow(example)
	regenerate, publish := w.Jobs["regenerate"], w.Jobs["publish"]
	if len(w.Jobs) != 2 || w.Permissions == nil || len(w.Permissions) > 0 || publish.Needs != "regenerate" {
		t.Fatalf("the workflow is %+v", w)
	}
	if len(regenerate.Permissions) != 1 || regenerate.Permissions["contents"] != "read" {
		t.Errorf("regenerate may %v", regenerate.Permissions)
	}
	if keeps := regenerate.Steps[0].With.PersistCredentials; keeps == nil || *keeps {
		t.Error("regenerate keeps its credentials on disk")
	}
	if first, _, _ := strings.Cut(example.Read(workflowFile), "\n  publish:"); strings.Contains(first, "github.token") || strings.Contains(first, "secrets.") {
		t.Error("regenerate is given a token")
	}
	for _, step := range publish.Steps {
		if action, _, _ := strings.Cut(step.Uses, "@"); action != "" && action != "actions/checkout" && action != "actions/download-artifact" {
			t.Errorf("publish uses %s", step.Uses)
		}
	}
}

// runner runs the scripts of a workflow's jobs on the branch renovate/bump of a repository, and does for itself what
// their actions would. Its folder is RUNNER_TEMP, where the artifact stays from one job to the next.
type runner struct {
	Project
	origin Project
}

// run runs a job in a clone of its own. It returns what the first step that fails has printed.
func (r runner) run(name string, env ...string) (failure string) {
	clone := Project{T: r.T, Dir: r.T.TempDir()}
	run(clone, "git", "clone", "--quiet", "--branch=renovate/bump", r.origin.Dir, ".")
	run(clone, "git", "checkout", "--quiet", "--detach")
	job := readWorkflow(clone).Jobs[name]
	env = append(env, "RUNNER_TEMP="+r.Dir, "GITHUB_BASE_REF=main", "GITHUB_HEAD_REF=renovate/bump", "NUMBER=7", "GIT_CONFIG_GLOBAL="+os.DevNull)
	for _, step := range job.Steps {
		if file := step.With.GoVersionFile; file != "" && !clone.Has(file) {
			return "there is no " + file
		} else if strings.Contains(step.Run, "${{") {
			return "GitHub would evaluate a part of " + step.Run
		}
		if out, err := userShell(clone.Sub(job.Defaults.Run["working-directory"]), step.Run, env...).CombinedOutput(); err != nil {
			return string(out) + err.Error()
		}
	}
	return ""
}

// publish runs that job with only git, and a gh that writes its arguments and the comment to the file "comment".
func (r runner) publish() (failure string) {
	programs := Project{T: r.T, Dir: r.T.TempDir()}
	programs.Write("gh", "#!/bin/sh\n{ echo \"$@\"; cat \"$5\"; } > \"$RUNNER_TEMP/comment\"\n")
	Must(r.T, os.Chmod(programs.Path("gh"), 0o755))
	run(programs, "sh", "-ec", `ln -s "$(command -v git)" "$(command -v cat)" .`)
	return r.run("publish", "PATH="+programs.Dir)
}

func TestWorkflowRegeneratesWhereverTheConfigIs(t *testing.T) {
	t.Parallel()
	for name, at := range map[string]struct{ module, config, crds string }{
		"folder": {".", "api/gen.hcl", "api/config/crd/bases"},
		"odd":    {oddModule, oddConfig, "config/crd/bases"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := Project{T: t, Dir: t.TempDir()}
			repo.Commit()
			p := repo.Sub(at.module)
			p.Write("go.mod", "module "+Module+"\n\ngo 1.26.0\n")
			p.Write("schema.json", Schema(Resource("acme_bucket", Attr("name", "string", "optional"), Attr("zone", "string", "optional"))))
			_, commands, _ := strings.Cut(run(p, binary(t), "init", "--config", filepath.FromSlash(at.config), "--schema", "schema.json"), "Next:")
			Contains(t, runAsUser(p, commands), "files written")
			repo.Commit()
			run(repo, "git", "checkout", "--quiet", "-b", "renovate/bump")
			p.Write(at.config, p.Read(at.config)+"resource \"acme_bucket\" {\n  field \"zone\" { omit = true }\n}\n")
			repo.Commit()
			run(repo, "git", "checkout", "--quiet", "main")

			r := runner{Project{T: t, Dir: t.TempDir()}, repo}
			if failure := r.run("regenerate") + r.publish(); failure != "" {
				t.Fatal(failure)
			}
			Contains(t, r.Read("comment"), "pr comment 7 --body-file", "spec.forProvider.zone", "removed")
			run(repo, "git", "checkout", "--quiet", "renovate/bump")
			run(p, binary(t), "check", "--config", at.config)
			if crd := p.Read(at.crds + "/acme.example.com_buckets.yaml"); strings.Contains(crd, "zone") {
				t.Errorf("the branch has the old CRD:\n%s", crd)
			}

			// The commands in the comment leave nothing breaking.
			advice := strings.Join(regexp.MustCompile(`(?m)^    go .*$`).FindAllString(r.Read("comment"), -1), "\n")
			Contains(t, advice, "go tool kindgen promote --base "+strings.TrimSpace(run(repo, "git", "rev-parse", "main")))
			Contains(t, runAsUser(p, advice), "acme_bucket: v1alpha1 -> v1alpha2")
			run(p, binary(t), "diff", "--base", "main", "--config", at.config)
		})
	}
}

func TestWorkflowPublishesOnlyARegeneration(t *testing.T) {
	t.Parallel()
	repo := Project{T: t, Dir: t.TempDir()}
	repo.Write(workflowFile, checkout(t, "example").Read(workflowFile))
	repo.Commit()
	run(repo, "git", "branch", "renovate/bump")
	for patch, want := range map[string]string{
		"": "",
		"--- /dev/null\n+++ b/.github/actions/new.yml\n@@ -0,0 +1 @@\n+name: New\n": "changed files in .github",
	} {
		r := runner{Project{T: t, Dir: t.TempDir()}, repo}
		r.Write("result/changes.md", "No API changes.\n")
		r.Write("result/changes.patch", patch)
		failure := r.publish()
		if Contains(t, failure, want); r.Has("comment") != (want == "") || run(repo, "git", "rev-list", "main..renovate/bump") != "" {
			t.Errorf("%q was pushed, or the comment is amiss: %s", patch, failure)
		}
	}
}
