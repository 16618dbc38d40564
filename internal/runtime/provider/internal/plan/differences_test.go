package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestDifferences(t *testing.T) {
	t.Parallel()
	optional := func(name string, t cty.Type) *Field { return &Field{Name: name, Type: t, Optional: true} }
	block := func(name string, nesting Nesting) *Field {
		return (&Field{Name: name, Block: true}).Nest(nesting, []*Field{
			optional("key", cty.String), {Name: "pin", Type: cty.Map(cty.String), Optional: true, Sensitive: true}, {Name: "serial", Type: cty.String, Computed: true},
		})
	}
	schema := (&Field{}).Nest(Single, []*Field{optional("tags", cty.Map(cty.String)), block("one", Single), block("row", List), block("heap", Set), block("named", Map)})
	for _, c := range [][3]string{
		{`{"tags":{"a":"1","b":"2"}}`, `{"tags":{"b":"3","c":"4"}}`, "tags/a 1 <nil>; tags/b 2 3; tags/c <nil> 4"},
		{`{"row":[{"key":"a"},{"key":"b"}]}`, `{"row":[{"key":"a"}]}`, "row/1/key b <nil>"},
		{`{"row":[]}`, `{"row":[{"key":"a"},{"key":"b"}]}`, "row/0/key <nil> a; row/1/key <nil> b"},
		{`{"heap":[{"key":"a","serial":"1"},{"key":"b"}]}`, `{"heap":[{"key":"a","serial":"2"},{"key":"c"}]}`, "heap/key b c"},
		{`{"named":{"x":{"key":"a"}}}`, `{"named":{"y":{"key":"a"}}}`, "named/x/key a <nil>; named/y/key <nil> a"},
		{`{"one":{"pin":{"k":"1"}}}`, `{"one":{"pin":{"k":"2"}}}`, "one/pin secret"},
		{`{}`, `{"one":{}}`, "one secret"},
		{`{"row":[]}`, `{}`, ""},
	} {
		var values [2]cty.Value
		for i := range values {
			var plain any
			fixture.Must(t, Unmarshal([]byte(c[i]), &plain))
			var err error
			values[i], err = schema.Decode(plain)
			fixture.Must(t, err)
		}
		var found []string
		for _, d := range schema.Differences(values[0], values[1], false) {
			shown := fmt.Sprintf("%v %v", Encode(d.Before), Encode(d.After))
			if d.Secret {
				shown = "secret"
			}
			found = append(found, strings.Join(d.Steps, "/")+" "+shown)
		}
		fixture.Equal(t, c[0]+" to "+c[1], strings.Join(found, "; "), c[2])
	}
}
