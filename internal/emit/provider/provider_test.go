package provider_test

import (
	"go/format"
	"path"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// write returns the provider's files for a package, in a module that has some files already.
func write(t *testing.T, p *model.Package, existing fixture.Files) fixture.Files {
	t.Helper()
	s := &settings.Settings{
		Module:    settings.Module{Dir: fixture.Folder(t, existing), Path: fixture.Module},
		Providers: []*settings.Provider{{Name: model.Given[string]{Value: "corp/My_Cloud"}, Domain: p.Group}},
		Output:    settings.Output{APIs: "apis", Command: "cmd/provider", Package: "package"},
	}
	top := header.New("gen.hcl", "")
	made, err := jobs.Run(t.Context(), append(provider.MethodJobs(p, "apis", fixture.Module+"/apis", top.Go), provider.CommandJobs([]*model.Package{p}, s, false, top)...))
	fixture.Must(t, err)
	files := fixture.Files{}
	for _, f := range made {
		files[f.Path] = string(f.Content)
	}
	return files
}

// managed returns a package with a managed resource whose external name is its id.
func managed(facts model.Managed) *model.Package {
	p, k := models.Package()
	facts.NameAttribute, facts.ImportID, facts.ConfigGroup = "id", "{external_name}", p.Group
	k.Fields, k.Managed = models.Struct(models.Field("id string")), &facts
	k.Terraform = &model.Terraform{Name: "acme_disk", SchemaVersion: 3, Type: &model.TerraformType{
		Members: []model.TerraformMember{{Name: "id", TerraformType: &model.TerraformType{Form: model.String}}},
	}}
	return p
}

func TestTheExternalName(t *testing.T) {
	t.Parallel()
	for want, facts := range map[string]model.Managed{
		"NameIsSettable: false, HasID: true": {HasID: true},
		"NameIsSettable: true, HasID: false": {NameIsSettable: true},
	} {
		fixture.Contains(t, write(t, managed(facts), nil)["cmd/provider/zz_generated.kinds.go"], want)
	}
}

func TestEveryFileIsFormattedAndAllButConfigureAreGenerated(t *testing.T) {
	t.Parallel()
	const configure = "cmd/provider/configure.go"
	p := managed(model.Managed{})
	files := write(t, p, nil)
	for name, text := range files {
		if formatted, _ := format.Source([]byte(text)); path.Ext(name) == ".go" && string(formatted) != text {
			t.Errorf("gofmt changes %s", name)
		}
		fixture.Equal(t, "whether "+name+" has the header", header.Config(name, []byte(text)) == "gen.hcl", name != configure)
	}
	fixture.Contains(t, files["package/crossplane.yaml"], "name: provider-my-cloud\n")
	fixture.Contains(t, files["apis/acme/v1/zz_generated.managed.go"], "GetTerraformSchemaVersion() int {\n\treturn 3\n")
	fixture.Contains(t, files[configure], "func Customize(")

	own := fixture.Files{configure: files[configure]}
	delete(files, configure)
	fixture.Equal(t, "the files once the user has configure.go", write(t, p, own), files)
}

func TestTheCopyOfTheRuntimeImportsNothingOfKindgenOrUpjet(t *testing.T) {
	t.Parallel()
	files := write(t, managed(model.Managed{}), nil)
	for name, text := range files {
		if strings.Contains(text, "github.com/kindgen") || strings.Contains(text, "crossplane/upjet") || strings.HasSuffix(name, "_test.go") {
			t.Errorf("%s is a test, or has such an import", name)
		}
	}
	fixture.Contains(t, files["cmd/provider/internal/provider/zz_generated.external.go"], `"`+fixture.Module+`/cmd/provider/internal/provider/internal/plan"`)
	fixture.Contains(t, files["cmd/provider/internal/provider/internal/plugin/zz_generated_process_linux.go"], "Pdeathsig")
}

func TestTheHooksThatTheUserHasAreCalled(t *testing.T) {
	t.Parallel()
	const (
		upjet     = "package main\nimport \"github.com/crossplane/upjet/v2/pkg/config\"\n"
		configure = upjet + "func Configure(*config.Provider) {}\n"
		customize = "package main\nimport \"" + fixture.Module + "/cmd/provider/internal/provider\"\nfunc Customize(*provider.Options) {}\n"
	)
	for name, c := range map[string]struct {
		files fixture.Files
		want  string
	}{
		"upjet's":                   {fixture.Files{"configure.go": configure}, "provider.Upjet(Configure)"},
		"with a mark and CRLF":      {fixture.Files{"configure.go": "\ufeff" + strings.ReplaceAll(configure, "\n", "\r\n")}, "provider.Upjet(Configure)"},
		"as a variable":             {fixture.Files{"configure.go": upjet + "var Configure = func(*config.Provider) {}\n"}, "provider.Upjet(Configure)"},
		"before a syntax error":     {fixture.Files{"configure.go": configure + "func ("}, "provider.Upjet(Configure)"},
		"both":                      {fixture.Files{"configure.go": configure, "more.go": customize}, "provider.Upjet(Configure), Customize"},
		"in a file of another name": {fixture.Files{"hooks.go": customize}, "Customize"},
		"a helper called Customize": {fixture.Files{"configure.go": configure + "func Customize(int) {}\n"}, "provider.Upjet(Configure)"},
		"a helper called Configure": {fixture.Files{"configure.go": customize + "func Configure(int) {}\n"}, "Customize"},
		"a method and a test":       {fixture.Files{"configure.go": "package main\nfunc (t T) Configure() {}\n", "a_test.go": configure}, ""},
	} {
		existing := fixture.Files{}
		for file, text := range c.files {
			existing["cmd/provider/"+file] = text
		}
		files := write(t, managed(model.Managed{}), existing)
		fixture.Contains(t, files["cmd/provider/zz_generated.main.go"], "[]func(*provider.Options){"+c.want+"},")
		fixture.Equal(t, name+": the adapter is there", files["cmd/provider/internal/provider/zz_generated.upjet.go"] != "", strings.Contains(c.want, "Upjet"))
		fixture.Equal(t, name+": configure.go", files["cmd/provider/configure.go"], "")
	}
}

func TestWithNoManagedResourceThereIsNoProvider(t *testing.T) {
	t.Parallel()
	p, _ := models.Package()
	fixture.Equal(t, "the files", write(t, p, nil), fixture.Files{})
}
