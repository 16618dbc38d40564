package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"

	"github.com/kindgen/kindgen/e2e/internal/sample"
	"github.com/kindgen/kindgen/e2e/internal/server"
	"github.com/kindgen/kindgen/e2e/roundtrip"
	. "github.com/kindgen/kindgen/internal/testkit"
)

func crdsBlock(name string, files ...string) string {
	list, _ := json.Marshal(files) // strings always encode
	return fmt.Sprintf("crds %q {\nfiles = %s\n}\n", name, list)
}

// objectsIn reads the objects in the files that match, and in the lists among them.
func objectsIn(p Project, pattern string) []*unstructured.Unstructured {
	p.T.Helper()
	var objects []*unstructured.Unstructured
	for _, name := range p.Glob(pattern) {
		for decoder := kyaml.NewYAMLOrJSONDecoder(strings.NewReader(p.Read(name)), 4096); ; {
			var text json.RawMessage
			err := decoder.Decode(&text)
			if errors.Is(err, io.EOF) {
				break
			}
			Must(p.T, err)
			u := &unstructured.Unstructured{}
			if len(text) > 0 {
				Must(p.T, kjson.Unmarshal(text, &u.Object))
			}
			if items, ok := u.Object["items"].([]any); ok && u.GetKind() == "List" {
				for _, item := range items {
					objects = append(objects, &unstructured.Unstructured{Object: item.(map[string]any)})
				}
			} else if u.Object != nil {
				objects = append(objects, u)
			}
		}
	}
	return objects
}

// checkWrittenBack checks that the project's CRDs are those in the sources, less what a cluster adds.
func checkWrittenBack(p Project, sources []*unstructured.Unstructured) {
	p.T.Helper()
	want, got := map[string]map[string]any{}, map[string]map[string]any{}
	for _, u := range sources {
		if u.GetKind() == "CustomResourceDefinition" {
			unstructured.RemoveNestedField(u.Object, "status")
			unstructured.RemoveNestedField(u.Object, "metadata", "creationTimestamp")
			want[u.GetName()] = u.Object
		}
	}
	for _, u := range objectsIn(p, "config/crd/bases/*") {
		if got[u.GetName()] = u.Object; !reflect.DeepEqual(u.Object, want[u.GetName()]) {
			p.T.Errorf("%s is not as it came", u.GetName())
		}
	}
	if len(got) != len(want) || len(got) == 0 {
		p.T.Errorf("%d CRDs give %d", len(want), len(got))
	}
}

// checkNoEmptyStruct checks that a struct has a field for each property of its schema.
func checkNoEmptyStruct(p Project) {
	p.T.Helper()
	for name, k := range p.Kinds() {
		var walk func(path, goType string, s *Props)
		walk = func(path, goType string, s *Props) {
			members, generated := k.Structs[goType]
			if s = Leaf(s); generated && (s.Type != "object" || len(members) == 0 && s.XPreserveUnknownFields != nil) {
				p.T.Errorf("%s%s is the struct %s", name, path, goType)
			}
			for property, member := range s.Properties {
				if f, ok := members[property]; ok {
					walk(path+"."+property, f.Leaf(), &member)
				} else if generated && path != "" && !strings.ContainsAny(property, `,"`) {
					p.T.Errorf("%s%s.%s has no field", name, path, property)
				}
			}
		}
		walk("", k.CRD.Spec.Names.Kind, k.Schema)
	}
}

func crdOf(t testing.TB, crds []*CRD, u *unstructured.Unstructured) *CRD {
	t.Helper()
	gvk := u.GroupVersionKind()
	i := slices.IndexFunc(crds, func(crd *CRD) bool { return crd.Spec.Group == gvk.Group && crd.Spec.Names.Kind == gvk.Kind })
	if i < 0 {
		t.Fatalf("no CRD for %s", gvk)
	}
	return crds[i]
}

// caseFor returns the case for an object of one of the CRDs, after giving it a name of its own.
func caseFor(t testing.TB, crds []*CRD, u *unstructured.Unstructured, number int) roundtrip.Case {
	t.Helper()
	gvk, crd := u.GroupVersionKind(), crdOf(t, crds, u)
	version := crd.Spec.Versions[slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == gvk.Version })]
	u.SetName(fmt.Sprintf("%.40s-%d", strings.TrimSuffix(u.GetName()+u.GetGenerateName(), "-"), number))
	if u.SetNamespace(""); crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
		u.SetNamespace("default")
	}
	// A server sets these, and an apply configuration has no field for the first.
	u.SetSelfLink("")
	u.SetResourceVersion("")
	encode := func(value any) json.RawMessage {
		text, err := json.Marshal(value)
		Must(t, err)
		return text
	}
	c := roundtrip.Case{Object: encode(u.Object)}
	var object map[string]any
	Must(t, kjson.Unmarshal(c.Object, &object))
	maps.DeleteFunc(object["metadata"].(map[string]any), func(_ string, value any) bool { return value == nil })
	schema := version.Schema.OpenAPIV3Schema
	c.Want = encode(sample.Normal(object, schema))
	if version.Served {
		var internal apiextensions.JSONSchemaProps
		Must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema, &internal, nil))
		s, err := structural.NewStructural(&internal)
		Must(t, err)
		defaulting.Default(object, s)
		c.Stored = encode(sample.Normal(object, schema))
	}
	return c
}

// verifyPublished compiles the API in a folder of a module, and puts samples and random objects through it. It returns
// a server that has the CRDs as they came.
func verifyPublished(module Project, dir string, samples []*unstructured.Unstructured) *server.Server {
	t := module.T
	t.Helper()
	p := module.Sub(dir)
	run(p, "go", "vet", "./...")
	checkGoFiles(p)
	checkNoEmptyStruct(p)

	crds, exact := p.CRDs(), ownServer(t)
	Must(t, exact.Install(t.Context(), crds))
	var cases []roundtrip.Case
	refused := 0
	for i, u := range samples {
		c := caseFor(t, crds, u, i)
		// Some samples break a rule of their own CRD, before any Go type has touched them.
		crd := crdOf(t, crds, u)
		resource := u.GroupVersionKind().GroupVersion().WithResource(crd.Spec.Names.Plural)
		_, err := dynamic.NewForConfigOrDie(exact.Config).Resource(resource).Namespace(u.GetNamespace()).Create(t.Context(), u, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if apierrors.IsInvalid(err) {
			t.Logf("not sent to the server: %v", err)
			c.Stored, refused = nil, refused+1
		}
		cases = append(cases, c)
	}
	if refused > len(samples)/50 {
		t.Errorf("the server refuses %d of %d samples as they are", refused, len(samples))
	}
	if len(cases) > 0 {
		roundTrip(module, exact, map[string][]roundtrip.Case{dir: cases})
	}

	// Random objects go to a server that checks their types and sets their defaults, and no more.
	random, loose := rand.New(rand.NewPCG(seed(t), 3)), ownServer(t)
	cases = nil
	for _, crd := range crds {
		for version := range crd.Spec.Versions {
			for i := range 3 {
				object := sample.Maker{Rand: random, Full: i == 0, Unknown: true}.Object(crd, version, "random")
				cases = append(cases, caseFor(t, crds, &unstructured.Unstructured{Object: object}, len(cases)))
			}
		}
		for i, v := range crd.Spec.Versions {
			crd.Spec.Versions[i].Storage = false
			if sample.Loosen(v.Schema.OpenAPIV3Schema); v.Subresources != nil {
				v.Subresources.Scale = nil
			}
		}
		// With no webhook to convert it, an object would lose the fields that the stored version lacks.
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: "stored", Storage: true,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &Props{Type: "object", XPreserveUnknownFields: new(true)}},
		})
	}
	Must(t, loose.Install(t.Context(), crds))
	roundTrip(module, loose, map[string][]roundtrip.Case{dir: cases})
	return exact
}
