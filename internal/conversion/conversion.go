// Package conversion writes the code that converts kinds to and from Terraform's values: four methods and a layout for
// each kind, and one copy of the package that interprets layouts.
package conversion

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
)

//go:embed terraform/errors.go terraform/json.go terraform/kind.go terraform/layout.go
//go:embed terraform/read.go terraform/scalar.go terraform/secrets.go terraform/write.go
var helper embed.FS

const helperDir = "/internal/terraform"

type kind struct {
	*model.Kind
	Layout string
}

// Jobs returns the jobs that render the conversions of the packages below the folder of all APIs.
func Jobs(packages []*model.Package, apisPath, apisImport, header string) []jobs.Job {
	var all []jobs.Job
	pins := map[string]bool{}
	for _, p := range packages {
		kinds := slices.DeleteFunc(slices.Clone(p.Kinds), func(k *model.Kind) bool { return k.Resource.Wire == nil })
		if len(kinds) == 0 {
			continue
		}
		for _, k := range kinds {
			if provider := k.Resource.Provider; provider.Version != "" {
				pins[fmt.Sprintf("{%q, %q}: %q", provider.Name, provider.Source, provider.Version)] = true
			}
		}
		all = append(all, func() (model.File, error) {
			data := struct {
				Package, Helper string
				Kinds           []kind
			}{Package: p.Name, Helper: apisImport + helperDir}
			for _, k := range kinds {
				data.Kinds = append(data.Kinds, kind{k, layoutOf(k.Resource)})
			}
			return gofile.Render(apisPath+"/"+p.Dir()+"/zz_generated.terraform.go", header, "terraform", data)
		})
	}
	if len(all) == 0 {
		return nil
	}

	prefix := apisPath + helperDir + "/zz_generated."
	all = append(all, func() (model.File, error) {
		return gofile.Render(prefix+"versions.go", header, "versions", slices.Sorted(maps.Keys(pins)))
	})
	sources, _ := fs.ReadDir(helper, "terraform") // it is embedded
	for _, source := range sources {
		all = append(all, func() (model.File, error) {
			text, err := helper.ReadFile("terraform/" + source.Name())
			return model.File{Path: prefix + source.Name(), Content: append([]byte(header), text...)}, err
		})
	}
	return all
}
