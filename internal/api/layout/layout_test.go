package layout_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/api/layout"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// laidOut returns the kind of a resource, in its package.
func laidOut(r *model.Resource) (*model.Package, *model.KindVersion) {
	p, k := models.Package()
	k.Resource, k.Scope = r, r.Scope
	models.Named("Part", r.Body)
	layout.Build(p)
	return p, k
}

func jsonNames(s *model.Struct) string {
	var names []string
	for _, f := range s.Fields {
		names = append(names, f.JSONName)
	}
	return strings.Join(names, " ")
}

func TestSpecHasWhatIsSettableAndStatusWhatIsNotSecret(t *testing.T) {
	t.Parallel()
	p, k := laidOut(models.Resource("acme_disk",
		models.Field("env map(string) secret"), models.Field("state string computed"), models.Field("token string computed secret"),
		models.Field("login list(object)", models.Field("user string required"), models.Field("key string secret")),
		models.Field("waits set(duration)"), models.Field("zones set(string) required")))
	fixture.Equal(t, "spec", models.Lines(k.Parameters.Type.Struct), []string{
		"env object secret", "env.name string required",
		"login list(object)", "login.key object secret", "login.key.name string required", "login.key.key string required", "login.user string required",
		"waits list(duration)", "zones set(string) required",
	})
	fixture.Equal(t, "status", models.Lines(k.Observation.Type.Struct), []string{
		"login list(object)", "login.user string", "state string computed", "waits list(duration)", "zones list(string)",
	})
	var declared []string
	for _, s := range slices.Concat(k.Structs, p.SecretRefs) {
		declared = append(declared, s.Name)
	}
	fixture.Equal(t, "the declared types", declared, strings.Fields("DiskSpec Part PartLogin DiskStatus PartObservation PartLoginObservation SecretKeyRef SecretRef"))
}

func TestValuesInSpecHaveJSONNamesAndNormalForms(t *testing.T) {
	t.Parallel()
	wait := models.Field("max_wait duration")
	wait.JSONName, wait.Type.Limits.Values = "maxWait", []any{"90s", "1s"}
	retries := models.Field("retries list(object)", wait)
	retries.Default, retries.Type.Keys = []any{map[string]any{"max_wait": "90s"}}, []string{"max_wait"}
	_, k := laidOut(models.Resource("acme_disk", retries))
	for f, want := range map[*model.Field]string{
		k.Parameters.Type.Struct.Fields[0]:  `[[{"maxWait":"1m30s"}],["maxWait"],["90s","1s","1m30s"]]`,
		k.Observation.Type.Struct.Fields[0]: `[null,null,null]`,
	} {
		fixture.Equal(t, "the default, the keys and the enum", model.Spell([]any{f.Default, f.Type.Keys, f.Type.Members()[0].Type.Limits.Values}), want)
	}
}

func TestAManagedResource(t *testing.T) {
	t.Parallel()
	peers := models.Field("peers list(int)")
	peers.Managed = &model.ManagedField{Needed: true, References: []model.Reference{{Resource: "acme_disk", Attribute: "nic.port"}}}
	r := models.Resource("acme_disk", peers, models.Field("nic list(object) computed", models.Field("port int computed")))
	r.Managed, r.Scope = &model.Managed{}, model.Cluster
	p, k := laidOut(r)
	spec := k.Root.Field("spec").Type.Struct
	fixture.Equal(t, "spec", jsonNames(spec), "forProvider initProvider managementPolicies providerConfigRef writeConnectionSecretToRef")
	for name, want := range map[string]string{"forProvider": "peers peersRefs peersSelector", "initProvider": "peers peersRefs peersSelector", "writeConnectionSecretToRef": "name namespace"} {
		fixture.Equal(t, name, jsonNames(spec.Field(name).Type.Struct), want)
	}
	fixture.Contains(t, spec.Rules[0].Text, "has(self.forProvider.peers)", "has(self.initProvider.peers)", "has(self.forProvider.peersRefs)", "has(self.forProvider.peersSelector)",
		"has(self.initProvider.peersRefs)")

	var diags diag.List
	layout.ResolveReferences([]*model.Package{p}, &diags)
	fixture.Equal(t, "the problems", len(diags.All), 0)
	fixture.Equal(t, "the references", k.References, []model.ResolvedReference{{
		Path: []string{"peers"}, Many: true, Number: true,
		Targets: []model.ReferenceTarget{{Group: "acme.example.com", Version: "v1", Name: "Disk", From: []string{"nic", "*", "port"}}},
	}})
}

func TestOneDeclarationFitsEveryUseOfAType(t *testing.T) {
	t.Parallel()
	p, k := models.Package()
	k.Resource = models.Resource("acme_disk",
		models.Field("inlet object", models.Field("rate int required"), models.Field("tags set(string) required")),
		models.Field("outlet object", models.Field("rate int"), models.Field("tags list(string) required"), models.Field("valve bool required")))
	for _, f := range models.Named("Part", k.Resource.Body).Fields {
		models.Named("Opening", f.Type.Struct)
	}
	layout.Build(p)
	layout.MergeDeclarations(p)
	declared := k.Structs[slices.IndexFunc(k.Structs, func(s *model.Struct) bool { return s.Name == "Opening" })]
	fixture.Equal(t, "the declaration", models.Lines(declared), []string{"rate int", "tags list(string) required", "valve bool"})
	fixture.Contains(t, declared.Field("valve").Description, "such as Disk.spec.forProvider.outlet.")
	fixture.Equal(t, "the first use", models.Lines(k.Parameters.Type.Struct.Field("inlet").Type.Struct), []string{"rate int required", "tags set(string) required"})
}
