package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/layout"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/clients"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// record is what the cache keeps of the last run with some inputs, so that the next can leave out the groups that an edit of
// their hints does not reach.
type record struct {
	// Config stands for the text of the config.
	Config cache.Key
	Kinds  int
	Sets   []*groupSet
	// Rest holds the files that belong to no group, but for the Lock.
	Rest, Lock cache.Entry
	// Loose holds the warnings of Build that are not about one group set.
	Loose cache.Warnings
}

// groupSet is the groups that have resources in common: one, or the two of both scopes.
type groupSet struct {
	Folders, Resources []string
	// Hints stands for the blocks that name its resources, and Outward for all that the rest of the run takes from it.
	Hints, Outward cache.Key
	// Built holds the warnings of Build about it, and Entry its files and the warnings of Render.
	Built cache.Warnings
	Entry cache.Entry
}

func groupSetsOf(packages []*model.Package) (all []*groupSet) {
	byFolder, byResource := map[string]*groupSet{}, map[string]*groupSet{}
	for _, p := range packages {
		own := byFolder[p.Folder]
		if own == nil {
			own = &groupSet{Folders: []string{p.Folder}}
			all, byFolder[p.Folder] = append(all, own), own
		}
		for _, k := range p.Kinds {
			other := cmp.Or(byResource[k.Resource.Name], &groupSet{Resources: []string{k.Resource.Name}})
			if other == own {
				continue
			}
			for _, folder := range other.Folders {
				byFolder[folder] = own
			}
			for _, name := range other.Resources {
				byResource[name] = own
			}
			own.Folders, own.Resources, other.Folders = append(own.Folders, other.Folders...), append(own.Resources, other.Resources...), nil
		}
	}
	return slices.DeleteFunc(all, func(c *groupSet) bool { return c.Folders == nil })
}

func byResource(sets []*groupSet) map[string]*groupSet {
	all := map[string]*groupSet{}
	for _, c := range sets {
		for _, name := range c.Resources {
			all[name] = c
		}
	}
	return all
}

// join gives a group set the entries of its folders.
func (c *groupSet) join(entries map[string]*cache.Entry) {
	c.Entry = cache.Entry{}
	for _, folder := range c.Folders {
		c.Entry.Join(entries[folder])
	}
}

func (c *groupSet) packagesIn(all []*model.Package) []*model.Package {
	return slices.DeleteFunc(slices.Clone(all), func(p *model.Package) bool { return !slices.Contains(c.Folders, p.Folder) })
}

// sortWarnings gives some group sets the warnings of Build about them, and returns those that are about none of the record's.
func (r *record) sortWarnings(diags hcl.Diagnostics, built []*groupSet) (loose cache.Warnings) {
	for _, c := range built {
		c.Built = nil
	}
	owners := byResource(r.Sets)
	for _, d := range diags {
		if c := owners[diag.About(d)]; c == nil {
			loose = append(loose, d)
		} else if slices.Contains(built, c) {
			c.Built = append(c.Built, d)
		}
	}
	return loose
}

func (r *record) entries() []*cache.Entry {
	var all []*cache.Entry
	for _, c := range r.Sets {
		all = append(all, &c.Entry)
	}
	return append(all, &r.Rest, &r.Lock)
}

// warnings returns all of a run's, in an order that does not depend on which group sets it built.
func (r *record) warnings() hcl.Diagnostics {
	all := slices.Clone(r.Loose)
	for _, c := range r.Sets {
		all = append(all, c.Built...)
	}
	for _, e := range r.entries() {
		all = append(all, e.Warnings...)
	}
	return hcl.Diagnostics(all)
}

// lasting returns the record without the warnings that the next run would not give.
func (r *record) lasting() *record {
	next := *r
	next.Loose, next.Sets = cache.Warnings(diag.Lasting(hcl.Diagnostics(r.Loose))), nil
	for _, c := range r.Sets {
		own := *c
		own.Built, next.Sets = cache.Warnings(diag.Lasting(hcl.Diagnostics(c.Built))), append(next.Sets, &own)
	}
	return &next
}

// hintKeys returns the Hints of each group set. ok is false if a block names a resource that none has.
func (r *record) hintKeys(s *settings.Settings) (keys map[*groupSet]cache.Key, ok bool) {
	keys, ok = map[*groupSet]cache.Key{}, true
	owners, patterns := byResource(r.Sets), 0
	for _, block := range s.Resources {
		if c := owners[block.Label.Text]; block.Label.IsGlob() {
			patterns++
		} else if ok = ok && c != nil; c != nil {
			// Of two blocks the later wins, so its place among the patterns counts.
			keys[c] = cache.KeyOf(cache.KeyOf(keys[c], patterns), block)
		}
	}
	return keys, ok
}

// outward is what other groups, the files about the whole API, and the check for unused hints take from a group set.
type outward struct {
	Outlines []*model.Package
	Index    clients.Index
	Kinds    []outwardKind
	// Targets holds where the references to its resources lead.
	Targets     [][]model.ReferenceTarget
	PatternUses []hints.Use
}

type outwardKind struct {
	Managed    *model.Managed
	References []model.ResolvedReference
}

// takeKeys sets the Hints and Outward of some group sets that have been built.
func (r *record) takeKeys(s *settings.Settings, api API, built []*groupSet) {
	keys, _ := r.hintKeys(s)
	references := map[string][]model.Reference{}
	for _, hint := range referenceHints(s) {
		references[hint.Resource] = append(references[hint.Resource], hint.Reference)
	}
	for _, c := range built {
		packages, uses := c.packagesIn(api.Packages), map[hints.Use]bool{}
		out := outward{Outlines: clients.Outlines(packages)}
		if !s.Output.PerGroup && s.Output.Has(settings.ApplyConfiguration) {
			out.Index = clients.IndexOf(packages)
		}
		var managed []*model.KindVersion
		for _, k := range model.Kinds(packages) {
			if out.Kinds = append(out.Kinds, outwardKind{k.Managed, withoutPaths(k.References)}); k.Managed != nil {
				managed = append(managed, k)
			}
		}
		byScope := model.ByScope(managed)
		for _, name := range c.Resources {
			maps.Copy(uses, api.patternUses[name])
			for _, hint := range references[name] {
				out.Targets = append(out.Targets, layout.Follow(hint, byScope))
			}
		}
		out.PatternUses = slices.SortedFunc(maps.Keys(uses), func(a, b hints.Use) int { return cmp.Or(a.Block-b.Block, a.Offset-b.Offset) })
		c.Hints, c.Outward = keys[c], cache.KeyOf("", out)
	}
}

// withoutPaths leaves out where in its targets each reference reads, which is known only if they were built, and is theirs to tell.
func withoutPaths(all []model.ResolvedReference) []model.ResolvedReference {
	all = slices.Clone(all)
	for i := range all {
		all[i].Targets = slices.Clone(all[i].Targets)
		for j := range all[i].Targets {
			all[i].Targets[j].From = nil
		}
	}
	return all
}
