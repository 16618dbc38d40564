package pipeline

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// resume goes on from the last run with the same inputs. It builds only the group sets whose hints or files have changed since, and
// then checks that nothing else follows from that. Where it cannot show that, or meets an error, it returns nil, and a whole run
// has the last word.
func resume(ctx context.Context, s *settings.Settings, o Options, c *cache.Cache, key cache.Key) *outcome {
	last := cache.Load[record](c, key)
	if last == nil {
		return nil
	}
	intact, config := c.Intact(last.entries()...), configKey(s)
	if config == last.Config && !slices.Contains(intact, false) {
		return &outcome{record: last}
	}
	keys, ok := last.hintKeys(s)
	if !ok || slices.Contains(intact[len(last.Sets):], false) || groupsDependOnEachOther(s) {
		return nil
	}
	var stale []*groupSet
	for i, one := range last.Sets {
		// A warning's lines may have moved.
		quotes := slices.ContainsFunc(slices.Concat(one.Built, one.Entry.Warnings), func(d *hcl.Diagnostic) bool { return d.Subject != nil })
		if !intact[i] || keys[one] != one.Hints || quotes {
			stale = append(stale, one)
		}
	}
	if last.Config = config; len(stale) == len(last.Sets) {
		return nil
	}
	return last.rebuild(ctx, s, o, c, stale)
}

// groupsDependOnEachOther reports whether the files of a group may depend on all of another. An example from a provider's docs may
// hold objects of any group.
func groupsDependOnEachOther(s *settings.Settings) bool {
	return hasGeneratedGoType(s) || s.Output.Examples != "" && slices.ContainsFunc(s.Providers, func(p *settings.Provider) bool { return p.Docs != nil })
}

func (r *record) rebuild(ctx context.Context, s *settings.Settings, o Options, c *cache.Cache, stale []*groupSet) *outcome {
	wanted := byResource(stale)
	o.Wanted, o.othersStand = func(name string) bool { return wanted[name] != nil }, true
	api, diags := Build(ctx, s, o)
	if diags.HasErrors() || len(api.Records) > 1 {
		return nil
	}
	loose := r.sortWarnings(diags, stale)
	if !slices.EqualFunc(loose, r.Loose, func(a, b *hcl.Diagnostic) bool { return a.Detail == b.Detail }) {
		return nil
	}
	var packages []*model.Package
	var before []cache.Key
	for _, one := range stale {
		packages, before = append(packages, one.packagesIn(api.Packages)...), append(before, one.Outward)
	}
	if r.takeKeys(s, api, stale); !slices.EqualFunc(before, stale, func(key cache.Key, one *groupSet) bool { return key == one.Outward }) {
		return nil
	}
	files, entries, err := newWriters(s, c).run(ctx, groupBatches(packages))
	if err != nil {
		return nil
	}
	for _, one := range stale {
		if one.join(entries); hcl.Diagnostics(one.Entry.Warnings).HasErrors() {
			return nil
		}
	}
	r.Loose, r.Lock = loose, cache.Entry{}
	r.Lock.Add(api.Records, c)
	return &outcome{r, api.Packages, append(files, api.Records...)}
}
