package terraform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/sdk"
	"github.com/kindgen/kindgen/internal/textfile"
)

const factsFormat = 1

// factsFile is what a dump drops of an SDKv2 provider, and where that came from.
type factsFile struct {
	Format    int                             `json:"format"`
	Function  string                          `json:"function"`
	Version   string                          `json:"version"`
	Resources map[string]map[string]sdk.Facts `json:"resources"`
}

// readFacts returns nil for a file that is missing or damaged, which is made again.
func readFacts(path string) *factsFile {
	var f factsFile
	if text, err := textfile.Read(path, MaxMiB); err != nil || json.Unmarshal(text, &f) != nil || f.Format != factsFormat {
		return nil
	}
	return &f
}

// bytes returns the file with a line for each field that has a fact.
func (f *factsFile) bytes() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "{\n\t\"format\": %d,\n\t\"function\": %s,\n\t\"version\": %s,\n\t\"resources\": ", f.Format, model.Spell(f.Function), model.Spell(f.Version))
	writeObject(&b, f.Resources, "\t", func(fields map[string]sdk.Facts) {
		maps.DeleteFunc(fields, func(_ string, facts sdk.Facts) bool { return reflect.ValueOf(facts).IsZero() })
		writeObject(&b, fields, "\t\t", func(facts sdk.Facts) { b.WriteString(model.Spell(facts)) })
	})
	b.WriteString("\n}\n")
	return b.Bytes()
}

func writeObject[T any](b *bytes.Buffer, members map[string]T, indent string, write func(T)) {
	b.WriteByte('{')
	for i, name := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			b.WriteByte(',')
		}
		fmt.Fprintf(b, "\n%s\t%s: ", indent, model.Spell(name))
		write(members[name])
	}
	b.WriteString("\n" + indent + "}")
}

// applyFacts gives the fields of s the facts that are wanted. Those that may become rules wait for the hints.
func applyFacts(s *model.Struct, prefix string, all map[string]sdk.Facts, wanted []settings.Fact) {
	wants := func(fact settings.Fact) bool { return slices.Contains(wanted, fact) }
	for _, f := range s.Fields {
		facts, waiting := all[prefix+f.Name], model.Facts{Block: f.Type.Leaf().Struct != nil}
		if facts.Integer && wants(settings.Integers) && f.Type.Leaf().Form == model.Number {
			f.Type = f.Type.WithLeaf(&model.Type{Form: model.Int})
		}
		if wants(settings.Sensitive) {
			if f.Secret = f.Secret || facts.Sensitive; f.Origin == model.Member {
				f.Origin = model.Attribute
			}
		}
		waiting.ForceNew = facts.ForceNew && wants(settings.Immutable)
		if facts.Default != nil && wants(settings.Defaults) {
			_ = kjson.Unmarshal(*facts.Default, &waiting.Default) // a number too large for a float64 is no default
		}
		for kind, keys := range [...][]string{
			model.ConflictsWith: facts.ConflictsWith, model.ExactlyOneOf: facts.ExactlyOneOf,
			model.AtLeastOneOf: facts.AtLeastOneOf, model.RequiredWith: facts.RequiredWith,
		} {
			if len(keys) > 0 && wants(settings.Conflicts) {
				waiting.Relations = append(waiting.Relations, model.Relation{Kind: model.RelationKind(kind), Keys: keys})
			}
		}
		if waiting.ForceNew || waiting.Default != nil || waiting.Relations != nil {
			f.Facts = &waiting
		}
		if held := f.Type.Leaf().Struct; held != nil {
			applyFacts(held, prefix+f.Name+".", all, wanted)
		}
	}
}
