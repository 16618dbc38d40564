package testkit

import (
	"fmt"
	"strings"
)

// Member is an attribute or a block of a schema, as JSON.
type Member struct {
	name, json string
	block      bool
}

func flags(names string) (json string) {
	for name := range strings.FieldsSeq(names) {
		json += fmt.Sprintf(`,%q:true`, name)
	}
	return json
}

// Attr returns an attribute. A type of one word needs no quotes, and flags are separated by spaces.
func Attr(name, jsonType, flagNames string) Member {
	if !strings.HasPrefix(jsonType, "[") {
		jsonType = `"` + jsonType + `"`
	}
	return Member{name: name, json: `{"type":` + jsonType + flags(flagNames) + `}`}
}

// Described returns the member with a description.
func (m Member) Described(text string) Member {
	description := fmt.Sprintf(`"description":%q,`, text)
	if m.block {
		m.json = strings.Replace(m.json, `"block":{`, `"block":{`+description, 1)
	} else {
		m.json = "{" + description + m.json[1:]
	}
	return m
}

// Nested returns an attribute with a nested_type.
func Nested(name, mode, flagNames string, members ...Member) Member {
	return Member{name: name, json: fmt.Sprintf(`{"nested_type":{"nesting_mode":%q,"attributes":%s}%s}`, mode, object(members, false), flags(flagNames))}
}

// Block returns a block. A limit of 0 is none.
func Block(name, mode string, minItems, maxItems int, members ...Member) Member {
	return Member{name, fmt.Sprintf(`{"nesting_mode":%q,"min_items":%d,"max_items":%d,"block":{"attributes":%s,"block_types":%s}}`,
		mode, minItems, maxItems, object(members, false), object(members, true)), true}
}

// Resource returns a resource.
func Resource(name string, members ...Member) Member {
	return Block(name, "single", 0, 0, members...)
}

// Schema returns a schema file for the provider acme.
func Schema(resources ...Member) string {
	return `{"format_version":"1.0","provider_schemas":{"example.com/acme/acme":{"resource_schemas":` + object(resources, true) + "}}}\n"
}

func object(members []Member, blocks bool) string {
	var parts []string
	for _, m := range members {
		if m.block == blocks {
			parts = append(parts, fmt.Sprintf("%q:%s", m.name, m.json))
		}
	}
	return "{" + strings.Join(parts, ",\n") + "}"
}
