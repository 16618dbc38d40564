package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

// inGo is the hint for an external name that could not be worked out.
const inGo = "{ in_go = true }"

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// externalName gives the hint for the external name, where that is not the id.
func (in *inference) externalName(ours *model.KindVersion) {
	name := in.config.ExternalName(in.kind.CRD)
	if name.Doubt == "" {
		name.Doubt = in.misfit(name, ours)
	}
	if name.Doubt != "" {
		in.add(externalName, hint{inGo, fmt.Sprintf("TODO: not reconciled until this is decided; see %s", name.Place)})
		in.task(name.Place, in.kind.Resource, "It is not reconciled until you settle its external_name, since %s.", name.Doubt)
		return
	}
	var members []string
	if name.Attribute != "" && name.Attribute != "id" {
		members = append(members, "attribute = "+diag.Quote(name.Attribute))
	}
	if name.FromObject {
		members = append(members, "object_name = true")
	}
	if name.ImportID != "" {
		members = append(members, "import_id = "+diag.Quote(name.ImportID))
	}
	if members != nil {
		in.add(externalName, hint{value: "{ " + strings.Join(members, ", ") + " }"})
	}
	if name.ImportID != "" && !name.FromObject {
		in.task(name.Place, in.kind.Resource, "upjet looked for the resource of a new object by its fields, and took over one that was there. Now that needs an external name.")
	}
}

// misfit says why an external name does not suit the schema or the published spec, or returns nothing.
func (in *inference) misfit(name upjet.ExternalName, ours *model.KindVersion) string {
	attribute := cmp.Or(name.Attribute, "id")
	needed := []string{attribute}
	for _, m := range placeholder.FindAllStringSubmatch(strings.ReplaceAll(name.ImportID, "{external_name}", ""), -1) {
		needed = append(needed, m[1])
	}
	for _, field := range needed {
		f, published := ours.Fields.Field(field), in.Fields.Named(field)
		if ours.Terraform.Type.Member(field) == nil || f == nil || !f.Type.IsScalar() || f.Type.Form == model.Bool || f.Secret || slices.Contains(in.Secrets, field) {
			return fmt.Sprintf("upjet's needs the field %s, which the schema lacks or keeps secret", field)
		} else if field != attribute && published == nil {
			return fmt.Sprintf("upjet's needs the field %s, which the API lacks", field)
		}
	}
	if published := in.Fields.Named(attribute); name.FromObject && published != nil && published.InSpec != nil {
		return fmt.Sprintf("upjet's fills the field %s from the object's name, and yet spec has that field", attribute)
	}
	return ""
}

// reference adds the hint for a field's reference, and reports whether it did.
func (in *inference) reference(key hintKey, f *upjet.Field) bool {
	r := f.Reference
	if in.saved != nil {
		// Nothing resolves the references of an older version.
		return in.add(key, hint{value: "{ resource = " + diag.Quote(cmp.Or(r.Resource, in.kind.Resource)) + " }"})
	} else if !slices.ContainsFunc(in.kinds, func(k *kind) bool { return k.Resource == r.Resource }) {
		in.refused[key] = "it refers to " + cmp.Or(r.Type, "a type with no marker") + ", which is no kind that is made from the schema."
		return false
	}
	value, e := "{ resource = "+diag.Quote(r.Resource), in.Extractor(r)
	// The attribute may not be in status, and is then left to Go as well.
	if retry := (hintKey{key.field, "extractor"}); in.refused[key] != "" && e.Attribute != "" && in.refused[retry] == "" {
		in.refused[retry], in.refused[key], e.Known = in.refused[key], "", false
	}
	switch {
	case !e.Known:
		e.Place = cmp.Or(e.Place, f.Place)
		if _, has := in.extractors[e.Name]; !has {
			in.extractors[e.Name] = e
		}
		return in.add(key, hint{value: value + ", extractor = " + diag.Quote(e.Name) + " }"})
	case e.Attribute != "":
		return in.add(key, hint{value: value + ", attribute = " + diag.Quote(e.Attribute) + " }"})
	default:
		return in.add(key, hint{value: value + " }"})
	}
}

func (m *migration) usedExtractors() []upjet.Extractor {
	return slices.SortedFunc(maps.Values(m.extractors), func(a, b upjet.Extractor) int { return strings.Compare(a.Name, b.Name) })
}
