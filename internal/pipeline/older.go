package pipeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/hints"
	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/terraform"
)

// olderReader reads and shapes the older versions of resources from what was saved of them.
type olderReader struct {
	*settings.Settings
	Options
	hinted *hints.Hints
	// names is the lock, which gains the saved names of each version that it has none for.
	names *lock.Lock
	diags *diag.List
}

// read returns the older versions of some resources, which have had their hints.
func (o olderReader) read(resources []*model.Resource) (all []*model.Resource) {
	for _, current := range resources {
		if current.OlderVersions == nil {
			continue
		}
		current.OlderVersions.Value = slices.DeleteFunc(current.OlderVersions.Value, func(version string) bool {
			r := o.version(current, version)
			if r != nil {
				all = append(all, r)
			}
			return r == nil
		})
	}
	return all
}

// warnOfUnusedVersions reports the saved versions that no kind has.
func warnOfUnusedVersions(s *settings.Settings, packages []*model.Package, diags *diag.List) {
	unused := maps.Clone(s.Saved)
	for _, k := range model.Kinds(packages) {
		if k.Superseded {
			delete(unused, s.FindSaved(k.Resource.Name, k.Version, k.Scope))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		file := unused[name].Name
		diags.Warnf(nil, "Unused version", "No kind has the version in %s among its older_versions. If it is retired, delete that file and %s.", file, strings.TrimSuffix(file, ".json")+".hcl")
	}
}

// version returns one older version of a resource, or nil if there is none to be had.
func (o olderReader) version(current *model.Resource, version string) *model.Resource {
	at, name := &current.OlderVersions.Range, o.FindSaved(current.Name, version, current.Scope)
	saved := o.Saved[name]
	if saved == nil {
		if !o.SkipUnsaved {
			o.diags.Errorf(at, "Version not saved", "There is no %s/%s.hcl. Restore it from version control, or run kindgen promote --base REF %s, where REF is a commit at which %s was its api_version.",
				settings.VersionsFolder(o.File), name, current.Name, version)
		}
		return nil
	}
	r := new(*current)
	r.Version, r.Superseded = version, &model.Superseded{Naming: saved.Naming}
	if r.OlderVersions, r.Examples, r.Page, r.Hints, r.Columns = nil, nil, nil, nil, nil; r.NamesOnly {
		r.Body = &model.Struct{}
		return r
	}
	text, err := terraform.ReadSaved(saved, r)
	var names *lock.Lock
	if err == nil {
		names, err = lock.Parse(text)
	}
	if err != nil {
		o.diags.Errorf(at, "Cannot read the saved version", "%s %v.", saved.Name, err)
		return nil
	}
	o.hinted.ShapeOlder(r, saved.Resources)
	o.names.Adopt(naming.OlderKey(r), names)
	return r
}
