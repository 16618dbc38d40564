package pipeline

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/layout"
	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/api/versions"
	"github.com/kindgen/kindgen/internal/crash"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/source/docs"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// Options say how much a Build may do, and needs to.
type Options struct {
	// Frozen makes a schema, docs or CRDs that are out of date an error, where they would be fetched again.
	Frozen bool
	// Clues gives each resource all that its provider's docs say of it.
	Clues bool
	// Wanted, if it is set, says which resources the caller will look into. Only they, and the others of their groups,
	// which may want the same Go names, get their fields. Such an API must not be rendered.
	Wanted func(resource string) bool
	// SkipUnsaved leaves out an older version that has not been saved, where that would be an error.
	SkipUnsaved bool

	// othersStand says, with Wanted, that the other groups are as the lock has them. The wanted ones may then be rendered.
	othersStand bool
}

// API is what Build decides.
type API struct {
	Packages []*model.Package
	// Records holds the files that the next run will read: the lock, and the schemas, docs and CRDs that were fetched again.
	Records []model.File

	patternUses map[string]map[hints.Use]bool
}

// Build takes the sources through the stages that decide the API: read, shape, names, layout and constraints. They go on
// after an error, so that one run reports every mistake, but the API is then empty.
func Build(ctx context.Context, s *settings.Settings, o Options) (_ API, reported hcl.Diagnostics) {
	defer crash.Recover(&reported)
	diags := &diag.List{}
	diags.Add(s.Problems)

	jobs.Stage(ctx, "Reading the sources")
	old := lock.Read(s, diags)
	schemas := terraform.Refresh(ctx, s, old.Schemas, o.Frozen, diags)
	pages := docs.Refresh(ctx, s, old.Docs, o.Frozen, diags)
	crds := crd.Refresh(ctx, s, old.CRDs, o.Frozen, diags)
	all := read(ctx, s, schemas, crds, old, o.Wanted, diags)
	all.document(ctx, s, pages, docs.Need{Examples: s.Output.Examples != "" && o.Wanted == nil, Clues: o.Clues}, diags)
	all.refuseEmpty(old, diags)

	resources := slices.Concat(hints.Scopes(all.resources, s.Resources), all.configs)
	hinted := hints.Shape(resources, s, diags)
	older := olderReader{s, o, hinted, old, diags}.read(resources)
	resources = slices.Concat(resources, older, usages(ctx, s, all, diags), upjetConfigs(ctx, s, resources, diags))

	packages, next := naming.Assign(resources, s, old, all.known != nil, diags)

	for _, p := range packages {
		layout.Build(p)
	}

	hinted.Constrain(packages)
	if o.othersStand {
		hinted.ReportUnusedFor(o.Wanted, all.known)
		keepOthers(next, old, packages, o.Wanted)
	}
	if hinted.ReportUnused(all.known); diags.All.HasErrors() {
		return API{}, diags.All
	}

	// These need every kind to be whole.
	for _, p := range packages {
		diags.About = p.Kinds[0].Resource.Name
		layout.MergeDeclarations(p)
		warnIfLarge(p, diags)
	}
	for _, k := range model.Kinds(packages) {
		if k.Storage != "" && !k.Superseded && !k.Resource.NamesOnly {
			diags.About = k.Resource.Name
			versions.Pair(k.Kind)
			versions.Report(k.Kind, diags)
		}
	}
	diags.About = ""
	warnOfUnusedVersions(s, packages, diags)
	if layout.ResolveReferences(packages, diags); diags.All.HasErrors() {
		return API{}, diags.All
	}
	next.Schemas, next.Docs, next.CRDs = schemas.Provenances, pages.Provenances, crds.Provenances
	record := model.File{Path: s.LockPath(), Content: next.Bytes(header.New(s.Path, s.Output.Header).YAML)}
	return API{packages, slices.Concat(schemas.Files, pages.Files, crds.Files, []model.File{record}), hinted.PatternUses}, diags.All
}

// keepOthers gives the next lock what the old one has for each group with no wanted resource.
func keepOthers(next, old *lock.Lock, packages []*model.Package, wanted func(string) bool) {
	built := map[string]bool{}
	for _, k := range model.Kinds(packages) {
		built[k.Group] = built[k.Group] || wanted(k.Resource.Name)
	}
	for key, r := range old.Resources {
		if !built[key.Group] {
			next.Resources[key] = r
		}
	}
}

// largePackageFields is where compiling one package's apply configurations nears a minute and 2 GiB: the 15,000 of the
// kubernetes provider take 36 CPU seconds and 1 GiB.
const largePackageFields = 25_000

func warnIfLarge(p *model.Package, diags *diag.List) {
	fields := 0
	for _, k := range p.Kinds {
		if k.Manifest != nil {
			continue // its group is its owner's to choose
		}
		for _, s := range k.Structs {
			fields += len(s.Fields)
		}
	}
	if fields > largePackageFields {
		diags.Warnf(&p.Kinds[0].Resource.Block, "Large group",
			"The group %s has %d kinds with %d fields in one Go package, which will compile slowly. Split it with groups = \"first_word\" in the provider block, or with group in resource blocks.",
			p.Group, len(p.Kinds), fields)
	}
}
