// Package promote gives kinds a new version, and saves the one that they had at a git ref so that it is still served.
package promote

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/versions"
	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// Promotion is one resource's step from the version that it had at the base to a later one.
type Promotion struct {
	Resource, From, To string
	// Scope is set if the resource's other scope has other versions.
	Scope model.Scope
	// older is all the older versions that it then has, and listed says that gen.hcl has From among them already.
	older  []string
	listed bool
	// files is empty if the version has been saved before.
	files map[string][]byte
}

// Comparison is what a config gives, and how that differs from the base.
type Comparison struct {
	Breaking []apidiff.Change
	Packages []*model.Package
}

// Request says what to promote.
type Request struct {
	Now  *settings.Settings
	Base *Base
	// Resources is empty for all that have a breaking change, and To for the next version of each.
	Resources []string
	To        string
	// Compare compares a config with the base. It returns false once it has shown the user why it cannot.
	Compare func(*settings.Settings) (Comparison, bool)
}

// Plan is what a request comes to. Nothing has been written.
type Plan struct {
	Promotions []Promotion
	// Config is the new text of gen.hcl, and Files holds the saved versions by their absolute paths.
	Config []byte
	Files  map[string][]byte
	// Left holds what could not be promoted, or still has breaking changes.
	Left []Left
}

// Left is a resource that promoting does not mend.
type Left struct {
	Resource, Reason string
	Changes          []apidiff.Change
}

type planner struct {
	Request
	diag.List
	reasons map[string]string
	// schemas holds those of today that have been read.
	schemas map[*settings.Provider]*terraform.Schema
}

// NewPlan works out a request. It returns nil after errors, which are either returned or have been shown by Compare.
func NewPlan(ctx context.Context, r Request) (*Plan, hcl.Diagnostics) {
	p := &planner{Request: r, reasons: map[string]string{}, schemas: map[*settings.Provider]*terraform.Schema{}}
	before, ok := r.Compare(r.Now)
	if !ok {
		return nil, nil
	}
	broken := p.byResource(before.Breaking)
	resources := slices.Compact(slices.Sorted(slices.Values(r.Resources)))
	if len(resources) == 0 {
		resources = slices.Sorted(maps.Keys(broken))
	}
	plan := &Plan{}
	for _, resource := range resources {
		plan.Promotions = append(plan.Promotions, p.promotions(ctx, resource, before)...)
	}
	if p.All.HasErrors() {
		return nil, p.All
	}
	left := broken
	// Only the API that comes of a promotion shows whether it helps. Those that do not are taken back, and the rest tried again.
	for tried := 0; tried != len(plan.Promotions); {
		after, ok := r.Compare(plan.apply(r.Now))
		if !ok {
			return nil, nil
		}
		tried, left = len(plan.Promotions), p.byResource(after.Breaking)
		plan.Promotions = slices.DeleteFunc(plan.Promotions, func(one Promotion) bool { return p.refuses(one, after, broken[one.Resource], left[one.Resource]) })
		if len(plan.Promotions) == 0 {
			tried, left = 0, broken
		}
	}
	for _, resource := range resources {
		if reason := p.reasons[resource]; reason != "" {
			plan.Left = append(plan.Left, Left{resource, reason, left[resource]})
		} else if len(left[resource]) > 0 {
			plan.Left = append(plan.Left, Left{resource, beyondVersions, left[resource]})
		}
	}
	return plan, p.All
}

const beyondVersions = "these changes are to the whole kind or to a version that is older still, which no new version can undo"

// byResource sorts changes by the resources that their kinds were made from. A kind from a CRD stands for itself.
func (p *planner) byResource(changes []apidiff.Change) map[string][]apidiff.Change {
	all, resources := map[string][]apidiff.Change{}, map[string]string{}
	for _, c := range changes {
		if resources[c.Kind] == "" {
			if resources[c.Kind] = p.Base.resourceOf(c.Kind); resources[c.Kind] == "" {
				resources[c.Kind] = c.Kind
			}
		}
		all[resources[c.Kind]] = append(all[resources[c.Kind]], c)
	}
	return all
}

// promotions returns the step for a resource, or one for each scope if their versions differ.
func (p *planner) promotions(ctx context.Context, resource string, now Comparison) (all []Promotion) {
	kinds := slices.DeleteFunc(model.Kinds(now.Packages), func(k *model.KindVersion) bool { return k.Resource.Name != resource || k.Superseded })
	if p.reasons[resource] = p.obstacle(resource, kinds, now); p.reasons[resource] != "" || p.All.HasErrors() {
		return nil
	}
	block := p.Now.Providers[slices.IndexFunc(p.Now.Providers, func(block *settings.Provider) bool { return block.Name.Range == kinds[0].Resource.Block })]
	versionsIn := func(scope model.Scope) []string {
		current, older := hints.Versions(resource, scope, block, p.Now.Resources)
		return append(older, current, p.Base.version(resource, scope))
	}
	alike := slices.Equal(versionsIn(model.Cluster), versionsIn(model.Namespaced))
	for _, scope := range []model.Scope{model.Cluster, model.Namespaced} {
		if !alike && !slices.ContainsFunc(kinds, func(k *model.KindVersion) bool { return k.Scope == scope }) {
			continue
		}
		switch step := p.promotion(ctx, resource, scope, block); {
		case step != nil && alike:
			step.Scope = ""
			return []Promotion{*step}
		case step != nil:
			all = append(all, *step)
		case alike:
			return nil
		}
	}
	return all
}

// promotion returns the step for a resource in a scope, or nil if it needs none or can have none.
func (p *planner) promotion(ctx context.Context, resource string, scope model.Scope, block *settings.Provider) *Promotion {
	current, older := hints.Versions(resource, scope, block, p.Now.Resources)
	step := &Promotion{Resource: resource, Scope: scope, From: p.Base.version(resource, scope), To: p.To, older: older}
	if step.To == "" && model.CompareVersions(current, step.From) > 0 {
		step.To = current
	} else if step.To == "" {
		step.To = model.NextVersion(step.From)
	}
	step.listed = slices.Contains(older, step.From)
	switch isSaved := step.listed && p.Now.Saved[p.Now.FindSaved(resource, step.From, scope)] != nil; {
	case step.To == "":
		p.Errorf(nil, "No next version", "%q had the version %s, after which none follows by rule. Name one with --to.", resource, step.From)
	case model.CompareVersions(step.To, step.From) <= 0:
		p.Errorf(nil, "No next version", "%q had the version %s, and %s is not after that. Name a later one with --to.", resource, step.From, step.To)
	case isSaved && step.To == current:
		return nil
	case !isSaved:
		var err error
		if step.files, err = p.Base.save(ctx, resource, step.From); err != nil {
			p.reasons[resource] = fmt.Sprintf("its schema at the base cannot be read: %v", err)
			return nil
		}
	}
	if !step.listed {
		step.older = append(step.older, step.From)
	}
	return step
}

// obstacle says why a resource, which now has some kinds, cannot be promoted whatever its fields are.
func (p *planner) obstacle(resource string, kinds []*model.KindVersion, now Comparison) string {
	isNamed := slices.Contains(p.Resources, resource)
	switch selected := len(p.Base.selecting(resource)) > 0; {
	case strings.HasPrefix(resource, string(model.SettingsMode)) && (!isNamed || len(kinds) > 0):
		return "these are the provider's settings, and a provider config has only one version"
	case !selected && (!isNamed || len(kinds) > 0 && kinds[0].Terraform == nil):
		return "it is made from a CRD, whose versions are its owner's"
	case !selected && len(kinds) > 0:
		p.Errorf(nil, "Nothing to save", "%q is new since the base, so it has no older version. To change its version, write api_version.", resource)
	case !selected:
		names := map[string]bool{}
		for _, k := range model.Kinds(now.Packages) {
			names[k.Resource.Name] = true
		}
		p.Errorf(nil, "No such resource", "%q is not among the resources, which kindgen explain lists.%s", resource, diag.DidYouMean(resource, maps.Keys(names)))
	case len(kinds) == 0 && p.stillHas(resource):
		return "gen.hcl no longer selects it"
	case len(kinds) == 0:
		return "the provider has dropped it, so there is nothing to convert its objects to"
	case p.Base.version(resource, kinds[0].Scope) == "":
		return "several provider blocks made different kinds of it, and no resource block can tell those apart"
	}
	return ""
}

// stillHas reports whether any of today's schemas has a resource.
func (p *planner) stillHas(resource string) bool {
	return slices.ContainsFunc(p.Now.Providers, func(block *settings.Provider) bool {
		if p.schemas[block] == nil {
			p.schemas[block], _ = terraform.OpenAsItIs(block) // the API has just been built from it
		}
		return p.schemas[block] != nil && p.schemas[block].Has(resource)
	})
}

// refuses reports whether a promotion is to be taken back, given the breaking changes of its resource before and after it.
func (p *planner) refuses(one Promotion, after Comparison, had, has []apidiff.Change) bool {
	for _, k := range model.Kinds(after.Packages) {
		if k.Superseded && k.Resource.Name == one.Resource && k.Version == one.From && one.files != nil {
			if obstacles := versions.Obstacles(k); obstacles != nil {
				p.reasons[one.Resource] = strings.Join(obstacles, "; ") + ", which no conversion can make up for. The hint sensitive would keep it as it was"
				return true
			}
		}
	}
	mends := slices.ContainsFunc(had, func(c apidiff.Change) bool {
		return !slices.ContainsFunc(has, func(still apidiff.Change) bool {
			return still.Kind == c.Kind && still.Path == c.Path && still.Detail == c.Detail
		})
	})
	return len(had) > 0 && !mends && one.files != nil
}

// apply fills in the plan's files, and returns the settings that they would give.
func (plan *Plan) apply(now *settings.Settings) *settings.Settings {
	config := now.Module.Abs(now.Path)
	plan.Config, plan.Files = edited(now, plan.Promotions), map[string][]byte{}
	for _, one := range plan.Promotions {
		for extension, content := range one.files {
			plan.Files[filepath.Join(settings.VersionsFolder(config), settings.ScopedName(one.Resource, one.From, one.Scope)+extension)] = content
		}
	}
	unwritten := configfile.Unwritten{config: plan.Config}
	maps.Copy(unwritten, plan.Files)
	return configfile.Load(now.File, unwritten)
}
