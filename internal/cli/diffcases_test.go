package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// edited commits the output for a text, and changes the text. In it, «a|b» is a before and b after.
func edited(p Project, name, text string) Project {
	p.T.Helper()
	for side := range 2 {
		parts := strings.FieldsFunc(" "+text, func(r rune) bool { return r == '«' || r == '»' })
		for i := 1; i < len(parts); i += 2 {
			parts[i] = strings.SplitN(parts[i], "|", 2)[side]
		}
		if p.Write(name, strings.Join(parts, "")[1:]); side == 0 {
			p.Generate()
			p.Commit()
		}
	}
	return p
}

// The cases here are those that the property test in e2e does not make, and those whose sort of change matters.
func TestDiffOfSchemaKeywords(t *testing.T) {
	t.Parallel()
	const (
		text      = "{type: string}"
		raw       = "x-kubernetes-preserve-unknown-fields: true"
		immutable = "x-kubernetes-validations: [{rule: self == oldSelf}]"
	)
	withRule := func(rule, members string) string {
		return "type: object, x-kubernetes-validations: [" + rule + "], properties: {" + members + "}"
	}
	var rules, members, branches, terms, values []string
	for i := range 40 {
		rules = append(rules, fmt.Sprintf("{rule: 'has(self.a%d) || has(self.b%[1]d) || self.c == \"%[1]d\"'}", i))
		members = append(members, fmt.Sprintf("a%d: %s, b%[1]d: %[2]s", i, text))
		branches, values = append(branches, fmt.Sprintf("{required: [a%d], properties: {by: {enum: [a%[1]d]}}}", i)), append(values, fmt.Sprint("a", i))
		terms = append(terms, fmt.Sprintf("(has(self.a%d) ? 1 : 0)", i))
	}
	join := func(parts []string) string { return strings.Join(parts, ", ") }
	cases := [][2]string{
		{"type: object, oneOf: [{required: [file]}«|, {required: [c]}»], properties: {file: " + text + "«|, c: " + text + "»}", " widened .c added"},
		{"type: object, oneOf: [{required: [a]}«|, {required: [b]}»], properties: {a: " + text + ", b: " + text + "}", " narrowed!"},
		{"type: object, anyOf: [«{required: [a]}, {required: [b]}|{required: [b]}, {required: [a]}»], properties: {a: " + text + ", b: " + text + "}", ""},
		{"type: object, allOf: [{properties: {a: {maxLength: 3}}}], properties: {a: {type: string«|, maxLength: 3»}}", ""},
		{"type: object, allOf: [{properties: {a: {items: {maximum: 3}}}}], properties: {a: {type: array, items: {type: number«|, maximum: 4»}}}", ""},
		{"type: object, additionalProperties: " + text + "«|, required: [a]»", " narrowed!"},
		{"type: integer, default: «1|3»", " default"},
		{"type: integer«|, default: 3»", " default"},
		{"type: object, default: «{a: x}|{}», properties: {a: " + text + "}", " default"},
		{"type: object, required: [a], properties: {a: {type: string, nullable: true«, default: x|»}}", ".a required!"},
		{"type: integer, default: «1|3», " + immutable, " default!"},
		{"type: string, default: «1h|1h0m0s», enum: [1h«|, 1h0m0s»], " + immutable, " default"},
		{"type: number, multipleOf: «0.3|0.1»", " widened"},
		{"type: number, multipleOf: «0.1|0.3»", " narrowed!"},
		{"type: integer«|, maximum: 9223372036854775807»", ""},
		{"type: string, enum: [ab, ac]«|, pattern: ^a»", ""},
		{"type: string, enum: [ab, b]«|, pattern: ^a»", " narrowed!"},
		{"type: string, pattern: «^ab|^a»", " widened"},
		{"type: string, pattern: «^a|^ab»", " narrowed!"},
		{"type: string, pattern: '^«[0-9]+|\\d\\d*»$'", ""},
		{"type: string, pattern: '^é{2,3}(-[a-z]?)?$'«|, minLength: 2, maxLength: 5»", ""},
		{"type: string, pattern: '^é{2,3}(-[a-z]?)?$'«|, maxLength: 4»", " narrowed!"},
		{"type: string, pattern: '^é{2,3}(-[a-z]?)?$'«|, minLength: 3»", " narrowed!"},
		{"type: string, pattern: '^a{2,3}'«|, maxLength: 4»", " narrowed!"},
		{"type: string, pattern: '^a+$'«|, maxLength: 4»", " narrowed!"},
		{"type: string, anyOf: [{pattern: ^a}«|, {pattern: ^b}»]", " widened"},
		{"type: string«|, format: ipv4»", " narrowed!"},
		{"type: string, format: «uuid4|uuid»", " widened"},
		{"type: «integer|number»", " type!"},
		{"type: array, items: " + text + ", maxItems: 1«|, x-kubernetes-list-type: set»", " changed"},
		{"type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a«|, b»], items: {type: object, required: [a, b], properties: {a: " + text + ", b: " + text + "}}", " widened"},
		{"type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string, default: «x|z»}}}", " narrowed! .a default"},
		{"type: object, " + raw + ", properties: {a: " + text + "«|, b: " + text + "»}", ".b narrowed!"},
		{raw + "«|, properties: {a: " + text + "}»", ".a narrowed!"},
		{"type: object, " + raw + "«|, x-kubernetes-embedded-resource: true»", " narrowed!"},
		{"type: object, additionalProperties: " + text + "«, " + raw + "|»", ""},
		{withRule("{rule: self.a < 'x', message: «One|Two»}", "a: "+text), ""},
		{withRule("{rule: self.a «<|  <» 'x'}", "a: "+text), ""},
		{withRule("{rule: self.a == 'x «| »y'}", "a: "+text), " narrowed!"},
		{withRule("{rule: self.a < '«x|y»'}", "a: "+text), " narrowed!"},
		{withRule("{rule: self.a < 'x'«| || has(self.b)»}", "a: "+text+", b: "+text), " widened"},
		{withRule("{rule: self.a < self.b}", "a: {type: string, default: «a|z»}, b: "+text), " narrowed! .a default"},
		{withRule("{rule: has(self.b)}", "a: {type: string, default: «a|z»}, b: "+text), ".a default"},
		{withRule("{rule: self.a == 'x'«| || self.a == 'y'»}", "a: "+text), " widened"},
		{withRule("«|{rule: self.a != 'y' || has(self.b)}»", "a: {type: string, default: x, enum: [x«|, 'y'»]}, b: "+text), ".a widened"},
		{withRule("«|{rule: self.a != 'y' || has(self.b)}»", "a: {type: string, default: x, enum: [x, 'y']}, b: "+text), " narrowed!"},
		// Without the default, the rule is an error for a manifest that has neither field.
		{withRule("«|{rule: self.a != 'y' || has(self.b)}»", "a: {type: string, enum: [x]}, b: "+text), " narrowed!"},

		// These are too large to be tried value by value.
		{withRule(join(rules)+", {rule: 'has(self.c) || has(self.a0)«| || has(self.b1)»'}", join(members)+", c: "+text), " widened"},
		{withRule("{rule: '"+strings.Join(terms, " + ")+"«| + (has(self.d) ? 1 : 0)» == 1'}", join(members)+"«|, d: "+text+"»"), " widened .d added"},
		{
			"type: object, required: [by], oneOf: [" + join(branches) + "«|, {required: [b0], properties: {by: {enum: [b0]}}}»], " +
				"properties: {by: {type: string, enum: [b0, " + join(values) + "]}, " + join(members) + "}",
			" widened",
		},

		// kindgen's own rule for an immutable field is known by its message.
		{withRule("{rule: '«self == oldSelf|self.a == oldSelf.a»', message: cannot be changed once set}", "a: "+text+", b: "+text), ""},
		{withRule("«{rule: self == oldSelf}|{rule: '!has(oldSelf.a) || has(self.a)', message: a cannot be removed once set}»", "a: {type: string«|, "+immutable+"»}"), " widened"},
		{withRule("«|{rule: self.a == oldSelf.a, message: cannot be changed once set}»", "a: {type: string«, "+immutable+"|»}, b: "+text), ""},
		{withRule("«|{rule: self == oldSelf, message: cannot be changed once set}»", "a: {type: string, "+immutable+"}, b: "+text), " narrowed!"},
		{withRule("{rule: self.a == oldSelf.a, message: cannot be changed once set}", "a: "+text+", b: {type: string«|, "+immutable+"»}"), ".b narrowed!"},
	}
	crd, _, _ := strings.Cut(valve, "          required")
	crd += "          properties:\n"
	for i, c := range cases {
		crd += fmt.Sprintf("            case%d: {%s}\n", i, c[0])
	}
	changes := edited(New(t, typesOnly+`crds "in" { files = ["in.yaml"] }`, ""), "in.yaml", crd).Diff()
	for i, c := range cases {
		name := fmt.Sprint("case", i)
		own := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !strings.HasPrefix(c.Path+".", name+".") })
		if got := strings.ReplaceAll(fmt.Sprint(own), name, ""); got != "["+c[1]+"]" {
			t.Errorf("%.300s\n got %#v\nwant [%s]", c[0], own, c[1])
		}
	}
}

func TestDiffOfWhatACRDServes(t *testing.T) {
	t.Parallel()
	const names, version, members = "plural: valves", "      storage: true", "          properties:"
	const scale = "\n      subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a"
	for _, c := range [][4]string{
		{names, ", shortNames: [«a|b»]", " names!  names!", "the short name a is gone; the short name b is new"},
		{names, ", shortNames: [«a, b|b, a»]", ""},
		{names, "«|, categories: [all]»", " names  names"},
		{names, "«, categories: [all]|»", " names!  names!"},
		{names, "«|, singular: valve, listKind: ValveList»", ""},
		{names, "«|, singular: tap»", " names!  names!"},
		{names, "«|, listKind: Valves»", " names!  names!"},
		{"  scope: Namespaced", "«\n  conversion: {strategy: Webhook}|»", " removed!  removed!"},
		{version, "«|\n      deprecated: true»", " changed"},
		{version, "«\n      selectableFields: [{jsonPath: .name}]|»", " removed!"},
		{version, "«|\n      additionalPrinterColumns: [{name: A, type: string, jsonPath: .name}]»", ""},
		{version, "«\n      additionalPrinterColumns: [{name: A, type: string, jsonPath: .name}]|»", " changed"},
		{version, "«|\n      subresources: {status: {}}»", " added"},
		{version, scale + "«, labelSelectorPath: .status.b|»}}", " removed!"},
		{"{type: integer, maximum: 10}}", "\n            status: {type: object}«|\n      subresources: {status: {}}»", " narrowed!"},
		{members, "«|\n            metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}»", "metadata.name narrowed!"},
		{members, "«|\n            metadata: {type: object}\n            kind: {type: string}»", ""},
	} {
		p := edited(New(t, typesOnly+`crds "in" { files = ["in.yaml"] }`, ""), "in.yaml", strings.Replace(valve, c[0], c[0]+c[1], 1))
		if changes := expectDiff(p, c[2]); c[3] != "" {
			Contains(t, changes[0].Detail, c[3])
		}
	}
}

func TestDiffOfHints(t *testing.T) {
	t.Parallel()
	const crossplane = "crossplane {}\noutput { generators = [\"crds\", \"deepcopy\"] }\n"
	schema := Schema(Resource("acme_a", Attr("size", "number", "optional"), Attr("zone", "string", "optional"),
		Block("disk", "list", 0, 1, Attr("kind", "string", "optional"), Attr("tier", "string", "optional"))))
	in := func(lines string) string { return "resource \"acme_a\" {\n" + lines + "\n}\n" }
	for _, c := range [][2]string{
		{typesOnly + in(`«|categories = ["acme"]»`), " names"},
		{typesOnly + in(`short_names = ["«a|b»"]`), " names!"},
		{crossplane + in(`categories = ["acme"«|, "managed"»]`), " names!"},
		{crossplane + in(`categories = [«"a", "b"|"b", "a"»]`), " names!"},
		{typesOnly + in(`field "size" { default = «1|2» }`), "<size default"},
		{typesOnly + in(`field "zone" { «omit|immutable» = true }`), "<zone added"},
		{typesOnly + in(`field "disk.tier" { «omit|immutable» = true }`), "<disk.tier added"},
		{typesOnly + in(`field "zone" { immutable = «false|true» }`), "spec.forProvider narrowed! <zone narrowed!"},
	} {
		p := edited(New(t, "", schema), "gen.hcl", Provider()+c[0])
		expectDiff(p, c[1])
		if warned := strings.Contains(p.Generate(), "Breaking changes"); warned != strings.Contains(c[1], "!") {
			t.Errorf("%s: generate warned: %v", c[0], warned)
		}
	}
}
