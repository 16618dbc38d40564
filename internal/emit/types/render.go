package types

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

// Jobs returns the jobs that render a package's types, and, if asked, their registration, which needs deepcopy.
func Jobs(p *Package, register bool, header string) []jobs.Job {
	all := append(p.OpenJobs(p.Path, "", header), job(p.Path+"/doc.go", header, "doc", p))
	for _, f := range p.Files {
		all = append(all, func() (model.File, error) { return gofile.Execute(p.Path+"/"+f.Name, header, "types.go", f) })
	}
	if register {
		all = append(all, job(p.Path+registerFile, header, "register", p))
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

// SchemeJob returns the job that renders what adds every package to a scheme and, if asked, the conversions between versions.
func SchemeJob(packages []*model.Package, apisPath, apisImport string, converts bool, header string) jobs.Job {
	root := struct {
		Name     string
		Converts bool
		Packages []*Package
	}{Name: RootPackage(apisPath), Converts: converts}
	for _, p := range packages {
		root.Packages = append(root.Packages, &Package{Package: p, ImportPath: apisImport + "/" + p.Dir()})
	}
	return job(apisPath+registerFile, header, "apis", root)
}

// RootPackage returns the name of the Go package in the folder of all APIs.
func RootPackage(dir string) string {
	name := strings.NewReplacer("-", "", ".", "").Replace(path.Base(dir))
	if !token.IsIdentifier(name) || name == "main" || name == "init" || name == "_" {
		return "apis"
	}
	return name
}
