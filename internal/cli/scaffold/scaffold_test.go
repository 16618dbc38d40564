package scaffold_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/cli/scaffold"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func schemaOf(n int) string {
	var resources []fixture.Member
	for i := range n {
		resources = append(resources, fixture.Resource(fmt.Sprint("acme_thing", i)))
	}
	return fixture.Schema(resources...)
}

// start returns what starts a repository in a folder with a schema.json and more files, and the texts of its files.
func start(t *testing.T, r scaffold.Request, files fixture.Files) (*scaffold.Repository, fixture.Files) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Provider-Acme")
	fixture.Files{"schema.json": schemaOf(1)}.Write(t, dir)
	files.Write(t, dir)
	r.Config, r.Schema = filepath.Join(dir, "gen.hcl"), filepath.Join(dir, "schema.json")
	repo, err := scaffold.New(t.Context(), r)
	fixture.Must(t, err)
	texts := fixture.Files{}
	for _, f := range repo.Files {
		texts[f.Path] = string(f.Content)
	}
	return repo, texts
}

func TestANewModule(t *testing.T) {
	t.Parallel()
	repo, files := start(t, scaffold.Request{}, nil)
	fixture.Equal(t, "the files", slices.Sorted(maps.Keys(files)), strings.Fields(".github/workflows/regenerate.yml gen.hcl generate.go go.mod renovate.json"))
	fixture.Contains(t, files["go.mod"], "module example.com/provideracme\n", "\ntool github.com/kindgen/kindgen\n")
	fixture.Contains(t, files["generate.go"], "\npackage provideracme\n", "\n//go:generate go tool kindgen\n")
	fixture.Contains(t, files["gen.hcl"], "provider \"acme\" {\n  schema = \"schema.json\"\n  domain = \"acme.example.com\"\n")
	fixture.Equal(t, "the commands", repo.Commands(nil), []string{"go generate ./...", "go build ./..."})
	fixture.Equal(t, "the commands with the user's generate.go", repo.Commands([]string{"generate.go"}), []string{"go mod tidy", "go generate ./...", "go mod tidy", "go build ./..."})
}

func TestAModuleThatIsThereGetsOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	const ready = "module example.com/mine\ntool github.com/kindgen/kindgen\nrequire github.com/kindgen/kindgen v1.0.0\n"
	for _, c := range []struct {
		goMod      string
		crossplane bool
		want       string
	}{
		{ready, false, "go generate ./..."},
		{"module example.com/mine\nrequire github.com/kindgen/kindgen v1.0.0\n", false, "go mod edit -tool=github.com/kindgen/kindgen"},
		{ready, true, "go mod edit -require=github.com/crossplane/crossplane-runtime/v2@"},
	} {
		repo, files := start(t, scaffold.Request{Crossplane: c.crossplane}, fixture.Files{"go.mod": c.goMod})
		if first := repo.Commands(nil)[0]; !strings.HasPrefix(first, c.want) || files["go.mod"] != "" || c.crossplane != (files["cmd/provider/zz_generated.main.go"] != "") {
			t.Errorf("%+v starts with %q, and gets %q", c, first, slices.Sorted(maps.Keys(files)))
		}
	}
}

func TestTheConfigSuitsTheProvidersSize(t *testing.T) {
	t.Parallel()
	for resources, want := range map[int][2]bool{150: {false, false}, 151: {true, true}} {
		_, files := start(t, scaffold.Request{}, fixture.Files{"schema.json": schemaOf(resources)})
		got := [2]bool{strings.Contains(files["gen.hcl"], `groups = "first_word"`), strings.Contains(files["gen.hcl"], `clientsets = "per_group"`)}
		fixture.Equal(t, fmt.Sprintf("whether %d resources get groups, and a clientset for each", resources), got, want)
	}
}
