package terraform

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

const howToDump = "Write it with version 1.11 or later of tofu or terraform: terraform providers schema -json > "

// Schema is one provider's part of a schema file.
type Schema struct {
	// ConfigGroup is the API group of the provider configs that its resources use.
	ConfigGroup string

	block    *settings.Provider
	provider model.Provider
	dumped   *providerDump
	facts    *factsFile
}

// Open reads the schema file of a provider block, or the text that is to replace it. It returns nil after an error.
func Open(p *settings.Provider, fresh Refreshed) (*Schema, hcl.Diagnostics) {
	var diags diag.List
	d, err := readDump(p.Schema.Abs, fresh.Text[p.Schema.Abs])
	if err != nil {
		diags.Errorf(&p.Schema.Range, "Cannot read the schema", "%s %v. %s%[1]s", p.Schema.Name, err, howToDump)
		return nil, diags.All
	}
	found, problem := d.provider(p.Name.Value)
	if found == nil {
		diags.Errorf(&p.Name.Range, "No such provider", "%s %s", p.Schema.Name, problem)
		return nil, diags.All
	}
	if len(found.Resources) == 0 && p.DataSources == nil {
		diags.Warnf(&p.Name.Range, "No resources", "%s lists no resources for this provider.%s", p.Schema.Name,
			diag.When(len(found.Data) > 0, ` To make kinds of its data sources, write data_sources = ["*"].`))
	}
	provider := model.Provider{Name: path.Base(found.address), Source: found.address}
	if p.Pin != nil {
		provider = model.Provider{Name: p.Pin.Name, Source: p.Pin.Source, Version: p.Pin.Version}
	}
	return &Schema{ConfigGroup: p.Domain, block: p, provider: provider, dumped: found, facts: fresh.facts[p.Schema.Abs]}, diags.All
}

// ProviderName returns the provider's name in required_providers.
func (s *Schema) ProviderName() string { return s.provider.Name }

// WarnIfUnpinned reports a provider whose version a Crossplane provider would choose only when it runs.
func (s *Schema) WarnIfUnpinned(diags *diag.List) {
	if label := s.block.Name; s.block.Pin == nil {
		diags.Warnf(&label.Range, "Provider has no pin",
			"With no pin, the Crossplane provider runs whichever version of %s is newest, and that may not fit the generated kinds. "+
				"Write the exact version that %s came from:\n\n"+
				"  terraform {\n    required_providers {\n      %s = { source = %s, version = \"VERSION\" }\n    }\n  }",
			label.Value, s.block.Schema.Name, settings.LocalName(label.Value), diag.Quote(s.provider.Source))
	}
}

// Names returns the types of all resources, sorted.
func (s *Schema) Names() []string { return slices.Sorted(maps.Keys(s.dumped.Resources)) }

// DataSources returns the labels of all data sources, sorted. The methods below take them as they do a resource's name.
func (s *Schema) DataSources() []string { return s.dumped.dataLabels() }

// Has reports whether there is a resource or a data source with a label.
func (s *Schema) Has(label string) bool {
	_, isResource := s.dumped.Resources[label]
	name, isData := strings.CutPrefix(label, string(model.DataMode))
	_, hasData := s.dumped.Data[name]
	return isResource || isData && hasData
}

// NamesOnly returns the named resources without their fields, which take most of the time to decode.
func (s *Schema) NamesOnly(names []string) (resources []*model.Resource) {
	for _, name := range names {
		r, _ := s.resource(name, false) // there is nothing to be wrong
		r.NamesOnly = true
		resources = append(resources, r)
	}
	return resources
}

// Resources decodes the named resources, leaving out those that it reports.
func (s *Schema) Resources(ctx context.Context, names []string) ([]*model.Resource, hcl.Diagnostics) {
	resources := make([]*model.Resource, len(names))
	errs := make([]error, len(names))
	var diags diag.List
	if err := jobs.Each(ctx, len(names), func(i int) error {
		resources[i], errs[i] = s.resource(names[i], true)
		return nil
	}); err != nil {
		diags.Errorf(nil, "Stopped", "%v.", err)
	}
	for i, err := range errs {
		if err == nil {
			continue
		}
		wayOut := fmt.Sprintf("leave the resource out with exclude = [%q]", names[i])
		if _, isResource := s.dumped.Resources[names[i]]; !isResource {
			wayOut = "leave it out of data_sources"
		}
		diags.Errorf(&s.block.Schema.Range, "Invalid resource schema", "In %s, %q is invalid: %v. %s%[1]s, or %[5]s.", s.block.Schema.Name, names[i], err, howToDump, wayOut)
	}
	return slices.DeleteFunc(resources, func(r *model.Resource) bool { return r == nil }), diags.All
}

// Settings returns the provider's own block as two resources, one for each scope of provider config.
func (s *Schema) Settings() (both []*model.Resource, problems hcl.Diagnostics) {
	for _, scope := range []model.Scope{model.Namespaced, model.Cluster} {
		r, err := s.convert(model.SettingsMode, s.block.Name.Value, s.dumped.Settings)
		if err != nil {
			var diags diag.List
			diags.Errorf(&s.block.Schema.Range, "Invalid resource schema", "In %s, the provider's own block is invalid: %v. %s%[1]s", s.block.Schema.Name, err, howToDump)
			return nil, diags.All
		}
		r.Domain = s.ConfigGroup
		r.Scope, r.Version, r.GroupByFirstWord, r.Description, r.Deprecated = scope, "v1beta1", false, "", false
		// Any setting may be in the credentials instead.
		for _, f := range r.Body.Fields {
			f.Required = false
		}
		both = append(both, r)
	}
	return both, nil
}

func (s *Schema) resource(name string, withFields bool) (*model.Resource, error) {
	mode := model.ResourceMode
	raw, isResource := s.dumped.Resources[name]
	if !isResource {
		mode, name = model.DataMode, strings.TrimPrefix(name, string(model.DataMode))
		raw = s.dumped.Data[name]
	}
	if !withFields {
		raw = nil
	}
	r, err := s.convert(mode, name, raw)
	if err != nil || !isResource {
		return r, err
	}
	if r.HasFacts = s.facts != nil; r.HasFacts {
		applyFacts(r.Body, "", s.facts.Resources[name], s.block.Go.Wanted)
	}
	return r, nil
}

func (s *Schema) convert(mode model.Mode, name string, raw json.RawMessage) (*model.Resource, error) {
	t := &model.Terraform{Name: name, Mode: mode, Provider: s.provider}
	r := &model.Resource{
		Name:             t.Label(),
		Terraform:        t,
		Block:            s.block.Name.Range,
		Domain:           s.block.Domain,
		ConfigGroup:      s.ConfigGroup,
		NamespacedDomain: s.block.DomainOfNamespaced(),
		SplitsDomains:    mode != model.SettingsMode && (s.block.Scope == model.Both || s.block.NamespacedDomain != nil),
		GroupByFirstWord: s.block.GroupByFirstWord,
		Version:          s.block.Version,
		Scope:            s.block.Scope,
		Dialect:          s.block.Dialect,
	}
	if err := fill(r, raw); err != nil {
		return nil, err
	}
	return r, nil
}

// fill gives a resource what its entry in a schema file says.
func fill(r *model.Resource, raw json.RawMessage) error {
	schema, err := decode(raw)
	if err != nil {
		return err
	}
	schema.Block = cmp.Or(schema.Block, &tfjson.SchemaBlock{})
	v, err := blockBody(schema.Block)
	if err != nil {
		return err
	}
	r.Description, r.Deprecated, r.Body = schema.Block.Description, schema.Block.Deprecated, v.api.Struct
	r.Terraform.SchemaVersion, r.Terraform.Type = schema.Version, v.held
	// SDKv2 gives every resource an id that it calls optional, though setting it does nothing. A data source may look things up by it.
	if id := v.held.Member("id"); id != nil && id.Computed && r.Terraform.Mode == model.ResourceMode {
		r.Body.Field("id").Settable = false
	}
	return nil
}

func decode(raw json.RawMessage) (schema tfjson.Schema, err error) {
	// cty panics on some malformed types, such as an optional member that the object does not have.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("it has a malformed type (%v)", r)
		}
	}()
	if raw != nil {
		err = json.Unmarshal(raw, &schema)
	}
	return schema, err
}
