package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// evolving is a field of a resource that changes from one version of its provider to the next.
type evolving struct {
	// name is its name in the schema, and former the one before that, if it has been renamed.
	name, former string
	look         fieldLook
	// members are used while it is a block. They go on changing while it is not.
	members []*evolving
}

// fieldLook is a field in one version. It is a block if it has a nesting mode, and is left out if it has neither that nor a type.
type fieldLook struct {
	jsonType, mode, flags string
	most                  int
	hints                 []string
}

// looks are those that a field picks among. Many are the same but for one thing.
var looks = func() (all []fieldLook) {
	add := func(jsonType string, hints ...string) {
		all = append(all, fieldLook{jsonType: jsonType, flags: "optional"})
		for _, hint := range hints {
			all = append(all, fieldLook{jsonType: jsonType, flags: "optional", hints: []string{hint}})
		}
	}
	add("string", "type = int_or_string", "type = duration", "type = quantity", "type = time", "type = int", "type = bool", "type = any", "type = list(string)",
		"type = object({ key = optional(string), item_count = optional(int) })", `default = "text"`, `default = "7"`, `reference = { resource = "acme_peer" }`)
	add("number", "type = int", "type = int32", "type = string", "default = 7")
	add("bool", "default = false")
	add("dynamic", "type = map(string)")
	add(`["list","string"]`, `reference = { resource = "acme_peer" }`, "type = any")
	add(`["set","string"]`)
	add(`["set","number"]`, "type = int32")
	add(`["map","string"]`, "type = duration")
	add(`["map","number"]`)
	add(`["list",["set","string"]]`)
	all = append(all, fieldLook{jsonType: "string", flags: "computed"}, fieldLook{jsonType: "number", flags: "required"}, fieldLook{}, fieldLook{}, fieldLook{})
	for range 3 {
		all = append(all, fieldLook{mode: "single"}, fieldLook{mode: "list", most: 1}, fieldLook{mode: "list"}, fieldLook{mode: "list"}, fieldLook{mode: "set"}, fieldLook{mode: "map"},
			fieldLook{mode: "list", most: 1, hints: []string{"type = list(object)"}}, fieldLook{mode: "list", hints: []string{`list_keys = ["key"]`}})
	}
	return append(all, fieldLook{mode: "list", hints: []string{"type = any"}}, fieldLook{mode: "single", hints: []string{"type = any"}})
}()

func newEvolving(random *rand.Rand, depth int) (all []*evolving) {
	for _, name := range []string{"item_count", "left", "right", "upper_part"} {
		f := &evolving{name: name, look: looks[random.IntN(len(looks))]}
		if all = append(all, f); depth > 1 {
			f.members = newEvolving(random, depth-1)
		}
	}
	return all
}

// evolve changes some of the fields.
func evolve(random *rand.Rand, fields []*evolving) {
	for _, f := range fields {
		switch n := random.IntN(12); {
		case n == 0:
			f.name, f.former = f.name+"_next", f.name
		case n == 1 && !slices.ContainsFunc(f.look.hints, func(hint string) bool { return strings.HasPrefix(hint, "name") }):
			f.look.hints = append(slices.Clip(f.look.hints), fmt.Sprintf(`name = "called%d"`, random.Uint32()))
		case n < 5:
			f.look = looks[random.IntN(len(looks))]
		case n < 7:
			// A neighbour in the table is much like it.
			if i := slices.IndexFunc(looks, func(l fieldLook) bool { return fmt.Sprint(l) == fmt.Sprint(f.look) }); i >= 0 {
				f.look = looks[(i+1+random.IntN(3))%len(looks)]
			}
		}
		evolve(random, f.members)
	}
}

// describeEvolving returns the fields as members of a schema, and as field blocks.
func describeEvolving(fields []*evolving, above string) (members []Member, hints string) {
	for _, f := range fields {
		lines := slices.Clone(f.look.hints)
		if f.former != "" {
			lines = append(lines, fmt.Sprintf("renamed_from = %q", f.former))
		}
		switch {
		case f.look.mode != "":
			below, more := describeEvolving(f.members, above+f.name+".")
			members = append(members, Block(f.name, f.look.mode, 0, f.look.most, append(below, Attr("key", "string", "required"))...))
			if !slices.Contains(lines, "type = any") {
				hints += more
			}
		case f.look.jsonType != "":
			members = append(members, Attr(f.name, f.look.jsonType, f.look.flags))
		default:
			continue
		}
		hints += fmt.Sprintf("field %q {\n%s\n}\n", above+f.name, strings.Join(lines, "\n"))
	}
	return members, hints
}

// evolved returns a repository whose resources have each gone through three versions, and have been promoted twice.
func evolved(p Project, random *rand.Rand, resources int, config string) Project {
	p.T.Helper()
	var all [][]*evolving
	var names []string
	for i := range resources {
		all, names = append(all, newEvolving(random, 3)), append(names, fmt.Sprint("acme_thing", i))
	}
	promoted := ""
	for version := range 3 {
		schema, hints := []Member{Resource("acme_peer", Attr("id", "string", "computed"))}, ""
		for i, fields := range all {
			members, blocks := describeEvolving(fields, "")
			schema = append(schema, Resource(names[i], append(members, Attr("id", "string", "computed"))...))
			hints += fmt.Sprintf("resource \"acme_thin[g]%d\" {\n%s}\n", i, blocks)
			evolve(random, fields)
		}
		p.Write("schema.json", Schema(schema...))
		p.Write("gen.hcl", config+"crossplane {}\n"+hints+promoted)
		if version > 0 {
			p.Generate()
			p.Generate(append([]string{"promote", "--base=HEAD"}, names...)...)
			promoted = strings.TrimPrefix(p.Read("gen.hcl"), config+"crossplane {}\n"+hints)
			if changes := p.Diff(); changes[0].Breaking {
				p.T.Fatalf("after promote, this is breaking: %+v", changes[0])
			}
		}
		p.Generate()
		p.Commit()
	}
	return p
}
