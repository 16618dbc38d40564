package conversion

import (
	"bytes"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/runtime"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/version"
)

const versioningDir = "/internal/versioning"

// isConverted reports whether a version is the one that stands for a kind with several.
func isConverted(k *model.KindVersion) bool { return k.Pairing != nil && !k.Superseded }

// HasWebhook reports whether an API gets the conversion between versions. With a conversion block it does even when no kind
// has several, so that the program which serves the webhook compiles before the first is promoted and after the last is retired.
func HasWebhook(packages []*model.Package, out settings.Output) bool {
	return out.Conversion.Written && len(terraformKinds(packages...)) > 0 || slices.ContainsFunc(model.Kinds(packages), isConverted)
}

// WebhookJobs returns the jobs that render the handler of the webhook, and copy the package that it runs on.
func WebhookJobs(packages []*model.Package, s *settings.Settings, header string) (all []jobs.Job) {
	apis := s.Module.Import(s.Output.APIs)
	data := struct {
		Package, Helper string
		Groups          []string
	}{Package: types.RootPackage(s.Output.APIs), Helper: apis + versioningDir}
	for _, p := range packages {
		if slices.ContainsFunc(p.Kinds, isConverted) && !slices.Contains(data.Groups, p.GroupGoName()) {
			data.Groups = append(data.Groups, p.GroupGoName())
		}
	}
	all = append(all, func() (model.File, error) {
		return gofile.Render(s.Output.APIs+"/zz_generated.conversion.go", header, "conversion", data)
	})
	sources, _ := fs.Glob(runtime.Versioning, "*/*.go") // the pattern is valid
	for _, source := range sources {
		all = append(all, func() (model.File, error) {
			text, err := runtime.Versioning.ReadFile(source)
			text = bytes.ReplaceAll(text, []byte(strconv.Quote(version.Module+"/internal/runtime/terraform")), []byte(strconv.Quote(apis+helperDir)))
			return model.File{Path: path.Join(s.Output.APIs, "internal", path.Dir(source), "zz_generated."+path.Base(source)), Content: append([]byte(header), text...)}, err
		})
	}
	return all
}

// VersionJobs returns the job, if one is needed, that renders the tables for the kinds of one group that have several versions.
func VersionJobs(group []*model.Package, s *settings.Settings, header string) []jobs.Job {
	kinds := slices.DeleteFunc(model.Kinds(group), func(k *model.KindVersion) bool { return !isConverted(k) })
	if len(kinds) == 0 {
		return nil
	}
	apis := s.Module.Import(s.Output.APIs)
	data := struct {
		Package, Helper, Group string
		// Imports holds the path of each package, and Packages its name, by its version.
		Imports, Packages map[string]string
		Kinds             []*model.KindVersion
		Tables            func(*model.KindVersion) string
	}{types.RootPackage(s.Output.APIs), apis + versioningDir, group[0].GroupGoName(), map[string]string{}, map[string]string{}, kinds, func(k *model.KindVersion) string {
		return string(appendLiteral(nil, reflect.ValueOf(VersionTables(k.Kind)), "\t\t"))
	}}
	for _, p := range group {
		if slices.ContainsFunc(p.Kinds, func(k *model.KindVersion) bool { return k.Pairing != nil }) {
			data.Imports[p.Version], data.Packages[p.Version] = apis+"/"+p.Dir(), p.Name
		}
	}
	return []jobs.Job{func() (model.File, error) {
		return gofile.Render(s.Output.APIs+"/zz_generated.conversion."+group[0].Folder+".go", header, "conversion.group", data)
	}}
}
