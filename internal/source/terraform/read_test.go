package terraform_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/terraform"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// read returns the resources of the provider acme in a schema, and the details of all problems.
func read(t *testing.T, schema string) (resources []*model.Resource, problems string) {
	t.Helper()
	dir := fixture.Folder(t, fixture.Files{"schema.json": schema})
	s, diags := terraform.Open(provider(dir), terraform.Refreshed{})
	if s != nil {
		resources, diags = s.Resources(t.Context(), s.Names())
	}
	for _, d := range diags {
		if problems += d.Detail; d.Subject == nil {
			t.Errorf("%q names no line of the config", d.Summary)
		}
	}
	return resources, problems
}

func provider(dir string) *settings.Provider {
	return &settings.Provider{
		Name: model.Given[string]{Value: "acme"}, Schema: settings.Input{Name: "schema.json", Path: "schema.json", Abs: filepath.Join(dir, "schema.json")},
	}
}

func TestFields(t *testing.T) {
	t.Parallel()
	host := fixture.Attr("host", "string", "required")
	resources, problems := read(t, fixture.Schema(fixture.Resource("acme_disk",
		fixture.Attr("id", "string", "optional computed"), fixture.Attr("zone", "string", "optional computed"), fixture.Attr("state", "bool", "computed"),
		fixture.Attr("grid", `["map",["set","number"]]`, "required"), fixture.Attr("body", "dynamic", "optional sensitive"), fixture.Attr("once", "string", "optional write_only"),
		fixture.Attr("span", `["tuple",["number","string"]]`, "optional"), fixture.Attr("owner", `["object",{"name":"string"}]`, "optional"),
		fixture.Nested("peers", "map", "optional", host), fixture.Block("origin", "list", 1, 1, host), fixture.Block("replica", "set", 2, 5))))
	fixture.Equal(t, "the problems", problems, "")
	r := resources[0]
	fixture.Equal(t, "the fields", models.Lines(r.Body), []string{
		"body any secret", "grid map(set(number)) required", "id string computed", "once string secret", "origin object required", "origin.host string required",
		"owner object", "owner.name string", "peers map(object)", "peers.host string required", "replica set(object) required", "span list(any)",
		"state bool computed", "zone string",
	})
	replica, span := r.Body.Field("replica").Type, r.Body.Field("span").Type
	fixture.Equal(t, "the limits", []int64{replica.MinItems, *replica.MaxItems, span.MinItems, *span.MaxItems}, []int64{2, 5, 2, 2})
	inTerraform := r.Terraform.Type
	fixture.Equal(t, "the forms in Terraform", []model.Form{inTerraform.Member("origin").Form, inTerraform.Member("span").Tuple[1].Form}, []model.Form{model.List, model.String})
	fixture.Equal(t, "the provider", r.Terraform.Provider, model.Provider{Name: "acme", Source: "example.com/acme/acme"})
}

func TestBadSchemas(t *testing.T) {
	t.Parallel()
	good := fixture.Schema(fixture.Resource("acme_a", fixture.Attr("b", "bool", "optional")))
	withType := func(jsonType string) string {
		return fixture.Schema(fixture.Resource("acme_a", fixture.Block("b", "list", 0, 0, fixture.Attr("c", jsonType, ""))))
	}
	for want, schema := range map[string]string{
		"is empty":                  " \n",
		"is a Terraform plan":       `{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{}}`,
		"is a Terraform state":      `{"version":4,"terraform_version":"1.9.0","resources":[]}`,
		"has no provider_schemas":   `{"format_version":"1.0"}`,
		"has no format_version":     `{"name":"x"}`,
		`has format_version "2.0"`:  strings.Replace(good, "1.0", "2.0", 1),
		`starts with "Initializing`: "Initializing the backend...\n" + good,
		"has more text on line 2":   `{"@level":"info"}` + "\n" + good,
		"is truncated":              good[:len(good)/2],
		"is a truncated gzip file":  fixture.Gzip(t, good)[:60],
		"not valid JSON on line 2":  "{\n'a': 1}",
		"is a JSON array":           `{"provider_schemas":[]}`,
		"save it as UTF-8":          "{\x00}\x00",
		"has several providers":     strings.Replace(good, `"provider_schemas":{`, `"provider_schemas":{"example.com/fork/acme":{},`, 1),
		"has a malformed type":      withType(`["object",{"a":"string"},["b"]]`),
		"invalid primitive type":    withType("integer"),
		`"b.c" is null`:             strings.Replace(withType("bool"), `{"type":"bool"}`, "null", 1),
		`"b.c" has neither type`:    strings.Replace(withType("bool"), `{"type":"bool"}`, "{}", 1),
		"unknown nesting_mode":      fixture.Schema(fixture.Resource("acme_a", fixture.Block("b", "bag", 0, 0))),
		"both an attribute and":     fixture.Schema(fixture.Resource("acme_a", fixture.Attr("b", "bool", ""), fixture.Block("b", "list", 0, 0))),
		"nested more than 200 deep": withType(strings.Repeat(`["list",`, 100_000)),
		"more than 2000000 JSON":    `{"a":[` + strings.Repeat("{},", 2_000_000) + "]}",
		"more than 128 MiB":         strings.Repeat(fixture.Gzip(t, strings.Repeat(" ", 1<<20)), 10_000),
	} {
		resources, problems := read(t, schema)
		if fixture.Contains(t, problems, want); len(resources) > 0 {
			t.Errorf("a schema that %s gives resources", want)
		}
	}
}

func TestASchemaIsStaleWhenItsPinHasMoved(t *testing.T) {
	t.Parallel()
	p, key := provider(fixture.Folder(t, fixture.Files{"schema.json": fixture.Schema()})), model.SavedFile{Label: "acme", File: "schema.json"}
	p.Pin = &settings.Pin{Source: "example.com/Corp/acme", Version: "1.1.0"}
	pinned := model.Provenance{Source: "corp/acme", Version: "1.1.0"}
	for recorded, stale := range map[model.Provenance]bool{{}: false, pinned: false, {Source: "corp/acme", Version: "1.0.0"}: true, {Source: "fork/acme", Version: "1.1.0"}: true} {
		var diags diag.List
		fresh := terraform.Refresh(t.Context(), &settings.Settings{Providers: []*settings.Provider{p}}, model.Provenances{key: recorded}, true, &diags)
		if diags.All.HasErrors() != stale || !diag.OnlyStale(diags.All) || fresh.Provenances[key] != pinned {
			t.Errorf("from %v: %v, and the next origin is %v", recorded, diags.All, fresh.Provenances)
		}
	}
}
