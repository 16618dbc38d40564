package gotypes

import (
	"go/token"
	"path"
	"strings"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
)

const registerFile = "/zz_generated.register.go"

func job[T any](file, header, template string, data T) jobs.Job {
	return func() (model.File, error) { return gofile.Render(file, header, template, data) }
}

// TypeJobs returns the jobs that render the packages' types.
func TypeJobs(packages []*Package, header string) []jobs.Job {
	var all []jobs.Job
	for _, p := range packages {
		all = append(all, job(p.Path+"/doc.go", header, "doc", p))
		for _, f := range p.Files {
			all = append(all, job(p.Path+"/"+f.Name, header, "types", f))
		}
		all = append(all, p.OpenJobs(p.Path, "", header)...)
	}
	return all
}

// OpenJobs returns the job, if any is needed, that renders the JSON methods of the structs that keep unknown keys. In
// dir, those have their names and a suffix.
func (p *Package) OpenJobs(dir, suffix, header string) []jobs.Job {
	data := struct {
		Package, Field string
		Types          []Decl
	}{Package: p.Name, Field: model.OpenField}
	for _, f := range p.Files {
		for _, d := range f.Decls {
			if d.Open {
				data.Types = append(data.Types, Decl{Name: d.Name + suffix, Keys: d.Keys})
			}
		}
	}
	if len(data.Types) == 0 {
		return nil
	}
	return []jobs.Job{job(dir+"/zz_generated.json.go", header, "unknown", data)}
}

// RegisterJobs returns the jobs that render what adds the kinds to a scheme, which compiles only beside deepcopy.
func RegisterJobs(packages []*Package, apisPath, header string) []jobs.Job {
	type root struct {
		Name     string
		Packages []*Package
	}
	all := []jobs.Job{job(apisPath+registerFile, header, "apis", root{packageName(apisPath), packages})}
	for _, p := range packages {
		all = append(all, job(p.Path+registerFile, header, "register", p))
	}
	return all
}

func packageName(dir string) string {
	name := strings.NewReplacer("-", "", ".", "").Replace(path.Base(dir))
	if !token.IsIdentifier(name) || name == "main" || name == "init" || name == "_" {
		return "apis"
	}
	return name
}
