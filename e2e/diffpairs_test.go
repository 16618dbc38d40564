package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// schemaPair is a schema before and after a change.
type schemaPair struct {
	schemas [2]map[string]any
	layers  []layer
	// values holds one of each sort of value that the two can tell apart.
	values []any
	// untyped says that its Go type is raw JSON, so that only objects can stop working.
	untyped bool
}

// family is schemas that are made of a few choices, and the values that tell any two of them apart.
type family struct {
	// choices holds lists of alternatives, each a part of a schema in YAML. One that is empty adds nothing.
	choices [][]string
	// branches holds what anyOf, oneOf, allOf and not are made of.
	branches []string
	values   []any
}

func sometimes(parts ...string) []string { return append(parts, make([]string, len(parts)+1)...) }

// member returns the alternatives for a property.
func member(name string, schemas ...string) (choices []string) {
	for _, s := range schemas {
		if s != "" {
			s = fmt.Sprintf("properties: {%s: {%s}}", name, s)
		}
		choices = append(choices, s)
	}
	return choices
}

// objectsOver returns every object whose members, if they are there, have one of their values.
func objectsOver(values map[string][]any) []any {
	all := []any{map[string]any{}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, o := range all {
			for _, value := range values[name] {
				with := maps.Clone(o.(map[string]any))
				with[name] = value
				all = append(all, with)
			}
		}
	}
	return all
}

// listsOver returns every list of these items up to a length.
func listsOver(length int, items ...any) []any {
	all := []any{[]any{}}
	for i := 0; len(all[i].([]any)) < length; i++ {
		for _, item := range items {
			all = append(all, append(slices.Clone(all[i].([]any)), item))
		}
	}
	return all
}

func families() []family {
	numbers := []any{nil, 1 << 40, 6 << 40, -6 << 40}
	for n := -7; n <= 13; n++ {
		numbers = append(numbers, n, float64(n)+0.5)
	}
	// A server rounds a fraction before it looks for it in an enum of integers, so numbers have none.
	bounds := [][]string{
		sometimes("nullable: true"), sometimes("multipleOf: 2", "multipleOf: 3", "multipleOf: 6", "multipleOf: 1"),
		sometimes("minimum: 0", "minimum: 1", "minimum: 2", "minimum: 0, exclusiveMinimum: true", "minimum: 1, exclusiveMinimum: true"),
		sometimes("maximum: 3", "maximum: 4", "maximum: 6", "maximum: 4, exclusiveMaximum: true", "maximum: 6, exclusiveMaximum: true"),
	}
	var words []any
	for _, letters := range listsOver(4, "a", "b", "\n") {
		words = append(words, fmt.Sprint(letters.([]any)...))
	}
	words = append(words, "z", "az", "zb", "zz")
	const text = "type: string"
	presence := []string{"required: [a]", "required: [b]", "required: [c]", "required: [a, b]", "not: {required: [c]}"}
	objects := family{
		choices: [][]string{
			{"type: object"}, sometimes("required: [a]", "required: [c]"), sometimes("minProperties: 1", "minProperties: 2", "maxProperties: 1", "maxProperties: 2"),
			member("a", text, text, text+", default: x", text+", default: z"), member("b", text, text+", enum: [x]", text+", enum: [x, z]"),
			member("c", text, text, "", "", text+", default: x"),
		},
		branches: append([]string{"properties: {a: {enum: [x]}}", "required: [a], properties: {a: {enum: [z]}}", "properties: {b: {not: {enum: [x]}}}"}, presence...),
		values:   objectsOver(map[string][]any{"a": {"x", "z", "other"}, "b": {"x", "z", "other"}, "c": {"x"}}),
	}
	rule := func(rules ...string) (choices []string) {
		for _, r := range rules {
			choices = append(choices, fmt.Sprintf("x-kubernetes-validations: [{rule: %q}]", r), fmt.Sprintf("x-kubernetes-validations: [{rule: %q, message: Another.}]", r))
		}
		return sometimes(choices...)
	}
	return []family{
		{
			choices:  append([][]string{{"type: integer", "type: integer, format: int64", "type: integer, format: int32"}, sometimes("enum: [2, 4]", "enum: [4, 2, 3]")}, bounds...),
			branches: []string{"minimum: 2", "maximum: 1", "maximum: 3", "multipleOf: 2", "enum: [1]"}, values: numbers,
		},
		{choices: append([][]string{{"type: number", "type: number, format: double", "type: integer"}}, bounds...), branches: []string{"minimum: 2", "maximum: 1", "maximum: 3"}, values: numbers},
		{
			choices: [][]string{
				{text, text, text + ", format: password", text + ", format: colour"}, sometimes("nullable: true"), sometimes("enum: [a]", "enum: [a, bb]", "enum: [bb, a, ccc]"),
				sometimes("minLength: 0", "minLength: 1", "minLength: 2"), sometimes("maxLength: 2", "maxLength: 3"),
			},
			branches: []string{"minLength: 2", "maxLength: 1", "enum: [a]", "enum: [bb, ccc]"}, values: []any{nil, "", "a", "z", "bb", "zz", "ccc", "zzz", "zzzz"},
		},
		{
			choices: [][]string{
				{text, "type: integer", "type: boolean", "type: number", "x-kubernetes-int-or-string: true", "x-kubernetes-preserve-unknown-fields: true",
					"type: array, items: {type: string}", "type: object, additionalProperties: {type: string}", "type: object, x-kubernetes-preserve-unknown-fields: true"},
			},
			values: []any{"a", 1, 1.5, true, []any{"a"}, []any{1}, map[string]any{"a": "b"}, map[string]any{"a": 1}},
		},
		{
			choices: [][]string{
				{"type: array, items: {type: integer}"}, sometimes("x-kubernetes-list-type: set", "x-kubernetes-list-type: atomic"), sometimes("nullable: true"),
				sometimes("minItems: 0", "minItems: 1", "minItems: 2"), sometimes("maxItems: 1", "maxItems: 2"),
			},
			values: append(listsOver(3, 1, 2, 3), nil),
		},
		{
			choices:  [][]string{{"type: array, items: {type: integer}"}, sometimes("minItems: 1"), sometimes("maxItems: 1", "maxItems: 2"), sometimes("items: {maximum: 2}")},
			branches: []string{"minItems: 1", "maxItems: 1", "items: {minimum: 2}", "items: {maximum: 2}"}, values: listsOver(3, 1, 2, 3),
		},
		{
			choices: [][]string{
				{"type: array, items: {type: object, x-kubernetes-map-type: atomic, required: [a, b], properties: {a: {type: string}, b: {type: string}}}"},
				{"", "x-kubernetes-list-type: set", "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]", "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b]"},
				sometimes("maxItems: 1"),
			},
			values: listsOver(2, map[string]any{"a": "x", "b": "x"}, map[string]any{"a": "x", "b": "z"}, map[string]any{"a": "z", "b": "x"}),
		},
		{
			choices:  [][]string{{text}, sometimes("pattern: ^a", "pattern: ^a+$", "pattern: '^[ab]*$'", "pattern: 'b$|^a'", "pattern: '^.?$'"), sometimes("minLength: 1", "maxLength: 2")},
			branches: []string{"pattern: ^a", "pattern: b", "minLength: 2"}, values: words,
		},
		objects, objects, objects,
		{
			choices: [][]string{
				{"type: object"}, sometimes("x-kubernetes-preserve-unknown-fields: true"), member("a", text),
				member("c", text, "", "x-kubernetes-preserve-unknown-fields: true"),
			},
			branches: presence, values: objectsOver(map[string][]any{"a": {"x"}, "b": {"x"}, "c": {"x", 1}, "d": {1}}),
		},
		{
			choices: [][]string{
				{"type: object"}, member("a", text, text, text+", default: x"), member("b", text, text+", nullable: true"), member("c", text, ""), sometimes("required: [a]"),
				rule("has(self.a) || has(self.b)", "has(self.a) != has(self.b)", "!has(self.b) || has(self.a)", "has(self.a) ? true : has(self.b)",
					"(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) == 1", "[has(self.a), has(self.b)].filter(x, x == true).size() <= 1"),
				rule("!has(self.c) || self.c == 'z'", "!(has(self.a) && has(self.c))", "has(self.a) || has(self.b) || has(self.c)", "[has(self.a), has(self.b), has(self.c)].exists_one(x, x)"),
				rule("!has(oldSelf.c) || has(self.c)", "!has(oldSelf.a) || has(self.a)", "has(oldSelf.b) == has(self.b)"),
			},
			branches: presence, values: objectsOver(map[string][]any{"a": {"x"}, "b": {"x", nil}, "c": {"x", "z"}}),
		},
		{
			choices: [][]string{
				{"type: object"}, member("a", text, text+", default: x", text+", enum: [x]", text+", enum: [x, z], default: z"), member("b", text, text+", nullable: true"),
				sometimes("required: [a]"),
				rule("self.a != 'z' || has(self.b)", "self.a == 'x'", "!has(self.a) || self.a != 'z'", "self.a == 'x' ? self.b == 'x' : !has(self.b)", "self.b != 'z'"),
			},
			branches: presence, values: objectsOver(map[string][]any{"a": {"x", "z", "w"}, "b": {"x", "z", "w", nil}}),
		},
	}
}

// merge adds a part to a schema. Lists are joined.
func merge(into, part map[string]any) {
	for key, value := range part {
		if members, ok := into[key].(map[string]any); ok {
			merge(members, value.(map[string]any))
		} else if items, ok := into[key].([]any); ok {
			into[key] = append(items, value.([]any)...)
		} else {
			into[key] = value
		}
	}
}

// design is one alternative of each of a family's choices, and a keyword with its branches.
type design struct {
	parts, branches []string
	logic           string
}

func (d design) schema(t testing.TB) map[string]any {
	s, parts := map[string]any{}, d.parts
	if branches := "[{" + strings.Join(d.branches, "}, {") + "}]"; d.logic == "not" && len(d.branches) > 0 {
		parts = append(slices.Clip(parts), "not: {anyOf: "+branches+"}")
	} else if len(d.branches) > 0 {
		parts = append(slices.Clip(parts), d.logic+": "+branches)
	}
	for _, part := range parts {
		merge(s, parseObject(t, "{"+part+"}"))
	}
	return s
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// change returns a design that may differ in one choice, or in its branches.
func (f family) change(random *rand.Rand, d design) design {
	d.parts, d.branches = slices.Clone(d.parts), slices.Clone(d.branches)
	switch n := random.IntN(10); {
	case n < 6 || f.branches == nil:
		i := random.IntN(len(f.choices))
		d.parts[i] = pick(random, f.choices[i]...)
	case n < 8:
		d.branches = append(d.branches, pick(random, f.branches...))
	case n < 9:
		random.Shuffle(len(d.branches), func(i, j int) { d.branches[i], d.branches[j] = d.branches[j], d.branches[i] })
	default:
		d.logic = pick(random, "oneOf", "oneOf", "anyOf", "allOf", "not")
	}
	return d
}

// randomPairs returns pairs of schemas by name.
func randomPairs(t testing.TB, seed uint64, count int) map[string]schemaPair {
	random, all, pairs := rand.New(rand.NewPCG(seed, 3)), families(), map[string]schemaPair{}
	for len(pairs) < count {
		f := all[len(pairs)%len(all)]
		a := design{logic: pick(random, "oneOf", "oneOf", "anyOf", "allOf", "not")}
		for _, choice := range f.choices {
			a.parts = append(a.parts, pick(random, choice...))
		}
		for f.branches != nil && random.IntN(5) < 3 {
			a.branches = append(a.branches, pick(random, f.branches...))
		}
		b := f.change(random, a)
		for random.IntN(2) == 0 {
			b = f.change(random, b)
		}
		pair := schemaPair{[2]map[string]any{a.schema(t), b.schema(t)}, randomLayers(random), f.values, random.IntN(2) == 0}
		if random.IntN(3) == 0 {
			slices.Reverse(pair.schemas[:])
		}
		if asJSON(pair.schemas[0]) != asJSON(pair.schemas[1]) && installable(t, pair) {
			pairs[fmt.Sprint("pair", len(pairs))] = pair
		}
	}
	return pairs
}

// installable turns down the rules that a server would: on a field that is not there, and on old values in a list.
func installable(t testing.TB, pair schemaPair) bool {
	for _, schema := range pair.schemas {
		var s apiextensionsv1.JSONSchemaProps
		text := asJSON(schema)
		Must(t, json.Unmarshal([]byte(text), &s))
		if _, ok := s.Properties["c"]; !ok && strings.Contains(text, "elf.c") || strings.Contains(text, "oldSelf") && slices.Contains(pair.layers, inList) {
			return false
		}
	}
	return true
}
