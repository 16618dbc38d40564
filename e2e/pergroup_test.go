package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// The group informers has the name of a folder in each tree of clients.
var groupedSchema = Schema(
	Resource("acme_lb_pool", Attr("size", "number", "optional"), Attr("tier", "string", "optional"), Block("rule", "single", 0, 0, Attr("host", "string", "optional"))),
	Resource("acme_lb_policy", Attr("name", "string", "required")),
	Resource("acme_dns_zone", Attr("ttl", "number", "optional"), Attr("tier", "string", "optional"), Block("rule", "single", 0, 0, Attr("host", "string", "optional"))),
	Resource("acme_informers_feed", Attr("size", "number", "optional")),
)

const perGroup = "output { clientsets = \"per_group\" }\n"

func groupedConfig(lines ...string) string {
	return provider("acme", "schema.json", "pergroup", append(lines, `groups = "first_word"`)...)
}

// groupsAmong returns the groups that some of the module's packages belong to.
func groupsAmong(packages string) (groups []string) {
	for _, m := range regexp.MustCompile(`(?m)^`+Module+`/(?:apis|client)/(\w+)/`).FindAllStringSubmatch(packages, -1) {
		groups = append(groups, m[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

func TestAClientsetForEachGroup(t *testing.T) {
	t.Parallel()
	p := newModule(t)
	p.Write("schema.json", groupedSchema)
	p.Write("gen.hcl", groupedConfig())
	p.Generate()
	p.Write("gen.hcl", groupedConfig()+perGroup)
	p.Generate()
	fixture.Equal(t, "the folders of clients", p.Glob("client/*"), []string{"client/dns", "client/informers", "client/lb"})
	Must(t, apiServer(t).Install(t.Context(), p.CRDs()))
	drive(p, apiServer(t), "pergroup")
	fixture.Equal(t, "the groups that a program needs", groupsAmong(run(p, "go", "list", "-deps", "-test", "./driver")), []string{"internal", "lb"})

	run(p, "go", "build", "./...")
	// Go's build cache has never seen this number.
	p.Write("gen.hcl", groupedConfig()+perGroup+fmt.Sprintf("resource \"acme_dns_zone\" {\nfield \"ttl\" { maximum = %d }\n}\n", time.Now().UnixMilli()))
	p.Generate()
	fixture.Equal(t, "the groups that a hint compiles again", groupsAmong(run(p, "go", "build", "-v", "./...")), []string{"dns"})

	p.Write("gen.hcl", groupedConfig()+perGroup+`
resource "acme_lb_pool" {
  field "tier" { enum = ["a", "b"] }
}
resource "acme_dns_zone" {
  field "tier" { go_type = "`+Module+`/apis/lb/v1alpha1.PoolTier" }
  field "rule" { go_type = "`+Module+`/apis/lb/v1alpha1.PoolRule" }
}`)
	p.Generate()
	run(p, "go", "build", "./...")
}

func TestAGroupsClientsAreThoseOfThatGroupAlone(t *testing.T) {
	t.Parallel()
	all := New(t, groupedConfig()+perGroup, groupedSchema)
	all.Generate()
	for _, group := range []string{"lb", "informers"} {
		alone := New(t, groupedConfig(fmt.Sprintf(`include = ["acme_%s_*"]`, group))+fmt.Sprintf(`output { client = "client/%s" }`, group), groupedSchema)
		alone.Generate()
		tree := func(p Project) Snapshot {
			files := Snapshot{}
			for name, entry := range p.Snapshot().Output() {
				if strings.HasPrefix(name, "client/"+group+"/") {
					files[name] = entry
				}
			}
			return files
		}
		if changes := tree(alone).Changes(tree(all)); changes != nil || !all.Has("client/"+group+"/informers/externalversions/factory.go") {
			t.Errorf("the clients of %s lack their factory, or differ: %q", group, changes)
		}
	}
}
