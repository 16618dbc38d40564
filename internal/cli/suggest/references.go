package suggest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// identifier matches the attributes by which one resource names another. An example also copies others, such as a region.
var identifier = regexp.MustCompile(`(^|_)(id|uuid|arn|name|self_link|ref|urn|email|alias|accessor|path|slug|key|href)$`)

// reference proposes the kinds that the examples fill a field from.
func (all kinds) reference(f field) *Hint {
	if f.IsReferenced() || f.Type.Form == model.Map {
		return nil
	}
	// uses counts the examples for each attribute of each resource.
	uses, source := map[string]map[string]int{}, ""
	for _, v := range f.shown {
		target := all.target(f, v.Link)
		if target == "" {
			continue
		}
		if uses[target] == nil {
			uses[target] = map[string]int{}
		}
		if uses[target][v.Link.Path[0]]++; len(uses[target]) == 1 && uses[target][v.Link.Path[0]] == 1 {
			source += fmt.Sprintf("; %s = %s", f.Name, v.Code)
		}
	}
	if len(uses) == 0 {
		return nil
	}
	var references []model.Reference
	var spelled []string
	for _, target := range slices.Sorted(maps.Keys(uses)) {
		attribute := slices.MaxFunc(slices.Sorted(maps.Keys(uses[target])), func(a, b string) int { return uses[target][a] - uses[target][b] })
		references = append(references, model.Reference{Resource: target, Attribute: attribute})
		spelled = append(spelled, fmt.Sprintf("{ resource = %s, attribute = %s }", diag.Quote(target), diag.Quote(attribute)))
	}
	line := strings.Join(spelled, ", ")
	if len(spelled) > 1 {
		line = "[" + line + "]"
	}
	return &Hint{line: "reference = " + line, source: "An example has " + source[2:], onField: func(to *settings.Field) {
		to.Reference = &model.Given[[]model.Reference]{Value: slices.Clone(references), Range: to.Range}
		for i := range references {
			to.Reference.Value[i].Range = to.Range
		}
	}}
}

// target returns the selected resource that a link names, or nothing if the link only copies a value. A resource stands
// for the data source that reads it.
func (all kinds) target(f field, link *model.Link) string {
	if link == nil || len(link.Path) != 1 {
		return ""
	}
	attribute := link.Path[0]
	for _, name := range []string{strings.TrimPrefix(link.Type, string(model.DataMode)), link.Type} {
		k := all[name]
		if k == nil {
			continue
		}
		held := k.Fields.Field(attribute)
		if held == nil || !held.IsObserved() || !held.Type.IsScalar() {
			continue
		}
		// An argument such as project_id may name something else than its own resource, and one name may be copied from another.
		stem, isID := strings.CutSuffix(attribute, "_id")
		_, short, _ := strings.Cut(k.Terraform.Name, "_")
		namesItself := !held.Settable || !isID || strings.Contains(short, stem) || !slices.ContainsFunc(slices.Collect(maps.Keys(all)), func(other string) bool { return strings.Contains(other, "_"+stem) })
		isOwnName := f.Name == "name" && len(f.path) == 1 || f.Name == attribute && held.Settable && !isID && !strings.Contains(short, strings.Split(attribute, "_")[0]) && attribute != "name"
		namesKind := attribute == short[strings.LastIndex(short, "_")+1:]
		// A data source with nothing to look up tells of the caller, as one for the current account does.
		looksUp := !k.Terraform.IsData() || slices.ContainsFunc(k.Fields.Fields, func(f *model.Field) bool { return f.Settable && f.Name != "id" && f.Name != "timeouts" })
		if looksUp && !isOwnName && (namesKind || identifier.MatchString(attribute) && namesItself) {
			return name
		}
	}
	return ""
}
