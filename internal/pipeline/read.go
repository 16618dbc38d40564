package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/source/docs"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// sources is what the source blocks of a config select.
type sources struct {
	resources []*model.Resource
	// configs holds, for a Crossplane provider, the settings of the first provider block of each domain.
	configs []*model.Resource
	// known names every resource, selected or not. It is nil if a source could not be read whole.
	known []string
	// blocks holds what each block that could be read has and selects.
	blocks []selection
}

// selection is one provider or crds block: the names in its source, and the resources that it selects.
type selection struct {
	settings.Selection
	at    hcl.Range
	names []string
	// schema is set for a provider block.
	schema    *terraform.Schema
	resources []*model.Resource
}

// read is the first stage. It returns the selected resources of every source, as the source describes them.
func read(ctx context.Context, s *settings.Settings, schemas terraform.Refreshed, fetched crd.Refreshed, old *lock.Lock, wanted func(string) bool, diags *diag.List) sources {
	all, whole := sources{known: []string{}}, !s.Partial
	ok := func(problems hcl.Diagnostics) bool {
		diags.Add(problems)
		whole = whole && !problems.HasErrors()
		return !problems.HasErrors()
	}
	for _, block := range s.Providers {
		if schemas.Failed[block.Schema.Abs] {
			whole = false
		} else if schema, problems := terraform.Open(block, schemas); ok(problems) {
			if s.Crossplane != nil && !s.Partial {
				schema.WarnIfUnpinned(diags)
			}
			schema.ConfigGroup = configGroup(block, old)
			if s.Crossplane != nil && block.Dialect == model.OwnDialect && !slices.ContainsFunc(all.configs, func(r *model.Resource) bool { return r.Domain == schema.ConfigGroup }) {
				if configs, problems := schema.Settings(); ok(problems) {
					all.configs, all.known = append(all.configs, configs...), append(all.known, configs[0].Name)
				}
			}
			selected := hints.Select(schema.Names(), block.Selection, diags)
			if block.DataSources != nil {
				selected = append(selected, hints.Select(schema.DataSources(), settings.Selection{Include: block.DataSources}, diags)...)
			}
			all.known = append(all.known, schema.DataSources()...)
			all.blocks = append(all.blocks, selection{block.Selection, block.Name.Range, schema.Names(), schema, schema.NamesOnly(selected)})
		}
	}
	reader := &crd.Reader{Config: s.Path, Fetched: fetched}
	for _, block := range s.CRDSources {
		if fetched.Failed(block) {
			whole = false
		} else if crds, problems := reader.Open(ctx, block); ok(problems) {
			resources, problems := crds.Resources(ctx, hints.Select(crds.Names(), block.Selection, diags))
			if ok(problems) {
				resources = hints.SelectVersions(resources, block.Versions, diags)
			}
			all.blocks = append(all.blocks, selection{block.Selection, block.Name.Range, crds.Names(), nil, resources})
		}
	}
	needsFields := inWantedGroups(s, all.blocks, wanted)
	for _, b := range all.blocks {
		var names []string
		for _, r := range b.resources {
			if r.NamesOnly && needsFields(r) {
				names = append(names, r.Name)
			} else {
				all.resources = append(all.resources, r)
			}
		}
		if b.schema != nil {
			decoded, problems := b.schema.Resources(ctx, names)
			ok(problems)
			all.resources = append(all.resources, decoded...)
		}
		all.known = append(all.known, b.names...)
	}
	if !whole {
		all.known = nil
	}
	return all
}

// configGroup returns the group of a block's provider configs, which serve both scopes. That is its domain, unless they were
// made in what has since become its namespaced_domain.
func configGroup(block *settings.Provider, old *lock.Lock) string {
	hasConfigs := func(group string) bool {
		return slices.ContainsFunc(old.Keys(group), func(key lock.ResourceKey) bool { return strings.HasPrefix(key.Name, string(model.SettingsMode)) })
	}
	if given := block.NamespacedDomain; given != nil && hasConfigs(given.Value) && !hasConfigs(block.Domain) {
		return given.Value
	}
	return block.Domain
}

// document adds what the providers' docs say to the resources that have their fields.
func (all sources) document(ctx context.Context, s *settings.Settings, pages docs.Refreshed, need docs.Need, diags *diag.List) {
	for _, block := range s.Providers {
		own := slices.DeleteFunc(slices.Concat(all.resources, all.configs), func(r *model.Resource) bool { return r.Block != block.Name.Range || r.NamesOnly })
		if err := pages.Apply(ctx, block, own, need); err != nil {
			diags.Errorf(nil, "Stopped", "%v.", err)
		}
	}
}

// inWantedGroups returns the test for the resources whose fields a run needs. See Options.Wanted.
func inWantedGroups(s *settings.Settings, blocks []selection, wanted func(string) bool) func(*model.Resource) bool {
	if wanted == nil {
		return func(*model.Resource) bool { return true }
	}
	// The groups of the two scopes count as one.
	groupOf := func(r *model.Resource) string {
		hinted := *r
		hinted.GivenGroup, hinted.Scope, hinted.InBothScopes = hints.GivenGroup(r.Name, s.Resources), model.Cluster, true
		return naming.GroupOf(&hinted)
	}
	groups := map[string]bool{}
	for _, b := range blocks {
		for _, r := range b.resources {
			if wanted(r.Name) {
				groups[groupOf(r)] = true
			}
		}
	}
	return func(r *model.Resource) bool { return groups[groupOf(r)] }
}

// refuseEmpty reports a selection that is most likely a typing mistake, and would wipe the output and its record in the
// lock: one that is empty, or in which a block has lost all that it had to an include pattern that matches nothing.
func (all sources) refuseEmpty(old *lock.Lock, diags *diag.List) {
	if all.known == nil || diags.All.HasErrors() {
		return
	}
	lost := map[string]bool{}
	for key := range old.Resources {
		name, _, _ := strings.Cut(key.Name, "/")
		lost[name] = true
	}
	for _, r := range all.resources {
		delete(lost, r.Name)
	}
	for _, b := range all.blocks {
		misspelt := slices.ContainsFunc(b.Include, func(g settings.Glob) bool { return !slices.ContainsFunc(b.names, g.Matches) })
		onlyData := !slices.ContainsFunc(b.resources, func(r *model.Resource) bool { return !r.Terraform.IsData() })
		if len(all.resources) == 0 || onlyData && misspelt && slices.ContainsFunc(b.names, func(name string) bool { return lost[name] }) {
			diags.Errorf(&b.at, "Nothing selected", "This block selects none of its source's %d resources, so all that was generated from it would be removed, and its names with it. "+
				"Correct %s, or remove the block.", len(b.names), cmp.Or(diag.When(b.schema == nil, "include, exclude and versions"), "include and exclude"))
		}
	}
}
