package e2e

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	. "github.com/kindgen/kindgen/internal/testkit"
)

const (
	ownProvider = `go_provider = "github.com/kindgen/kindgen/e2e/providers/sdk.Provider"`
	openstack   = "github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"
	allFacts    = `sdk_facts = ["integers", "sensitive", "conflicts", "immutable", "defaults"]`
)

func TestServerEnforcesFacts(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	p := module.Sub("facts")
	p.Write("gen.hcl", provider("acme", "schema.json", "facts", ownProvider))
	run(p, "ACME_REGION=must not count", binary(t), "--strict")
	p.Kind("acme_ingress").Expect(fields{
		"<defaultBackend": "DefaultBackend *IngressBackend object", "<rule.backend": "Backend *IngressBackend object",
		"<rule.backend.port.number": "Number *int64 int64", "<codes": "Codes []int64 set(int64)", "<quotas": "Quotas map[string]int64 map(int64)",
		"<weight": "Weight *float64 number", ">admin.port": "Port *int64 int64", ">admin.token": "", "<region": "Region *string string required",
	})
	run(module, "go", "vet", "./...")
	checkWithControllerGen(module, []string{"facts"})
	Must(t, apiServer(t).Install(t.Context(), p.CRDs()))

	const port = `"url":"u","defaultBackend":{"service":"s","port":`
	o := objectsOf(t, p.CRDs()[0])
	for members, refusal := range map[string]string{
		port + `{"number":80}}`: "", port + `{"number":80.5}}`: "must be of type integer",
		`"url":"u","redirect":"r","rule":[]`: "", `"url":"u","redirect":"r","rule":[{}]`: "redirect conflicts with rule",
		`"url":"u","redirect":"r","defaultBackend":{"service":"s"}`: "", port + `{}},"redirect":"r"`: "defaultBackend.port conflicts with redirect",
		`"inline":""`: "", `"url":"u","path":"p"`: "exactly one of inline, path, url", `"weight":1`: "exactly one of",
		`"url":"u","limits":{"rate":"1"}`: "", `"url":"u","limits":{}`: "at least one of burst, rate",
		`"url":"u","passwordSecretRef":{"name":"a","key":"b"}`: "", `"url":"u","user":"me"`: "user needs passwordSecretRef",
	} {
		_, _, err := o.create(`"name":"n","region":"r",` + members)
		o.expect(members, err, refusal)
	}

	// Other facts need no compiler.
	p.Write("gen.hcl", provider("acme", "schema.json", "allfacts", ownProvider, allFacts))
	run(p, "ACME_REGION=must not count", "PATH=", binary(t))
	Must(t, apiServer(t).Install(t.Context(), p.CRDs()))
	o = objectsOf(t, p.CRDs()[0])
	path, stored, err := o.create(`"name":"n","region":"r","url":"u"`)
	Must(t, err)
	Contains(t, stored, `"replicas":2`)
	o.expect("another name", o.patch(path, `{"spec":{"forProvider":{"name":"m"}}}`), "cannot be changed")
}

func TestSchemaFromGoIsWhatOpenTofuDumps(t *testing.T) {
	t.Parallel()
	need(t, "tofu")
	p := newModule(t)
	run(p, "go", "build", "-o", "mirror/"+acmePlugin, "github.com/kindgen/kindgen/e2e/providers/sdk/terraform-provider-acme")
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, p.Path("mirror")))
	for dir, line := range map[string]string{"tofu": "", "go": ownProvider} {
		p.Sub(dir).Write("gen.hcl", provider("acme", "schema.json", "dump", line)+crdsOnly+
			"terraform {\nrequired_providers {\nacme = { source = \"example.com/acme/acme\", version = \"1.0.0\" }\n}\n}\n")
		run(p.Sub(dir), binary(t))
	}
	if diff := cmp.Diff(p.Read("tofu/schema.json"), p.Read("go/schema.json")); diff != "" {
		t.Errorf("(-tofu +go):\n%s", diff)
	}
}

func TestProviderInTheUsersModule(t *testing.T) {
	t.Parallel()
	p := newModule(t)
	source := checkout(t, ".").Read("providers/sdk/provider.go")
	const file = "terraform/internal/sdk/provider.go"
	p.Write(file, source)
	p.Write("gen.hcl", provider("acme", "schema.json.gz", "own", `go_provider = "`+Module+`/terraform/internal/sdk.Provider"`)+crdsOnly)
	p.Generate("--strict")
	p.Write(file, strings.ReplaceAll(source, "\n", "\r\n"))
	p.Write("terraform/internal/sdk/provider_test.go", "package sdk\n")
	Contains(t, run(p, "PATH=", binary(t)), "0 files written")

	const signature = "func Provider() *schema.Provider {"
	for broken, want := range map[string][]string{
		signature + "\nnonsense":                     {"does not build", "undefined: nonsense"},
		signature + "\npanic(\"no licence\")":        {"failed as it gave its schema", "panic: no licence"},
		"func Provider(v string) *schema.Provider {": {"must be a func() *schema.Provider", "func(v string)"},
	} {
		p.Write(file, strings.Replace(source, signature, broken, 1))
		p.Refuse(append(want, "on gen.hcl line 4")...)
	}

	p.Commit()
	p.Write(file, strings.Replace(source, "schema.TypeFloat", "schema.TypeInt", 1))
	if r := p.Run("check"); r.Code != 3 {
		t.Errorf("check gives %+v", r)
	}
	p.Generate()
	p.Kind("acme_ingress").Expect(fields{"<weight": "Weight *int64 int64"})

	// An older version keeps the facts that it was made from.
	Contains(t, run(p, binary(t), "promote", "--base", "HEAD"), "acme_ingress: v1alpha1 -> v1alpha2")
	p.Generate("--strict")
	Contains(t, p.Read("gen.versions/acme_ingress.v1alpha1.json"), `"integer"`)
	run(p, binary(t), "diff", "--base", "HEAD")
}

// sdkFacts prints the path of each TypeInt alone on a line, and for each field that has a validator what that says of a
// value that none allows.
const sdkFacts = `package main
import ("fmt"; "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"; "` + openstack + `")
func walk(path string, value any) {
	switch v := value.(type) {
	case *schema.Resource: for name, s := range v.SchemaMap() { walk(path+"."+name, s) }
	case *schema.Schema:
		walk(path, v.Type); walk(path, v.Elem)
		if odd := map[schema.ValueType]any{schema.TypeString: "?", schema.TypeInt: -7}[v.Type]; odd != nil && v.ValidateFunc != nil {
			_, problems := v.ValidateFunc(odd, "it"); fmt.Printf("%s %v\n", path, problems)
		}
	case schema.ValueType: if v == schema.TypeInt { fmt.Println(path) }
	}
}
func main() { for name, r := range openstack.Provider().ResourcesMap { walk(name, r) } }`

func openstackConfig(lines ...string) string {
	return provider("openstack", "schema.json", "openstack", append(lines, `go_provider = "`+openstack+`.Provider"`)...)
}

func TestOpenStack(t *testing.T) {
	t.Parallel()
	if os.Getenv(corpusVariable) == "" {
		Skip(t, "this takes long; run make corpus")
	}
	p := newModule(t)
	// The module keeps this one's other requirements, so that what is compiled already is of use.
	run(p, "go", "mod", "edit", "-droptool="+path.Dir(openstack), "-droprequire="+path.Dir(openstack))
	runAsUser(p, docScript(t, "docs/sdk.md", "sdk-require"))
	p.Write("gen.hcl", docBlock(t, "docs/sdk.md", "sdk-config", "hcl")+crdsOnly)
	Contains(t, runAsUser(p, "kindgen"), "files written")
	Contains(t, p.Read("schema.facts.json"), `"integer"`)
	p.Write("ints/main.go", sdkFacts)
	printed := run(p, "go", "run", "./ints")
	integers := regexp.MustCompile(`(?m)^\S+$`).FindAllString(printed, -1)
	Must(t, os.RemoveAll(p.Path("ints")))
	if len(integers) < 100 {
		t.Fatalf("found only %q", integers)
	}
	for _, facts := range []string{"", allFacts} {
		p.Write("gen.hcl", openstackConfig(facts)+withExamples)
		p.Generate()
		vetInProcess(p)
		crds, kinds, rules := p.CRDs(), p.Kinds(), 0
		s := ownServer(t)
		Must(t, s.Install(t.Context(), crds))
		takesExamples(p, s)
		for _, name := range p.Glob("config/crd/bases/*") {
			rules += strings.Count(p.Read(name), "- rule: ")
		}
		t.Logf("%d CRDs, %d TypeInts, %d rules", len(crds), len(integers), rules)
		for _, integer := range integers {
			resource, at, _ := strings.Cut(integer, ".")
			if field, s, _ := kinds[resource].At(">" + camel(at)); field.Leaf() != "int64" || Leaf(s).Type != "integer" {
				t.Errorf("%s is %q", integer, field.Type)
			}
		}
	}
	measureSuggestions(p, integers, printed)
}

// BenchmarkFacts generates openstack from files that are up to date, with its facts and from the schema alone.
func BenchmarkFacts(b *testing.B) {
	p := newModule(b)
	p.Write("gen.hcl", openstackConfig())
	p.Generate()
	for name, config := range map[string]string{"dump": provider("openstack", "schema.json", "openstack"), "default": openstackConfig(), "all": openstackConfig(allFacts)} {
		p.Write("gen.hcl", config)
		b.Run(name, func(b *testing.B) { benchmark(b, p.Dir) })
	}
}
