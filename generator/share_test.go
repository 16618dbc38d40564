package generator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/words"

	. "github.com/kindgen/kindgen/internal/testkit"
)

const shareInGroup = `share = "group"`

func texts(names ...string) Props {
	s := ObjectOf(members{})
	for _, name := range names {
		s.Properties[name] = Props{Type: "string"}
	}
	return s
}

func TestNamesThatAreTrueAtEveryUse(t *testing.T) {
	t.Parallel()
	match := texts("path")
	match.Description = "RequestMatch describes the requests that a rule is for."
	mode := Props{Type: "string", Enum: []apiextensionsv1.JSON{{Raw: []byte(`"a"`)}}}
	route := func(own members) Props {
		own["retry"], own["matches"] = ObjectOf(members{"mode": mode}), ListOf(match)
		return ObjectOf(own)
	}
	p := typedCRDs(t, shareInGroup, CRDOf("HTTPRoute", route(members{"routeCache": texts("size"), "readTimeout": texts("after"), "tls": texts("ca", "key")}))+
		CRDOf("GRPCRoute", route(members{"idleTimeout": texts("after")}))+
		CRDOf("Shared", ObjectOf(members{
			"superuserSecret": texts("name"), "backup": texts("name"), "tls": texts("ca"), "peerRef": texts("name", "namespace"), "owner": texts("name", "namespace"),
			"initdb": ObjectOf(members{"secret": texts("name"), "config": texts("x"), "tls": texts("ca", "key")}),
		})))
	p.Generate("--strict")
	p.Kind("httproutes.acme.example.com/v1").ExpectGo(map[string]string{
		"spec.retry": "Retry *RouteRetry", "spec.retry.mode": "Mode *RouteRetryMode", "spec.matches": "Matches []RequestMatch",
		"spec.routeCache": "RouteCache *HTTPRouteCache", "spec.readTimeout": "ReadTimeout *RouteTimeout", "spec.tls": "TLS *TLS",
	})
	p.Kind("grpcroutes.acme.example.com/v1").ExpectGo(map[string]string{"spec.retry": "Retry *RouteRetry", "spec.idleTimeout": "IdleTimeout *RouteTimeout"})
	p.Kind("shareds.acme.example.com/v1").ExpectGo(map[string]string{
		"spec.superuserSecret": "SuperuserSecret *SharedNameReference", "spec.peerRef": "PeerRef *SharedNamespaceReference",
		"spec.initdb.config": "Config *SharedInitdbConfig", "spec.tls": "TLS *SharedTLS",
	})
	Contains(t, p.Read("apis/acme/v1/shared_2_types.go"),
		"// RequestMatch describes the requests that a rule is for.\ntype", "// RouteTimeout is the type of GRPCRouteSpec.IdleTimeout and HTTPRouteSpec.ReadTimeout.\n")
}

func TestSharingInAGroupAcrossEdits(t *testing.T) {
	t.Parallel()
	with := func(kind, own string) string {
		return CRDOf(kind, ObjectOf(members{"retry": texts("after"), own: {Type: "string"}}))
	}
	p := typedCRDs(t, "", with("Pump", "a")+with("Valve", "b"))
	expect := func(types ...string) {
		t.Helper()
		p.Generate()
		for i, kind := range []string{"pumps", "valves", "dams"}[:len(types)] {
			p.Kind(kind + ".acme.example.com/v1").ExpectGo(map[string]string{"spec.retry": "Retry *" + types[i]})
		}
		fixture.Equal(t, "the exit code of check", p.Run("check").Code, 0)
	}
	expect("PumpRetry", "ValveRetry")
	byKind := p.Read("gen.hcl")
	inGroup := strings.Replace(byKind, "files", shareInGroup+"\nfiles", 1)
	p.Write("gen.hcl", inGroup)
	expect("Retry", "Retry")
	// The new kind sorts first.
	p.Write("in.yaml", with("Pump", "a")+with("Valve", "b")+with("Dam", "c"))
	expect("Retry", "Retry", "Retry")
	p.Write("gen.hcl", inGroup+resourceBlock("valves.acme.example.com", `spec.retry: type_name = "Backoff"`))
	expect("Backoff", "Backoff", "Backoff")
	p.Write("gen.hcl", byKind)
	expect("PumpRetry", "ValveRetry", "DamRetry")
}

func TestTheUseThatABumpLeavesAloneKeepsItsType(t *testing.T) {
	t.Parallel()
	with := func(kind, count string) string {
		return CRDOf(kind, ObjectOf(members{"retry": ObjectOf(members{"count": {Type: count}}), kind: {Type: "string"}}))
	}
	for unchanged, bumped := range map[string]string{"valves": with("Pump", "string") + with("Valve", "integer"), "pumps": with("Pump", "integer") + with("Valve", "string")} {
		p := typedCRDs(t, shareInGroup, with("Pump", "integer")+with("Valve", "integer"))
		p.Generate()
		p.Write("in.yaml", bumped)
		p.Generate()
		p.Kind(unchanged + ".acme.example.com/v1").ExpectGo(map[string]string{"spec.retry": "Retry *Retry", "spec.retry.count": "Count *int64"})
	}
}

func TestObjectsThatAreEqualByChance(t *testing.T) {
	t.Parallel()
	p := typedCRDs(t, shareInGroup, CRDOf("Valve", texts("size"))+CRDOf("Pump", ObjectOf(members{"spec": texts("size"), "global": texts(), "selfSigned": texts()})))
	p.Generate("--strict")
	p.Kind(pumpKind).ExpectGo(map[string]string{"spec": "Spec *PumpSpec", "spec.spec": "Spec *PumpSpecSpec", "spec.global": "Global *PumpGlobal", "spec.selfSigned": "SelfSigned *PumpSelfSigned"})
}

// Random kinds are made of a few words, so that many of their objects are equal. Members have other words than the fields with objects.
func TestRandomKindsShareUnderTrueNames(t *testing.T) {
	t.Parallel()
	fields := strings.Fields("alpha beta gammaRule deltaRule spec config")
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 21))
		var object func(depth int) Props
		object = func(depth int) Props {
			s := texts([]string{"one", "two"}[:1+random.IntN(2)]...)
			for range random.IntN(depth + 1) {
				s.Properties[fields[random.IntN(len(fields))]] = object(depth - 1)
			}
			return s
		}
		kinds := []string{"RedPump", "BluePump", "Valve", "Dam"}
		var crds []string
		for _, kind := range kinds {
			crds = append(crds, CRDOf(kind, object(3)))
		}
		p := typedCRDs(t, shareInGroup, strings.Join(crds[:3], ""))
		p.Generate()
		before := typesByPath(p, kinds[:3])
		byShape := map[string]string{}
		for path, use := range before {
			if strings.Count(path, ".") == 1 {
				use.shape += " at the top"
			}
			if other := byShape[use.shape]; other != "" && other != use.name {
				t.Errorf("seed %d: %s is a %s, and an equal object a %s", seed, path, use.name, other)
			}
			byShape[use.shape] = use.name
			// A list of names is true if one of them is.
			name, _, _ := strings.Cut(strings.TrimRight(use.name, "0123456789"), "With")
			name, _, _ = strings.Cut(name, "Shared")
			for _, word := range words.Split(strings.TrimPrefix(name, "Common")) {
				if !strings.Contains(name, "Or") && !strings.Contains(strings.ToLower(path), strings.ToLower(word)) {
					t.Errorf("seed %d: %s is a %s", seed, path, use.name)
				}
			}
		}
		fixture.Equal(t, "the exit code of check", p.Run("check").Code, 0)

		p.Write("in.yaml", strings.Join(crds[1:], ""))
		p.Generate()
		for path, use := range typesByPath(p, kinds[1:3]) {
			fixture.Equal(t, fmt.Sprint("with seed ", seed, " and other kinds, the type of ", path), use.name, before[path].name)
		}
	}
}

type typeUse struct{ name, shape string }

func typesByPath(p Project, kinds []string) map[string]typeUse {
	all := map[string]typeUse{}
	for _, name := range kinds {
		k := p.Kind(strings.ToLower(name) + "s.acme.example.com/v1")
		var walk func(path string)
		walk = func(path string) {
			if field, s, _ := k.At(path); s.Type == "object" {
				all[name+"."+path] = typeUse{field.Leaf(), s.String()}
				for member := range s.Properties {
					walk(path + "." + member)
				}
			}
		}
		walk("spec")
	}
	return all
}
