package e2e

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"

	"github.com/kindgen/kindgen/e2e/internal/sample"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/emit/conversion"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/runtime/versioning"
	. "github.com/kindgen/kindgen/internal/testkit"
)

type jsonObject = map[string]any

// webhookOf returns the handler that a repository's generated code would be, without compiling that.
func webhookOf(p Project) (all versioning.Kinds) {
	api, diags := pipeline.Build(p.T.Context(), configfile.Load(p.Path("gen.hcl"), nil), pipeline.Options{})
	if diags.HasErrors() {
		p.T.Fatal(diags)
	}
	for _, k := range model.Kinds(api.Packages) {
		if k.Pairing != nil && !k.Superseded {
			kind := &versioning.Kind{Group: k.Group, Name: k.Name, Storage: k.Storage, Tables: conversion.VersionTables(k.Kind)}
			for _, v := range k.Versions {
				kind.Versions = append(kind.Versions, versioning.Version{Name: v.Version, Type: reflect.TypeFor[jsonObject]()})
			}
			all = append(all, kind)
		}
	}
	return all
}

func withVersions(crds []*CRD) []*CRD {
	return slices.DeleteFunc(crds, func(crd *CRD) bool { return len(crd.Spec.Versions) == 1 })
}

// converting makes and converts the objects of one CRD.
type converting struct {
	t *testing.T
	*CRD
	webhook versioning.Kinds
	random  *rand.Rand
}

func (v converting) apiVersion(version int) string {
	return v.Spec.Group + "/" + v.Spec.Versions[version].Name
}

// sample returns a valid object, with the defaults that a server would fill in. Much of its text can be another type too.
func (v converting) sample(version int, name string) (o jsonObject) {
	made := sample.Maker{Rand: v.random, Defaults: true}.Object(v.CRD, version, name)
	// The rules for Crossplane's own fields are beyond the maker.
	spec, status := made["spec"].(jsonObject), jsonObject{}
	maps.DeleteFunc(spec, func(key string, _ any) bool { return !strings.HasSuffix(key, "Provider") })
	spec["managementPolicies"], spec["providerConfigRef"] = []string{"Observe"}, jsonObject{"kind": "ProviderConfig", "name": "a"}
	if reported, _ := made["status"].(jsonObject); reported["atProvider"] != nil {
		status["atProvider"] = reported["atProvider"]
	}
	made["status"] = status
	Must(v.t, kjson.Unmarshal([]byte(model.Spell(made)), &o))
	var vary func(s *Props, value any) any
	vary = func(s *Props, value any) any {
		members, _ := value.(jsonObject)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if member, ok := s.Properties[key]; ok && key != "metadata" {
				members[key] = vary(&member, members[key])
			} else if s.AdditionalProperties != nil {
				members[key] = vary(s.AdditionalProperties.Schema, members[key])
			}
		}
		items, _ := value.([]any)
		for i := 0; i < len(items) && s.Items != nil && s.XListType == nil; i++ {
			items[i] = vary(s.Items.Schema, items[i])
		}
		if value == "text" && s.Type == "string" {
			texts := []string{"text", "7", "007", "1.50", "true", "90s", "1024Mi", "2026-01-02T03:04:05+02:00", `{"key": "a", "item_count": 2, "more": null}`, `["a", "a"]`, "9999999999"}
			return texts[v.random.IntN(len(texts))]
		}
		return value
	}
	vary(v.Spec.Versions[version].Schema.OpenAPIV3Schema, o)
	return o
}

func (v converting) convert(o jsonObject, version int) (out jsonObject) {
	v.t.Helper()
	review := apiextensionsv1.ConversionReview{Request: &apiextensionsv1.ConversionRequest{DesiredAPIVersion: v.apiVersion(version), Objects: []runtime.RawExtension{{Raw: []byte(model.Spell(o))}}}}
	answer := httptest.NewRecorder()
	v.webhook.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/convert", strings.NewReader(model.Spell(review))))
	if Must(v.t, json.Unmarshal(answer.Body.Bytes(), &review)); len(review.Response.ConvertedObjects) != 1 {
		v.t.Fatalf("%s: %s", model.Spell(o), review.Response.Result.Message)
	}
	Must(v.t, kjson.Unmarshal(review.Response.ConvertedObjects[0].Raw, &out))
	return out
}

func (v converting) expectSame(what string, got, want any) {
	v.t.Helper()
	if model.Spell(got) != model.Spell(want) {
		v.t.Fatalf("%s, %s:\n got %s\nwant %s", v.Name, what, model.Spell(got), model.Spell(want))
	}
}

func withoutAnnotation(o jsonObject) jsonObject {
	u := unstructured.Unstructured{Object: runtime.DeepCopyJSON(o)}
	u.SetAnnotations(nil)
	return u.Object
}

func parametersIn(o jsonObject) jsonObject { return o["spec"].(jsonObject)["forProvider"].(jsonObject) }

// roundTrips takes an object through all versions in a random order, and checks that it is always the same in each.
func (v converting) roundTrips() {
	n := len(v.Spec.Versions)
	first := v.random.IntN(n)
	o := v.sample(first, "a")
	seen := map[int]jsonObject{first: o}
	for range 3 * n {
		next := v.random.IntN(n)
		if o = v.convert(o, next); seen[next] == nil {
			seen[next] = o
		}
		v.expectSame(fmt.Sprintf("from version %d to %d again", first, next), o, seen[next])
	}
}

// edits changes one field of an object through another version than it was made in.
func (v converting) edits() {
	n := len(v.Spec.Versions)
	first, through := v.random.IntN(n), v.random.IntN(n)
	original := v.sample(first, "a")
	edited, donor := v.convert(original, through), parametersIn(v.sample(through, "b"))
	names := slices.Sorted(maps.Keys(v.Spec.Versions[through].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"].Properties))
	if len(names) == 0 {
		return
	}
	name, parameters := names[v.random.IntN(len(names))], parametersIn(edited)
	was := parameters[name]
	if parameters[name] = donor[name]; donor[name] == nil {
		delete(parameters, name)
	}
	for other := range n {
		converted := v.convert(edited, other)
		v.expectSame(fmt.Sprintf("%s after an edit in version %d, by way of %d", name, through, other), withoutAnnotation(v.convert(converted, through)), withoutAnnotation(edited))

		// A scalar must be what it would be with no annotation. In a list or an object, the rest may still be remembered.
		key, got := v.counterpart(name, through, other), parametersIn(converted)
		if want := parametersIn(v.convert(withoutAnnotation(edited), other))[key]; model.Spell(was) != model.Spell(donor[name]) && !strings.ContainsAny(model.Spell(want)[:1], "[{") {
			v.expectSame(fmt.Sprintf("%s of version %d after an edit in %d", key, other, through), got[key], want)
		}
		if other == first {
			rest := maps.Clone(parametersIn(original))
			delete(rest, key)
			delete(got, key)
			v.expectSame(fmt.Sprintf("all but %s after an edit in version %d", key, through), got, rest)
		}
	}
}

// counterpart returns the name in one version of a member of forProvider in another.
func (v converting) counterpart(name string, from, to int) string {
	tables := v.webhook[slices.IndexFunc(v.webhook, func(k *versioning.Kind) bool { return k.Name == v.Spec.Names.Kind && k.Group == v.Spec.Group })].Tables
	row := versioning.Row{Table: tables[0].Name}
	for _, step := range []string{"spec", "forProvider", name} {
		if row.Same {
			return name
		}
		rows := tables[slices.IndexFunc(tables, func(t versioning.Table) bool { return t.Name == row.Table })].Rows
		row = rows[slices.IndexFunc(rows, func(r versioning.Row) bool { return r.In[from].JSON == step })]
	}
	return row.In[to].JSON
}

// onServer writes an object in one version, and writes back what it reads in each other.
func (v converting) onServer(kube dynamic.Interface, name string) {
	ctx, strict := v.t.Context(), metav1.FieldValidationStrict
	at := func(version int) dynamic.ResourceInterface {
		return kube.Resource(schema.GroupVersionResource{Group: v.Spec.Group, Version: v.Spec.Versions[version].Name, Resource: v.Spec.Names.Plural}).Namespace("default")
	}
	first := v.random.IntN(len(v.Spec.Versions))
	want := v.sample(first, name)
	u, err := at(first).Create(ctx, &unstructured.Unstructured{Object: runtime.DeepCopyJSON(want)}, metav1.CreateOptions{FieldValidation: strict})
	Must(v.t, err)
	u.Object["status"] = want["status"]
	_, err = at(first).UpdateStatus(ctx, u, metav1.UpdateOptions{FieldValidation: strict})
	Must(v.t, err)
	for version, served := range v.Spec.Versions {
		list, err := at(version).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name})
		Must(v.t, err)
		u := &list.Items[0]
		// Nothing may have been pruned, nor be of a type that the version's Go type could not decode.
		v.expectSame("the status in "+served.Name, u.Object["status"], v.convert(want, version)["status"])
		v.expectSame("the spec in "+served.Name, u.Object["spec"], v.convert(want, version)["spec"])
		if problem := misfit(served.Schema.OpenAPIV3Schema, u.Object); problem != "" {
			v.t.Fatalf("%s in %s: %s", v.Name, served.Name, problem)
		}
		u.SetLabels(map[string]string{"through": served.Name})
		_, err = at(version).Update(ctx, u, metav1.UpdateOptions{FieldValidation: strict})
		Must(v.t, err)
	}
	u, err = at(first).Get(ctx, name, metav1.GetOptions{})
	Must(v.t, err)
	v.expectSame("the spec on a server", u.Object["spec"], want["spec"])
	v.expectSame("the status on a server", u.Object["status"], want["status"])
}

// misfit returns the first value that is not of the type which its schema says, or that repeats an item of a set.
func misfit(s *Props, value any) (problem string) {
	fits, seen := s.Type == "", map[string]bool{}
	switch value := value.(type) {
	case jsonObject:
		fits = s.Type == "object" || fits && !s.XIntOrString
		for key, member := range value {
			if below, ok := s.Properties[key]; ok {
				problem += misfit(&below, member)
			} else if s.AdditionalProperties != nil {
				problem += misfit(s.AdditionalProperties.Schema, member)
			}
		}
	case []any:
		fits = s.Type == "array" || fits && !s.XIntOrString
		for i := 0; i < len(value) && s.Items != nil; i++ {
			fits = fits && (s.XListType == nil || !seen[model.Spell(value[i])])
			problem, seen[model.Spell(value[i])] = problem+misfit(s.Items.Schema, value[i]), true
		}
	case string:
		fits = s.Type == "string" || fits
	case bool:
		fits = s.Type == "boolean" || fits && !s.XIntOrString
	case int64:
		fits = (s.Type == "integer" || s.Type == "number" || fits) && (s.Maximum == nil || float64(value) <= *s.Maximum)
	case float64:
		fits = s.Type == "number" || fits && !s.XIntOrString
	}
	if !fits {
		return fmt.Sprintf("%s is not of the type %q", model.Spell(value), s.Type)
	}
	return problem
}

// checkConversions runs the properties on each kind of a repository that has several versions.
func checkConversions(t *testing.T, p Project, rounds, roundsOnServer int) {
	t.Helper()
	random, webhook, crds := rand.New(rand.NewPCG(seed(t), 19)), webhookOf(p), withVersions(p.CRDs())
	if len(crds) == 0 {
		t.Fatal("no kind has several versions")
	}
	for _, crd := range crds {
		for range rounds {
			v := converting{t, crd, webhook, random}
			v.roundTrips()
			v.edits()
		}
	}
	s := apiServer(t)
	if Must(t, s.DryRun(t.Context(), crds)); roundsOnServer == 0 {
		return
	}
	listener := httptest.NewTLSServer(webhook)
	defer listener.Close()
	var certificate bytes.Buffer
	Must(t, pem.Encode(&certificate, &pem.Block{Type: "CERTIFICATE", Bytes: listener.Certificate().Raw}))
	for _, crd := range crds {
		crd.Spec.Conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{URL: &listener.URL, CABundle: certificate.Bytes()}
	}
	Must(t, s.Install(t.Context(), crds))
	kube, err := dynamic.NewForConfig(s.Config)
	Must(t, err)
	for _, crd := range crds {
		for i := range roundsOnServer {
			converting{t, crd, webhook, random}.onServer(kube, fmt.Sprint("o", i))
		}
		// The server would go on asking a webhook that is gone.
		Must(t, kube.Resource(schema.GroupVersionResource{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Resource: crd.Spec.Names.Plural}).
			Namespace("default").DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	}
}

func TestRandomVersions(t *testing.T) {
	t.Parallel()
	config := provider("acme", "schema.json", "versions") + `output { generators = ["deepcopy", "crds"] }` + "\n"
	p := evolved(NewModule(t), rand.New(rand.NewPCG(seed(t), 18)), 12, config)
	p.Write("gen.hcl", p.Read("gen.hcl")+"resource \"acme_thing[0-2]\" { storage_version = \"v1alpha2\" }\nresource \"acme_thing[3-5]\" { storage_version = \"v1alpha3\" }\n")
	p.Generate()
	checkConversions(t, p, 30, 3)
}
