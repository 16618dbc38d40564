// Package provider writes a Crossplane provider: the methods of its managed resources, its command and its package.
package provider

import (
	"path"
	"slices"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

func managedKinds(packages ...*model.Package) []*model.KindVersion {
	return slices.DeleteFunc(model.Kinds(packages), func(k *model.KindVersion) bool { return k.Managed == nil })
}

// MethodJobs returns the job, if one is needed, that renders the methods of a package's managed resources.
func MethodJobs(p *model.Package, apisPath, apisImport, header string) []jobs.Job {
	data := struct {
		Package, Helper string
		Kinds           []*model.KindVersion
	}{p.Name, apisImport + "/internal/terraform", managedKinds(p)}
	if len(data.Kinds) == 0 {
		return nil
	}
	return []jobs.Job{func() (model.File, error) {
		return gofile.Execute(apisPath+"/"+p.Dir()+"/zz_generated.managed.go", header, "managed.go", data)
	}}
}

// Imports returns the file that stands in a new repository's command until the first run.
func Imports(command, header string) (model.File, error) {
	return gofile.Execute(command+"/zz_generated.main.go", header, "provider.imports.go", 0)
}

// identity is what a provider is called, and the path of its module.
type identity struct{ Name, Module string }

func identityOf(s *settings.Settings) identity {
	return identity{"provider-" + words.Lower(path.Base(s.Providers[0].Name.Value), "-"), s.Module.Path}
}

// MetadataJob returns the job that renders the metadata of the provider's package.
func MetadataJob(s *settings.Settings, header string) jobs.Job {
	return func() (model.File, error) {
		return gofile.Execute(s.Output.Package+"/crossplane.yaml", header, "crossplane.yaml", identityOf(s))
	}
}

// CommandJobs returns the jobs that render the provider's command and its package. converts says that the API has a
// conversion webhook for it to serve.
func CommandJobs(packages []*model.Package, s *settings.Settings, converts bool, top header.Header) (all []jobs.Job) {
	kinds := slices.DeleteFunc(managedKinds(packages...), func(k *model.KindVersion) bool { return k.Superseded })
	if len(kinds) == 0 {
		return nil
	}
	configs := slices.DeleteFunc(model.Kinds(packages), func(k *model.KindVersion) bool { return !k.Terraform.IsSettings() || k.IsNamespaced() })
	published := map[string][]*model.KindVersion{}
	for _, k := range model.Kinds(packages) {
		if k.ConfigOf != "" {
			published[k.Group] = append(published[k.Group], k)
		}
	}
	data := struct {
		identity
		APIs, Runtime  string
		Kinds, Configs []*model.KindVersion
		// Published holds, by group, the kinds for provider configs whose CRDs are not kindgen's own.
		Published map[string][]*model.KindVersion
		Hooks     Hooks
		Converts  bool
	}{identityOf(s), s.Module.Import(s.Output.APIs), runtimeImport(s), kinds, configs, published, FindHooks(s), converts}
	add := func(file, header, template string) {
		all = append(all, func() (model.File, error) { return gofile.Execute(file, header, template, data) })
	}
	all = append(runtimeJobs(s, data.Hooks, top.Go), func() (model.File, error) {
		return gofile.Render(s.Output.Command+"/zz_generated.main.go", top.Go, "provider.main", data)
	})
	add(s.Output.Command+"/zz_generated.kinds.go", top.Go, "provider.kinds.go")
	add(s.Output.APIs+"/internal/terraform/zz_generated.conditions.go", top.Go, "conditions.go")
	all = append(all, MetadataJob(s, top.YAML))
	if data.Hooks.New {
		add(s.Output.Command+"/configure.go", "", "configure.go")
	}
	return all
}
