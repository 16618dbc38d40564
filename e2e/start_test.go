package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/e2e/internal/server"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// startAsTheReadmeSays runs the README's two commands in an empty folder, with other flags for init if any are given,
// and checks that the repository builds.
func startAsTheReadmeSays(t *testing.T, flags string) Project {
	t.Helper()
	const ownFlags = "--provider hashicorp/tls@4.3.0"
	p, script := stableFolder(t), docScript(t, "README.md", "start")
	Contains(t, script, ownFlags)
	Contains(t, runAsUser(p, strings.Replace(script, ownFlags, cmp.Or(flags, ownFlags), 1)), "files written")
	Contains(t, runAsUser(p, "go build ./...\nkindgen check"), "up to date")
	clientset := "client/clientset/versioned/clientset.go"
	if strings.Contains(p.Read("gen.hcl"), `"per_group"`) {
		clientset = "client/*/clientset/versioned/clientset.go"
	}
	if len(p.Glob(clientset)) == 0 || !p.Has("gen.lock") {
		t.Errorf("the repository has only %q", p.Glob("*"))
	}
	return p
}

func TestReadmeOnAProvider(t *testing.T) {
	t.Parallel()
	useMirrorForTofu(t)
	repo := Project{T: t, Dir: t.TempDir()}
	repo.Write("docs/resources/private_key.md", "## Argument Reference\n\n* `private_key_pem_wo` - Not in the schema.\n")
	repo.Tag("v4.3.0")
	setenv(t, "GIT_CONFIG_PARAMETERS", "'url."+repo.Dir+".insteadOf=https://github.com/hashicorp/terraform-provider-tls'")
	p := startAsTheReadmeSays(t, "")
	Contains(t, p.Read("docs.json"), `"git": "https://github.com/hashicorp/terraform-provider-tls"`, "Not in the schema.")
	for _, name := range []string{"renovate.json", ".github/workflows/regenerate.yml"} {
		if p.Read(name) != checkout(t, "example").Read(name) {
			t.Errorf("the example's %s is not what init writes", name)
		}
	}
	if cache := (Project{T: t, Dir: userCache()}); runtime.GOOS == "linux" && len(cache.Glob("kindgen/*")) == 0 {
		t.Error("kindgen ran without its cache")
	}
}

func TestReadmeOnCertManager(t *testing.T) {
	t.Parallel()
	// The corpus also has sample objects below this folder, as an operator's repository would.
	p := startAsTheReadmeSays(t, fmt.Sprintf("--crds %q", shared(t).Path("corpus/crds/cert-manager")))
	if got := len(p.CRDs()); got != 6 {
		t.Errorf("there are %d CRDs", got)
	}
}

func TestReadmeOnCloudflare(t *testing.T) {
	t.Parallel()
	if os.Getenv(corpusVariable) != "all" {
		t.Skip("the build takes minutes, which is too long for CI too; run make corpus")
	}
	p := startAsTheReadmeSays(t, fmt.Sprintf("--schema %q", corpusSchema(t, "cloudflare-5.22.0")))
	if got := len(p.CRDs()); got != 257 {
		t.Errorf("there are %d CRDs", got)
	}
}

func TestAPIReferenceShowsDescriptionsAsText(t *testing.T) {
	t.Parallel()
	p := newModule(t)
	p.Write("gen.hcl", Provider()+`output { generators = ["deepcopy", "crds"] }`)
	p.Write("schema.json", Schema(Resource("acme_disk",
		Attr("name", "string", "optional").Described("As in hdfs://<host>:<port>/. <script>alert(1)</script>"),
		Block("mount", "list", 0, 0, Attr("path", "string", "optional").Described("One line.\n<img src=x onerror=alert(2)>\n<!-- More.")))))
	runAsUser(p, "kindgen\n"+docScript(t, "docs/start.md", "api-reference"))
	var page strings.Builder
	Must(t, goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(p.Read("API.md")), &page))
	Contains(t, page.String(), "<td>As in hdfs://&lt;host&gt;:&lt;port&gt;/. &lt;script&gt;alert(1)&lt;/script&gt;</td>",
		"One line.<br />", "&lt;img src=x onerror=alert(2)&gt;", "&lt;!-- More.")
}

// takesExamples has a server, which must have their CRDs, check the examples of a project.
func takesExamples(p Project, s *server.Server, onlyWith ...string) {
	t := p.T
	t.Helper()
	client := discovery.NewDiscoveryClientForConfigOrDie(s.Config).RESTClient()
	crds := map[string]*CRD{}
	for _, crd := range p.CRDs() {
		crds[crd.Spec.Group+"/"+crd.Spec.Versions[0].Name+" "+crd.Spec.Names.Kind] = crd
	}
	for _, own := range crds {
		if strings.Contains(own.Spec.Names.Kind, "ProviderConfig") || !strings.Contains(p.Read("examples/"+own.Name+".yaml"), strings.Join(onlyWith, "")) {
			continue
		}
		for _, document := range strings.Split(p.Read("examples/"+own.Name+".yaml"), "\n---\n")[1:] {
			object, err := yaml.YAMLToJSON([]byte(document + "\n"))
			Must(t, err)
			var meta metav1.TypeMeta
			Must(t, json.Unmarshal(object, &meta))
			// The embedded server has no Secrets.
			if crd := crds[meta.APIVersion+" "+meta.Kind]; crd == nil {
				err = yaml.UnmarshalStrict(object, &corev1.Secret{})
			} else {
				request := client.Post().AbsPath("/apis", meta.APIVersion).NamespaceIfScoped("default", crd.Spec.Scope == "Namespaced")
				err = request.Resource(crd.Spec.Names.Plural).Param("fieldValidation", "Strict").Param("dryRun", "All").Body(object).Do(t.Context()).Error()
			}
			if err != nil {
				t.Errorf("%s: %v\n%s", own.Name, err, object)
			}
		}
	}
}

const withExamples = "output { examples = \"examples\" }\n"

func TestServerTakesExamplesWithHints(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	depth, files := corpus(t)
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json.gz")
		t.Run(name, func(t *testing.T) {
			takeTurns(t, depth, name)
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
	t.Parallel()
	p := New(t, provider("lb", shared(t).Path("cases/lb-instance-listeners/schema.json"), "lb"), "")
	hints := strings.Join(strings.Fields(p.Run("suggest").Stdout), " ")
	Contains(t, hints, `field "listeners.protocol" { enum = ["HTTP", `, `field "listeners.pool.algorithm" { enum = [`,
		`field "listeners.pool.session_persistence.type" { enum = [`, `field "listeners.port" { type = int32 }`)
}
