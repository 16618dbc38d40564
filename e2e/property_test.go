package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/e2e/roundtrip"
	. "github.com/kindgen/kindgen/internal/testkit"
)

var (
	awkwardWords = strings.Fields(`a b c f list spec status parameters observation namespace index typed new deleted extract from with
		type map range func default interface go string error len nil true new make init main internal vendor testdata meta start shutdown fake
		context scheme watch rest time cache runtime schema wait sync reflect versioned discovery testing json name opts ctx result err data
		test windows linux arm js con aux nul doc client expansion lister informer getter resource group version builder apply configuration
		deep copy into object secret ref key password id ids v1 v1alpha1 3d 802 1 2 12 tag tags policy gateway endpoints news zzz kind metadata`)
	awkwardNames = []string{
		"", "_", "-", "a-b", "a.b", "aB", "AB", "a b", `a"b`, "a`b", `a\b`, "a,b", "größe", "名前", "../x", "*/", "a\n+optional", "${x}", "{{.}}", "<<",
		strings.Repeat("long_", 70),
	}
	awkwardTexts = []string{
		"", "", "Plain.", "+required", "a\n +genclient\n\t+k8s:deepcopy-gen=false", "\u00a0+build ignore", "x\rgo:generate echo", "*/ func() {} /*",
		"\x00\x7f\ufeff\u2028+optional\u0085+b", "  - item\n    code {\n\n# Heading\n\n[a]: http://a\n1. x", "`` and ''", "$a$ {{.}} ${x} %d", "\n lead\n\n",
		"key: value\n---\n...", "null", "1.0", "\u202e", "Deprecated: no", "a `json:\"x,omitempty\"`\nA []b `json:\"x,omitempty\"`",
	}
)

// object is a JSON object that can be written with its keys in any order.
type object map[string]any

func (o object) write(b *strings.Builder, order *rand.Rand) {
	keys := slices.Sorted(maps.Keys(o))
	order.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	b.WriteByte('{')
	for i, key := range keys {
		if i > 0 {
			b.WriteByte(',')
		}
		writeJSON(b, key, order)
		b.WriteByte(':')
		writeJSON(b, o[key], order)
	}
	b.WriteByte('}')
}

func writeJSON(b *strings.Builder, value any, order *rand.Rand) {
	switch v := value.(type) {
	case object:
		v.write(b, order)
	case [2]any:
		fmt.Fprintf(b, "[%q,", v[0])
		writeJSON(b, v[1], order)
		b.WriteByte(']')
	default:
		_ = json.NewEncoder(b).Encode(v) // a string, number, boolean or list of strings
	}
}

// schemaMaker makes random provider schemas. Each draws on a few words only, so that its names clash often.
type schemaMaker struct {
	*rand.Rand
	words []string
}

func (m schemaMaker) pick(from ...string) string { return from[m.IntN(len(from))] }

func (m schemaMaker) name() string {
	if m.IntN(12) == 0 {
		return m.pick(awkwardNames...)
	}
	name := m.pick(m.words...)
	for m.IntN(5) < 2 {
		name += "_" + m.pick(m.words...)
	}
	return name
}

func (m schemaMaker) some(most int, value func() any) object {
	o := object{}
	for range m.IntN(most + 1) {
		o[m.name()] = value()
	}
	return o
}

func (m schemaMaker) valueType(depth int) any {
	if depth == 0 || m.IntN(2) == 0 {
		return m.pick("string", "string", "number", "bool", "dynamic")
	}
	switch form := m.pick("list", "set", "map", "object", "tuple"); form {
	case "object":
		return [2]any{form, m.some(3, func() any { return m.valueType(depth - 1) })}
	case "tuple":
		return [2]any{form, []string{"string", "number"}[:m.IntN(3)]}
	default:
		return [2]any{form, m.valueType(depth - 1)}
	}
}

func (m schemaMaker) attributes(depth int) object {
	return m.some(4, func() any {
		a := object{"description": m.pick(awkwardTexts...)}
		for flag := range strings.FieldsSeq(m.pick("required", "optional", "computed", "optional computed") + " " + m.pick("", "", "", "", "sensitive", "write_only", "deprecated")) {
			a[flag] = true
		}
		if depth > 0 && m.IntN(4) == 0 {
			a["nested_type"] = object{"nesting_mode": m.pick("single", "list", "set", "map"), "attributes": m.attributes(depth - 1)}
		} else {
			a["type"] = m.valueType(3)
		}
		return a
	})
}

func (m schemaMaker) block(depth int) object {
	attributes := m.attributes(depth)
	blocks := m.some(min(depth, 2), func() any {
		least := m.IntN(3)
		return object{"nesting_mode": m.pick("single", "group", "list", "set", "map"), "min_items": least, "max_items": m.IntN(2) * (least + m.IntN(2)), "block": m.block(depth - 1)}
	})
	maps.DeleteFunc(blocks, func(name string, _ any) bool { return attributes[name] != nil })
	return object{"attributes": attributes, "block_types": blocks, "description": m.pick(awkwardTexts...)}
}

func dumpOf(resources object) object {
	return object{"format_version": "1.0", "provider_schemas": object{"example.com/acme/acme": object{"resource_schemas": resources}}}
}

func TestRandomSchemas(t *testing.T) {
	t.Parallel()
	module, random := newModule(t), rand.New(rand.NewPCG(seed(t), 1))
	var dirs []string
	for i := range 6 {
		m := schemaMaker{Rand: random}
		for range 8 {
			m.words = append(m.words, m.pick(awkwardWords...))
		}
		resources := object{}
		for range 12 {
			resources["acme_"+m.name()] = object{"block": m.block(2)}
		}
		dir := fmt.Sprint("random", i)
		p := module.Sub(dir)
		p.Write("gen.hcl", provider("acme", "schema.json", dir,
			fmt.Sprintf("groups = %q\nscope = %q\napi_version = %q", m.pick("single", "single", "first_word"), m.pick("Namespaced", "Cluster"), m.pick("v1", "v1alpha1")))+
			[]string{"", "naming { singular_items = true }\n" + `output { helpers = ["getters", "conditions"] }`}[i%2])

		var warnings, lock string
		for j, cores := range []string{"1", "8"} {
			var text strings.Builder
			dumpOf(resources).write(&text, random)
			p.Write("schema.json", text.String())
			got, summary, _ := strings.Cut(run(p, "GOMAXPROCS="+cores, binary(t)), "kindgen: ")
			if j > 0 && (!strings.Contains(summary, " 1 file written, 0 removed") || got != warnings || p.Read("gen.lock") != lock) {
				t.Errorf("%s: other key order and cores give other output: %s", dir, summary)
			}
			// Without its lock, the next run has to find every name again.
			warnings, lock = got, p.Read("gen.lock")
			Must(t, os.Remove(p.Path("gen.lock")))
		}
		if got := len(p.Kinds()); got != len(resources) {
			t.Errorf("%s: %d resources give %d kinds", dir, len(resources), got)
		}
		dirs = append(dirs, dir)
	}
	verify(t, module, dirs)
}

// TestEveryAwkwardWord leaves nothing to chance: each word is a kind, and each is a group.
func TestEveryAwkwardWord(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	// These pairs have a name in common somewhere in the generated code.
	names := slices.Concat(awkwardWords, strings.Fields(`a_list a_spec a_namespace a_index new_a typed_a deleted_a extract_a a_apply_configuration
		group_version add_to_scheme secret_ref words_v1 rest_client fakea watch_event get_options`))
	var resources []Member
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		resources = append(resources, Resource("acme_"+name))
	}
	for dir, config := range map[string]string{"words": "", "groups": `groups = "first_word"`} {
		p := module.Sub(dir)
		p.Write("gen.hcl", provider("acme", "schema.json", dir, config, `api_version = "v1"`))
		p.Write("schema.json", Schema(resources...))
		p.Generate()
		checkGoFiles(p)
		checkServerNames(t, p.CRDs())
		Must(t, apiServer(t).DryRun(t.Context(), p.CRDs()))
	}
	vetInProcess(module)
	crds := module.Sub("words").CRDs()
	Must(t, apiServer(t).Install(t.Context(), crds))
	roundTrip(module, apiServer(t), map[string][]roundtrip.Case{"words": terraformCases(module.Sub("words"), crds)})
}
