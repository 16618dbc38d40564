package conversion

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/runtime/versioning"
)

// versionTables makes the tables for the versions of one kind.
type versionTables struct {
	all []versioning.Table
	// named holds the name of the table for each pairing, and alike for the text of its rows.
	named map[*model.Pairing]string
	alike map[string]string
	uses  map[string]int
}

// VersionTables returns the tables of a kind with several versions, starting with that of the whole object.
func VersionTables(k *model.Kind) []versioning.Table {
	t := &versionTables{named: map[*model.Pairing]string{}, alike: map[string]string{}, uses: map[string]int{}}
	t.add(k.Pairing, k.Name)
	last := len(t.all) - 1
	return append(t.all[last:], t.all[:last]...)
}

// add adds the table of a pairing, after those below it, and returns its name.
func (t *versionTables) add(p *model.Pairing, name string) string {
	if p == nil || t.named[p] != "" {
		return t.named[p]
	}
	var rows []versioning.Row
	for _, f := range p.Fields {
		newest := f.Newest()
		r := versioning.Row{Same: f.Same, Part: newest.ByValue && f.Below != nil, Table: t.add(f.Below, newest.JSONName)}
		if !newest.Companion {
			r.Name = newest.Name
		}
		for _, in := range f.In {
			r.In = append(r.In, place(in, f.Same))
		}
		rows = append(rows, r)
	}
	text := model.Spell(rows)
	if t.alike[text] == "" {
		if t.uses[name]++; t.uses[name] > 1 {
			name += " " + strconv.Itoa(t.uses[name])
		}
		t.alike[text], t.all = name, append(t.all, versioning.Table{Name: name, Rows: rows})
	}
	t.named[p] = t.alike[text]
	return t.named[p]
}

// place leaves out the type of a field whose values need no converting.
func place(f *model.FieldInVersion, same bool) (p versioning.Place) {
	if f == nil {
		return p
	}
	if p.JSON = f.JSONName; f.Default != nil {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(withDefaults(f.Type, f.Default)) // it came from gen.hcl or from JSON
		p.Default = strings.TrimSpace(text.String())
	}
	for t := f.Type; t != nil && !same; t = t.Elem {
		if t == f.Text {
			p.Type = append(p.Type, versioning.Text)
		}
		p.Type, p.Keys = append(p.Type, formsOf(t)...), f.Type.Keys
	}
	return p
}

func formsOf(t *model.Type) []versioning.Form {
	switch {
	case t.IsSequence():
		return []versioning.Form{map[string]versioning.Form{"": versioning.List, "set": versioning.Set, "map": versioning.Keyed}[t.ListType()]}
	case t.Form == model.Map:
		return []versioning.Form{versioning.Map}
	case t.IsScalar():
		return []versioning.Form{versioning.Form(forms[t.Form].op)}
	case t.Form != model.Object:
		return []versioning.Form{versioning.Any}
	case t.Struct == nil:
		return []versioning.Form{versioning.Map, versioning.Any}
	case !t.Struct.IsSecretRef:
		return []versioning.Form{versioning.Object}
	case t.Struct.JSONField("key") == nil:
		return []versioning.Form{versioning.SecretData}
	default:
		return []versioning.Form{versioning.SecretKey}
	}
}

// withDefaults returns a default as an API server leaves it, with the defaults of the members that it lacks.
func withDefaults(t *model.Type, value any) any {
	if items, ok := value.([]any); ok && t.Elem != nil {
		out := make([]any, len(items))
		for i, item := range items {
			out[i] = withDefaults(t.Elem, item)
		}
		return out
	}
	members, ok := value.(map[string]any)
	if !ok {
		return value
	}
	out := maps.Clone(members)
	for key, entry := range members {
		if t.Elem != nil {
			out[key] = withDefaults(t.Elem, entry)
		}
	}
	for i := 0; t.Struct != nil && i < len(t.Struct.Fields); i++ {
		f := t.Struct.Fields[i]
		if member, has := members[f.JSONName]; has {
			out[f.JSONName] = withDefaults(f.Type, member)
		} else if f.Default != nil {
			out[f.JSONName] = withDefaults(f.Type, f.Default)
		}
	}
	return out
}
