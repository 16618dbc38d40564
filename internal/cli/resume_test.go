package cli_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// groupsSchema has three groups, of which one has many kinds.
func groupsSchema() string {
	id, size := Attr("id", "string", "computed"), Attr("size", "number", "optional")
	rule := Block("rule", "list", 0, 0, Attr("host", "string", "optional"), Attr("port", "number", "optional"))
	all := []Member{
		Resource("acme_lb_pool", id, size, rule, Attr("zone", "string", "optional")), Resource("acme_lb_list", id),
		Resource("acme_dns_zone", id, size, Attr("arn", "string", "computed"), Attr("lane_1_2", "string", "optional"), Attr("lane_12", "string", "optional")),
	}
	for i := range 20 {
		all = append(all, Resource(fmt.Sprint("acme_vm_thing", i), id, size, rule))
	}
	return Schema(all...)
}

// Each of these may reach further than its own group.
var farReaching = []string{
	`resource "acme_lb_pool" { field "size" { type = int } }`,
	`resource "acme_lb_pool" { field "rule" { omit = true } }`,
	`resource "acme_lb_pool" { field "rule" { list_keys = ["host"] } }`,
	`resource "acme_lb_pool" { field "zone" { reference = { resource = "acme_dns_zone", attribute = "arn" } } }`,
	`resource "acme_lb_pool" { field "zone" { name = "place" } }`,
	`resource "acme_lb_pool" { field "none*" { omit = true } }`,
	`resource "acme_lb_*" { field "**.port" { type = int32 } }`,
	`resource "*" { field "size" { type = int32 } }`,
	`resource "acme_dns_zone" { field "arn" { name = "address" } }`,
	`resource "acme_dns_zone" { field "size" { type = string } }`,
	`resource "acme_dns_zone" { field "lane_1_2" { name = "other" } }`,
	"resource \"acme_dns_zone\" {\nexternal_name = { attribute = \"arn\" } }",
	`resource "acme_vm_thing3" { field "rule" { type_name = "Rule" } }`,
	`resource "acme_vm_thing4" { field "rule" { type_name = "Rule" } }`,
	`resource "acme_vm_thing4" { field "rule.host" { max_length = 9 } }`,
	`resource "acme_vm_thing5" { field "size" { description = "Large." } }`,
	`resource "provider.acme" {}`,
	"# A comment moves the lines.",
}

// These are errors, or can be.
var mistakes = []string{
	`resource "acme_dns_zone" { field "arn" { omit = true } }`,
	`resource "acme_dns_zone" { field "sise" { type = int } }`,
	`resource "acme_dns_zones" { field "size" { type = int } }`,
}

func withBlocks(top string, blocks []string) string {
	return top + strings.NewReplacer("{ field", "{\nfield", "} } }", "} }\n}", "} }", "}\n}").Replace(strings.Join(blocks, "\n")) + "\n"
}

func contents(p Project) map[string]string {
	all := map[string]string{}
	for name, entry := range p.Snapshot() {
		all[name] = entry.Content
	}
	return all
}

func TestEditsOfHintsGiveTheSameWithTheCache(t *testing.T) {
	for seed, top := range []string{
		Provider(`groups = "first_word"`) + "crossplane {}\noutput {\nexamples = \"examples\"\ngenerators = [\"deepcopy\", \"applyconfiguration\", \"crds\"]\n}\n",
		Provider(`groups = "first_word"`, `scope = "Both"`, `exclude = ["acme_vm_thing1?"]`) + "crossplane {}\noutput { clientsets = \"per_group\" }\n",
	} {
		random, store := rand.New(rand.NewPCG(uint64(seed), 22)), t.TempDir()
		cached, plain := New(t, "", groupsSchema()), New(t, "", groupsSchema())
		var blocks []string
		succeeded := 0
		edits := slices.Concat(random.Perm(len(farReaching)), random.Perm(len(farReaching))[:6])
		for round, edit := range edits {
			if i := slices.Index(blocks, farReaching[edit]); i >= 0 {
				blocks = slices.Delete(blocks, i, i+1)
			} else {
				blocks = slices.Insert(blocks, random.IntN(len(blocks)+1), farReaching[edit])
			}
			configs := []string{withBlocks(top, blocks)}
			if round%8 == 7 {
				configs = append(configs, withBlocks(top, append(slices.Clip(blocks), mistakes[round/8])), configs[0])
			}
			for _, config := range configs {
				var results [2]Result
				for i, p := range []Project{cached, plain} {
					t.Setenv(variable, []string{store, "off"}[i])
					p.Write("gen.hcl", config)
					results[i] = p.Run("generate", "--verbose")
				}
				if results[0] != results[1] || !maps.Equal(contents(cached), contents(plain)) {
					t.Fatalf("round %d:\n%s\ncached: %+v\nplain: %+v", round, config, results[0], results[1])
				} else if results[0].Code == 0 {
					succeeded++
				}
			}
		}
		if succeeded < len(edits) {
			t.Errorf("only %d runs succeed", succeeded)
		}
	}
}

func TestOneHintBuildsOneGroupAndWritesOneKind(t *testing.T) {
	t.Setenv(variable, t.TempDir())
	top := Provider(`groups = "first_word"`) + "crossplane {}\n"
	p := New(t, withBlocks(top, farReaching[3:4]), groupsSchema())
	p.Generate()
	p.Generate() // the first run has written configure.go, which is an input
	p.Write("gen.hcl", withBlocks(top, []string{farReaching[3], `resource "acme_vm_thing5" { field "size" { type = int } }`}))
	result, _ := pipeline.Generate(t.Context(), configfile.Load(p.Path("gen.hcl"), nil), pipeline.Options{}, cache.Open(p.Dir))
	var built, made []string
	for _, k := range model.Kinds(result.Packages) {
		if k.Managed != nil && !k.Resource.NamesOnly {
			built = append(built, k.Group)
		}
	}
	for _, f := range result.Files {
		if strings.HasPrefix(f.Path, "config/") || strings.HasSuffix(f.Path, "parameters.go") && !strings.Contains(f.Path, "init") {
			made = append(made, f.Path)
		}
	}
	fixture.Equal(t, "the groups that are built", slices.Compact(built), []string{"vm.acme.example.com"})
	fixture.Equal(t, "the CRDs and builders that are made", made, []string{"client/applyconfiguration/vm/v1alpha1/thing5parameters.go", "config/crd/bases/vm.acme.example.com_thing5s.yaml"})
}

func TestAnEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	t.Setenv(variable, t.TempDir())
	p := New(t, Provider(), Schema(Resource("acme_disk", Attr("size", "number", "optional"))))
	for _, name := range []string{"apis/acme/v1alpha1/disk_types.go", "schema.json"} {
		// Files that are older than a tick of the clock are not read again.
		for range 2 {
			p.Generate()
			time.Sleep(50 * time.Millisecond)
		}
		info, err := os.Stat(p.Path(name))
		Must(t, err)
		p.Write(name, strings.Replace(p.Read(name), `"size`, `"sise`, 1))
		Must(t, os.Chtimes(p.Path(name), time.Time{}, info.ModTime()))
		fixture.Equal(t, "the exit code of check after an edit of "+name, p.Run("check").Code, 3)
	}
}
