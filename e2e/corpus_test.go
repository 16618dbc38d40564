package e2e

import (
	"fmt"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/api/errors"

	"github.com/kindgen/kindgen/e2e/roundtrip"
	. "github.com/kindgen/kindgen/internal/testkit"
)

func corpusSchema(t testing.TB, name string) string {
	t.Helper()
	found := shared(t).Glob("corpus/terraform/" + name + "*.json.gz")
	if len(found) != 1 {
		t.Fatalf("the corpus has %q for %s", found, name)
	}
	return shared(t).Path(found[0])
}

func TestSmallProviders(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	names := []string{"tls", "random", "helm", "local", "azapi"}
	for _, name := range names {
		p := module.Sub(name)
		p.Write("gen.hcl", provider(name, corpusSchema(t, name), name))
		p.Generate()
		checkWhole(p, corpusSchema(t, name))
	}
	verify(t, module, names)
}

func TestKubernetesIngress(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	p := module.Sub("ingress")
	p.Write("gen.hcl", provider("kubernetes", corpusSchema(t, "kubernetes-3.1.0"), "ingress", `include = ["kubernetes_ingress_v1"]`)+
		"resource \"kubernetes_ingress_v1\" {\n field \"**.port.number\" { type = int32 }\n}\n")
	p.Generate("--strict")
	k := p.Kind("kubernetes_ingress_v1")
	for _, backend := range []string{"Backend", "DefaultBackend"} {
		at := map[string]string{"Backend": "<spec.rule.http.path.backend", "DefaultBackend": "<spec.defaultBackend"}[backend]
		k.Expect(fields{
			at:                          backend + " *IngressV1Backend object",
			at + ".service.port":        "Port *IngressV1Port object required",
			at + ".service.port.name":   "Name *string string",
			at + ".service.port.number": "Number *int32 int32",
		})
	}
	verify(t, module, []string{"ingress"})

	create := func(port string) error {
		return post(t, "/apis/ingress.example.com/v1alpha1/namespaces/default/ingressv1s", `{"apiVersion":"ingress.example.com/v1alpha1","kind":"IngressV1",
			"metadata":{"generateName":"a"},"spec":{"forProvider":{"metadata":{},"spec":{"defaultBackend":{"service":{"name":"web","port":{"number":`+port+`}}}}}}}`)
	}
	Must(t, create("80"))
	if err := create("80.5"); !errors.IsInvalid(err) {
		t.Errorf("80.5 gives %v", err)
	}
}

// corpusVariable says how much of TestCorpus to run: "sample" in CI, and "all" for make corpus.
const corpusVariable = "KINDGEN_TEST_CORPUS"

// corpus returns how much is to run, and the schemas for that. The sample has only the last version of each provider.
func corpus(t *testing.T) (depth string, files []string) {
	t.Helper()
	if depth = os.Getenv(corpusVariable); depth == "" {
		Skip(t, "this takes long; run make corpus")
	}
	for _, file := range shared(t).Glob("corpus/terraform/*.json.gz") {
		if last := len(files) - 1; depth != "all" && last >= 0 && strings.HasPrefix(files[last], file[:strings.LastIndex(file, "-")+1]) {
			files = files[:last]
		}
		files = append(files, file)
	}
	return depth, files
}

var largest sync.Mutex

// takeTurns has the tests on all of aws run one after the other, since each holds several GiB.
func takeTurns(t *testing.T, depth, name string) {
	if depth == "all" && strings.HasPrefix(name, "aws-") {
		largest.Lock()
		t.Cleanup(largest.Unlock)
	}
}

// giants are the resources that the size rule shortens.
var giants = strings.Fields(`aws_wafv2_web_acl aws_wafv2_web_acl_rule aws_wafv2_rule_group
	aws_quicksight_analysis aws_quicksight_dashboard aws_quicksight_template`)

// TestCorpus generates every real provider with no hints.
func TestCorpus(t *testing.T) {
	t.Parallel()
	depth, files := corpus(t)
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json.gz")
		t.Run(name, func(t *testing.T) {
			takeTurns(t, depth, name)
			label, schema := name[:strings.LastIndex(name, "-")], shared(t).Path(file)
			config := func(lines ...string) string {
				if label == "aws" {
					lines = append(lines, `groups = "first_word"`)
				}
				return provider(label, schema, name, lines...)
			}
			module := newModule(t)
			p := module.Sub("whole")
			p.Write("gen.hcl", config())
			cpu, peak := measure(p)
			t.Logf("%.1f CPU s, %d MiB", cpu.Seconds(), peak)
			if peak > 2048 {
				t.Error("that is over 2 GiB")
			}
			resources, crds := checkWhole(p, schema)
			checkServerNames(t, crds)

			if depth == "all" {
				// For the 260 groups of aws, the go command takes over an hour.
				if label == "aws" {
					vetInProcess(module)
					debug.FreeOSMemory()
				} else {
					run(module, "go", "vet", "./...")
				}
				Must(t, ownServer(t).Install(t.Context(), crds))
				return
			}
			Must(t, apiServer(t).DryRun(t.Context(), crds))
			Must(t, os.RemoveAll(p.Dir))
			// TestSmallProviders has all of the small ones.
			if len(resources) > 10 {
				checkSample(module, config, resources)
			}
		})
	}
}

// TestCorpusConverts takes objects of every resource to Terraform's values and back. TestCorpus does so for its sample.
func TestCorpusConverts(t *testing.T) {
	t.Parallel()
	depth, files := corpus(t)
	if depth != "all" {
		files = shared(t).Glob("corpus/terraform/azapi*.json.gz")
	}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json.gz")
		t.Run(name, func(t *testing.T) {
			takeTurns(t, depth, name)
			module := newModule(t)
			p := module.Sub("whole")
			p.Write("gen.hcl", provider(name[:strings.LastIndex(name, "-")], shared(t).Path(file), name, `groups = "first_word"`)+withoutClients)
			p.Generate()
			convertAll(module, "whole", p.CRDs())
		})
	}
}

const withoutClients = "output { generators = [\"deepcopy\", \"crds\"] }\n"

// checkSample compiles, installs and uses the giants and a few other resources.
func checkSample(module Project, config func(...string) string, resources []string) {
	t := module.T
	t.Helper()
	var include []string
	for i, name := range resources {
		if slices.Contains(giants, name) || i%(len(resources)/4+1) == 0 {
			include = append(include, fmt.Sprintf("%q", name))
		}
	}
	p := module.Sub("sample")
	p.Write("gen.hcl", config("include = ["+strings.Join(include, ", ")+"]"))
	p.Generate()
	run(module, "go", "vet", "./...")
	crds := p.CRDs()
	Must(t, apiServer(t).Install(t.Context(), crds))
	// A filled giant is more than a server stores.
	crds = slices.DeleteFunc(crds, func(crd *CRD) bool { return slices.Contains(giants, crd.Annotations["kindgen/resource"]) })
	roundTrip(module, apiServer(t), map[string][]roundtrip.Case{"sample": terraformCases(p, crds)})
}

// checkServerNames looks for the clashes between CRDs that a dry run misses.
func checkServerNames(t *testing.T, crds []*CRD) {
	t.Helper()
	owners := map[string]string{}
	for _, crd := range crds {
		n := crd.Spec.Names
		for _, name := range slices.Concat([]string{"kind " + n.Kind, "kind " + n.ListKind, n.Plural, n.Singular}, n.ShortNames) {
			name += " in " + crd.Spec.Group
			if owner, taken := owners[name]; taken && owner != crd.Name {
				t.Errorf("%s and %s both have %s", owner, crd.Name, name)
			}
			owners[name] = crd.Name
		}
	}
}
