package generator_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

var twoResources = Schema(
	Resource("acme_lb_pool", Attr("id", "string", "computed"), Attr("zone", "string", "optional"), Attr("lane_12", "string", "optional")),
	Resource("acme_dns_zone", Attr("id", "string", "computed")),
)

const withReference = `crossplane {}
output { generators = ["deepcopy", "crds"] }
resource "acme_lb_pool" {
  field "zone" { reference = { resource = "acme_dns_zone" } }
}
`

func kindsAndScopes(p Project) (all []string) {
	for _, crd := range p.CRDs() {
		if !strings.Contains(crd.Name, "providerconfig") {
			all = append(all, fmt.Sprint(crd.Name, " ", crd.Spec.Scope))
		}
	}
	return all
}

func TestTheGroupsOfBothScopes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ provider, hints, want string }{
		{`scope = "Both"`, `resource "acme_dns_zone" { scope = "Namespaced" }`,
			"lbpools.acme.example.com Cluster, dnszones.acme.m.example.com Namespaced, lbpools.acme.m.example.com Namespaced"},
		{"", `resource "acme_dns_zone" { scope = "Both" }`,
			"dnszones.acme.example.com Cluster, lbpools.acme.example.com Namespaced, dnszones.acme.m.example.com Namespaced"},
		{"scope = \"Both\"\nnamespaced_domain = \"m.acme.example.com\"", "resource \"acme_dns_zone\" { group = \"a.m.acme.example.com\" }\nresource \"acme_lb_pool\" { group = \"b.acme.example.com\" }",
			"dnszones.a.acme.example.com Cluster, dnszones.a.m.acme.example.com Namespaced, lbpools.b.acme.example.com Cluster, lbpools.b.m.acme.example.com Namespaced"},
	} {
		p := New(t, Provider(c.provider)+`output { generators = ["crds"] }`+"\n"+c.hints+"\n", twoResources)
		p.Generate("--strict")
		fixture.Equal(t, c.hints, strings.Join(kindsAndScopes(p), ", "), c.want)
	}
}

func TestAddingAScopeKeepsWhatWasThere(t *testing.T) {
	t.Parallel()
	const byWord = `groups = "first_word"`
	moved := strings.Replace(Provider(byWord, `scope = "Both"`, `namespaced_domain = "acme.example.com"`), "acme.example.com", "acme.cluster.example.com", 1)
	for name, c := range map[string]struct{ before, after, added string }{
		"Cluster":    {Provider(byWord, `scope = "Cluster"`), Provider(byWord, `scope = "Both"`), "lbnamespaced"},
		"Namespaced": {Provider(byWord), moved, "lbcluster"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := New(t, c.before+withReference, twoResources)
			p.Generate()
			// This field would have had the name Lane12, had it been there first.
			p.Write("schema.json", strings.Replace(twoResources, `"zone":`, `"lane_1_2":{"type":"string","optional":true},"zone":`, 1))
			p.Generate()
			p.Commit()
			before := p.Snapshot().Output()
			p.Write("gen.hcl", c.after+withReference)
			p.Generate()
			for _, change := range before.Changes(p.Snapshot().Output()) {
				if !strings.HasPrefix(change, "added") && change != "changed apis/zz_generated.register.go" {
					t.Error(change)
				}
			}
			fixture.Equal(t, "the changes", fmt.Sprint(p.Diff()), "[ added  added]")
			names := func(folder string) string {
				return strings.Split(p.Read("apis/"+folder+"/v1alpha1/pool_types.go"), "type PoolObservation")[1]
			}
			fixture.Equal(t, "the fields of the new kind", names(c.added), names("lb"))

			// A reference stays in its scope, and both use the provider configs that were there.
			kinds := strings.Split(p.Read("cmd/provider/zz_generated.kinds.go"), `Resource: "acme_lb_pool", ConfigGroup: "acme.example.com"`)
			for i, after := range kinds[1:] {
				own := kinds[i][strings.LastIndex(kinds[i], `Group: "lb.`)+len(`Group: "lb.`):]
				Contains(t, after, `{Group: "dns.`+strings.Split(own, `"`)[0]+`"`)
			}
			fixture.Equal(t, "the number of pools", len(kinds)-1, 2)
		})
	}
}
