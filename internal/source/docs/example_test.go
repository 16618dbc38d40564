package docs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

const others = `
variable "zone" { default = "eu" }
variable "token" {}
locals {
  tags = { a = var.zone }
  loop = local.loop
}
resource "acme_net" "main" {
  name      = "net-${var.zone}"
  realm_id  = acme_realm.first.id
  meta { name = "inner" }
}
`

func TestExpressions(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		`"a"`: `"a"`, `-1.5`: `-1.5`, `24 * 60`: `1440`, `9007199254740993`: `9007199254740993`, `null`: `null`, `[]`: `[]`,
		`"$${a}"`: `"${a}"`, "<<-EOT\n  a\n  EOT": `"a\n"`, `toset([true, 1])`: `[true,1]`, `{ (var.zone) = 1, 2 = 3 }`: `{"2":3,"eu":1}`,
		`local.tags`: `{"a":"eu"}`, `local.tags["a"]`: `"eu"`, `"n${count.index}"`: `"n0"`, `base64encode(upper("a"))`: `"QQ=="`,
		`acme_net.main.name`:             `"net-eu" from acme_net.main[name]`,
		`"${acme_net.main.meta.0.name}"`: `"inner" from acme_net.main[meta name]`,
		`acme_net.main[count.index].id`:  `"CHANGE-ME" open from acme_net.main[id]`,
		`acme_net.main.realm_id`:         `"CHANGE-ME" open from acme_realm.first[id]`,
		`data.acme_image.a.id`:           `"CHANGE-ME" open from data.acme_image.a[id]`,
		`acme_net.main[*].id`:            `["CHANGE-ME"] open`,
		`jsonencode({ a = "${acme_net.main.id}/*", b = acme_net.main.name })`: `"{\"a\":\"CHANGE-ME/*\",\"b\":\"net-eu\"}" open`,
		`var.token`: `"CHANGE-ME" open`, `base64encode(var.token)`: `"CHANGE-ME" open`, `var.token == "" ? 1 : 2`: `"CHANGE-ME" open`,
		`local.loop`: `"CHANGE-ME" open`, `[for a in [1] : a]`: `"CHANGE-ME" open`, `1e999999`: `"CHANGE-ME" open`, `"${1e999999}x"`: `"CHANGE-ME" open`,
		`trimspace(file("${path.module}/a"))`: `"CHANGE-ME" open file`,
	} {
		example := readExample("resource \"acme_gate\" \"a\" {\n  ...\n  count = 2\n  x = " + expression + "\n}\n" + others)
		body := example.Objects[0].Body.Members
		v := body["x"]
		got := model.Spell(v.JSON()) + map[bool]string{true: " open"}[v.Open] + map[bool]string{true: " file"}[v.FromFile]
		if v.Link != nil {
			got += fmt.Sprintf(" from %s.%s%v", v.Link.Type, v.Link.Label, v.Link.Path)
		}
		if fixture.Equal(t, expression, got, want); len(body) != 1 {
			t.Errorf("the body has %d members", len(body))
		}
	}
}

func TestAnExampleCannotFillTheMemory(t *testing.T) {
	t.Parallel()
	for _, twice := range []string{`[local.a%d, local.a%[1]d]`, `"${local.a%d}${local.a%[1]d}"`, `jsonencode([local.a%d, local.a%[1]d])`} {
		code := "resource \"acme_gate\" \"a\" { x = local.a60 }\nlocals {\na0 = \"x\"\n"
		for i := range 60 {
			code += fmt.Sprintf("a%d = ", i+1) + fmt.Sprintf(twice, i) + "\n"
		}
		if text := model.Spell(readExample(code + "}\n").Objects[0].Body.JSON()); len(text) > 8*maxExampleBytes {
			t.Errorf("%s gives %d bytes", twice, len(text))
		}
	}
	for _, value := range []string{strings.Repeat("[", 100) + strings.Repeat("]", 100), `"` + strings.Repeat("x", maxExampleBytes) + `"`, "= 1"} {
		if readExample("resource \"acme_gate\" \"a\" { x = "+value+" }\n") != nil {
			t.Errorf("%.20s was read", value)
		}
	}
}
