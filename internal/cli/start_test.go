package cli_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/cli"
	. "github.com/kindgen/kindgen/internal/testkit"
)

func empty(t *testing.T, schema string) Project {
	p := Project{T: t, Dir: t.TempDir()}
	p.Write("my schema.json", schema)
	return p
}

func TestInitOverwritesNothing(t *testing.T) {
	t.Parallel()
	p := empty(t, Schema(disk))
	p.Write("renovate.json", "mine")
	p.Write("main.go", "package mine\n")
	Contains(t, p.Run("init", "--schema", p.Path("my schema.json"), "--module", Module).Stdout, "kept  renovate.json", "wrote gen.hcl", "go generate ./...")
	Contains(t, p.Read("generate.go"), "package mine\n", "//go:generate go tool kindgen\n")
	Contains(t, p.Read("go.mod"), "module "+Module+"\n", "tool github.com/kindgen/kindgen\n")
	if p.Generate("--strict"); p.Read("renovate.json") != "mine" || strings.Contains(p.Read("gen.hcl"), "first_word") {
		t.Errorf("renovate.json is %q, and gen.hcl %s", p.Read("renovate.json"), p.Read("gen.hcl"))
	}
	before := p.Snapshot()
	if r := p.Run("init", "--crds", p.Dir); r.Code != 1 || len(before.Changes(p.Snapshot())) > 0 {
		t.Errorf("a second init gives %+v", r)
	}
}

func TestInitPicksGroupsForALargeProvider(t *testing.T) {
	t.Parallel()
	var resources []Member
	for i := range 151 {
		resources = append(resources, Resource(fmt.Sprintf("acme_g%c_thing%d", 'a'+i%3, i)))
	}
	p := empty(t, Schema(resources...))
	p.Run("init", "--schema", p.Path("my schema.json"))
	Contains(t, strings.Join(strings.Fields(p.Run("explain").Stdout), " "), "acme_gb_thing1 Thing1 gb.acme.example.com/v1alpha1 Namespaced")
	Contains(t, p.Read("gen.hcl"), `clientsets = "per_group"`)
}

func TestInitRefuses(t *testing.T) {
	t.Setenv("PATH", "")
	for args, want := range map[string]string{
		"":                                    "2 at least one of the flags",
		"--schema a --crds b":                 "2 none of the others",
		"--crds b --crossplane":               "2 none of the others",
		"--provider hashicorp/tls":            "2 an exact version",
		"--provider hashicorp/tls@~>4":        "2 an exact version",
		"--schema a --domain Bad_":            "2 cannot be used",
		"--schema a --module a//b":            "2 an import path",
		"--schema missing.json":               "1 does not exist",
		"--crds missing":                      "1 does not exist",
		"--provider hashicorp/tls@4.3.0":      "1 neither tofu nor terraform",
		"--schema DIR/plan.json --crossplane": "1 is a Terraform plan",
	} {
		p := Project{T: t, Dir: t.TempDir()}
		p.Write("plan.json", `{"planned_values":{}}`)
		r := p.Run(append([]string{"init"}, strings.Fields(strings.ReplaceAll(args, "DIR", p.Dir))...)...)
		if entries, _ := os.ReadDir(p.Dir); fmt.Sprint(r.Code) != want[:1] || len(entries) > 1 {
			t.Errorf("%s gives %+v and %v", args, r, entries)
		}
		Contains(t, r.Stderr, want[2:])
	}
}

func explained(t *testing.T) Project {
	return goldenCase{Project{T: t, Dir: "testdata/commands/explain-resource"}}.scratchModule()
}

func TestExplainFindsWhatWasMeant(t *testing.T) {
	t.Parallel()
	p := explained(t)
	before := p.Snapshot()
	p.Generate("explain", "acme_vault")
	for argument, want := range map[string]string{"acme_valt": `"acme_vault"`, "acme_valt.size": `"acme_vault"`, "Safe": `"acme_vault"`, "acme_vault.back.prot": `"back.port"`} {
		if r := p.Run("explain", argument); r.Code != 1 || !strings.Contains(r.Stderr, "Did you mean "+want) {
			t.Errorf("%s gives %+v", argument, r)
		}
	}
	if changes := before.Changes(p.Snapshot()); len(changes) > 0 {
		t.Errorf("it made %q", changes)
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	p := explained(t)
	for start, want := range map[string]string{"": "acme_disk acme_vault", "acme_v": "acme_vault", "acme_vault.s": "acme_vault.size acme_vault.state", "acme_vault.back.": "acme_vault.back.port"} {
		var out strings.Builder
		cli.Run(t.Context(), []string{"__complete", "explain", "--config", p.Path("gen.hcl"), start}, &out, io.Discard)
		if words, _, _ := strings.Cut(out.String(), "\n:"); strings.Join(strings.Fields(words), " ") != want {
			t.Errorf("%q gives %q", start, words)
		}
	}
}

func TestSuggestionsCanBePasted(t *testing.T) {
	t.Parallel()
	c := goldenCase{Project{T: t, Dir: "testdata/commands/suggest"}}
	p := c.scratchModule()
	p.Write("gen.hcl", p.Read("gen.hcl")+c.Read("stdout.golden"))
	p.Generate("--strict")
	if r := p.Run("suggest"); r != (Result{Stderr: "kindgen: nothing to suggest\n"}) {
		t.Errorf("with the suggestions pasted: %+v", r)
	}
}

func TestExamplesFollowTheKinds(t *testing.T) {
	t.Parallel()
	const output = "output {\ngenerators = []\nexamples = \"examples\"\n}\n"
	p := New(t, Provider()+output, Schema(Resource("acme_a", Attr("name", "string", "required"), Attr("note", "string", "optional")), Resource("acme_b")))
	p.Generate("--strict")
	Contains(t, p.Read("examples/as.acme.example.com.yaml"), "kind: A\nmetadata:\n  name: example\nspec:\n  forProvider:\n    name: example\n")
	p.Write("gen.hcl", Provider(`exclude = ["acme_b"]`)+output+"resource \"acme_a\" {\nvalidation { rule = \"self.name != self.name\" }\n}\n")
	if Contains(t, p.Generate(), "Example breaks a rule"); len(p.Glob("examples/*")) != 1 {
		t.Errorf("there are %q", p.Glob("examples/*"))
	}
}
