package pipeline

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/emit/clients"
	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// part is some files that are made again, or kept, together.
type part struct {
	clients.Part
	packages []*model.Package
	key      cache.Key
	// entry lists its files. It is set before they are made if they are on disk already.
	entry *cache.Entry
	// byFile holds, for the part with a group's types, one for the CRDs, examples and apply configurations of each file of those.
	byFile []*part

	files   []model.File
	reports []*crd.Report
}

// batch is the parts that are made at one go, and the packages that they are made from. Only a few are in memory at once.
type batch struct {
	packages []*model.Package
	parts    []*part
}

// batchOf returns the two parts of a group's folder, or with no folder those of the whole API: the clients, and the rest.
func batchOf(folder string, packages []*model.Package) batch {
	return batch{packages, []*part{{Part: clients.Part{Folder: folder}, packages: packages}, {Part: clients.Part{Folder: folder, Clients: true}, packages: packages}}}
}

func groupBatches(packages []*model.Package) (all []batch) {
	for start, i := 0, 1; start < len(packages); i++ {
		if i == len(packages) || packages[i].Folder != packages[start].Folder {
			all, start = append(all, batchOf(packages[start].Folder, packages[start:i])), i
		}
	}
	return all
}

// batchesOf returns those for all of an API.
func batchesOf(packages []*model.Package, s *settings.Settings) []batch {
	all := groupBatches(packages)
	if s.Output.PerGroup {
		return all
	}
	all = slices.Insert(all, 0, batchOf("", packages))
	if hasGeneratedGoType(s) {
		for _, b := range all[1:] {
			all[0].parts = append(all[0].parts, b.parts...)
		}
		return all[:1]
	}
	return all
}

// hasGeneratedGoType reports whether a go_type may be a generated type, so that one group's code depends on another's.
func hasGeneratedGoType(s *settings.Settings) bool {
	return slices.ContainsFunc(s.Resources, func(r *settings.Resource) bool {
		return slices.ContainsFunc(r.Fields, func(f *settings.Field) bool {
			return f.GoType != nil && strings.HasPrefix(f.GoType.Value.Import, s.Module.Import(s.Output.APIs)+"/")
		})
	})
}

// lookUp gives a part its key, and its entry if it need not be made.
func (w *writers) lookUp(p *part) {
	switch base := cache.KeyOf(w.common, p.Part); {
	case p.Clients && p.Folder == "":
		p.key = cache.KeyOf(base, clients.Outlines(p.packages))
	case p.Clients:
		p.key = cache.KeyOf(cache.KeyOf(base, expansions(w.Settings, p.Folder)), clients.Outlines(p.packages))
	case p.Folder == "":
		p.key = cache.KeyOf(base, clients.IndexOf(p.packages))
	default:
		p.key = cache.KeyOf(base, p.packages)
	}
	p.entry = w.cache.Reuse(p.key)
}

// manyKinds is the fewest in a package whose files of types are worth an entry each.
const manyKinds = 20

// filePart adds to a part the one for a file of types.
func (w *writers) filePart(of *part, p *types.Package, f *types.File, empty []string) *part {
	ofFile := &part{Part: clients.Part{Folder: of.Folder, File: clients.FileOf(p, f)}}
	if of.byFile = append(of.byFile, ofFile); w.cache != nil && len(p.Kinds) >= manyKinds {
		// An empty struct has no apply configuration, so those that hold it differ.
		ofFile.key = cache.KeyOf(cache.KeyOf(cache.KeyOf(w.common, ofFile.Part), empty), f)
		ofFile.entry = w.cache.Reuse(ofFile.key)
	}
	return ofFile
}

// emptyStructs returns the names of a package's structs that have no member.
func emptyStructs(p *types.Package) (names []string) {
	for _, f := range p.Files {
		for _, d := range f.Decls {
			if len(d.Members) == 0 {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

// uncompressedBytes is how much output a run holds as it is, which is quicker.
const uncompressedBytes = 32 << 20

// finish gives a part that was made its entry, and packs its files. Both then include those of byFile.
func (w *writers) finish(p *part) {
	if p.entry != nil {
		return
	}
	p.entry = &cache.Entry{}
	p.entry.Add(p.files, w.sums)
	for i := range p.files {
		p.files[i].Pack(w.made.Add(int64(len(p.files[i].Content))) > uncompressedBytes)
	}
	for _, r := range p.reports {
		if p.entry.Warnings = append(p.entry.Warnings, r.All...); r.Large {
			p.entry.Large++
		}
	}
	for _, ofFile := range p.byFile {
		w.finish(ofFile)
		p.entry.Join(ofFile.entry)
		p.files = append(p.files, ofFile.files...)
	}
	if p.byFile = nil; p.key != "" && !hcl.Diagnostics(p.entry.Warnings).HasErrors() {
		cache.Store(w.cache, p.key, p.entry)
	}
}

// newReport returns a report for one job to fill in.
func (p *part) newReport() *crd.Report {
	p.reports = append(p.reports, &crd.Report{})
	return p.reports[len(p.reports)-1]
}
