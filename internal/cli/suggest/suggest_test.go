package suggest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/cli/suggest"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// hints returns the suggestions for a resource with these fields.
func hints(fields ...*model.Field) (text string, count int) {
	_, k := models.Package()
	k.Resource = models.Resource("acme_a", fields...)
	k.Fields = models.Named("A", k.Resource.Body)
	k.Parameters = &model.Field{Type: &model.Type{Struct: k.Fields}}
	return suggestions(k)
}

var comment = regexp.MustCompile(`(?m)^ *#.*\n|\A\n`)

func suggestions(kinds ...*model.KindVersion) (text string, count int) {
	found := suggest.Find(&settings.Settings{}, kinds, true)
	return comment.ReplaceAllString(string(suggest.Text(found)), ""), len(found)
}

func TestClues(t *testing.T) {
	t.Parallel()
	for _, c := range [][4]string{
		{"mode", "string", "How.\nAvailable values: \"a\", \"${b}\".", ""},
		{"mode", "string", "How.\nAvailable values: \"a\", \"b c\".", `enum = ["a", "b c"]`},
		{"mode", "string", "One of `A` or `B`. Defaults to `A`.", `enum = ["A", "B"]`},
		{"mode", "string", `"A", "B"`, `enum = ["A", "B"]`},
		{"days", "number", "Available values: 7, 30.", "enum = [7, 30]"},
		{"mode", "string", "One of `a` or `b` must be set.", ""},
		{"mode", "string", "Valid values include `a`, `b`.", ""},
		{"mode", "string", "Valid values are `a`, `b`, or a number.", ""},
		{"mode", "string", "Comma-separated. Valid values: `a`, `b`.", ""},
		{"days", "number", "Valid values are 1-12.", ""},
		{"days", "string", "Available values: 7, 30.", ""},
		{"mode", "string", "How. Must be one of ROUND_ROBIN, LEAST (from 2.1) or HASH. Default is HASH.", `enum = ["ROUND_ROBIN", "LEAST", "HASH"]`},
		{"mode", "string", "The way, valid values are in or out.", `enum = ["in", "out"]`},
		{"mode", "string", "Possible values: [\"A\", \"B\"]", `enum = ["A", "B"]`},
		{"mode", "string", "Either `\"a\"` or `\"b\"`.", `enum = ["a", "b"]`},
		{"mode", "string", "Can be one of the following:\n- `a` - The first.\n- `b`", `enum = ["a", "b"]`},
		{"mode", "string", "Can be `a` or `b`.", ""},
		{"mode", "string", "Can either be `a`, `b`, `c` or `d`.", ""},
		{"mode", "string", "Must be either set or unset.", ""},
		{"mode", "string", "Must be unique.", ""},
		{"mode", "string", "Valid values are `a` and `b`. Defaults to `c`.", ""},
		{"mode", "string", "For Redis, valid values are `a` and `b`.", ""},
		{"mode", "string", "Valid values are `a` and `b`. With TLS, valid values are `c` and `d`.", ""},
		{"mode", "string", "Valid values are `a` and `b`. Can also be set to a name.", ""},
		{"mode", "string", "Valid values are aes-128, aes-KKK-ctr.", ""},
		{"days", "number", "Valid values are `1` and `30`.", ""},
		{"name", "string", "Its name. Changing this forces a new resource to be created.", "immutable = true"},
		{"name", "string", "Its name. Forces new resource.", "immutable = true"},
		{"name", "string", "Changing this updates the name of the new server.", ""},
		{"name", "string", "Changing this creates a new server if it is running.", ""},
		{"delay", "number", "The time in seconds. Needs version 2.1.", "type = int"},
		{"delay", "number", "The time in seconds, such as 2.5.", ""},
		{"limit", "number", "The number of requests per second.", ""},
		{"admin_port", "number", "", "type = int32"},
		{"admin_port", "string", "", ""},
		{"support", "number", "", ""},
		{"node_count", "number", "", "type = int"},
		{"cpu_count", "number", "", ""},
		{"ttl", "number", "Such as 0.5.", ""},
		{"weight", "number", "", ""},
		{"config_json", "string", "", "type = any"},
		{"rules", "string", "A JSON string of rules.", "type = any"},
		{"rules", "string", "A JSON string or YAML.", ""},
		{"secret_arn", "string", "The secret holds a JSON string.", ""},
		{"report_url", "string", "Where the JSON document is.", ""},
	} {
		f, want := models.Field(c[0]+" "+c[1]), ""
		if f.Description = c[2]; c[3] != "" {
			want = fmt.Sprintf("resource \"acme_a\" {\n  field %q { %s }\n}\n", c[0], c[3])
		}
		got, _ := hints(f)
		fixture.Equal(t, fmt.Sprintf("%q", c), got, want)
	}
}

func TestWhatAHintCouldBreakGetsNone(t *testing.T) {
	t.Parallel()
	defaulted, ruled, reported := models.Field("a_port number"), models.Field("b_port number"), models.Field("mode string computed")
	defaulted.Default, ruled.Rules, reported.Description = 1.5, []model.Rule{{Text: "self > 1.0"}}, "One of `a` or `b`."
	if text, count := hints(defaulted, ruled, reported, models.Field("c_port number secret")); text != "" || count != 0 {
		t.Errorf("%d hints:\n%s", count, text)
	}
}

func TestManyFieldsOfOneNameGetAPatternIfAllAgree(t *testing.T) {
	t.Parallel()
	for forms, want := range map[string]int{"number number number": 3, "number number number number": 1, "number number number number string": 4} {
		var fields []*model.Field
		for i, form := range strings.Fields(forms) {
			fields = append(fields, models.Field(fmt.Sprintf("side%d object", i), models.Field("port "+form)))
		}
		if text, count := hints(fields...); count != want || strings.Contains(text, `"**.port"`) != (want == 1) {
			t.Errorf("%s gives %d hints:\n%s", forms, count, text)
		}
	}
}

// managed returns a kind of a Crossplane provider, which has an id.
func managed(name string, fields ...string) *model.KindVersion {
	_, k := models.Package()
	all := []*model.Field{models.Field("id string computed")}
	for _, line := range fields {
		all = append(all, models.Field(line))
	}
	k.Resource = models.Resource(name, all...)
	k.Resource.Managed, k.Resource.Page = &model.Managed{}, &model.Page{}
	k.Fields, k.Terraform, k.Managed = models.Named("A", k.Resource.Body), k.Resource.Terraform, k.Resource.Managed
	k.Parameters = &model.Field{Type: &model.Type{Struct: k.Fields}}
	return k
}

func inside(text string) string {
	lines := strings.Split(text, "\n")
	return strings.TrimSpace(strings.Join(lines[1:max(1, len(lines)-2)], ""))
}

func TestImportIDs(t *testing.T) {
	t.Parallel()
	const command = "terraform import acme_dns_record.a "
	for text, want := range map[string]string{
		"Import it using the `name`, e.g.":                                 `attribute = "name"`,
		"Import it using the `zone_id` and `name`, separated by `:`.":      `attribute = "name", import_id = "{zone_id}:{external_name}"`,
		"It is imported in the format `{{zoneId}}/records/{{recordId}}`.":  `import_id = "{zone_id}/records/{external_name}"`,
		command + "'<zone_id>/<id>'":                                       `import_id = "{zone_id}/{external_name}"`,
		command + "zone_id/name":                                           `attribute = "name", import_id = "{zone_id}/{external_name}"`,
		command + "name":                                                   "",
		command + "zone_id:dns_id":                                         "",
		command + "eu/www":                                                 "",
		command + "<region>/<name>":                                        "",
		command + "<zone_id>/<note>":                                       "",
		command + "/accounts/0000/<name>":                                  "",
		command + `"<zone_id>/<name> admin"`:                               "",
		"terraform import acme_other.a <zone_id>/<name>":                   "",
		"Import it using the `id`.":                                        "",
		"Import it using the `zone_id` and `name`.":                        "",
		"Where `{name}` is the name of the zone that it is imported from.": "",
	} {
		k := managed("acme_dns_record", "zone_id string required", "name string required", "note string")
		if k.Resource.Page.Import = []string{text}; want != "" {
			want = "external_name = { " + want + " }"
		}
		got, _ := suggestions(k)
		fixture.Equal(t, text, inside(got), want)
	}
}

func TestAReferenceIsToWhatNamesAResource(t *testing.T) {
	t.Parallel()
	for links, want := range map[string]string{
		"acme_net.id":      `{ resource = "acme_net", attribute = "id" }`,
		"data.acme_net.id": `{ resource = "acme_net", attribute = "id" }`,
		"acme_net.id acme_net.name acme_net.name": `{ resource = "acme_net", attribute = "name" }`,
		"acme_project.id acme_net.id":             `[{ resource = "acme_net", attribute = "id" }, { resource = "acme_project", attribute = "id" }]`,
		"acme_net.region":                         "", "acme_net.project_id": "", "acme_net.key": "", "acme_net.gone": "", "acme_unselected.id": "",
	} {
		k := managed("acme_disk", "owner string")
		for link := range strings.FieldsSeq(links) {
			at := strings.LastIndex(link, ".")
			value := &model.ExampleValue{Scalar: model.Placeholder, Open: true, Link: &model.Link{Address: model.Address{Type: link[:at]}, Path: []string{link[at+1:]}}}
			k.Examples = append(k.Examples, &model.Example{Objects: []*model.ExampleObject{
				{Address: model.Address{Type: "acme_disk"}, Body: &model.ExampleValue{Members: map[string]*model.ExampleValue{"owner": value}}},
			}})
		}
		if want != "" {
			want = `field "owner" { reference = ` + want + " }"
		}
		got, _ := suggestions(k, managed("acme_net", "name string", "region string", "project_id string", "key string secret"), managed("acme_project"))
		fixture.Equal(t, links, inside(got), want)
	}
}

func TestAnotherFieldsTextCanShowThatAListIsShort(t *testing.T) {
	t.Parallel()
	for other, want := range map[string]int{"Needed if action is TO_URL or TO_PREFIX.": 0, "Needed if `action` is `TO_URL`.": 1} {
		k := managed("acme_policy", "action string", "url string")
		k.Resource.Page.Fields = map[string]string{"action": "Must be one of TO_URL or TO_POOL.", "url": other}
		_, count := suggestions(k)
		fixture.Equal(t, other, count, want)
	}
}
