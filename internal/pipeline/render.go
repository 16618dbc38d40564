package pipeline

import (
	"cmp"
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/clients"
	"github.com/kindgen/kindgen/internal/emit/conversion"
	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/emit/examples"
	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// Render writes an API as text. With a cache, it makes only the files that it does not find on disk. The entries list them
// all, by the folder of their group, or under none.
func Render(ctx context.Context, s *settings.Settings, packages []*model.Package, c *cache.Cache) ([]model.File, map[string]*cache.Entry, hcl.Diagnostics) {
	var diags diag.List
	build, _ := debug.ReadBuildInfo() // then there is nothing to check
	if clients.CheckVersion(build, s.Output, &diags); diags.All.HasErrors() || len(packages) == 0 {
		return nil, map[string]*cache.Entry{"": {}}, diags.All
	}
	w, rest := newWriters(s, c), &part{}
	files, entries, err := w.run(ctx, batchesOf(packages, s))
	if err == nil {
		rest.files, err = jobs.Run(ctx, w.apiJobs(packages, rest))
	}
	if err != nil {
		diags.Errorf(nil, "Cannot generate", "%v.", err)
		return nil, nil, diags.All
	}
	w.finish(rest)
	entries[""].Join(rest.entry)
	for _, folder := range slices.Sorted(maps.Keys(entries)) {
		diags.Add(hcl.Diagnostics(entries[folder].Warnings))
	}
	return append(files, rest.files...), entries, diags.All
}

// writers runs the packages that write files.
type writers struct {
	*settings.Settings
	top     header.Header
	clients *clients.Renderer
	// sums is the run's cache, if it has one. So is cache, if parts can be reused, and then their keys start from common.
	sums, cache *cache.Cache
	common      cache.Key
	// made counts the bytes in the files so far.
	made atomic.Int64
}

func newWriters(s *settings.Settings, c *cache.Cache) *writers {
	w := &writers{Settings: s, top: header.New(s.Path, s.Output.Header), clients: clients.NewRenderer(), sums: c}
	if c != nil && !hasGeneratedGoType(s) {
		w.cache, w.common = c, commonKey(s, c)
	}
	return w
}

// run makes the batches, several at once.
func (w *writers) run(ctx context.Context, batches []batch) (files []model.File, entries map[string]*cache.Entry, err error) {
	jobs.Stage(ctx, "Types, CRDs and clients")
	// Of many batches, those that are done say more than the jobs of the few that have begun.
	inner, work := ctx, make([]jobs.Job, len(batches))
	if len(batches) > 8 {
		inner = jobs.WithProgress(ctx, &jobs.Progress{})
	}
	for i, b := range batches {
		work[i] = func() (model.File, error) { return model.File{}, w.make(inner, b) }
	}
	if _, err := jobs.Run(ctx, work); err != nil {
		return nil, nil, err
	}
	entries = map[string]*cache.Entry{"": {}}
	for _, b := range batches {
		for _, p := range b.parts {
			entries[p.Folder], files = cmp.Or(entries[p.Folder], &cache.Entry{}), append(files, p.files...)
			entries[p.Folder].Join(p.entry)
		}
	}
	return files, entries, nil
}

// apiJobs returns the jobs for the files that are in no part that the cache keeps. An example from a provider's docs is
// one, since it may hold objects of any group.
func (w *writers) apiJobs(packages []*model.Package, rest *part) []jobs.Job {
	work, kinds := conversion.HelperJobs(packages, w.Output.APIs, w.top.Go), examples.KindsOf(packages)
	for _, k := range model.Kinds(packages) {
		if k.Examples != nil && w.Output.Examples != "" {
			work = append(work, examples.Job(k, kinds[k.Scope], w.Output.Examples, w.top.YAML, cel.Refusal, &rest.newReport().List))
		}
	}
	converts := conversion.HasWebhook(packages, w.Output)
	if converts {
		work = append(work, conversion.WebhookJobs(packages, w.Settings, w.top.Go)...)
	}
	if w.Output.Has(settings.DeepCopy) {
		work = append(work, types.SchemeJob(packages, w.Output.APIs, w.Module.Import(w.Output.APIs), converts, w.top.Go))
	}
	return append(work, provider.CommandJobs(packages, w.Settings, converts, w.top)...)
}

// assignment is jobs, and the part that the file of each is for.
type assignment struct {
	jobs   []jobs.Job
	owners []*part
}

func (a *assignment) add(owner *part, work ...jobs.Job) {
	a.jobs, a.owners = append(a.jobs, work...), append(a.owners, slices.Repeat([]*part{owner}, len(work))...)
}

// make fills the parts of a batch that are not on disk with their files.
func (w *writers) make(ctx context.Context, b batch) error {
	api := clients.API{Packages: b.packages, Describe: types.NewDescriber(b.packages, w.Output.APIs, w.Module.Import(w.Output.APIs)), Module: w.Module, Output: w.Output, Header: w.top.Go}
	api.Output.Client = w.Output.ClientOf(b.parts[0].Folder)
	var own assignment
	owners := map[clients.Part]*part{}
	for _, p := range b.parts {
		if w.cache != nil {
			w.lookUp(p)
		}
		if p.entry == nil && !p.Clients && p.Folder != "" {
			w.assign(&own, p, api.Describe)
		}
		for _, one := range append([]*part{p}, p.byFile...) {
			if one.entry == nil {
				owners[one.Part] = one
			}
		}
		// With a tree of its own, a group is the whole API to the generators.
		if p.entry == nil && w.Output.PerGroup {
			owners[clients.Part{Clients: p.Clients}] = p
		}
	}
	if len(owners) == 0 {
		return nil
	}
	var files []model.File
	var made map[clients.Part][]model.File
	// The generators take a while to plan their files, on one core.
	if err := jobs.Each(ctx, 2, func(i int) (err error) {
		if i == 0 {
			made, err = w.clients.Render(ctx, api, func(name clients.Part) bool { return owners[name] != nil })
		} else {
			files, err = jobs.Run(ctx, own.jobs)
		}
		return err
	}); err != nil {
		return err
	}
	for i, f := range files {
		own.owners[i].files = append(own.owners[i].files, f)
	}
	for name, files := range made {
		owners[name].files = append(owners[name].files, files...)
	}
	return jobs.Each(ctx, len(b.parts), func(i int) error {
		w.finish(b.parts[i])
		return nil
	})
}

// assign adds the jobs for what kindgen writes itself of a group.
func (w *writers) assign(to *assignment, group *part, describe func(*model.Package) *types.Package) {
	out, apis := w.Output, w.Module.Import(w.Output.APIs)
	for _, p := range group.packages {
		described := describe(p)
		empty := emptyStructs(described)
		for _, f := range described.Files {
			ofFile := w.filePart(group, described, f, empty)
			if ofFile.entry != nil || len(f.Decls) == 0 || f.Decls[0].Kind == nil {
				continue
			}
			k := f.Decls[0].Kind
			if k == k.Versions[0] && out.Has(settings.CRDs) {
				to.add(ofFile, crd.Job(k.Kind, out, w.top.YAML, ofFile.newReport()))
			}
			if !k.Superseded && k.Observation != nil && out.Examples != "" && k.Examples == nil {
				to.add(ofFile, examples.Job(k, nil, out.Examples, w.top.YAML, cel.Refusal, &ofFile.newReport().List))
			}
		}
		to.add(group, slices.Concat(
			types.Jobs(described, out.Has(settings.DeepCopy), w.top.Go), types.HelperJobs(described, out.Helpers, w.top.Go),
			provider.MethodJobs(p, out.APIs, apis, w.top.Go), conversion.Jobs(p, out.APIs, apis, w.top.Go))...)
	}
	to.add(group, conversion.VersionJobs(group.packages, w.Settings, w.top.Go)...)
}
