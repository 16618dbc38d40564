package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

// Report says how the generated API stands to the published one.
type Report struct {
	// Published counts the CRDs that were made from a Terraform resource, and Whole those that have no Risks. Undecided
	// counts those that wait for an external name.
	Published, Whole, Undecided int
	// Risks are the differences that could hurt a stored object, and Tasks what someone has to decide or write.
	Risks, Tasks []Finding
}

// Finding is one thing to tell of a resource, a CRD or the whole provider.
type Finding struct {
	Place         upjet.Place
	Subject, Text string
}

func (m *migration) task(at upjet.Place, subject, format string, args ...any) {
	if f := (Finding{at, subject, fmt.Sprintf(format, args...)}); !slices.ContainsFunc(m.tasks, func(other Finding) bool { return other.Subject == subject && other.Text == f.Text }) {
		m.tasks = append(m.tasks, f)
	}
}

// String returns the report for a terminal.
func (r Report) String() string {
	var b strings.Builder
	for _, part := range []struct {
		title    string
		findings []Finding
	}{{"Could hurt a stored object", r.Risks}, {"Needs a person", r.Tasks}} {
		if len(part.findings) > 0 {
			fmt.Fprintf(&b, "\n%s\n\n", part.title)
		}
		for _, f := range part.findings {
			fmt.Fprintf(&b, "  %s\n", header.OneLine(diag.When(f.Place.File != "", f.Place.String()+": ")+diag.When(f.Subject != "", f.Subject+": ")+f.Text))
		}
	}
	fmt.Fprintf(&b, "\nWhole: %d of the %d published kinds that come from a resource. Could hurt a stored object: %d. Needs a person: %d.\n", r.Whole, r.Published, len(r.Risks), len(r.Tasks))
	if r.Undecided > 0 {
		fmt.Fprintf(&b, "%d of those kinds get no controller until their external names are settled.\n", r.Undecided)
	}
	return b.String()
}

func (m *migration) report(ctx context.Context, t *trial) (r Report, err error) {
	changes, err := m.compare(ctx, t)
	if err != nil {
		return r, err
	}
	for _, c := range m.CRDs {
		if c.Resource != "" {
			r.Published++
		}
	}
	for i, k := range m.kinds {
		if len(changes[i]) == 0 {
			r.Whole++
		}
		if k.current().hints[externalName].value == inGo {
			r.Undecided++
		}
	}
	m.addTasks()
	r.Risks, r.Tasks = m.risks(changes), m.tasks
	return r, nil
}

// compare returns, for each kind, the changes in its CRD that matter to a stored object.
func (m *migration) compare(ctx context.Context, t *trial) ([][]apidiff.Change, error) {
	built := map[string]*model.Kind{}
	for _, k := range model.Kinds(t.packages) {
		built[k.Plural+"."+k.Group] = k.Kind
	}
	changes := make([][]apidiff.Change, len(m.kinds))
	return changes, jobs.Each(ctx, len(m.kinds), func(i int) error {
		k := m.kinds[i]
		if built[k.Name] == nil {
			changes[i] = []apidiff.Change{{Kind: k.Name, Sort: apidiff.Removed, Detail: "no CRD has its name"}}
			return nil
		}
		var ours apiextensionsv1.CustomResourceDefinition
		file, err := crd.Job(built[k.Name], t.Output, "", &crd.Report{})()
		if err := errors.Join(err, yaml.Unmarshal(file.Content, &ours)); err != nil {
			return err
		}
		changes[i] = slices.DeleteFunc(apidiff.CompareCRDs(&k.Spec, &ours.Spec), func(c apidiff.Change) bool {
			return !c.Breaking && c.Sort != apidiff.Default && c.Sort != apidiff.Type
		})
		return nil
	})
}

var parameters = regexp.MustCompile(`^(spec\.forProvider|spec\.initProvider|status\.atProvider)\.`)

// risks tells of each change once, though both scopes, several versions, and spec and status have it. One outside a resource's own
// fields is told once for all kinds.
func (m *migration) risks(changes [][]apidiff.Change) (all []Finding) {
	type risk struct {
		Finding
		paths, kinds []string
	}
	var order []*risk
	found := map[[3]string]*risk{}
	for i, k := range m.kinds {
		for _, c := range changes[i] {
			at, label, detail := m.locate(k, c)
			key := [3]string{k.Resource, label, detail}
			if c.Path != "" && !parameters.MatchString(c.Path) && c.Sort == apidiff.Removed {
				key[0] = ""
			}
			if found[key] == nil {
				found[key] = &risk{Finding: Finding{at, key[0], detail}}
				order = append(order, found[key])
			}
			found[key].paths, found[key].kinds = append(found[key].paths, c.Path), append(found[key].kinds, c.Kind)
		}
	}
	for _, r := range order {
		paths := listPaths(r.paths)
		r.Text = fmt.Sprintf("%s%s. In %s.", diag.When(paths != "", paths+": "), r.Text, few(slices.Compact(r.kinds)))
		all = append(all, r.Finding)
	}
	return all
}

// listPaths spells each path once, and then says which other parts of an object have them too.
func listPaths(paths []string) string {
	var listed, also []string
	seen := map[string]bool{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if below := parameters.ReplaceAllString(path, ""); !seen[below] {
			listed, seen[below] = append(listed, path), true
		} else {
			also = append(also, strings.TrimSuffix(path, "."+below))
		}
	}
	return strings.Join(listed, ", ") + diag.When(also != nil, " (also in "+strings.Join(slices.Compact(also), " and ")+")")
}

// few lists some names, or the first of many.
func few(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}

// locate returns the line that a change comes from, the label of its field or else its path, and what to say of it.
func (m *migration) locate(k *kind, c apidiff.Change) (at upjet.Place, label, detail string) {
	at, detail = k.Place, c.Detail
	if c.Sort == apidiff.Removed && c.Path != "" {
		detail = "a server will drop it"
	}
	i := slices.IndexFunc(k.versions, func(v *version) bool { return strings.HasSuffix(c.Kind, "/"+v.Name) })
	if i < 0 || !parameters.MatchString(c.Path) {
		return at, c.Path, detail
	}
	v := k.versions[i]
	fields, names := v.Fields, []string{}
	for json := range strings.SplitSeq(parameters.ReplaceAllString(c.Path, ""), ".") {
		if f := fields.At(json); f != nil {
			at, fields, names = f.Place, f.Members, append(names, cmp.Or(f.Name, f.JSON))
		}
	}
	label = fieldpath.Label(names)
	if c.Sort == apidiff.Removed && len(names) > 0 && !v.labels[label] {
		if mention, ok := m.config.Mention(k.Resource, names[len(names)-1]); ok {
			at = mention
		}
		return at, label, fmt.Sprintf("%s, since the schema has no %s", detail, label)
	}
	for _, key := range keyOrder {
		if why := v.refused[hintKey{label, key}]; why != "" {
			return at, label, fmt.Sprintf("%s (no hint %s: %s)", detail, key, strings.TrimSuffix(why, "."))
		}
	}
	return at, label, detail
}
