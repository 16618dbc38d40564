package configfile

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// checkImports refuses output folders between which Go's rule for internal packages forbids an import that generated
// code makes. at is the key that chose them. The resource blocks must have been read.
func (d *decoder) checkImports(at *hcl.Range) {
	out := d.s.Output
	if out.APIs == "" || out.Client == "" {
		return
	}
	check := func(what, importer string) {
		if scope, ok := d.mayImport(importer, d.s.Module.Import(out.APIs)); !ok {
			d.Errorf(at, "Types cannot be imported", "%s (%s) cannot import the types in %s: Go lets only code below %s import what is in its internal folder. Give apis another folder, such as \"apis\" or \"internal/apis\".",
				what, importer, out.APIs, scope)
		}
	}
	if slices.ContainsFunc([]settings.Generator{settings.Clientset, settings.Listers, settings.Informers, settings.ApplyConfiguration}, out.Has) {
		check("The client folder", out.Client)
	}
	if d.s.Crossplane != nil {
		check("The provider's command", out.Command)
	}
	for _, r := range d.s.Resources {
		for _, f := range r.Fields {
			if f.GoType != nil {
				d.checkGoTypeImport(f.GoType)
			}
		}
	}
}

// checkGoTypeImport refuses a go_type that the types, or their apply configurations, may not import.
func (d *decoder) checkGoTypeImport(t *model.Given[model.GoType]) {
	importers := []string{d.s.Output.APIs}
	if d.s.Output.Has(settings.ApplyConfiguration) {
		importers = append(importers, d.s.Output.Client)
	}
	for _, importer := range importers {
		// A scope below the importer may be the folder of the field's own group, which is not known yet.
		if scope, ok := d.mayImport(importer, t.Value.Import); !ok && !within(scope, d.s.Module.Import(importer)) {
			d.Errorf(&t.Range, "Type cannot be imported", "The code in %s cannot import %s: Go lets only code below %s import what is in its internal folder. Move the type to a package that is not internal.", importer, t.Value.Import, scope)
			return
		}
	}
}

// mayImport reports whether the packages in a folder of the module may import a package, and the import path that they
// must be at or below to do so. Of several elements called internal, the last one decides.
func (d *decoder) mayImport(folder, importPath string) (scope string, ok bool) {
	last := strings.LastIndex(importPath+"/", "/internal/")
	if last < 0 {
		return "", true
	}
	scope = importPath[:last]
	return scope, within(d.s.Module.Import(folder)+"/", scope)
}
