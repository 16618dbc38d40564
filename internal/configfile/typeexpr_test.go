package configfile

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/model"
)

func parseType(text string) (*model.Type, hcl.Diagnostics) {
	d := &decoder{}
	if !d.checkTokens([]byte(text), "type") {
		return nil, d.All
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "type", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return d.typeExpr(expr), d.All
}

func spell(t *model.Type) string {
	if t.Elem != nil {
		return string(t.Form) + "(" + spell(t.Elem) + ")"
	}
	if t.Struct == nil {
		return string(t.Form)
	}
	var members []string
	for _, f := range t.Struct.Fields {
		text := spell(f.Type)
		if !f.Required {
			text = "optional(" + text + ")"
		}
		members = append(members, string(hclwrite.TokensForValue(cty.StringVal(f.Name)).Bytes())+"="+text)
	}
	return "object({" + strings.Join(members, ",") + "})"
}

func TestTypeExpressions(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"map( set(int_or_string) )":                     "map(set(int_or_string))",
		"list(object)":                                  "list(object)",
		"object({ b = optional(any)\n\"a-1\" = time })": `object({"a-1"=time,"b"=optional(any)})`,
	} {
		if got, diags := parseType(text); got == nil || spell(got) != want {
			t.Errorf("%s: got %v, %v", text, got, diags)
		}
	}
	for _, text := range []string{"1", "null", "list()", "list(int, int)", "optional(int)", "object(int)", "object({a = int, a = int})", "object({1 = int})", "int32()", "condition"} {
		if got, diags := parseType(text); got != nil || !diags.HasErrors() {
			t.Errorf("%s: got %v, %v", text, got, diags)
		}
	}
}

func FuzzTypeExpression(f *testing.F) {
	f.Add("list(object({ a = string, b = optional(map(int32)) }))")
	f.Add(`object({ "x" = set(any), y = "z" })`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, diags := parseType(text)
		if (parsed == nil) != diags.HasErrors() {
			t.Fatalf("got %v and %v", parsed, diags)
		}
		if parsed == nil {
			return
		}
		if again, diags := parseType(spell(parsed)); !reflect.DeepEqual(parsed, again) {
			t.Errorf("%s does not parse to itself: %v", spell(parsed), diags)
		}
	})
}
