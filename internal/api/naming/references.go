package naming

import (
	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// companion is one of the fields that a reference hint adds beside a field.
type companion struct {
	model.Field
	of     *model.Field
	suffix string
	// goName is where its Go name is kept.
	goName *string
}

// companionKeys follow a field's name in the keys of its companions in the lock.
var companionKeys = [...]string{" reference", " selector", " reference kind"}

// companions returns those of each referenced field. Their Names are their keys in the lock.
func companions(s *model.Struct) (all []*companion) {
	for _, f := range s.Fields {
		for i, suffix := range f.CompanionSuffixes() {
			all = append(all, &companion{model.Field{Name: f.Name + companionKeys[i]}, f, suffix, &f.Managed.CompanionGoNames[i]})
		}
	}
	return all
}

// keepCompanions gives those in the lock their names, so that a new field of the same name yields.
func (n *namer) keepCompanions(all []*companion, recorded lock.Members, taken siblings) {
	for _, c := range all {
		json, golang := n.wantedNames(c.of)
		if old := recorded.JSONNames[c.Name]; old.Default == json+c.suffix {
			taken.tryJSON(&c.Field, old.Name)
		}
		if old := recorded.GoNames[c.Name]; old.Default == golang+c.suffix {
			taken.tryGo(&c.Field, old.Name)
		}
	}
}

// nameCompanions names the others, once every field has its names. A provider finds a companion by its JSON name, so a
// field whose companion cannot have that name loses its reference.
func nameCompanions(all []*companion, taken siblings, atTop bool) {
	for _, c := range all {
		if rival := taken.json[c.of.JSONName+c.suffix]; rival != nil && rival != &c.Field && c.of.IsReferenced() {
			dropReference(c.of, atTop)
		}
	}
	for _, c := range all {
		if c.of.IsReferenced() {
			taken.tryJSON(&c.Field, c.of.JSONName+c.suffix)
			for name := c.of.GoName + c.suffix; c.GoName == ""; name += "X" {
				taken.tryGo(&c.Field, name)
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
		json, golang := n.wantedNames(c.of)
		m.JSONNames[c.Name] = lock.Name{Name: c.of.JSONName + c.suffix, Default: json + c.suffix}
		m.GoNames[c.Name] = lock.Name{Name: *c.goName, Default: golang + c.suffix}
	}
}
