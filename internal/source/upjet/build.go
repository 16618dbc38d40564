package upjet

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

var (
	assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*([:?]*)=[ \t]*([^#\n]*)`)
	variable   = regexp.MustCompile(`\$[({](\w+)[)}]`)
)

// readMakefile reads the variables that upjet's template for providers has.
func (r *Repository) readMakefile() error {
	text, err := r.read("Makefile")
	values := map[string]string{}
	for _, m := range assignment.FindAllStringSubmatch(string(text), -1) {
		if _, isSet := values[m[1]]; !isSet || m[2] != "?" {
			value := variable.ReplaceAllStringFunc(strings.TrimSpace(m[3]), func(use string) string { return values[use[2:len(use)-1]] })
			// Variables that double one another would fill the memory.
			values[m[1]] = strings.Trim(value[:min(len(value), 1000)], `"'`)
		}
	}
	r.Source, r.Version, r.Docs = values["TERRAFORM_PROVIDER_SOURCE"], strings.TrimPrefix(values["TERRAFORM_PROVIDER_VERSION"], "v"), values["TERRAFORM_PROVIDER_REPO"]
	if r.Schema = r.abs("config/schema.json"); filepath.IsLocal(values["TERRAFORM_PROVIDER_SCHEMA"]) {
		r.Schema = r.abs(values["TERRAFORM_PROVIDER_SCHEMA"])
	}
	return err
}

func (r *Repository) readGoMod() error {
	text, err := r.read("go.mod")
	if text == nil {
		return err
	}
	file, err := modfile.Parse(r.abs("go.mod"), text, nil)
	if err != nil {
		return err
	}
	r.Module = modfile.ModulePath(text)
	isProvider := func(v module.Version) bool {
		return strings.Contains(v.Path+"/", "/terraform-provider-"+path.Base(r.Source)+"/")
	}
	for _, required := range file.Require {
		if isProvider(required.Mod) && required.Mod.Version != "v"+r.Version {
			r.Linked = &Linked{Place{"go.mod", required.Syntax.Start.Line}, required.Mod.String()}
		}
	}
	for _, replaced := range file.Replace {
		if isProvider(replaced.Old) {
			r.Linked = &Linked{Place{"go.mod", replaced.Syntax.Start.Line}, replaced.New.String()}
		}
	}
	return nil
}
