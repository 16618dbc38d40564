package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func byJSONName(json string, _ *Props) string { return json }

// bumped generates from one schema, commits, and puts another in its place.
func bumped(t testing.TB, label, output, from, to string) Project {
	t.Helper()
	p := New(t, provider(label, "schema.json", "bump")+output, "")
	for _, schema := range []string{from, to} {
		text, err := os.ReadFile(schema)
		Must(t, err)
		if p.Write("schema.json", string(text)); schema == from {
			p.Generate()
			p.Commit()
		}
	}
	return p
}

// regenerate generates, checks that nothing was renamed, and returns the warnings.
func regenerate(p Project) string {
	p.T.Helper()
	oldNames, oldTypes := p.Names(byJSONName)
	warnings := p.Generate()
	names, types := p.Names(byJSONName)
	ExpectSameNames(p.T, oldNames, oldTypes, names, types)
	return warnings
}

func TestTypeNamesAfterBump(t *testing.T) {
	t.Parallel()
	dir := shared(t).Sub("cases/type-names-after-bump")
	p := bumped(t, "acme", "", dir.Path("schema.json"), dir.Path("schema-next.json"))
	got := strings.ReplaceAll(fmt.Sprint(p.Diff()), "spec.forProvider.", "")
	if want := "[depth type! legacyMode removed! region required! sink type!  added  added fifo added]"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	Contains(t, regenerate(p), "has 4 breaking changes", `field "sink" { type = object }`)
	p.Kind("acme_queue").ExpectGo(fields{"<retry": "Retry *QueueRetry", ">retry": "Retry *QueueRetryObservation"})
}

func TestRealBumpsRenameNothing(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{{"cloudflare", "5.15.0", "5.22.0"}, {"kubernetes", "2.38.0", "3.1.0"}} {
		t.Run(c[0], func(t *testing.T) {
			p := bumped(t, c[0], `output { generators = ["crds"] }`, corpusSchema(t, c[0]+"-"+c[1]), corpusSchema(t, c[0]+"-"+c[2]))
			count := map[string]int{}
			for _, change := range p.Diff() {
				if change.Path == "" {
					change.Change += " kinds"
				}
				count[change.Change]++
			}
			t.Log(count)
			if want := map[string]int{"cloudflare": 49}[c[0]]; want > 0 && count["added kinds"] != want {
				t.Errorf("want %d added kinds", want)
			}
			Contains(t, regenerate(p), "Warning: Breaking changes")
			Contains(t, p.Run("check").Stdout, "up to date")
		})
	}
}

func TestPromotingRealBumps(t *testing.T) {
	t.Parallel()
	p := bumped(t, "cloudflare", "crossplane {}\n"+`output { generators = ["deepcopy", "crds"] }`, corpusSchema(t, "cloudflare-5.15.0"), corpusSchema(t, "cloudflare-5.22.0"))
	breaking := func() (paths []string) {
		for _, change := range p.Diff() {
			if change.Breaking {
				paths = append(paths, change.Path)
			}
		}
		return paths
	}
	before, r := breaking(), p.Run("promote", "--base=HEAD")
	Contains(t, r.Stdout, "12 resources promoted", "10 breaking changes left, in 4 resources")
	if after := breaking(); r.Code != 3 || len(before) != 39 || len(after) != 10 || strings.Count(r.Stdout, "was a plain field, and is a secret") != 4 {
		t.Errorf("%d breaking changes became %q, and promote said %+v", len(before), after, r)
	}
	p.Generate()
	checkConversions(t, p, 10, 0)
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Skip(t, "this test needs %s", program)
		}
	}
}

// TestWholeBump is what happens to a repository when Renovate raises its pin.
func TestWholeBump(t *testing.T) {
	p := newModule(t)
	run(p, "go", "mod", "edit", "-tool=github.com/kindgen/kindgen")
	p.Write("generate.go", "package demo\n\n//go:generate go tool kindgen\n")
	// The path is relative, as it may be for a user.
	p.Write("tofurc", mirrorSettings(mirror(t)))
	t.Chdir(p.Dir)
	t.Setenv("TF_CLI_CONFIG_FILE", "tofurc")
	repo := Project{T: t, Dir: t.TempDir()}
	for _, version := range []string{"0.0.1", "2.38.0", "3.1.0"} {
		repo.Write("docs/resources/ingress_v1.md", "## Timeouts\n\n* `create` - As of "+version+".\n")
		repo.Tag("v" + version)
	}
	pin := func(version string) {
		p.Write("gen.hcl", provider("kubernetes", "schema.json", "k8s", fmt.Sprintf("docs { git = %q }", repo.Dir), `include = ["kubernetes_{ingress_v1,config_map_v1,pod_security_polic*}"]`)+
			"terraform {\n required_providers {\n  kubernetes = { source = \"registry.terraform.io/hashicorp/kubernetes\", version = \""+version+"\" }\n }\n}\n")
	}

	pin("2.38.0")
	run(p, "go", "generate", "./...")
	Contains(t, p.Read("gen.lock"), "schema kubernetes schema.json hashicorp/kubernetes 2.38.0\n")
	p.Commit()
	first := p.Read("schema.json")
	Must(t, os.Remove(p.Path("schema.json")))
	if p.Generate(); p.Read("schema.json") != first || strings.Count(first, "\n") < 10_000 {
		t.Error("the dump is not stable, or not on lines that diff")
	}

	pin("0.0.1")
	p.Refuse("tofu could not install registry.terraform.io/hashicorp/kubernetes 0.0.1", "schema.json came from hashicorp/kubernetes 2.38.0")
	pin("3.1.0")
	p.Write("empty.rc", mirrorSettings(t.TempDir()))
	t.Setenv("TF_CLI_CONFIG_FILE", "empty.rc")
	p.Refuse("tofu could not install")
	t.Setenv("TF_CLI_CONFIG_FILE", "tofurc")
	if check, diff := p.Run("check"), p.Run("diff", "--base=HEAD"); check.Code != 3 || diff.Code != 1 {
		t.Errorf("before generating, check gives %+v and diff %+v", check, diff)
	}

	oldNames, oldTypes := p.Names(byJSONName)
	Contains(t, run(p, "go", "generate", "./..."), "Warning: Breaking changes")
	Contains(t, p.Read("config/crd/bases/k8s.example.com_ingressv1s.yaml"), "As of 3.1.0.")
	names, types := p.Names(byJSONName)
	ExpectSameNames(t, oldNames, oldTypes, names, types)
	run(p, "go", "build", "./...")
	if changes := p.Diff(); !slices.ContainsFunc(changes, func(c Change) bool {
		return strings.HasPrefix(c.Kind, "PodSecurityPolicy.") && c.String() == " removed!"
	}) {
		t.Errorf("3.1.0 has no pod security policy, but the changes are %v", changes)
	}
	t.Setenv("PATH", "")
	Contains(t, p.Run().Stdout, "0 files written")
}

func BenchmarkBump(b *testing.B) {
	p := bumped(b, "cloudflare", "", corpusSchema(b, "cloudflare-5.15.0"), corpusSchema(b, "cloudflare-5.22.0"))
	binary(b)
	b.Run("diff", func(b *testing.B) {
		for b.Loop() {
			if cmd := command(p, binary(b), "diff", "--base=HEAD"); cmd.Run() == nil || cmd.ProcessState.ExitCode() != 3 {
				b.Fatal(cmd.ProcessState)
			}
		}
	})
	b.Run("generate", func(b *testing.B) { benchmark(b, p.Dir) })
}
