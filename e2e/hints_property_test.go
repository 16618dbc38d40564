package e2e

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/errors"
	kjson "k8s.io/apimachinery/pkg/util/json"

	. "github.com/kindgen/kindgen/internal/testkit"
)

var errorLine = regexp.MustCompile(`(?m)^Error: .*\n\n  on gen.hcl line (\d+)`)

// accepted returns the hints for a resource that are left once those that kindgen refuses are taken out.
func accepted(t *testing.T, top, schema, resource string, hints []string) []string {
	t.Helper()
	p := New(t, "", schema)
	for {
		p.Write("gen.hcl", top+blocks(resource, hints))
		r := p.Run("explain", resource)
		if r.Code == 0 {
			return hints
		}
		found := errorLine.FindAllStringSubmatch(r.Stderr, -1)
		if found == nil {
			t.Fatalf("no line is to blame in:\n%s\n%s", p.Read("gen.hcl"), r.Stderr)
		}
		var left []string
		for i, hint := range hints {
			// The block that ends with this hint has one more line, which closes it.
			first, last := strings.Count(top+blocks(resource, hints[:i]), "\n"), strings.Count(top+blocks(resource, hints[:i+1]), "\n")-1
			if !slices.ContainsFunc(found, func(m []string) bool {
				line, _ := strconv.Atoi(m[1])
				return first <= line && line <= last
			}) {
				left = append(left, hint)
			}
		}
		if len(left) == len(hints) {
			t.Fatalf("no hint is to blame in:\n%s\n%s", p.Read("gen.hcl"), r.Stderr)
		}
		hints = left
	}
}

// recoder builds a program with the types in some folders of a module. It returns what passes objects through it.
func recoder(module Project, dirs ...string) func(objects []string) []string {
	module.T.Helper()
	imports, schemes := "", ""
	for _, dir := range dirs {
		imports, schemes = imports+fmt.Sprintf("%s %q\n", dir, Module+"/"+dir+"/apis"), schemes+dir+".AddToScheme,"
	}
	module.Write("recode/main.go", "package main\nimport (\n\"log\"\n\"github.com/kindgen/kindgen/e2e/roundtrip\"\n"+imports+
		")\nfunc main() { if err := roundtrip.Recode("+schemes+"); err != nil { log.Fatal(err) } }")
	run(module, "go", "build", "-o", "recode/", "./recode")
	return func(objects []string) []string {
		cmd := command(module, module.Path("recode/recode"))
		cmd.Stdin = strings.NewReader(strings.Join(objects, "\n"))
		out, err := cmd.CombinedOutput()
		if err != nil {
			module.T.Fatalf("%v: %s", err, out[max(0, len(out)-3000):])
		}
		return slices.Collect(strings.Lines(string(out)))
	}
}

// held returns objects whose creation gives them a finalizer.
func (o objects) held() objects {
	o.top = strings.Replace(o.top, `"generateName"`, `"finalizers":["example.com/hold"],"generateName"`, 1)
	return o
}

// release updates an object with its finalizer removed, and returns what the server stored.
func (o objects) release(path, object string) (string, error) {
	result := o.client.Put().AbsPath(path).Param("fieldValidation", "Strict").
		Body([]byte(strings.Replace(object, `"finalizers":["example.com/hold"]`, `"finalizers":[]`, 1))).Do(o.t.Context())
	text, _ := result.Raw()
	return string(text), result.Error()
}

// outline returns an object's spec with every scalar blanked, which shows whether a member or an item was lost.
func outline(t *testing.T, object string) string {
	t.Helper()
	var decoded map[string]any
	Must(t, kjson.Unmarshal([]byte(object), &decoded))
	return asJSON(ReplaceScalars(decoded["spec"], func(scalar any) any { return scalar != nil }))
}

// Whatever hints kindgen accepts give code that compiles and CRDs that install. Whatever those CRDs accept can be read
// into its Go type and written back whole, with its finalizer removed.
func TestRandomHints(t *testing.T) {
	t.Parallel()
	const resources, tries = 24, 40
	module, random := newModule(t), rand.New(rand.NewPCG(seed(t), 2))
	type stored struct {
		objects
		path, text, hints string
	}
	var all []stored
	for _, dir := range []string{"plain", "managed"} {
		m, top := hintMaker{random, dir == "managed"}, provider("acme", "schema.json", dir+"hints")
		if m.crossplane {
			top += "crossplane {}\n"
		}
		target := Resource("acme_target", Attr("id", "string", "computed"))
		schema, config, fields := []Member{target}, top+`output { generators = ["deepcopy", "applyconfiguration", "crds"] }`+"\n", map[string][]*hintedField{}
		hints := map[string]string{}
		for i := range resources {
			name := fmt.Sprint("acme_thing", i)
			fields[name] = m.fields(2)
			schema = append(schema, Resource(name, schemaOf(fields[name])...))
			hints[name] = blocks(name, accepted(t, top, Schema(target, schema[i+1]), name, m.hints("", fields[name])))
			config += hints[name]
		}
		for _, hint := range []string{"immutable", "default", "enum", "list_keys", "validation", "= duration", "set(time)"} {
			if !strings.Contains(config, hint) {
				t.Errorf("%s: kindgen accepted no %s", dir, hint)
			}
		}
		p := module.Sub(dir)
		p.Write("gen.hcl", config)
		p.Write("schema.json", Schema(schema...))
		p.Generate()
		checkGoFiles(p)
		Must(t, apiServer(t).Install(t.Context(), p.CRDs()))
		takesRandomExamples(t, config, Schema(schema...), hintMaker{rand.New(rand.NewPCG(seed(t), 3)), m.crossplane}, fields)
		for _, crd := range p.CRDs() {
			name := crd.Annotations["kindgen/resource"]
			for try := 0; try < tries && fields[name] != nil; try++ {
				o, members := objectsOf(t, crd).held(), asJSON(m.object(fields[name], true))
				if path, text, err := o.create(members[1 : len(members)-1]); err == nil {
					all = append(all, stored{o, path, text, hints[name]})
				} else if !errors.IsInvalid(err) && !errors.IsBadRequest(err) {
					t.Fatal(err)
				}
			}
		}
	}
	if t.Logf("the server took %d of %d objects", len(all), 2*resources*tries); len(all) < resources*tries/4 {
		t.Fatal("that is too few")
	}
	run(module, "go", "build", "./plain/...", "./managed/apis/...", "./managed/client/...")
	var texts []string
	for _, one := range all {
		texts = append(texts, one.text)
	}
	failures := 0
	for i, written := range recoder(module, "plain", "managed")(texts) {
		one := all[i]
		if after, err := one.release(one.path, written); err != nil || outline(t, after) != outline(t, one.text) {
			spec := regexp.MustCompile(`"spec":.*`)
			t.Errorf("%v\n%sstored  %s\nwritten %s", err, one.hints, spec.FindString(one.text), spec.FindString(written))
			if failures++; failures == 3 {
				return
			}
		}
	}
}
