package e2e

import (
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/e2e/internal/sample"
	"github.com/kindgen/kindgen/e2e/internal/server"
	"github.com/kindgen/kindgen/e2e/roundtrip"
	"github.com/kindgen/kindgen/internal/settings"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// verify puts the APIs generated in folders of a module to every test that holds for any Terraform input.
func verify(t *testing.T, module Project, dirs []string) {
	t.Helper()
	step := func(name string, test func(module Project)) {
		t.Run(name, func(t *testing.T) { test(Project{T: t, Dir: module.Dir}) })
	}
	step("compiles", func(module Project) {
		run(module, "go", "vet", "./...")
		for _, dir := range dirs {
			checkGoFiles(module.Sub(dir))
		}
	})
	step("controller-gen agrees", func(module Project) { checkWithControllerGen(module, dirs) })
	step("installs and round-trips", func(module Project) {
		cases := map[string][]roundtrip.Case{}
		for _, dir := range dirs {
			crds := module.Sub(dir).CRDs()
			Must(module.T, apiServer(t).Install(t.Context(), crds))
			cases[dir] = terraformCases(module.Sub(dir), crds)
		}
		roundTrip(module, apiServer(t), cases)
	})
}

var (
	directive = regexp.MustCompile(`(?m)^\s*(//[a-z0-9]+:[a-z0-9]|//line |// ?\+build)`)
	marker    = regexp.MustCompile(`(?m)^\s*//\s*\+.*`)
	ourMarker = regexp.MustCompile(`^\s*// \+(optional$|required$|listType=|listMapKey=|default=|genclient$|genclient:(nonNamespaced$|noStatus$|method=)|kubebuilder:(skip|skipversion|storageversion)$|resourceName=|group(Go)?Name=|k8s:deepcopy-gen=package$|kubebuilder:(object|resource|subresource|metadata|printcolumn):|kubebuilder:validation:(items:)?(M|Pattern|Type|XInt|Enum|XValidation))`)
	platform  = regexp.MustCompile(`_(test|linux|windows|darwin|js|android|ios|amd64|arm|arm64|wasm|386)\.go$`)
)

// checkGoFiles checks that every file is formatted and built on every platform, and that no text has become more.
func checkGoFiles(p Project) {
	p.T.Helper()
	for name, entry := range p.Snapshot().Output() {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if formatted, err := format.Source([]byte(entry.Content)); err != nil || string(formatted) != entry.Content {
			p.T.Errorf("gofmt changes %s: %v", p.Path(name), err)
		}
		text := strings.Replace(entry.Content, "//go:build !generate\n", "", 1)
		// These files have no text from a schema.
		if strings.HasSuffix(name, ".deepcopy.go") || strings.HasPrefix(name, "apis/internal/") {
			text = strings.ReplaceAll(text, "//go:noinline\n", "")
		}
		if found := directive.FindString(text) + platform.FindString(name); found != "" {
			p.T.Errorf("%s has %q", p.Path(name), found)
		}
		for _, line := range marker.FindAllString(entry.Content, -1) {
			if !ourMarker.MatchString(line) {
				p.T.Errorf("%s has the marker %q", p.Path(name), line)
			}
		}
	}
}

func checkWithControllerGen(module Project, dirs []string) {
	module.T.Helper()
	args := []string{"go", "tool", "controller-gen", "crd:allowDangerousTypes=true", "output:crd:dir=oracle"}
	var ours []*CRD
	for _, dir := range dirs {
		args = append(args, "paths=./"+dir+"/apis/...")
		ours = append(ours, module.Sub(dir).CRDs()...)
	}
	run(module, args...)
	theirs := map[string]*CRD{}
	for _, crd := range module.ReadCRDs("oracle") {
		delete(crd.Annotations, "controller-gen.kubebuilder.io/version")
		theirs[crd.Name] = crd
	}
	if len(theirs) != len(ours) {
		module.T.Errorf("controller-gen gives %d CRDs, and kindgen %d", len(theirs), len(ours))
	}
	for _, crd := range ours {
		for _, c := range []*CRD{crd, theirs[crd.Name]} {
			if c != nil {
				toComparable(c.Spec.Versions[0].Schema.OpenAPIV3Schema, true, false)
			}
		}
		if !reflect.DeepEqual(crd, theirs[crd.Name]) {
			module.T.Errorf("%s (-kindgen +controller-gen):\n%.3000s", crd.Name, cmp.Diff(crd, theirs[crd.Name]))
		}
	}
}

// toComparable removes from a schema the descriptions, which controller-gen rewrites, and what no marker can say.
// docs/types.md lists the latter. isField and isItem say which markers reach the schema.
func toComparable(s *Props, isField, isItem bool) {
	s.Description = ""
	// A marker's pattern joins the one that controller-gen knows for a quantity, and is the narrower.
	for _, part := range s.AllOf {
		if !strings.HasPrefix(part.Pattern, `^(\+|-)?`) {
			s.Pattern = part.Pattern
		}
	}
	s.AllOf = nil
	slices.SortFunc(s.XValidations, func(a, b apiextensionsv1.ValidationRule) int { return strings.Compare(a.Rule, b.Rule) })
	if !isField {
		s.XListType = nil
	}
	if !isField && !isItem {
		s.Minimum, s.Maximum, s.MinItems, s.MaxItems, s.Pattern = nil, nil, nil, nil, ""
		s.MinLength, s.MaxLength, s.MinProperties, s.MaxProperties = nil, nil, nil, nil
		if s.Type != "string" {
			s.Enum = nil
		}
	}
	if s.XIntOrString {
		s.Minimum, s.Maximum = nil, nil
	}
	if len(s.Properties) == 0 {
		s.Properties = nil
	}
	for name, member := range s.Properties {
		toComparable(&member, true, false)
		s.Properties[name] = member
	}
	if s.Items != nil {
		toComparable(s.Items.Schema, false, isField)
	}
	if s.AdditionalProperties != nil {
		toComparable(s.AdditionalProperties.Schema, false, false)
	}
}

// terraformCases returns, for each CRD, an object with every field, one with some, and a smallest one.
func terraformCases(p Project, crds []*CRD) []roundtrip.Case {
	t := p.T
	t.Helper()
	cfg, _ := config.Load(p.Path("gen.hcl")) // it has generated
	resources := readResources(t, settings.Open(settings.Sealed(cfg)).Providers[0].Schema.Abs)
	random := rand.New(rand.NewPCG(seed(t), 0))
	var cases []roundtrip.Case
	for _, crd := range crds {
		resource := crd.Annotations["kindgen/resource"]
		for _, size := range []string{"full", "some", "smallest"} {
			object := sample.Maker{Rand: random, Defaults: true, Full: size == "full", Smallest: size == "smallest"}.Object(crd, 0, size)
			// The parts of status that are not the provider's are values, where zero is absent.
			if status, ok := object["status"].(map[string]any); ok {
				status["observedGeneration"] = 1
				if reported, ok := status["atProvider"].(map[string]any); ok && len(reported) == 0 {
					delete(status, "atProvider")
				}
				conditions, _ := status["conditions"].([]any)
				for _, condition := range conditions {
					condition.(map[string]any)["observedGeneration"] = 1
				}
			}
			text, err := json.Marshal(object)
			Must(t, err)
			cases = append(cases, roundtrip.Case{Object: text, Want: text, Stored: text, Schema: resources[resource].Block, Cut: slices.Contains(giants, resource)})
		}
	}
	return cases
}

// roundTrip builds one program with the API of each folder, which checks the folder's cases. The program is in a module
// of its own, as a user's would be.
func roundTrip(module Project, s *server.Server, cases map[string][]roundtrip.Case) {
	t := module.T
	t.Helper()
	program := asModule(module.Sub("user"))
	run(program, "go", "mod", "edit", "-module=example.com/user", "-require="+Module+"@v0.0.0", "-replace="+Module+"="+module.Dir)
	var imports, calls strings.Builder
	for i, dir := range slices.Sorted(maps.Keys(cases)) {
		writeCases(program, dir+".json", cases[dir])
		fmt.Fprintf(&imports, "apis%d \"%s/apis\"\nreal%[1]d \"%s/client/clientset/versioned\"\nfake%[1]d \"%s/client/clientset/versioned/fake\"\n", i, Module+"/"+dir)
		fmt.Fprintf(&calls, "roundtrip.Check(%q, apis%d.AddToScheme, real%[2]d.NewForConfig, fake%[2]d.NewClientset),\n", dir+".json", i)
	}
	program.Write("main.go", fmt.Sprintf(`package main
import (
"errors"
"log"
"github.com/kindgen/kindgen/e2e/roundtrip"
%s)
func main() {
if err := errors.Join(
%s); err != nil { log.Fatal(err) }
}`, &imports, &calls))
	run(program, connection(t, s), "go", "run", ".")
}

func writeCases(p Project, name string, cases []roundtrip.Case) {
	p.T.Helper()
	var lines strings.Builder
	for _, c := range cases {
		Must(p.T, json.NewEncoder(&lines).Encode(c))
	}
	p.Write(name, lines.String())
}

// convertAll checks the conversions of every kind in a folder of a module, and compiles only the types.
func convertAll(module Project, dir string, crds []*CRD) {
	module.T.Helper()
	writeCases(module, "convert/cases.json", terraformCases(module.Sub(dir), crds))
	module.Write("convert/main.go", `package main
import ("log"; "`+Module+"/"+dir+`/apis"; "github.com/kindgen/kindgen/e2e/roundtrip")
func main() { if err := roundtrip.Convert("convert/cases.json", apis.AddToScheme); err != nil { log.Fatal(err) } }`)
	run(module, "go", "run", "./convert")
}
