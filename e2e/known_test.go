package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kindgen/kindgen/e2e/internal/sample"
	"github.com/kindgen/kindgen/e2e/internal/server"
	"github.com/kindgen/kindgen/e2e/roundtrip"
	"github.com/kindgen/kindgen/internal/api/known"
	. "github.com/kindgen/kindgen/internal/testkit"
)

// asInitWrites returns a crds block with the keys that init turns on.
func asInitWrites(name string, files ...string) string {
	return strings.Replace(crdsBlock(name, files...), "\n", "\nknown_types = true\nshare = \"group\"\n", 1)
}

func TestEveryKnownTypeHasABuilder(t *testing.T) {
	t.Parallel()
	sources := map[string]Project{}
	for _, k := range known.Types() {
		if _, found := sources[k.Builders]; !found {
			sources[k.Builders] = Project{T: t, Dir: strings.TrimSpace(run(checkout(t, "."), "go", "list", "-f", "{{.Dir}}", k.Builders))}
		}
		Contains(t, sources[k.Builders].Read(strings.ToLower(k.Name)+".go"), "type "+k.Name+"ApplyConfiguration struct")
	}
	if len(sources) == 0 {
		t.Error("there is no known type")
	}
}

// ownStructs counts, for some packages of each operator, the structs that its own Go has for them at the corpus's commit: the
// lines "type X struct" in its API packages, but for tests and generated files.
var ownStructs = map[string]struct {
	packages string
	structs  int
}{
	"cert-manager": {"{acme,certmanager}/v1", 88}, "gateway-api": {"gatewaynetworkingk8s/v1", 113}, "prometheus-operator": {"monitoring/*", 230}, "argo-rollouts": {"argoproj/*", 120},
}

func TestOperatorsAsInitHasThem(t *testing.T) {
	t.Parallel()
	corpus, module := shared(t), newModule(t)
	p, config := module.Sub("all"), "naming { singular_items = true }\noutput { helpers = [\"getters\", \"conditions\"] }\n"
	var samples []*unstructured.Unstructured
	for name := range ownStructs {
		config, samples = config+asInitWrites(name, corpus.Path("corpus/crds/"+name+"/*.yaml")), append(samples, objectsIn(corpus, "corpus/crds/"+name+"/samples/*")...)
	}
	p.Write("gen.hcl", config)
	if warnings := p.Generate(); strings.Contains(warnings, "Type renamed") {
		t.Errorf("some type needs a number:\n%s", warnings)
	}
	for name, own := range ownStructs {
		structs := 0
		for _, file := range p.Glob("apis/*/*/*_types.go") {
			if matches, _ := doublestar.Match("apis/"+own.packages, path.Dir(file)); matches {
				structs += strings.Count(p.Read(file), " struct {\n") + strings.Count(p.Read(file), " struct{}\n")
			}
		}
		if t.Logf("%s: %d structs, and %d of its own", name, structs, own.structs); structs == 0 || 10*structs > 13*own.structs {
			t.Errorf("%s has too many structs", name)
		}
	}
	p.Kind("prometheuses.monitoring.coreos.com/v1").ExpectGo(fields{
		"spec.containers": "Containers []corev1.Container", "spec.volumes": "Volumes []corev1.Volume", "spec.additionalScrapeConfigs": "AdditionalScrapeConfigs *corev1.SecretKeySelector",
	})
	p.Kind("gateways.gateway.networking.k8s.io/v1").ExpectGo(fields{"spec.listeners": "Listeners []Listener"})
	Contains(t, p.Read("client/applyconfiguration/monitoring/v1/prometheusspec.go"), "v1.ContainerApplyConfiguration", "k8s.io/client-go/applyconfigurations/core/v1")
	run(p, "go", "vet", "./...")
	checkGoFiles(p)

	crds, s := p.CRDs(), ownServer(t)
	Must(t, s.Install(t.Context(), crds))
	var cases []roundtrip.Case
	for i, u := range samples {
		caseFor(t, crds, u, i)
	}
	for i, written := range checkWrittenAgain(t, s, crds, samples, recoder(module, "all")) {
		// What Go has written once, it writes again as it is, through every sort of client.
		c := caseFor(t, crds, written, i)
		c.Want, c.Stored = c.Object, nil
		cases = append(cases, c)
	}
	if len(cases) < len(samples)*49/50 {
		t.Errorf("the server takes only %d of %d samples", len(cases), len(samples))
	}
	roundTrip(module, s, map[string][]roundtrip.Case{"all": cases})
}

// checkWrittenAgain passes the objects that a server takes through their Go types, checks that it takes them again and stores
// the same but for empty values, and returns them.
func checkWrittenAgain(t *testing.T, s *server.Server, crds []*CRD, objects []*unstructured.Unstructured, recode func([]string) []string) (written []*unstructured.Unstructured) {
	t.Helper()
	config := rest.CopyConfig(s.Config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	client := dynamic.NewForConfigOrDie(config)
	store := func(u *unstructured.Unstructured) (any, error) {
		crd := crdOf(t, crds, u)
		stored, err := client.Resource(u.GroupVersionKind().GroupVersion().WithResource(crd.Spec.Names.Plural)).Namespace(u.GetNamespace()).
			Create(t.Context(), u, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: "Strict"})
		if err != nil {
			return nil, err
		}
		delete(stored.Object, "metadata")
		i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return v.Name == u.GroupVersionKind().Version
		})
		return sample.WithoutEmpty(sample.Normal(stored.Object, crd.Spec.Versions[i].Schema.OpenAPIV3Schema)), nil
	}
	var texts []string
	var want []any
	for _, u := range objects {
		if stored, err := store(u); !apierrors.IsInvalid(err) && !apierrors.IsNotFound(err) {
			Must(t, err)
			text, err := json.Marshal(u)
			Must(t, err)
			texts, want = append(texts, string(text)), append(want, stored)
		}
	}
	for i, text := range recode(texts) {
		u := &unstructured.Unstructured{}
		Must(t, kjson.Unmarshal([]byte(text), &u.Object))
		if got, err := store(u); err != nil || !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("%.2000s\nbecomes\n%.2000s\n%v %.2000s", texts[i], text, err, cmp.Diff(want[i], got))
		}
		written = append(written, u)
	}
	return written
}

// disturb makes one random change in the schema of a struct, or below it, as an operator might.
func disturb(random *rand.Rand, s *Props) {
	names := slices.Sorted(maps.Keys(s.Properties))
	name := names[random.IntN(len(names))]
	member := s.Properties[name]
	raw := func(text string) apiextensionsv1.JSON { return apiextensionsv1.JSON{Raw: []byte(text)} }
	value := map[string]string{"string": `"text"`, "boolean": "true", "integer": "7"}[member.Type]
	switch choice := random.IntN(11); {
	case len(Leaf(&member).Properties) > 0 && random.IntN(2) == 0:
		disturb(random, Leaf(&member))
	case choice == 0 && len(names) > 1 && s.XValidations == nil:
		s.Required = slices.DeleteFunc(s.Required, func(other string) bool { return other == name })
		delete(s.Properties, name)
		return
	case choice == 1:
		s.Required = slices.DeleteFunc(s.Required, func(other string) bool { return other == name })
	case choice <= 3 && !slices.Contains(s.Required, name):
		s.Required = append(s.Required, name)
	case choice == 4 && value != "":
		member.Default = new(raw(value))
	case choice == 5 && value != "":
		member.Enum = []apiextensionsv1.JSON{raw(value)}
	case choice == 6:
		member.Nullable = true
	case choice == 7 && member.Type == "string":
		member.MinLength = new(int64(1))
	case choice == 7 && member.Type == "integer":
		member.Format = ""
	case choice == 8:
		s.MinProperties = new(int64(len(s.Required) + 1))
	case choice == 9:
		s.XValidations = apiextensionsv1.ValidationRules{{Rule: []string{"", "!"}[random.IntN(2)] + "has(self." + name + ")"}}
	case choice == 10:
		s.AnyOf = []Props{{Required: []string{name}}}
	}
	s.Properties[name] = member
}

// Whenever a changed copy of Kubernetes' schema still gets the Go type, a server must take all that the type writes.
func TestRandomKnownTypes(t *testing.T) {
	t.Parallel()
	random, module := rand.New(rand.NewPCG(seed(t), 21)), newModule(t)
	types := []reflect.Type{
		reflect.TypeFor[corev1.EnvVar](), reflect.TypeFor[corev1.Toleration](), reflect.TypeFor[corev1.Probe](), reflect.TypeFor[corev1.ServicePort](),
		reflect.TypeFor[corev1.VolumeMount](), reflect.TypeFor[corev1.NodeAffinity](), reflect.TypeFor[corev1.ResourceFieldSelector](), reflect.TypeFor[appsv1.DeploymentStrategy](),
		reflect.TypeFor[corev1.PersistentVolumeClaimTemplate](), reflect.TypeFor[corev1.HostAlias](),
	}
	spec, goTypes := ObjectOf(map[string]Props{}), map[string]reflect.Type{}
	for i := range 200 {
		name := fmt.Sprint("f", i)
		s := SchemaOf(types[i%len(types)], true)
		for range 1 + random.IntN(2) {
			disturb(random, &s)
		}
		spec.Properties[name], goTypes[name] = s, types[i%len(types)]
	}
	p := module.Sub("api")
	p.Write("in.yaml", CRDOf("Pump", spec))
	p.Write("gen.hcl", asInitWrites("in", "in.yaml")+`output { generators = ["deepcopy", "crds"] }`)
	p.Generate()
	crds, s, kind := p.CRDs(), ownServer(t), p.Kind("pumps.acme.example.com/v1")
	Must(t, s.Install(t.Context(), crds))

	var objects []*unstructured.Unstructured
	matched := 0
	for _, name := range slices.Sorted(maps.Keys(goTypes)) {
		if field, _, _ := kind.At("spec." + name); !strings.HasSuffix(field.Type, "v1."+goTypes[name].Name()) {
			continue
		}
		matched++
		one := crds[0].DeepCopy()
		one.Spec.Versions[0].Schema.OpenAPIV3Schema = new(ObjectOf(map[string]Props{"spec": ObjectOf(map[string]Props{name: spec.Properties[name]}, name)}, "spec"))
		for i := range 12 {
			objects = append(objects, &unstructured.Unstructured{Object: sample.Maker{Rand: random, Smallest: i < 2}.Object(one, 0, "random")})
		}
	}
	written := checkWrittenAgain(t, s, crds, objects, recoder(module, "api"))
	if t.Logf("%d of %d match, and %d objects are valid", matched, len(goTypes), len(written)); matched < 40 || matched > 180 || len(written) < len(objects)/4 {
		t.Error("that shows too little")
	}
}
