// Package explain shows what became of resources and their fields, and why.
package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
)

// table writes rows of cells in columns.
func table(to io.Writer, rows [][]string) {
	var text bytes.Buffer
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	plain := strings.NewReplacer("\t", " ", "\n", " ")
	for _, cells := range rows {
		for _, cell := range cells {
			fmt.Fprint(w, plain.Replace(header.Printable(cell)), "\t")
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // a buffer takes everything
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(to, strings.TrimRight(line, " \n"))
	}
}

// List writes a line for each kind.
func List(to io.Writer, kinds []*model.KindVersion) {
	rows := [][]string{{"RESOURCE", "KIND", "API VERSION", "SCOPE"}}
	for _, k := range kinds {
		rows = append(rows, []string{k.Resource.Name, k.Name, k.Group + "/" + k.Version, string(k.Scope)})
	}
	table(to, rows)
}

// tree gathers the rows of one kind.
type tree struct {
	*model.KindVersion
	files map[string]*hcl.File
	// only is the label of the field to show, with all below it.
	only string
	rows [][]string
	// shown holds where the members of each struct were listed, and lost the secrets that have no field.
	shown map[*model.Struct]string
	lost  []string
}

// place is a struct at one path. spec and status are the structs that stand for it there, if any does.
type place struct {
	path         []string
	json         string
	indent       string
	spec, status *model.Struct
}

// Fields writes a kind's fields as a tree, or only those at and below a label. It reports false if there are none.
func Fields(to io.Writer, k *model.KindVersion, only string, files map[string]*hcl.File) bool {
	t := &tree{KindVersion: k, files: files, only: only, shown: map[*model.Struct]string{}, rows: [][]string{{"FIELD", "SOURCE TYPE", "GO", "JSON PATH", "WHY"}}}
	r, top := k.Resource, place{spec: k.Root}
	if k.Parameters != nil {
		top.spec = k.Parameters.Type.Struct
	}
	if k.Observation != nil {
		top.status = k.Observation.Type.Struct
	}
	if t.members(r.Body, top); len(t.rows) == 1 && only != "" {
		return false
	}
	fmt.Fprintf(to, "%s is the kind %s of %s/%s, %s.\n", r.Name, k.Name, k.Group, k.Version, strings.ToLower(string(k.Scope)))
	for _, at := range r.Hints {
		fmt.Fprintln(to, " ", t.line(at))
	}
	fmt.Fprintln(to)
	if table(to, t.rows); len(t.lost) > 0 {
		fmt.Fprintf(to, "\nSecrets that are only computed, and so have no field: %s\n", strings.Join(t.lost, ", "))
	}
	return true
}

func (t *tree) line(at hcl.Range) string {
	text := t.files[at.Filename].Bytes
	line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:at.Start.Byte], '\n')+1:], []byte("\n"))
	return fmt.Sprintf("%s:%d %s", at.Filename[strings.LastIndex(at.Filename, "/")+1:], at.Start.Line, strings.Join(strings.Fields(string(line)), " "))
}

func (t *tree) wanted(label string) bool {
	return t.only == "" || strings.HasPrefix(label+".", t.only+".")
}

func member(s *model.Struct, name string) (f *model.Field, held *model.Struct) {
	if s != nil {
		f = s.Field(name)
	}
	if f == nil {
		return nil, nil
	}
	return f, f.Type.Leaf().Struct
}

func (t *tree) members(s *model.Struct, at place) {
	for _, f := range s.Fields {
		below := place{path: append(slices.Clip(at.path), f.Name), json: at.json + f.JSONName + ".", indent: at.indent}
		label := fieldpath.Label(below.path)
		var inSpec, inStatus *model.Field
		inSpec, below.spec = member(at.spec, f.Name)
		inStatus, below.status = member(at.status, f.Name)
		held := f.Type.Leaf().Struct
		if t.wanted(label) {
			t.row(f, label, at, inSpec, inStatus)
			if below.indent += "  "; f.Type.Leaf().IsKnown() {
				continue
			} else if first := t.shown[held]; first != "" && len(held.Fields) > 0 {
				t.rows = append(t.rows, []string{below.indent + "...", "", "", "", "the same Go type as " + first + ", whose members match"})
				continue
			} else if held != nil {
				t.shown[held] = label
			}
		}
		if held != nil && (t.wanted(label) || strings.HasPrefix(t.only, label+".")) {
			t.members(held, below)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(t.Resource.Traces)) {
		if trace := t.Resource.Traces[label]; trace.Omitted && t.wanted(label) && slices.Equal(trace.Path[:len(trace.Path)-1], at.path) {
			t.rows = append(t.rows, []string{at.indent + trace.Path[len(at.path)], trace.Source, "-", "-", strings.Join(t.hints(trace), "; ")})
		}
	}
}

func (t *tree) hints(trace *model.Trace) (lines []string) {
	for _, at := range trace.Hints {
		lines = append(lines, t.line(at))
	}
	return slices.Compact(lines)
}

func (t *tree) row(f *model.Field, label string, at place, inSpec, inStatus *model.Field) {
	trace := cmp.Or(t.Resource.Traces[label], &model.Trace{Source: f.Type.String()})
	golang, json := "-", "-"
	if shown := cmp.Or(inSpec, inStatus); shown != nil && shown.GoName == "" {
		golang, json = "(Kubernetes' own)", at.json+f.JSONName
	} else if shown != nil {
		golang, json = shown.GoName+" "+types.TypeOf(shown), at.json+f.JSONName
	}
	var why []string
	because := func(holds bool, reason string) {
		if holds {
			why = append(why, reason)
		}
	}
	switch {
	case t.Parameters == nil:
	case inSpec != nil:
		json = "spec." + t.Parameters.JSONName + "." + json
	case inStatus != nil:
		json = "status.atProvider." + json
		because(at.spec != nil, "not settable, so only in status")
	case f.IsSecretRef():
		t.lost = append(t.lost, label)
		because(true, "a secret that is only computed")
	}
	because(f.IsNeeded() && inSpec != nil, "required")
	because(f.IsSecretRef() && inSpec != nil, "a secret, so a reference in spec and not in status")
	because(f.Origin == model.Block && f.Type.Elem == nil && !trace.Retyped, "a block that stands once")
	because(f.Type.Leaf().Form == model.Number && !trace.Retyped && !f.Secret, "the schema says only number")
	because(f.Type.Leaf().Form == model.Int && t.Resource.HasFacts && !trace.Retyped, "a TypeInt in the provider's code")
	because(t.Parameters != nil && f.JSONName != naming.JSONName(f), "its usual name clashes, or gen.lock has this one")
	if leaf := f.Type.Leaf(); leaf.Struct != nil && f.GoName != "" {
		why = append(why, whyKnown(leaf)...)
	}
	t.rows = append(t.rows, []string{at.indent + f.Name, trace.Source, golang, json, strings.Join(append(why, t.hints(trace)...), "; ")})
}

// whyKnown says why an object has a type of Kubernetes' own, or why it does not have the one that it looks like.
func whyKnown(leaf *model.Type) []string {
	all := leaf.Struct.Candidates
	if i := slices.IndexFunc(all, func(k model.Candidate) bool { return leaf.IsKnown() && k.GoType == *leaf.GoType }); i >= 0 {
		return []string{"a known type" + diag.When(len(all[i].Lacks) > 0, ", of which the CRD lacks "+strings.Join(all[i].Lacks, ", "))}
	}
	if i := slices.IndexFunc(all, func(k model.Candidate) bool { return k.Recognized && k.Loss == "" }); i >= 0 {
		return []string{"not " + all[i].Short() + ", because gen.lock has this type"}
	}
	if i := slices.IndexFunc(all, func(k model.Candidate) bool { return k.Resembles }); i >= 0 {
		return []string{"not " + all[i].Short() + ", because " + cmp.Or(all[i].Loss, "it lacks "+strings.Join(all[i].Lacks, ", "))}
	}
	return nil
}
