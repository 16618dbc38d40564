package output_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// linkTo returns a link from a path to a file in the root of the module.
func linkTo(name, target string) fixture.Files {
	return fixture.Files{name: "-> " + strings.Repeat("../", strings.Count(name, "/")) + target}
}

// moveBehindLink moves a file or folder to the root of the module, and leaves a link to it.
func (m *module) moveBehindLink(name, to string) {
	m.t.Helper()
	fixture.Must(m.t, os.Rename(m.Module.Abs(name), m.Module.Abs(to)))
	m.write(linkTo(name, to))
}

func TestLinksThatCannotBeFollowed(t *testing.T) {
	t.Parallel()
	outside := generated(t)
	for _, name := range []string{"gen.lock", "apis", "apis/dns/v1", zoneTypes, "client", "client/listers/dns", "config", zoneCRD} {
		for target, problem := range map[string]string{
			"nowhere": "to nothing", path.Base(name): "in a loop", outside.Module.Abs(name): "with an absolute path", "../../../../..": "to a place outside the module",
		} {
			newModule(t, fixture.Files{name: "-> " + target}).refuse(name + " is a link " + problem)
		}
	}
}

func TestLinkedFilesAreRewrittenInPlace(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"gen.lock", zoneTypes, zoneCRD} {
		m := generated(t)
		fixture.Must(t, os.Rename(m.Module.Abs(name), m.Module.Abs("real")))
		m.write(linkTo("second", "real"))
		m.write(linkTo(name, "second"))
		fixture.Equal(t, "the plan", counts(m.plan()), "0 0 10")

		m.body = "new\n"
		m.generate()
		files := m.read()
		fixture.Contains(t, files["real"], m.body)
		fixture.Equal(t, "the links", []string{files[name], files["second"]}, []string{linkTo(name, "second")[name], "-> real"})
	}
}

func TestStaleFilesBehindLinks(t *testing.T) {
	t.Parallel()
	for name, stale := range map[string]string{
		"apis": zoneTypes, "apis/dns": zoneTypes, "apis/dns/v1": zoneTypes, zoneTypes: zoneTypes,
		"client/listers": lister, "client/listers/dns": lister, "config": zoneCRD, "config/crd/bases": zoneCRD, zoneCRD: zoneCRD,
	} {
		m := generated(t)
		content := m.read()[stale]
		m.moveBehindLink(name, "real")
		m.groups = "lb"
		if m.generate(); m.has(stale) || m.has("real"+strings.TrimPrefix(stale, name)) {
			t.Errorf("with %s linked, %s stayed", name, stale)
		}

		m.write(fixture.Files{stale: content})
		fixture.Equal(t, "what is stale", m.plan().Remove, []string{stale})
		// No link is left that leads nowhere.
		m.groups = "dns lb"
		m.generate()
	}
}

func TestLinksThatLeadBackIn(t *testing.T) {
	t.Parallel()
	m := generated(t)
	m.write(fixture.Files{
		"apis/again": "-> dns", "apis/dns/up": "-> ..", "apis/root": "-> ..", "apis/client": "-> ../client", "apis/self": "-> self", "apis/gone": "-> nowhere",
		"config/crd/bases/alias.yaml": "-> dns.yaml",
	})
	before := m.read()
	fixture.Equal(t, "the plan", counts(m.generate()), "0 0 10")
	fixture.Equal(t, "the files", m.read(), before)
	m.groups = "lb"
	fixture.Equal(t, "the plan without a group", counts(m.generate()), "0 4 6")
}

func TestLinkedSchemaAndFactsAreRewrittenInPlace(t *testing.T) {
	t.Parallel()
	want := fixture.Files{"gen.hcl": "", "schema.json": "-> a", "schema.facts.json": "-> b", "a": "old", "b": "old"}
	m := newModule(t, want)
	m.Providers = []*settings.Provider{{Schema: settings.Input{Path: "schema.json"}, Go: &settings.GoProvider{Facts: settings.Input{Path: "schema.facts.json"}}}}
	plan, diags := output.NewPlan(m.Settings, []model.File{{Path: "schema.json", Content: []byte("schema")}, {Path: "schema.facts.json", Content: []byte("facts")}}, nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	fixture.Must(t, plan.Apply(t.Context()))
	want["a"], want["b"] = "schema", "facts"
	fixture.Equal(t, "the files", m.read(), want)
}

func TestWhatIsSaidOfLinksDoesNotDependOnWhatIsKept(t *testing.T) {
	t.Parallel()
	m := newModule(t, fixture.Files{"apis/dns/a.go": "", "apis/lb": "-> dns"})
	_, whole := output.NewPlan(m.Settings, []model.File{{Path: "apis/dns/a.go"}, {Path: "apis/dns/b.go"}, {Path: "apis/lb/a.go"}, {Path: "apis/lb/b.go"}}, nil)
	_, partial := output.NewPlan(m.Settings, []model.File{{Path: "apis/dns/b.go"}, {Path: "apis/lb/b.go"}}, []string{"apis/dns/a.go", "apis/lb/a.go"})
	fixture.Contains(t, whole.Error(), "apis/dns/a.go and apis/lb/a.go are one file")
	fixture.Equal(t, "the errors with some files kept", partial, whole)
}

func TestALinkedFileIsNoLinkedPackage(t *testing.T) {
	t.Parallel()
	const doc = "apis/dns/v1/doc.go"
	m := newModule(t, fixture.Files{"keep/doc.go": "", doc: "-> ../../../keep/doc.go"})
	_, diags := output.NewPlan(m.Settings, nil, []string{doc})
	fixture.Equal(t, "the number of warnings", len(diags), 0)
}
