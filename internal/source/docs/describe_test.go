package docs

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// resourceOf returns a resource with fields at some paths. A field with none below it is a string.
func resourceOf(paths string) *model.Resource {
	r := models.Resource("acme_gate")
	for path := range strings.FieldsSeq(paths) {
		t := &model.Type{Struct: r.Body}
		for name := range strings.SplitSeq(path, ".") {
			if t.Struct == nil {
				t.Form, t.Struct = model.Object, &model.Struct{}
			}
			if t.Struct.Field(name) == nil {
				t.Struct.Fields = append(t.Struct.Fields, models.Field(name+" string"))
			}
			t = t.Struct.Field(name).Type
		}
	}
	return r
}

// read returns what a page says of each path. In the page, ' stands for a backtick.
func read(t testing.TB, paths, markdown string) map[string]string {
	t.Helper()
	p, err := outline([]byte(strings.ReplaceAll(markdown, "'", "`")))
	fixture.Must(t, err)
	r := resourceOf(paths)
	p.apply(r, Need{Clues: true})
	return r.Page.Fields
}

func TestEachTextReachesItsField(t *testing.T) {
	t.Parallel()
	const top = "# acme_gate\n\n## Argument Reference\n\n"
	// In each page, the text of a field is its path, and a field that must stay empty has none.
	for name, c := range map[string]struct{ paths, empty, page string }{
		"sentences": {"name rule.name rule.port", "",
			"* 'name' - (Required) name\n\n~> **Note:** 'rule' blocks are ordered.\n\nA 'rule' block supports the following:\n\n-> A note.\n\n* 'name' - rule.name\n\n---\n\n* 'port' - rule.port"},
		"headings in words": {"name access_log.name access_log.s3_target.name", "",
			"- 'name' - name\n\n### Access Logs Configuration Block\n\n- 'name' - access_log.name\n- 's3_target'\n\n#### S3 Target\n\n- 'name' - access_log.s3_target.name"},
		"nested items": {"name rule.name rule.to.name", "",
			"* 'rule'\n  * 'to'\n    * 'name' - rule.to.name\n  * 'name' - rule.name\n* 'name' - name"},
		"members with no indent": {"name rule.name rule.port", "",
			"* 'name' - name\n* 'rule'\n* 'name' - rule.name\n* 'port' - rule.port"},
		"dotted names": {"name rule.name rule.port", "",
			"* 'rule.0.name' - rule.name\n* 'rule/port' - rule.port\n* 'name' - name"},
		"tfplugindocs": {"name rule.name rule.rule.name other.rule.name", "other.rule.name",
			"### Required\n\n- 'name' (String) name\n\n<a id=\"nestedblock--rule--rule\"></a>\n### Nested Schema for 'rule.rule'\n\nOptional:\n\n- 'name' (String) rule.rule.name\n\n" +
				"### Nested Schema for 'rule'\n\nRequired:\n\n- 'rule' (Block List, Max: 1) (see [below for nested schema](#nestedblock--rule--rule))\n\nRead-Only:\n\n- 'name' (String, Sensitive) rule.name"},
		"a parent is named": {"in.match.key out.match.key spare.match.key", "spare.match.key",
			"The 'match' block of 'out' supports:\n\n* 'key' - out.match.key\n\nThe 'in.match' block supports:\n\n* 'key' - in.match.key"},
		"a heading above is the parent": {"in.match.key out.match.key", "",
			"### in\n\n#### match\n\n* 'key' - in.match.key\n\n### out\n\n#### match\n\n* 'key' - out.match.key"},
		"links": {"in.match.key out.match.key", "",
			"The 'in' block supports:\n\n* 'match' - [in.match](#one)\n\nThe 'out' block supports:\n\n* 'match' - [out.match](#two)\n\n" +
				"<a name=\"two\"></a>The 'match' block supports:\n\n* 'key' - out.match.key\n\n<a name=\"one\"></a>The 'match' block supports:\n\n* 'key' - in.match.key"},
		"each follows its parent": {"in.match.key out.match.key", "",
			"The 'in' block supports:\n\n* 'match'\n\nThe 'match' block supports:\n\n* 'key' - in.match.key\n\nThe 'out' block supports:\n\n* 'match'\n\nThe 'match' block supports:\n\n* 'key' - out.match.key"},
		"other members tell them apart": {"in.match.key in.match.op out.match.key out.match.a out.match.b", "",
			"A 'match' block supports:\n\n* 'key' - out.match.key\n* 'a' - out.match.a\n* 'b' - out.match.b\n\nA 'match' block supports:\n\n* 'key' - in.match.key\n* 'op' - in.match.op"},
		"nothing tells them apart": {"in.match.key out.match.key", "in.match.key out.match.key",
			"The 'in' block supports:\n\n* 'match'\n\nThe 'out' block supports:\n\n* 'match'\n\nA 'match' block supports:\n\n* 'key' - One.\n\nA 'match' block supports:\n\n* 'key' - Another."},
		"a member is not the top-level field": {"name rule.name rule.port", "name",
			"* 'rule'\n\nThe 'rule' block supports:\n\n* 'name' - rule.name\n* 'port' - rule.port"},
		"nor is it the other way round": {"name rule.name", "rule.name", "* 'name' - name\n* 'rule'"},
		"a block that the schema lacks": {"name zone", "name", "* 'zone' - zone\n\nThe 'gone' block supports:\n\n* 'name' - (Required) Gone.\n* 'zone' - Gone."},
		"a condition is no subject": {"tls.mode mode cert", "tls.mode",
			"* 'tls'\n\nIf 'tls' is set, these are needed:\n\n* 'mode' - mode\n* 'cert' - cert"},
		"no blank line":    {"name rule.name", "", "* 'name' - name.\nThe 'rule' block supports:\n* 'name' - rule.name"},
		"indented too far": {"name rule.name rule.port", "name", "The 'rule' block supports:\n\n    * 'name' - rule.name\n\n    * 'port' - rule.port"},
		"members indented too far": {"name rule.name rule.to.name other.name", "",
			"- 'rule': Has:\n        - 'to': Has:\n                - 'name': rule.to.name\n        - 'name': rule.name\n- 'other'\n\n        - 'name': other.name\n- 'name': name"},
		"a block with no backticks": {"name rule.name", "", "* rule\n  * 'name' - rule.name\n* 'name' - name"},
		"a group of fields":         {"name rule.name", "", "* 'name' - name\n* 'strict' gates:\n  * 'rule' - (Optional)\n    * 'name' - rule.name"},
		"a word is no reference":    {"body.limit headers.limit", "body.limit", "* 'body' - It follows the headers.\n\nThe 'headers' block supports:\n\n* 'limit' - headers.limit"},
		"an attribute after a block is no member": {"name rule.name other.name", "other.name",
			"* 'name' - name\n* 'rule'\n\nThe 'rule' block supports:\n\n* 'name' - rule.name\n\n## Attributes Reference\n\n* 'other'\n* 'name' - Of the gate."},
		"singular and plural": {"rule.match.key rules.match.key", "",
			"### Nested Schema for 'rules.match'\n\n- 'key' rules.match.key\n\n### Nested Schema for 'rule.match'\n\n- 'key' rule.match.key"},
		"other spaces":    {"a b", "", "*\u00a0'a'\u00a0- a\r* 'b' - b"},
		"a table":         {"name zone", "", "| Name | Description | Type |\n| - | - | - |\n| 'name' | name | string |\n| zone | zone | string |"},
		"other spellings": {"a b c d", "", "* **a** - a\n* [ 'x'](#x)\n* b: (Optional) b\n* ['c'](#c) – c\n\n'd' - (Optional) d"},
		"other sections":  {"name", "name", "## Example Usage\n\n* 'name' - Of the example.\n\n## Import\n\n* 'name' - (Required) Of the identity."},
		"arguments win":   {"name id", "", "* 'name' - name\n\n## Attributes Reference\n\n* 'name' - See Argument Reference above.\n* 'id' - id"},
		"timeouts":        {"create timeouts.create", "", "* 'create' - create\n\n## Timeouts\n\n* 'create' - timeouts.create"},
	} {
		got := read(t, c.paths, top+c.page)
		for path := range strings.FieldsSeq(c.paths) {
			want := path
			if slices.Contains(strings.Fields(c.empty), path) {
				want = ""
			}
			fixture.Equal(t, name+": "+path, strings.TrimSuffix(got[path], "."), want)
		}
	}
}

func TestOneTextServesSeveralBlocks(t *testing.T) {
	t.Parallel()
	const members = "\n\n* 'host' - Host.\n* 'port' - Port."
	for _, page := range []string{
		"The 'front_peer' and 'back_peer' blocks support:",
		"* 'front_peer' - A 'endpoint' block.\n* 'back_peer' - A 'endpoint' block.\n\nAn 'endpoint' block supports:",
		"* 'front_peer' - See [below](#end).\n* 'back_peer' - See [below](#end).\n\n### End",
		"* 'back_peer' - Has the same fields as 'front_peer'.\n\nThe 'front_peer' block supports:",
		"* 'front_peer'\n* 'back_peer'\n\nEach of these has the following:",
		"A 'peer' block supports:",
	} {
		got := read(t, "front_peer.host front_peer.port back_peer.host back_peer.port proxy.host proxy.port", "## Argument Reference\n\n"+page+members)
		fixture.Equal(t, page, got["front_peer.host"]+got["back_peer.port"]+got["proxy.host"], "Host.Port.")
	}
}

func TestWording(t *testing.T) {
	t.Parallel()
	for item, want := range map[string]string{
		"- (Optional) A **bold**\n  word, a\\_b &amp; 'c\\_d'.":                          "A bold word, a_b & `c\\_d`.",
		"- See [the guide](https://example.com/a), [this](../b.md) and <https://c.org>.": "See the guide (https://example.com/a), this and https://c.org.",
		"- (Required, Forces new resource) The name":                                     "The name. Forces new resource.",
		"- (Required if 'b' is set) The name.":                                           "The name. Required if `b` is set.",
		"(Map of String, Sensitive) Labels. (see [below for nested schema](#a))":         "Labels.",
		"- A 'rule' block as defined below. Structure is documented below. Ordered.":     "A `rule` block. Ordered.",
		"- The rules. Escalation rules documented below. See below for more on each.":    "The rules.",
		"- '(string: <required>)' - The name.":                                           "The name.",
		"- Values below 5 are raised.":                                                   "Values below 5 are raised.",
		"- Such as <host>:<port>.<br/>Or <b>not</b>. ![image](a.png)":                    "Such as <host>:<port>. Or not.",
		"- (IPv4 only) One of:\n  * 'x' - Ex.\n  * 'y'":                                  "(IPv4 only) One of:\n- `x` - Ex.\n- `y`",
		"/ 'other' - Both.": "Both.",
		"- (Optional)":      "",
	} {
		fixture.Equal(t, item, read(t, "a", "* 'a' "+item)["a"], want)
	}
}

func TestTheSchemasOwnDescriptionStays(t *testing.T) {
	t.Parallel()
	p, err := outline([]byte("---\ntitle: x\n---\n# acme_gate\n\n~> A note.\n\nA gate.\n\nMore.\n\n## Argument Reference\n\n* `a` - Page.\n* `b` - Page."))
	fixture.Must(t, err)
	r := resourceOf("a b")
	r.Body.Field("a").Description = "Schema."
	p.apply(r, Need{})
	fixture.Equal(t, "the texts", r.Doc()+r.Body.Field("a").Doc()+r.Body.Field("b").Doc(), "A gate.Schema.Page.")
	p, err = outline([]byte("---\ndescription: |-\n  In front.\n---\n# acme_gate\n"))
	fixture.Must(t, err)
	fixture.Equal(t, "with no paragraph", p.Description, "In front.")
}

func TestFindsThePage(t *testing.T) {
	t.Parallel()
	f := &file{Pages: map[string]*page{
		"resources/disk": {Description: "disk", Names: []string{"acme_gate"}}, "resources/acme_gate": {Description: "gate"},
		"resources/acme_disk": {Description: "acme disk", Names: []string{"acme_acme_disk"}}, "data-sources/disk": {Description: "data"},
		"resources/access": {Description: "access", Names: []string{"acme_reader", "acme_writer"}}, "index": {Description: "index"}, "resources/null": nil,
	}}
	for want, labels := range map[string]string{
		"disk": "acme_disk", "gate": "acme_gate", "acme disk": "acme_acme_disk", "data": "data.acme_disk", "access": "acme_reader acme_writer",
		"index": "provider.acme", "": "data.acme_gate acme_null",
	} {
		for label := range strings.FieldsSeq(labels) {
			at, got := strings.Index(label, ".")+1, ""
			if p := f.pageOf(&model.Terraform{Mode: model.Mode(label[:at]), Name: label[at:]}, f.pagesByName()); p != nil {
				got = p.Description
			}
			fixture.Equal(t, label, got, want)
		}
	}
}

// randomPaths returns the paths of a resource in which a few names stand at many depths, each before those below it.
func randomPaths(rng *rand.Rand, above string, depth int) (paths []string) {
	leaves, blocks := []string{"name", "port", "mode", "key", "value"}, []string{"rule", "match", "target", "access_log"}
	for _, i := range rng.Perm(len(leaves))[:1+rng.IntN(3)] {
		paths = append(paths, above+leaves[i])
	}
	for _, i := range rng.Perm(len(blocks))[:min(depth, rng.IntN(3))] {
		paths = append(append(paths, above+blocks[i]), randomPaths(rng, above+blocks[i]+".", depth-1)...)
	}
	return paths
}

// styles give the start of a block's section, and the end of its own item. Those that are exact say which block is meant.
var styles = map[string]struct {
	exact bool
	write func(path, name string) (section, link string)
}{
	"tfplugindocs": {true, func(path, _ string) (string, string) { return "### Nested Schema for '" + path + "'\n\nOptional:", "" }},
	"anchors": {true, func(path, name string) (string, string) {
		return fmt.Sprintf("<a name=%q></a>The '%s' block supports:", path, name), " Structure is [documented below](#" + path + ")."
	}},
	"sentences": {false, func(_, name string) (string, string) { return "A '" + name + "' block supports the following:", "" }},
	"headings": {false, func(path, name string) (string, string) {
		return strings.Repeat("#", 3+strings.Count(path, ".")) + " " + strings.ToUpper(strings.ReplaceAll(name, "_", " ")), ""
	}},
}

func randomPage(paths []string, style string) string {
	sections, order := map[string]string{"": "## Argument Reference\n\n"}, []string{""}
	for _, path := range paths {
		parent, name := path[:max(0, strings.LastIndex(path, "."))], path[strings.LastIndex(path, ".")+1:]
		section, link := styles[style].write(path, name)
		if slices.ContainsFunc(paths, func(other string) bool { return strings.HasPrefix(other, path+".") }) {
			sections[path], order = "\n"+section+"\n\n", append(order, path)
		} else {
			link = ""
		}
		sections[parent] += fmt.Sprintf("* '%s' - (Optional) At %s.%s\n", name, path, link)
	}
	page := ""
	for _, path := range order {
		page += sections[path]
	}
	return page
}

func TestNoTextLandsOnAnotherField(t *testing.T) {
	t.Parallel()
	for _, style := range slices.Sorted(maps.Keys(styles)) {
		rng, fields, described := rand.New(rand.NewPCG(1, 1)), 0, 0
		for range 200 {
			paths := randomPaths(rng, "", 3)
			page := randomPage(paths, style)
			got := read(t, strings.Join(paths, " "), page)
			fields, described = fields+len(paths), described+len(got)
			for _, path := range paths {
				if got[path] != "At "+path+"." && (got[path] != "" || styles[style].exact) {
					t.Fatalf("%s has %q, from:\n%s", path, got[path], page)
				}
			}
		}
		if 100*described < 95*fields {
			t.Errorf("with %s, %d of %d fields are described", style, described, fields)
		}
	}
}

func FuzzPage(f *testing.F) {
	paths := randomPaths(rand.New(rand.NewPCG(2, 2)), "", 3)
	for style := range styles {
		f.Add(randomPage(paths, style) + "\n```\nresource \"acme_gate\" \"a\" {\nname = \"${acme_b.c[0].d}-${var.e}\"\nrule { port = [1, { a = jsonencode(local.f) }] }\n}\n```\n")
	}
	f.Fuzz(func(t *testing.T, page string) {
		p, err := outline([]byte(strings.ReplaceAll(page, "'", "`")))
		if err != nil && strings.Contains(err.Error(), "panic") {
			t.Fatal(err)
		} else if err == nil {
			p.apply(resourceOf(strings.Join(paths, " ")), Need{Clues: true})
		}
	})
}

// BenchmarkThousandPages reads pages of 10 KB, which is the mean of the aws, azurerm and google providers.
func BenchmarkThousandPages(b *testing.B) {
	rng, all := rand.New(rand.NewPCG(1, 1)), sources{}
	for i := range 1000 {
		s := &source{}
		for len(s.text) < 10_000 {
			s.text = append(s.text, strings.ReplaceAll(randomPage(randomPaths(rng, "", 3), "anchors"), "'", "`")...)
		}
		all[fmt.Sprint(i)] = s
	}
	for b.Loop() {
		_, _, err := all.extract(b.Context())
		fixture.Must(b, err)
	}
}
