package cli_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// The key renames types when it changes, and a bump never does.
func TestSingularItemsAndTheLock(t *testing.T) {
	t.Parallel()
	p := NewModule(t)
	generate := func(singular bool, settings, want string) {
		t.Helper()
		p.Write("gen.hcl", fmt.Sprintf("crds \"in\" { files = [\"in.yaml\"] }\nnaming { singular_items = %t }\noutput { generators = [] }\n", singular))
		p.Write("in.yaml", `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pumps.acme.example.com},
			spec: {group: acme.example.com, scope: Cluster, names: {kind: Pump, plural: pumps}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
			hoses: {type: array, items: {type: object, properties: {bore: {type: string}}}}, settings: `+settings+`,
			valve: {type: object, properties: {a: {type: string}}}, valves: {type: array, items: {type: object, properties: {b: {type: string}}}}}}}}]}}`)
		p.Write("in.yaml", "---\n"+strings.ReplaceAll(p.Read("in.yaml"), "\t", " "))
		fixture.Equal(t, "the warnings", strings.Contains(p.Generate(), "Type renamed"), false)
		var got []string
		for _, m := range regexp.MustCompile(`(?m)^type Pump(\w+) struct`).FindAllStringSubmatch(p.Read("apis/acme/v1/pump_types.go"), -1) {
			got = append(got, m[1])
		}
		fixture.Equal(t, "the types", strings.Join(got, " "), want)
		Contains(t, p.Run("check").Stdout, "up to date")
	}
	const object = "{type: object, properties: {c: {type: string}}}"
	generate(false, object, "List Hoses Settings Valve Valves")
	generate(true, object, "List Hose Settings Valve Valves")
	generate(true, "{type: array, items: "+object+"}", "List Hose Settings Valve Valves")
	generate(false, object, "List Hoses Settings Valve Valves")
}
