package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"k8s.io/client-go/discovery"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/e2e/internal/server"
	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestInitLeadsToAnAPIThatCompiles(t *testing.T) {
	example := checkout(t, "example")
	for name, flags := range map[string][]string{
		"schema":   {"--schema", example.Path("schema.json"), "--domain", "acme.example.org", "--module", Module},
		"crds":     {"--crds", example.Path("crds")},
		"provider": {"--provider", "registry.terraform.io/hashicorp/tls@4.3.0"},
	} {
		t.Run(name, func(t *testing.T) {
			p := Project{T: t, Dir: t.TempDir()}
			switch name {
			case "provider":
				useMirror(t)
			case "crds":
				run(p, "go", "mod", "init", Module)
			}
			_, commands, _ := strings.Cut(run(p, append([]string{binary(t), "init"}, flags...)...), "Next:")
			Contains(t, commands, "go build ./...")
			Contains(t, run(p, "sh", "-ec", commands), "files written")
			run(p, binary(t), "check")
			for _, name := range []string{"renovate.json", ".github/workflows/regenerate.yml"} {
				if p.Read(name) != example.Read(name) {
					t.Errorf("%s is not the example's, which the other tests check", name)
				}
			}
		})
	}
}

// takesExamples has a server, which must have their CRDs, check the examples of a project.
func takesExamples(p Project, s *server.Server) {
	t := p.T
	t.Helper()
	client := discovery.NewDiscoveryClientForConfigOrDie(s.Config).RESTClient()
	for _, crd := range p.CRDs() {
		object, err := yaml.YAMLToJSON([]byte(p.Read("examples/" + crd.Name + ".yaml")))
		Must(t, err)
		request := client.Post().AbsPath("/apis", crd.Spec.Group, crd.Spec.Versions[0].Name).NamespaceIfScoped("default", crd.Spec.Scope == "Namespaced")
		if err := request.Resource(crd.Spec.Names.Plural).Param("fieldValidation", "Strict").Param("dryRun", "All").Body(object).Do(t.Context()).Error(); err != nil {
			t.Errorf("%s: %v\n%s", crd.Name, err, object)
		}
	}
}

const withExamples = "output { examples = \"examples\" }\n"

func TestServerTakesExamplesWithHints(t *testing.T) {
	p := New(t, provider("acme", "schema.json", "examples")+withExamples+serviceHints+`resource "acme_service" {
		field "{modes,port,ratio,codes,name,tags,target,token,route,namespace}" { required = true }
		field "tags" { min_items = 2 }
		field "route" { min_items = 3 }
		field "namespace" {
		  pattern    = "^(eu|us)-[0-9]{2,}$"
		  min_length = 7
		}
		validation { rule = "self.port > 1024 && self.port < 2000" }
		validation { rule = "has(self.disk) && has(self.disk.size)" }
	}`, service)
	p.Generate("--strict")
	Must(t, apiServer(t).Install(t.Context(), p.CRDs()))
	takesExamples(p, apiServer(t))
	if text := p.Read("examples/services.examples.example.com.yaml"); strings.Contains(text, "protocol") || strings.Contains(text, "body") {
		t.Errorf("it has more than it needs:\n%s", text)
	}
}

// TestSuggestionsOnTheCorpus pastes every suggestion, and has a server take the examples.
func TestSuggestionsOnTheCorpus(t *testing.T) {
	depth, files := corpus(t)
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json.gz")
		t.Run(name, func(t *testing.T) {
			config := provider(name[:strings.LastIndex(name, "-")], shared(t).Path(file), name, `groups = "first_word"`) + "output {\ngenerators = [\"crds\"]\nexamples = \"examples\"\n}\n"
			p := New(t, config, "")
			before, hints := p.Generate("--verbose"), p.Run("suggest").Stdout
			p = New(t, config+hints, "")
			if after := p.Generate("--verbose"); strings.Count(after, "Warning: ") > strings.Count(before, "Warning: ") || p.Run("suggest").Stdout != "" {
				t.Errorf("there are new warnings or suggestions: %.2000s%.2000s", p.Run("suggest").Stdout, after)
			}
			t.Logf("%d enums, %d integers, %d of JSON", strings.Count(hints, "{ enum ="), strings.Count(hints, "{ type = int"), strings.Count(hints, "{ type = any"))
			if depth == "all" || len(p.Glob("config/crd/bases/*")) < 10 {
				s := ownServer(t)
				Must(t, s.Install(t.Context(), p.CRDs()))
				takesExamples(p, s)
			}
		})
	}
}

func TestSuggestsTheEnumsOfLBInstance(t *testing.T) {
	p := New(t, provider("lb", shared(t).Path("cases/lb-instance-listeners/schema.json"), "lb"), "")
	hints := strings.Join(strings.Fields(p.Run("suggest").Stdout), " ")
	Contains(t, hints, `field "listeners.protocol" { enum = ["HTTP", `, `field "listeners.pool.algorithm" { enum = [`,
		`field "listeners.pool.session_persistence.type" { enum = [`, `field "listeners.port" { type = int32 }`)
}

// measureSuggestions compares the integers that suggest finds in a plain dump with a provider's own, and the docs with that.
func measureSuggestions(p Project, integers []string) {
	p.T.Helper()
	p.Write("gen.hcl", provider("openstack", "schema.json", "openstack")+crdsOnly)
	p.Write("gen.hcl", p.Read("gen.hcl")+p.Run("suggest").Stdout)
	p.Generate()
	kinds, right, suggested, left := p.Kinds(), 0, 0, 0
	for _, integer := range integers {
		resource, path, _ := strings.Cut(integer, ".")
		if _, s, _ := kinds[resource].At(">" + camel(path)); Leaf(s).Type == "integer" {
			right++
		}
	}
	for _, k := range kinds {
		_, s, _ := k.At("status.atProvider")
		text, _ := json.Marshal(s)
		suggested, left = suggested+strings.Count(string(text), `"type":"integer"`), left+strings.Count(string(text), `"type":"number"`)
	}
	figures := fmt.Sprintf("Of its %d numbers, %d are TypeInts. `suggest` takes %d for integers, and %d of those are", suggested+left, len(integers), suggested, right)
	Contains(p.T, strings.Join(strings.Fields(checkout(p.T, "..").Read("docs/start.md")), " "), figures)
}
