// Package crd reads CustomResourceDefinitions into the model.
package crd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Reader reads the crds blocks of one config.
type Reader struct {
	// Config is the config's path. Files generated from it are output, so a pattern that matches them passes over them.
	Config  string
	Fetched Refreshed
	// selected holds the CRDs that have been made resources, by name.
	selected map[string]*crd
}

// Source is the CRDs in the files of one block.
type Source struct {
	reader *Reader
	block  *settings.CRDSource
	crds   map[string][]*crd
}

// Open reads the CRDs of a block: those of its files, or with git those in Fetched. It returns nil after an error.
func (r *Reader) Open(ctx context.Context, block *settings.CRDSource) (*Source, hcl.Diagnostics) {
	var diags diag.List
	found := r.Fetched.crds[block]
	if block.Git == nil {
		found = r.readAll(ctx, expandAll(block.Files, &diags), &diags)
	}
	if len(found) == 0 && !diags.All.HasErrors() {
		diags.Errorf(&block.Name.Range, "No CRDs", "None of this block's files holds a CustomResourceDefinition. List files, folders or patterns that do.")
	}
	if diags.All.HasErrors() {
		return nil, diags.All
	}
	return newSource(r, block, found), diags.All
}

func newSource(r *Reader, block *settings.CRDSource, crds []*crd) *Source {
	s := &Source{reader: r, block: block, crds: map[string][]*crd{}}
	for _, c := range crds {
		s.crds[c.name] = append(s.crds[c.name], c)
	}
	return s
}

func (r *Reader) readAll(ctx context.Context, files []settings.Input, diags *diag.List) []*crd {
	found, errs := make([][]*crd, len(files)), make([]error, len(files))
	if err := jobs.Each(ctx, len(files), func(i int) error {
		found[i], errs[i] = r.readFile(files[i])
		return nil
	}); err != nil {
		diags.Errorf(nil, "Stopped", "%v.", err)
	}
	// One command renders all the templates of a chart.
	reported := map[string]bool{}
	for i, file := range files {
		t, isTemplate := errors.AsType[*templateError](errs[i])
		if errs[i] != nil && (!isTemplate || !reported[t.chart]) {
			diags.Errorf(&file.Range, "Cannot read the CRDs", "%s %v%s", file.Name, errs[i], diag.When(!isTemplate, "."))
		}
		if isTemplate {
			reported[t.chart] = true
		}
	}
	return slices.Concat(found...)
}

// readFile returns errors that complete a sentence that starts with the file's name.
func (r *Reader) readFile(file settings.Input) ([]*crd, error) {
	if isArchive(file.Abs) {
		return readArchive(file)
	}
	text, err := textfile.Read(file.Abs, maxMiB)
	if err != nil || r.Config != "" && header.Config(file.Name, text) == r.Config {
		return nil, err
	}
	if chart, inChart := chartOf(file); inChart != "" {
		return parseInChart(chart, inChart, file.Name, text)
	}
	return parse(file.Name, text)
}

// Definition is a CRD as a file has it.
type Definition struct {
	Name string
	Spec apiextensionsv1.CustomResourceDefinitionSpec
	// Manifest is all of it, less what a cluster adds.
	Manifest map[string]any
	// Line is where it starts.
	Line int
}

// Definitions returns the CRDs in a file. Errors complete a sentence that starts with the file's name.
func Definitions(file settings.Input) ([]Definition, error) {
	crds, err := (&Reader{}).readFile(file)
	var all []Definition
	for _, c := range crds {
		if c.problem != "" {
			return nil, fmt.Errorf("has the CRD %q, which cannot be used: %s", c.name, c.problem)
		}
		all = append(all, Definition{c.name, c.spec, c.manifest, c.doc.line})
	}
	return all, err
}

// Usages returns, for each domain, the resources of the two kinds that record which object uses which provider config.
func Usages(ctx context.Context, domains []string, block hcl.Range) ([]*model.Resource, hcl.Diagnostics) {
	text, err := gofile.Execute("", "", "usages.yaml", domains)
	return builtIn(ctx, text, err, block)
}

// UpjetConfigs returns the provider configs and usages that an upjet provider starts with, given the group that each scope
// has them in.
func UpjetConfigs(ctx context.Context, groups map[model.Scope]string, block hcl.Range) ([]*model.Resource, hcl.Diagnostics) {
	text, err := gofile.Execute("", "", "upjet.configs.yaml", struct{ Cluster, Namespaced string }{groups[model.Cluster], groups[model.Namespaced]})
	return builtIn(ctx, text, err, block)
}

func builtIn(ctx context.Context, text model.File, err error, block hcl.Range) ([]*model.Resource, hcl.Diagnostics) {
	var crds []*crd
	if err == nil {
		crds, err = parse("the built-in CRDs", text.Content)
	}
	if err != nil {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Subject: &block, Summary: "Cannot generate", Detail: err.Error()}}
	}
	s := newSource(&Reader{}, &settings.CRDSource{Name: model.Given[string]{Range: block}}, crds)
	return s.Resources(ctx, s.Names())
}

func parse(name string, text []byte) ([]*crd, error) {
	docs, problem := documents(text)
	var all []*crd
	for i := 0; i < len(docs) && problem == nil; i++ {
		var crds []*crd
		crds, problem = crdsIn(name, docs[i])
		all = append(all, crds...)
	}
	if problem != nil {
		return nil, problem
	}
	return all, nil
}

// Names returns the names of all CRDs, sorted.
func (s *Source) Names() []string { return slices.Sorted(maps.Keys(s.crds)) }

// Resources returns a resource for each version of the named CRDs. A CRD that stands twice, the same, counts once.
func (s *Source) Resources(_ context.Context, names []string) ([]*model.Resource, hcl.Diagnostics) {
	var diags diag.List
	var resources []*model.Resource
	if s.reader.selected == nil {
		s.reader.selected = map[string]*crd{}
	}
	for _, name := range names {
		for _, c := range s.crds[name] {
			switch first := s.reader.selected[name]; {
			case c.problem != "":
				diags.Errorf(&s.block.Name.Range, "Invalid CRD", "%s: the CRD %q cannot be used: %s.", c.place(), name, c.problem)
			case first == nil:
				s.reader.selected[name] = c
				c.warnIfRefused(s.block.Name.Range, &diags)
				resources = append(resources, c.resources(s.block, &diags)...)
			case !reflect.DeepEqual(first.manifest, c.manifest):
				diags.Errorf(&s.block.Name.Range, "Two CRDs of one name", "%s and %s hold different CRDs called %s. Leave one of the files out.", first.place(), c.place(), name)
			}
		}
	}
	return resources, diags.All
}

func (c *crd) resources(block *settings.CRDSource, diags *diag.List) []*model.Resource {
	var resources []*model.Resource
	for _, v := range c.spec.Versions {
		names, schema := c.spec.Names, v.Schema.OpenAPIV3Schema
		r := &model.Resource{
			Name: c.name, Description: schema.Description, Block: block.Name.Range, Version: v.Name,
			Body:  converter{c.name, diags}.root(schema),
			Scope: model.Scope(c.spec.Scope),
			Published: &model.Published{
				Group: c.spec.Group, Kind: names.Kind, ListKind: names.ListKind, Plural: names.Plural, Singular: names.Singular, ShortNames: names.ShortNames,
				Status: v.Subresources != nil && v.Subresources.Status != nil, Scale: v.Subresources != nil && v.Subresources.Scale != nil, Stored: v.Storage, Manifest: c.manifest,
				Typing: block.Typing,
			},
		}
		if block.Typing.KnownTypes {
			noteEmptiness(r.Body, schema, nil)
		}
		if v.Deprecated {
			r.Description += fmt.Sprintf("\n\nDeprecated: the CRD marks version %s as deprecated.", v.Name)
		}
		resources = append(resources, r)
	}
	return resources
}
