package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// examplePage returns a page whose example gives a resource the members of a JSON object.
func examplePage(t *testing.T, resource string, members map[string]any) string {
	t.Helper()
	var value ctyjson.SimpleJSONValue
	Must(t, json.Unmarshal([]byte(asJSON(members)), &value))
	file := hclwrite.NewFile()
	body, attributes := file.Body().AppendNewBlock("resource", []string{resource, "a"}).Body(), value.AsValueMap()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		body.SetAttributeValue(name, attributes[name])
	}
	return "```hcl\n" + string(file.Bytes()) + "```\n"
}

// takesRandomExamples gives the resources of an installed API pages whose examples have random values, which the hints may
// refuse. The server must take whatever kindgen converts.
func takesRandomExamples(t *testing.T, config, schema string, m hintMaker, fields map[string][]*hintedField) {
	t.Helper()
	config = strings.NewReplacer("\ndomain = ", "\ndocs { folder = \".\" }\ndomain = ", `output { generators = ["deepcopy", "applyconfiguration", "crds"] }`,
		"output {\ngenerators = [\"deepcopy\", \"crds\"]\nexamples = \"examples\"\n}").Replace(config)
	p, total := New(t, config, schema), 0
	const rounds = 5
	for range rounds {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			p.Write("docs/resources/"+name+".md", examplePage(t, name, m.object(fields[name], false)))
		}
		p.Generate()
		total += converted(p)
		takesExamples(p, apiServer(t), "# Converted from")
	}
	if total < rounds*len(fields)/3 {
		t.Errorf("only %d examples were converted", total)
	}
}

// converted counts the examples that came from docs.
func converted(p Project) (n int) {
	for _, name := range p.Glob("examples/*") {
		n += strings.Count(p.Read(name), "\n# Converted from")
	}
	return n
}

// oneOf matches the line that sdkFacts prints for a field with a list of values.
var oneOf = regexp.MustCompile(`(?m)^(\S+) .*one of \[(.*?)\]`)

// measureSuggestions compares what suggest makes of openstack's docs with its Go code, and has a server take the examples.
// facts is what sdkFacts printed.
func measureSuggestions(p Project, integers []string, facts string) {
	t := p.T
	t.Helper()
	source := strings.TrimSpace(run(p, "go", "list", "-m", "-f", "{{.Dir}}", path.Dir(openstack)))
	p.Write("gen.hcl", provider("openstack", "schema.json", "openstack", fmt.Sprintf("docs { folder = %q }", source))+
		"crossplane {}\noutput {\ngenerators = [\"deepcopy\", \"crds\"]\nexamples = \"examples\"\n}\n")
	runAsUser(p, "kindgen && kindgen suggest --write --immutable && kindgen")
	Contains(t, p.Generate("suggest", "--immutable"), "nothing to suggest")
	s := ownServer(t)
	Must(t, s.Install(t.Context(), p.CRDs()))
	if takesExamples(p, s); converted(p) != len(p.Glob("examples/*")) {
		t.Errorf("only %d examples are from the docs", converted(p))
	}

	kinds, right, suggested := p.Kinds(), 0, 0
	at := func(side, field string) *Props {
		resource, path, _ := strings.Cut(field, ".")
		_, s, _ := kinds[resource].At(side + camel(path))
		return Leaf(s)
	}
	for _, integer := range integers {
		if at(">", integer).Type == "integer" {
			right++
		}
	}
	for _, k := range kinds {
		_, s, _ := k.At("status.atProvider")
		suggested += strings.Count(asJSON(s), `"type":"integer"`)
	}
	enums, lists := 0, oneOf.FindAllStringSubmatch(facts, -1)
	for _, m := range lists {
		var values []string
		for _, value := range at("<", m[1]).Enum {
			values = append(values, string(value.Raw))
		}
		want := regexp.MustCompile(`"[^"]*"|\d+`).FindAllString(m[2], -1)
		if slices.Sort(values); values != nil && !slices.Equal(values, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s takes %s, not %s", m[1], want, values)
		} else if values != nil {
			enums++
		}
	}
	if 100*right < 98*suggested || 100*right < 80*len(integers) {
		t.Errorf("of %d integers, it finds %d, and %d more", len(integers), right, suggested-right)
	}
	Contains(t, strings.Join(strings.Fields(checkout(t, "..").Read("docs/suggest.md")), " "),
		fmt.Sprintf("| integers | %d of %d | %[1]d of %[3]d", right, suggested, len(integers)), fmt.Sprintf("| enums | %d of %[1]d | %[1]d of %d", enums, len(lists)))
}
