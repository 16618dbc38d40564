package e2e

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// scalarSort is a scalar type, with values at the edges of what it takes and beyond, and rules for it. The rules go by
// the value and not by its spelling; some are wrong for the type, or end in an error on some values.
type scalarSort struct {
	source, hint string
	values       []any
	rules        []string
}

var scalarSorts = []scalarSort{
	{"string", "string", []any{"", "a", "12", "a\u0085b", "10.0.0.1", "https://a/b"},
		[]string{"size(self) < 9", "int(self) > 0", "isURL(self)", "ip(self).family() == 4", "self.find('(') == ''", "self.find('a') != 'b'", "int('x') > 0"}},
	{"bool", "bool", []any{true, false}, []string{"self || !self", "self"}},
	{"number", "number", []any{0, 80, 443, 0.5, -1e-7, 1 << 53, 1<<53 + 3}, []string{"self >= 0.0", "self == 80"}},
	{"number", "int", []any{0, 7, 1 << 53, 1<<53 + 1, math.MinInt64}, []string{"10 / self >= 0", "self + 1 > self"}},
	{"number", "int32", []any{0, 7, math.MaxInt32, math.MaxInt32 + 1}, []string{"self >= 0"}},
	{"string", "int_or_string", []any{0, 80, "80", "50%", ""}, []string{"self > 0", "self.endsWith('%')", "type(self) == int || self != ''"}},
	{"string", "duration", []any{"0", "90s", "1m30s", "1.5h", "60s", "1m", "-1us", "999999h999999999s999999999s", "1d"}, []string{"duration(self) >= duration('0s')"}},
	{"string", "quantity", []any{0, 1000, "1k", "1024Mi", "1Gi", "1.5", "0.1Ki", "1000e99", "1e-99", "9999Ei", strings.Repeat("7", 40) + ".123456789"},
		[]string{"type(self) == int || isQuantity(self)", "self > 0 && self.size() > 0"}},
	{"string", "time", []any{
		"2031-03-01T12:00:00Z", "2031-03-01T12:00:00.250Z", "2031-03-01T14:00:00+02:00", "1969-12-31T23:59:59.5Z", "9999-12-31T23:59:59Z", "0002-01-01T00:00:00+01:00",
		"0001-01-01T00:00:00Z", "0001-01-01T01:00:00.5+01:00", "0000-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00",
	}, []string{"self.getFullYear() > 0"}},
	{"dynamic", "any", []any{1<<53 + 1, "90s", map[string]any{"a": []any{nil, 1.5}}}, []string{"self != null"}},
	{"string", "object", []any{map[string]any{}, map[string]any{"a": nil, "b": 1<<53 + 1}}, []string{"self == oldSelf"}},
}

// fieldNames holds names that clash or that CEL must escape, each with its JSON name when all are there.
var fieldNames = [][2]string{{"lane_12", "lane12"}, {"lane_1_2", "lane12_2"}, {"namespace", "namespace"}, {"size", "size"}}

// hintedField is a field of a random resource.
type hintedField struct {
	name, json string
	required   bool
	// around holds the lists, sets and maps around its scalar or its members, from the outside in.
	around  []string
	scalar  scalarSort
	members []*hintedField
	// enum holds the values that an enum hint was written with.
	enum []any
}

// hintMaker makes random resources, hints for them with one on each line, and objects.
type hintMaker struct {
	*rand.Rand
	crossplane bool
}

func (m hintMaker) fields(depth int) (fields []*hintedField) {
	for _, name := range fieldNames[pick(m.Rand, 0, 2, 2):] {
		f := &hintedField{name: name[0], json: name[1], required: m.IntN(8) == 0, scalar: pick(m.Rand, append(scalarSorts, scalarSorts[6:9]...)...)}
		if depth > 0 && m.IntN(3) == 0 {
			f.members, f.around = m.fields(depth-1), pick(m.Rand, nil, nil, []string{"list"}, []string{"list"}, []string{"set"}, []string{"map"})
		} else {
			f.around = pick(m.Rand, nil, nil, nil, []string{"list"}, []string{"set"}, []string{"set"}, []string{"map"}, []string{"map", "set"})
		}
		fields = append(fields, f)
	}
	return fields
}

func schemaOf(fields []*hintedField) (members []Member) {
	for _, f := range fields {
		flag, source := map[bool]string{true: "required", false: "optional"}[f.required], strconv.Quote(f.scalar.source)
		for _, form := range slices.Backward(f.around) {
			source = fmt.Sprintf("[%q,%s]", form, source)
		}
		if f.members != nil {
			members = append(members, Nested(f.name, cmp.Or(strings.Join(f.around, ""), "single"), flag, schemaOf(f.members)...))
		} else {
			members = append(members, Attr(f.name, strings.Trim(source, `"`), flag))
		}
	}
	return members
}

// value returns a value for a field, with the source's names or with JSON names.
func (m hintMaker) value(f *hintedField, around []string, jsonNames bool) any {
	switch {
	case len(around) > 0:
		items, entries := []any{}, map[string]any{}
		for i := range m.IntN(4) {
			items = append(items, m.value(f, around[1:], jsonNames))
			entries[fmt.Sprint("k", i)] = items[i]
		}
		return map[bool]any{true: entries, false: items}[around[0] == "map"]
	case f.members != nil:
		return m.object(f.members, jsonNames)
	case f.enum != nil && m.IntN(8) > 0:
		return pick(m.Rand, f.enum...)
	default:
		return pick(m.Rand, f.scalar.values...)
	}
}

func (m hintMaker) object(fields []*hintedField, jsonNames bool) map[string]any {
	members := map[string]any{}
	for _, f := range fields {
		if f.required || m.IntN(2) == 0 {
			members[map[bool]string{true: f.json, false: f.name}[jsonNames]] = m.value(f, f.around, jsonNames)
		}
	}
	return members
}

// hints returns field blocks for the fields below a path.
func (m hintMaker) hints(prefix string, fields []*hintedField) (lines []string) {
	for _, f := range fields {
		sometimes := func(oneIn int, hint string) {
			if m.IntN(oneIn) == 0 {
				lines = append(lines, fmt.Sprintf("field %q { %s }", prefix+f.name, hint))
			}
		}
		rule := "validation { rule = %q }"
		if f.members != nil {
			lines = append(lines, m.hints(prefix+f.name+".", f.members)...)
			// Only the last that kindgen accepts applies.
			for _, key := range f.members {
				sometimes(2, fmt.Sprintf("list_keys = [%q]", key.name))
			}
			sometimes(4, fmt.Sprintf(rule, fmt.Sprintf("!has(self.%s) || has(self.size)", pick(m.Rand, f.members...).json)))
		} else {
			hint := f.scalar.hint
			for _, form := range slices.Backward(f.around) {
				hint = form + "(" + hint + ")"
			}
			sometimes(1, "type = "+hint)
			if m.IntN(4) == 0 {
				f.enum = []any{pick(m.Rand, f.scalar.values...), pick(m.Rand, f.scalar.values...)}
				sometimes(1, "enum = "+asJSON(f.enum))
			}
			if text := pick(m.Rand, f.scalar.rules...); len(f.around) == 0 {
				sometimes(3, fmt.Sprintf(rule, text))
			} else {
				sometimes(6, fmt.Sprintf(rule, "self.all(x, "+strings.ReplaceAll(text, "self", "x")+")"))
			}
			sometimes(6, pick(m.Rand, "minimum = 1", "maximum = 9007199254740992", "max_length = 11", "column = true"))
			if m.crossplane {
				sometimes(3, `reference = { resource = "acme_target" }`)
			}
		}
		sometimes(2, pick(m.Rand, "max_items = 3", "max_items = 3", "max_items = 20", "max_items = 500"))
		sometimes(2, "immutable = true")
		sometimes(4, "default = "+asJSON(m.value(f, f.around, false)))
	}
	return lines
}

// blocks turns hints, one on each line, into a resource block. HCL lets no block stand in a block of one line.
func blocks(resource string, lines []string) string {
	nested := strings.NewReplacer("{ validation", "{\nvalidation", `" } }`, "\" }\n}")
	text := fmt.Sprintf("resource %q {\n", resource)
	for _, line := range lines {
		if strings.Contains(line, "{ validation") {
			line = nested.Replace(line)
		}
		text += line + "\n"
	}
	return text + "}\n"
}
