package generator_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

const crossplane = "crossplane {}\noutput { generators = [\"deepcopy\", \"crds\"] }\n"

func TestCrossplaneFields(t *testing.T) {
	t.Parallel()
	p := New(t, Provider()+crossplane+resourceBlock("acme_thing", `origin.host: reference = { resource = "acme_thing", attribute = "rule.port.number" }
		ports: reference = { resource = "acme_thing" }`), thing)
	p.Generate()
	p.Kind("acme_thing").Expect(map[string]string{
		"<name": "Name *string string", "<origin.host": "Host *string string",
		"<origin.hostRef": "HostRef *corev2.NamespacedReference object", "<origin.hostSelector": "HostSelector *corev2.NamespacedSelector object",
		"<portsRefs": "PortsRefs []corev2.NamespacedReference list(object)", ">origin.hostRef": "",
		"spec.initProvider": "InitProvider ThingInitParameters object", "spec.initProvider.origin": "Origin *ThingOriginInitParameters object",
		"spec.initProvider.tokenSecretRef": "TokenSecretRef *SecretKeyRef object", "spec.initProvider.state": "",
	})
	Contains(t, p.Read("cmd/provider/zz_generated.kinds.go"), `Path: []string{"origin", "host"}`, `From: []string{"rule", "*", "port", "number"}`)
}

func TestCrossplaneComesAndGoes(t *testing.T) {
	t.Parallel()
	p := New(t, Provider()+crossplane, thing)
	p.Generate()
	p.Write("cmd/provider/configure.go", "package main // mine\n")
	if p.Generate(); p.Read("cmd/provider/configure.go") != "package main // mine\n" || !p.Has("package/crossplane.yaml") {
		t.Error("configure.go was written again, or there is no package")
	}
	p.Write("gen.hcl", Provider())
	p.Generate()
	for name, entry := range p.Snapshot() {
		if strings.Contains(entry.Content, "crossplane") || strings.Contains(name, "cmd/provider/zz") {
			t.Errorf("%s is left", name)
		}
	}
}

func TestCrossplaneHintsThatCannotApply(t *testing.T) {
	t.Parallel()
	for hints, want := range map[string]string{
		`field "text" { reference = { resource = "acme_thin" } }`:                       `Did you mean "acme_thing"?`,
		`field "text" { reference = { resource = "acme_thing", attribute = "token" } }`: "no secret is",
		`field "text" { reference = { resource = "acme_thing", attribute = "rule" } }`:  "Name a string or a number",
		`field "text" { reference = { attribute = "id" } }`:                             "needs resource",
		`field "text" { reference = "acme_thing" }`:                                     "takes an object",
		`field "on" { reference = { resource = "acme_thing" } }`:                        "can be referenced",
		`field "state" { late_init = false }`:                                           "only in status",
		`field "once" { connection_detail = "a" }`:                                      "write-only",
		`field "text" { connection_detail = "a/b" }`:                                    "a key of a Secret",
		`external_name = { attribute = "token" }`:                                       "is not secret",
		`external_name = { import_id = "{nam}/{external_name}" }`:                       `Did you mean "name"?`,
	} {
		New(t, Provider()+crossplane+"resource \"acme_thing\" {\n"+hints+"\n}\n", thing).Refuse("on gen.hcl line 8", want)
	}
}

func TestCrossplaneRenamesNothingThatWantsItsNames(t *testing.T) {
	t.Parallel()
	schema := Schema(Resource("acme_a", Block("init_parameters", "single", 0, 0, Attr("x", "bool", "optional"))), Resource("acme_provider_config"))
	for _, locked := range []bool{true, false} {
		p := New(t, Provider(), schema)
		if locked {
			p.Generate()
		}
		p.Write("gen.hcl", Provider()+crossplane)
		p.Generate()
		p.Kind("acme_a").ExpectGo(map[string]string{"<initParameters": "InitParameters *AInitParameters", "spec.initProvider": "InitProvider AInitParametersX"})
		if kinds := p.Kinds(); len(kinds) != 6 {
			t.Errorf("with a lock %t, there are %d kinds", locked, len(kinds))
		}
	}
}

func TestWhatIsNewYieldsToCrossplanesNames(t *testing.T) {
	t.Parallel()
	old := []Member{Attr("id", "string", "computed"), Attr("peer", "string", "optional"), Block("node", "single", 0, 0, Attr("size", "number", "optional"))}
	added := []Member{Attr("peer_ref", "bool", "optional"), Block("node_init_parameters", "single", 0, 0), Block("init_parameters", "single", 0, 0, old[1])}
	config := Provider() + crossplane + resourceBlock("acme_pool", `peer: reference = { resource = "acme_pool" }`)
	p := New(t, config, Schema(Resource("acme_pool", old...)))
	p.Generate()
	p.Write("schema.json", Schema(Resource("acme_pool", slices.Concat(old, added)...)))
	p.Generate()
	p.Kind("acme_pool").ExpectGo(map[string]string{
		"spec.initProvider": "InitProvider PoolInitParameters", "spec.initProvider.node": "Node *PoolNodeInitParameters",
		"<peerRef": "PeerRef *corev2.NamespacedReference", "<peerRef_2": "PeerRef_2 *bool",
	})
	// With no lock the source's field is there first.
	New(t, config, p.Read("schema.json")).Refuse("a field beside it is called peerRef")

	// A name that had to yield stays when its rival goes.
	p = New(t, Provider()+crossplane, p.Read("schema.json"))
	p.Generate()
	p.Write("schema.json", Schema(Resource("acme_pool", old...)))
	p.Generate()
	p.Kind("acme_pool").ExpectGo(map[string]string{"spec.initProvider": "InitProvider PoolInitParametersX", "spec.initProvider.node": "Node *PoolNodeInitParametersX"})
}

func TestAnotherProjectsCRDInThePackage(t *testing.T) {
	t.Parallel()
	for folder, want := range map[string]int{"package/crds": 1, "package": 1, "packages": 0} {
		p := New(t, Provider()+"crossplane {}\ncrds \"in\" { files = [\"in.yaml\"] }\noutput {\ngenerators = [\"deepcopy\", \"crds\"]\ncrds = \""+folder+"\"\n}\n", thing)
		p.Write("in.yaml", pump)
		if warnings := p.Generate(); strings.Count(warnings, "CRD in the package") != want || strings.Count(warnings, "pumps.acme.example.com") != want {
			t.Errorf("in %s: %s", folder, warnings)
		}
	}
}
