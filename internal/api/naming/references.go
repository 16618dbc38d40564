package naming

import (
	"cmp"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// companion is one of the fields that a reference hint adds beside a field.
type companion struct {
	model.Field
	of     *model.Field
	suffix string
	// given is the JSON name that a hint gives it, if one does.
	given string
	// goName is where its Go name is kept.
	goName *string
}

// companionKeys follow a field's name in the keys of its companions in the lock.
var companionKeys = [...]string{" reference", " selector", " reference kind"}

// companions returns those of each referenced field. Their Names are their keys in the lock.
func companions(s *model.Struct) (all []*companion) {
	for _, f := range s.Fields {
		for i, suffix := range f.CompanionSuffixes() {
			all = append(all, &companion{model.Field{Name: f.Name + companionKeys[i]}, f, suffix, f.Managed.GivenCompanions[i], &f.Managed.CompanionGoNames[i]})
		}
	}
	return all
}

// companionNames returns the names of a companion, given those of its field.
func (n *namer) companionNames(c *companion, json, golang string) (string, string) {
	if c.given != "" {
		return c.given, exported(n.pascal(words.Split(c.given)))
	}
	return json + c.suffix, golang + c.suffix
}

// wantedCompanionNames returns the names that a companion has when nothing clashes.
func (n *namer) wantedCompanionNames(c *companion) (json, golang string) {
	json, golang = n.wantedNames(c.of)
	return n.companionNames(c, json, golang)
}

// keepCompanions gives those in the lock their names, so that a new field of the same name yields.
func (n *namer) keepCompanions(all []*companion, recorded lock.Members, taken siblings) {
	for _, c := range all {
		json, golang := n.wantedCompanionNames(c)
		if old := recorded.JSONNames[c.Name]; old.Default == json {
			taken.tryJSON(&c.Field, old.Name)
		}
		if old := recorded.GoNames[c.Name]; old.Default == golang {
			taken.tryGo(&c.Field, old.Name)
		}
	}
}

// nameCompanions names the others, once every field has its names. A provider finds a companion by its JSON name, so a
// field whose companion cannot have that name loses its reference.
func (n *namer) nameCompanions(all []*companion, taken siblings, atTop bool) {
	wanted := map[string]bool{}
	for _, c := range all {
		json, _ := n.companionNames(c, c.of.JSONName, "")
		if rival := taken.json[json]; (rival != nil && rival != &c.Field || wanted[json]) && c.of.IsReferenced() {
			dropReference(c.of, atTop)
		}
		wanted[json] = true
	}
	for _, c := range all {
		if c.of.IsReferenced() {
			json, golang := n.companionNames(c, c.of.JSONName, c.of.GoName)
			for taken.tryJSON(&c.Field, json); c.GoName == ""; golang += "X" {
				taken.tryGo(&c.Field, golang)
			}
			*c.goName = c.GoName
		}
	}
}

// dropReference undoes a reference hint. Below the top, only the reference let spec leave a required field out.
func dropReference(f *model.Field, atTop bool) {
	if f.Managed.References = nil; f.Managed.Needed && !atTop {
		f.Required, f.Managed.Needed = true, false
	}
}

func (n *namer) recordCompanions(s *model.Struct, m lock.Members) {
	for _, c := range companions(s) {
		json, golang := n.wantedCompanionNames(c)
		m.JSONNames[c.Name] = lock.Name{Name: cmp.Or(c.given, c.of.JSONName+c.suffix), Default: json}
		m.GoNames[c.Name] = lock.Name{Name: *c.goName, Default: golang}
	}
}
