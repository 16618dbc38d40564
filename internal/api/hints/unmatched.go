package hints

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// adviser looks for what a misspelt name was meant to be. Each search goes through every name, so only the first few
// mistakes get one, and a config that is wrong throughout is refused quickly.
type adviser struct{ searches int }

func (a *adviser) advise(search func() string, otherwise string) string {
	const mostSearches = 25
	if a.searches++; a.searches > mostSearches {
		return otherwise
	}
	return cmp.Or(search(), otherwise)
}

func (f *fieldBlock) reportNoField(in *resourceBlock, advice *adviser) {
	label := f.Path.String()
	if f.Path.IsGlob() {
		f.diags.Warnf(&f.Range, "Pattern matches nothing", "%q matches no field of %s. Correct or remove it.", label, in.Label.Text)
		return
	}
	subject := in.Label.Text + " has no field"
	if in.glob {
		subject = fmt.Sprintf("No resource that matches %q has a field", in.Label.Text)
	}
	f.diags.Errorf(&f.Range, "No such field", "%s %q.%s", subject, label, advice.advise(func() string { return nearestField(label, in.matched) },
		" Write the source's own names, joined by dots; lists and maps add no segment."))
}

func nearestField(label string, resources []*model.Resource) string {
	var paths []string
	for _, r := range resources {
		paths = append(paths, r.Body.Labels(math.MaxInt)...)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	for _, path := range paths {
		// Either the fields above it were left out, or the path starts with spec.forProvider.
		if strings.HasSuffix(path, "."+label) || strings.HasSuffix(label, "Provider."+path) {
			return fmt.Sprintf(" Did you mean %q?", path)
		}
	}
	return diag.DidYouMean(label, slices.Values(paths))
}

func reportNoResource(diags *diag.List, g settings.Glob, names []string, advice *adviser) {
	switch {
	case g.IsGlob():
		diags.Warnf(&g.Range, "Pattern matches nothing", "%q matches no resource. Correct or remove it.", g.Text)
	case strings.HasPrefix(g.Text, string(model.SettingsMode)) && !slices.Contains(names, g.Text):
		diags.Errorf(&g.Range, "No such resource", "There is no %q. With crossplane {}, the first provider block of each domain has settings, under its label.%s", g.Text,
			advice.advise(func() string { return diag.DidYouMean(g.Text, slices.Values(names)) }, ""))
	case slices.Contains(names, g.Text) && strings.HasPrefix(g.Text, string(model.DataMode)):
		diags.Errorf(&g.Range, "Resource not selected", "%q exists, but is not in data_sources, and a resource block only changes what is selected. Select it, or remove this block.", g.Text)
	case slices.Contains(names, g.Text):
		diags.Errorf(&g.Range, "Resource not selected", "%q exists, but include and exclude leave it out, and a resource block only changes what is selected. Select it, or remove this block.", g.Text)
	case slices.Contains(names, string(model.DataMode)+g.Text):
		diags.Errorf(&g.Range, "No such resource", "There is no resource %q, but there is a data source. Its label is %q.", g.Text, string(model.DataMode)+g.Text)
	default:
		diags.Errorf(&g.Range, "No such resource", "There is no resource %q.%s", g.Text,
			advice.advise(func() string { return diag.DidYouMean(g.Text, slices.Values(names)) }, " Write its whole name, as the source spells it."))
	}
}
