//go:build unix

package main

import (
	"fmt"
	"strconv"
	"strings"
)

// synthetic returns a schema of resources that have so many fields, every tenth of them a block of its own type.
func synthetic(resources, fields int) string {
	var attributes, blocks, all []string
	for i := range fields {
		attribute := fmt.Sprintf(`"field_n%d":{"type":"string","optional":true,"description":"A field."}`, i)
		if i%10 == 0 {
			blocks = append(blocks, fmt.Sprintf(`"block_n%d":{"nesting_mode":"list","block":{"attributes":{%s}}}`, i, attribute))
		} else {
			attributes = append(attributes, attribute)
		}
	}
	for i := range resources {
		all = append(all, fmt.Sprintf(`"acme_thing_n%d":{"block":{"attributes":{%s},"block_types":{%s}}}`, i, strings.Join(attributes, ","), strings.Join(blocks, ",")))
	}
	return schemaOf(strings.Join(all, ","))
}

func schemaOf(resources string) string {
	return `{"format_version":"1.0","provider_schemas":{"acme/acme":{"resource_schemas":{` + resources + "}}}}"
}

func scale() {
	f, _ := newModule("scale")
	measure := func(resources, fields int) cost {
		f.write("schema.json", synthetic(resources, fields))
		return f.anew(provider("acme", "schema.json") + "output { max_crd_bytes = 3145728 }\n").print(fmt.Sprintf("%d resources of %d fields, in one group", resources, fields))
	}
	for _, sizes := range [][4]int{{150, 30, 1500, 30}, {1, 1500, 1, 15000}} {
		small := measure(sizes[0], sizes[1])
		ratio := measure(sizes[2], sizes[3]).over(small)
		verdict(ratio <= 12, "%.1f times the CPU, at most 12", ratio)
	}
	for _, input := range awkwardInputs {
		var costs []cost
		for _, n := range []int{2000, 20000} {
			attributes, hints := input.make(n)
			f.write("schema.json", schemaOf(fmt.Sprintf(`"acme_thing":{"block":{"attributes":{%s}}}`, attributes)))
			f.write("gen.hcl", provider("acme", "schema.json")+"output { max_crd_bytes = 3145728 }\nresource \"acme_thing\" {\n"+hints+"\n}\n")
			costs = append(costs, median(func(int) cost {
				f.remove("apis", "client", "config", "gen.lock")
				return f.run("sh", "-c", fmt.Sprintf("kindgen --verbose; test $? = %d", input.exitCode))
			}).print(fmt.Sprint(n, " ", input.name)))
		}
		verdict(costs[1].over(costs[0]) <= 12, "%.1f times the CPU, at most 12", costs[1].over(costs[0]))
	}
}

// awkwardInputs are those in which each item could cost as much as all the others. Each makes the attributes of one
// resource, and its hints.
var awkwardInputs = []struct {
	name     string
	exitCode int
	make     func(n int) (attributes, hints string)
}{
	{"misspelt field blocks", 1, func(n int) (string, string) {
		return joined(n, ",", `"field_n%d"`+optionalString, identity), joined(n, "\n", `field "feild_n%d" { type = int }`, identity)
	}},
	{"values of an enum", 0, func(n int) (string, string) {
		return `"mode"` + optionalString, `field "mode" { enum = [` + joined(n, ",", `"a%s"`, separators) + "] }"
	}},
	{"fields whose names clash", 0, func(n int) (string, string) {
		return joined(n, ",", `"a%sb"`+optionalString, separators), ""
	}},
}

const optionalString = `:{"type":"string","optional":true}`

func identity(i int) int { return i }

// separators returns a different run of characters for each number, none of which can be in a name.
func separators(i int) string {
	return strings.NewReplacer("0", "_", "1", "-", "2", ".", "3", " ").Replace(strconv.FormatInt(int64(i), 4))
}

func joined[T any](n int, separator, format string, item func(int) T) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, item(i))
	}
	return strings.Join(parts, separator)
}
