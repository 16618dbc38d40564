// Package conversion writes the code that converts kinds to and from Terraform's values: four methods and some tables for
// each kind, and one copy of the package that follows the tables. It does the same for the conversion between versions.
package conversion

import (
	"embed"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/runtime"
	"github.com/kindgen/kindgen/internal/runtime/terraform"
)

const helperDir = "/internal/terraform"

// literal returns the kind's terraform.Kind as Go.
func literal(k *model.KindVersion) string {
	t := k.Terraform
	value := &terraform.Kind{Type: t.Name, Data: t.IsData(), FromUpjet: k.Managed != nil && k.Managed.FromUpjet, Provider: t.Provider.Name, Source: t.Provider.Source, Tables: Tables(k)}
	return string(appendLiteral([]byte("terraform.Kind"), reflect.ValueOf(value).Elem(), ""))
}

func terraformKinds(packages ...*model.Package) []*model.KindVersion {
	return slices.DeleteFunc(model.Kinds(packages), func(k *model.KindVersion) bool { return k.Terraform == nil })
}

// Jobs returns the job, if one is needed, that renders the conversions of a package below the folder of all APIs.
func Jobs(p *model.Package, apisPath, apisImport, header string) []jobs.Job {
	data := struct {
		Package, Helper string
		Kinds           []*model.KindVersion
		Literal         func(*model.KindVersion) string
	}{p.Name, apisImport + helperDir, terraformKinds(p), literal}
	if len(data.Kinds) == 0 {
		return nil
	}
	return []jobs.Job{func() (model.File, error) {
		return gofile.Execute(apisPath+"/"+p.Dir()+"/zz_generated.terraform.go", header, "terraform.go", data)
	}}
}

// HelperJobs returns the jobs that render the package which conversions share, if any of the packages has one.
func HelperJobs(packages []*model.Package, apisPath, header string) (all []jobs.Job) {
	kinds := terraformKinds(packages...)
	if len(kinds) == 0 {
		return nil
	}
	pins, managed := map[string]bool{}, false
	for _, k := range kinds {
		if managed = managed || k.Managed != nil; k.Terraform.Provider.Version != "" {
			p := k.Terraform.Provider
			pins[fmt.Sprintf("{%q, %q}: %q", p.Name, p.Source, p.Version)] = true
		}
	}
	prefix := apisPath + helperDir + "/zz_generated."
	all = append(all, func() (model.File, error) {
		return gofile.Render(prefix+"versions.go", header, "versions", slices.Sorted(maps.Keys(pins)))
	})
	folders := []embed.FS{runtime.Conversion}
	if managed {
		folders = append(folders, runtime.Reconciling)
	}
	for _, folder := range folders {
		sources, _ := folder.ReadDir("terraform") // it is embedded
		for _, source := range sources {
			all = append(all, func() (model.File, error) {
				text, err := folder.ReadFile("terraform/" + source.Name())
				return model.File{Path: prefix + source.Name(), Content: append([]byte(header), text...)}, err
			})
		}
	}
	return all
}
