package hints

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

func (f *fieldRule) reportNoField(in *resourceRule) {
	label := f.Path.String()
	if f.Path.IsGlob() {
		f.diags.Warnf(&f.Range, "Pattern matches nothing", "%q matches no field of %s. Correct or remove it.", label, in.Label.Text)
		return
	}
	paths := map[string]bool{}
	for _, r := range in.matched {
		addPaths(paths, "", r.Body.Fields)
	}
	subject := in.Label.Text + " has no field"
	if in.glob {
		subject = fmt.Sprintf("No resource that matches %q has a field", in.Label.Text)
	}
	f.diags.Errorf(&f.Range, "No such field", "%s %q.%s", subject, label, fieldAdvice(label, paths))
}

func addPaths(paths map[string]bool, prefix string, fields []*model.Field) {
	for _, f := range fields {
		path := prefix + fieldpath.Label([]string{f.Name})
		paths[path] = true
		addPaths(paths, path+".", f.Type.Members())
	}
}

func fieldAdvice(label string, paths map[string]bool) string {
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		// Either the fields above it were left out, or the path starts with spec.forProvider.
		if strings.HasSuffix(path, "."+label) || strings.HasSuffix(label, "Provider."+path) {
			return fmt.Sprintf(" Did you mean %q?", path)
		}
	}
	if advice := diag.DidYouMean(label, maps.Keys(paths)); advice != "" {
		return advice
	}
	return " Write the source's own names, joined by dots; lists and maps add no segment."
}
