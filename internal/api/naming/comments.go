package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/fieldpath"
)

// mostSites is the most fields that a type's comment lists.
const mostSites = 3

// publishedDoc completes a sentence that starts with the name of a struct from a CRD. It has what the CRD says of the object,
// if that is the same wherever it says anything.
func (t *goType) publishedDoc() string {
	var descriptions []string
	for _, s := range t.sites {
		if s.description != "" && !slices.Contains(descriptions, s.description) {
			descriptions = append(descriptions, s.description)
		}
	}
	doc := "is the type of " + t.usesText() + "."
	if slices.ContainsFunc(t.sites, func(s site) bool { return s.Type.Elem != nil }) {
		doc = "is held in " + t.usesText() + "."
	}
	if len(descriptions) != 1 {
		return doc
	} else if rest, ok := strings.CutPrefix(descriptions[0], t.Name+" "); ok {
		return rest
	}
	return doc + "\n\n" + descriptions[0]
}

// usesText lists the Go fields that have a type from a CRD, as in "PumpSpec.Inlet and PumpSpec.Outlet".
func (t *goType) usesText() string {
	var names []string
	for _, s := range t.sites[:min(len(t.sites), mostSites)] {
		names = append(names, s.holder.Name+"."+s.holder.leaf.Struct.Field(s.Name).GoName)
	}
	if more := len(t.sites) - len(names); more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

// enumDoc completes a sentence that starts with the name of an enum.
func (t *goType) enumDoc() string {
	if t.kind.published {
		return "is a value of " + t.usesText() + "."
	}
	return "is a value of " + fieldpath.Label(t.path) + " in " + t.kind.Name + "."
}
