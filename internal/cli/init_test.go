package cli_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// inRepository returns a git repository, as far as init can tell, with a module and a schema in one of its folders.
func inRepository(t *testing.T, module string) (repo, p Project) {
	repo = Project{T: t, Dir: t.TempDir()}
	repo.Write(".git", "gitdir: elsewhere\n")
	p = repo.Sub(module)
	p.Write("go.mod", "module "+Module+"\n\ngo 1.26.0\n")
	p.Write("schema.json", Schema(disk))
	return repo, p
}

func TestInitNamesTheConfigWhereverItIs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		module, config, apis string
		// want holds a text for each file, by its path in the repository.
		want map[string]string
	}{
		{".", "api/gen.hcl", "api/apis", map[string]string{
			"api/generate.go": "go tool kindgen\n", "renovate.json": `["/^api/gen\\.hcl$/"]`,
			".github/workflows/regenerate.yml": `paths: ["api/gen.hcl", "go.mod"]`,
		}},
		{"go/acme", "kinds.hcl", "apis", map[string]string{
			"go/acme/generate.go": `go tool kindgen --config "kinds.hcl"` + "\n", "renovate.json": `["/^go/acme/kinds\\.hcl$/"]`,
			".github/workflows/regenerate.yml": `paths: ["go/acme/kinds.hcl", "go/acme/go.mod"]`,
		}},
		{"!c++", "a/.config/$x [1].hcl", "apis", map[string]string{
			"!c++/generate.go": `go tool kindgen --config "a/.config/${DOLLAR}x [1].hcl"`, "renovate.json": `["/^!c\\+\\+/a/\\.config/\\$x \\[1\\]\\.hcl$/"]`,
			".github/workflows/regenerate.yml": `paths: ["\\!c\\+\\+/a/.config/$x \\[1].hcl", "\\!c\\+\\+/go.mod"]`,
		}},
		{"${{ a }}", "_gen/gen.hcl", "apis", map[string]string{
			"${{ a }}/generate.go":             `go tool kindgen --config "_gen/gen.hcl"`,
			".github/workflows/regenerate.yml": `working-directory: "${{ '${{' }} a }}"`,
		}},
	} {
		repo, p := inRepository(t, c.module)
		if r := p.Run("init", "--config", p.Path(c.config), "--schema", p.Path("schema.json")); r.Code != 0 {
			t.Fatalf("%s gives %+v", c.config, r)
		}
		for name, want := range c.want {
			Contains(t, repo.Read(name), want)
		}
		if p.Generate("--strict", "--config", p.Path(c.config)); !p.Has(c.apis + "/acme/v1alpha1") {
			t.Errorf("%s gives no %s", c.config, c.apis)
		}
	}
}

func TestInitFindsTheRepositoryThroughALink(t *testing.T) {
	t.Parallel()
	repo, p := inRepository(t, "services/acme")
	other, _ := inRepository(t, "mine")
	Must(t, os.Symlink(p.Dir, other.Path("link")))
	Contains(t, other.Sub("link").Run("init", "--schema", p.Path("schema.json")).Stdout, "wrote gen.hcl\n", "wrote ../../renovate.json\n")
	if Contains(t, repo.Read("renovate.json"), "services/acme/gen"); other.Has("renovate.json") {
		t.Error("it wrote to the repository that has only the link")
	}
}

func TestInitSaysWhatKeptFilesNeed(t *testing.T) {
	t.Parallel()
	repo, p := inRepository(t, "acme")
	for _, name := range []string{".github/renovate.json5", ".github/workflows/regenerate.yml", "acme/api/generate.go"} {
		repo.Write(name, "package mine\n")
	}
	Contains(t, p.Run("init", "--config", p.Path("api/a b.hcl"), "--schema", p.Path("schema.json"), "--crossplane").Stdout,
		`kept  api/generate.go (it needs the line //go:generate go tool kindgen --config "a b.hcl")`,
		`kept  ../.github/renovate.json5 (it needs "/^acme/api/a b\\.hcl$/" in`,
		`(it needs "acme/api/a b.hcl" among its paths, and kindgen diff --config 'api/a b.hcl')`,
		"-f api/config/crd/bases\n  go run ./api/cmd/provider\n")
	if repo.Has("renovate.json") {
		t.Error("a new renovate.json hides the user's config")
	}
}

func TestInitRefusesAConfigThatCannotWork(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"a\nb.hcl": "cannot be printed", "generate.go": "another of the files", "my api/gen.hcl": `builds no package below "my api"`,
	} {
		repo, p := inRepository(t, ".")
		before := repo.Snapshot()
		r := p.Run("init", "--config", p.Path(config), "--schema", p.Path("schema.json"), "--crossplane")
		if Contains(t, r.Stderr, want); r.Code != 1 || len(before.Changes(repo.Snapshot())) > 0 {
			t.Errorf("%q gives %+v", config, r)
		}
	}
}

func TestInitGivesEachProviderItsCategories(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a", 62)
	providers := map[string]struct {
		resources []string
		category  string
	}{
		"acme": {[]string{"acme_disk", "plain", "odd{a,b}*_thing"}, "acme"}, "acme-dns": {[]string{"acme_dns_zone"}, "acme-dns"},
		"1password": {[]string{"onepassword_item"}, "provider-1password"}, "managed": {[]string{"managed_disk"}, "provider-managed"},
		"my_cloud": {[]string{"cloud_disk"}, "my-cloud"}, long + "-b": {[]string{"long_disk"}, long},
	}
	var schemas []string
	for name, provider := range providers {
		var resources []string
		for _, resource := range provider.resources {
			resources = append(resources, fmt.Sprintf(`%q:{"block":{"attributes":{"id":{"type":"string","computed":true}}}}`, resource))
		}
		schemas = append(schemas, fmt.Sprintf(`"example.com/acme/%s":{"resource_schemas":{%s}}`, name, strings.Join(resources, ",")))
	}
	p := empty(t, `{"format_version":"1.0","provider_schemas":{`+strings.Join(schemas, ",")+"}}")
	p.Run("init", "--schema", p.Path("my schema.json"), "--crossplane")
	Contains(t, p.Read("gen.hcl"), `resource "{,data.}cloud_*" { categories = ["crossplane", "managed", "my-cloud"] }`)
	p.Write("gen.hcl", p.Read("gen.hcl")+`output { generators = ["deepcopy", "crds"] }`)
	warnings := p.Generate("--verbose")
	if Contains(t, warnings, `provider-1password = { source = "example.com/acme/1password"`); strings.Contains(warnings, " nothing\n") {
		t.Errorf("a hint matches nothing:\n%s", warnings)
	}
	var got, want []string
	for _, crd := range p.CRDs() {
		got = append(got, strings.Join(crd.Spec.Names.Categories, " "))
	}
	for _, provider := range providers {
		// These are the configs and their usages.
		want = append(want, "crossplane provider", "crossplane provider", "", "")
		want = append(want, slices.Repeat([]string{"crossplane managed " + provider.category}, len(provider.resources))...)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestInitSelectsTheDataSourcesOfAProviderWithNoResource(t *testing.T) {
	t.Parallel()
	p := empty(t, `{"format_version":"1.0","provider_schemas":{"example.com/acme/http":{"data_source_schemas":{"http":{"block":{"attributes":{"url":{"type":"string","required":true}}}}}}}}`)
	p.Run("init", "--schema", p.Path("my schema.json"), "--crossplane")
	p.Write("gen.hcl", p.Read("gen.hcl")+`output { generators = ["deepcopy", "crds"] }`)
	p.Generate()
	Contains(t, p.Read("config/crd/bases/http.example.com_httpdata.yaml"), "kind: HTTPData", "- managed")
}
