package config_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// loadAt loads a config in a folder of a new module. It returns the settings, and a line for each diagnostic.
func loadAt(t *testing.T, dir, text string) (*settings.Settings, string) {
	t.Helper()
	name := path.Join(dir, "gen.hcl")
	module := fixture.Folder(t, fixture.Files{"go.mod": "module " + fixture.Module + "\n", name: text})
	cfg, diags := config.Load(filepath.Join(module, name))
	var lines strings.Builder
	for _, d := range diags {
		if d.Subject != nil {
			fmt.Fprintf(&lines, "line %d: ", d.Subject.Start.Line)
		}
		fmt.Fprintf(&lines, "%s: %s\n", d.Summary, d.Detail)
	}
	return settings.Open(settings.Sealed(cfg)), lines.String()
}

func load(t *testing.T, text string) *settings.Settings {
	t.Helper()
	s, problems := loadAt(t, ".", text)
	if problems != "" {
		t.Fatalf("%s\n%s", text, problems)
	}
	return s
}

func refuse(t *testing.T, text string, want ...string) {
	t.Helper()
	s, problems := loadAt(t, ".", text)
	if fixture.Contains(t, problems, want...); !s.Problems.HasErrors() {
		t.Errorf("there is no error in:\n%s", problems)
	}
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	s, problems := loadAt(t, "acme", fixture.Provider())
	p := s.Providers[0]
	fixture.Equal(t, "the problems", problems, "")
	fixture.Equal(t, "the paths", []string{s.Module.Path, s.Path, s.LockPath(), p.Schema.Path}, []string{fixture.Module, "acme/gen.hcl", "acme/gen.lock", "acme/schema.json"})
	if p.Version != "v1alpha1" || p.Scope != "Namespaced" || p.GroupByFirstWord || p.Include != nil || p.Pin != nil || p.Go != nil || s.Crossplane != nil {
		t.Errorf("the provider is %+v", p)
	}
	fixture.Equal(t, "the output", s.Output, settings.Output{
		APIs: "acme/apis", Client: "acme/client", CRDs: "acme/config/crd/bases", Command: "acme/cmd/provider", Package: "acme/package", MaxCRDBytes: 1 << 20,
		Generators: []settings.Generator{"deepcopy", "clientset", "listers", "informers", "applyconfiguration", "crds"},
		Conversion: settings.Conversion{Namespace: "default", Service: "acme-webhook"},
	})
}

func TestValuesOfAFieldBlock(t *testing.T) {
	t.Parallel()
	f := load(t, fixture.Provider()+`resource "a" {
		field "b" {
			enum      = ["b", 1, "b", 1.5]
			default   = { a = [9007199254740993, true], for = "$${x}" }
			minimum   = -0.5
			list_keys = ["x", "y", "x"]
			column    = "From"
			go_type   = "k8s.io/api/core/v1.Container"
		}
	}`).Resources[0].Fields[0]
	fixture.Equal(t, "enum", f.Enum.Value, []any{"b", int64(1), 1.5})
	fixture.Equal[any](t, "default", f.Default.Value, map[string]any{"a": []any{int64(1<<53 + 1), true}, "for": "${x}"})
	fixture.Equal(t, "minimum and its line", fmt.Sprint(f.Minimum.Value, f.Minimum.Range.Start.Line), "-0.5 9")
	fixture.Equal(t, "list_keys", f.ListKeys.Value, []string{"x", "y"})
	fixture.Equal(t, "column", f.Column.Value, settings.Column{Shown: true, Name: "From"})
	fixture.Equal(t, "go_type", f.GoType.Value, model.GoType{Import: "k8s.io/api/core/v1", Name: "Container"})
	if f.Maximum != nil || f.Omit != nil {
		t.Error("a key that is not written has a value")
	}
}

func pinned(source, version string) string {
	return fmt.Sprintf("terraform {\nrequired_providers {\nlocal = { source = %q, version = %q }\n}\n}\n", source, version) + fixture.Provider()
}

func TestPins(t *testing.T) {
	t.Parallel()
	pin := load(t, pinned("example.com/Corp/Acme", "= 1.0.0-rc.1")).Providers[0].Pin
	fixture.Equal(t, "the pin", []string{pin.Name, pin.Source, pin.Version}, []string{"local", "example.com/Corp/Acme", "1.0.0-rc.1"})
	refuse(t, pinned("acme/acme", "~> 1.0"), "line 3", "one exact version")
	refuse(t, pinned(`acme/a"`, "1.0.0"), "line 3", "Write a provider's source")
}

func TestTheFactsFileLiesBesideTheSchema(t *testing.T) {
	t.Parallel()
	for schema, want := range map[string]string{"schema.json": "schema.facts.json", "in/a.json.gz": "in/a.facts.json.gz", "a": "a.facts.json"} {
		p := load(t, strings.Replace(fixture.Provider(`go_provider = "example.com/sdk.Provider"`), "schema.json", schema, 1)).Providers[0].Go
		fixture.Equal(t, "the facts of "+schema, fmt.Sprint(p.Facts.Path, p.Wanted), want+"[integers sensitive conflicts]")
	}
}

func TestConfigsThatWouldNeverBeRead(t *testing.T) {
	t.Parallel()
	for want, text := range map[string]string{
		"Not a plain value": fixture.Provider(`include = [for a in ["x"] : a]`),
		"save it as UTF-8":  "# Gr\xf6\xdfe\n" + fixture.Provider(),
		"Nested too deeply": fixture.Provider("include = " + strings.Repeat("[", 100_000)),
		"no operators":      fixture.Provider("include = " + strings.Repeat("-", 100_000) + "1"),
		"more than 4 MiB":   fixture.Provider() + strings.Repeat("#", 4<<20),
	} {
		refuse(t, text, want)
	}
}

func TestHeredocs(t *testing.T) {
	t.Parallel()
	text := func(start, end, newline string) string {
		return strings.ReplaceAll(fixture.Provider()+"resource \"a\" {\nfield \"b\" {\ndescription = "+start+"\nIn GiB.\n"+end+"\n}\n}\n", "\n", newline)
	}
	for _, newline := range []string{"\n", "\r\n"} {
		for _, start := range []string{"<<EOT", "<<-EOT"} {
			for _, end := range []string{"EOT", "EOT ", "\tEOT\t"} {
				fixture.Equal(t, "the description", load(t, text(start, end, newline)).Resources[0].Fields[0].Description.Value, "In GiB.\n")
			}
			for _, space := range []string{" ", "\t", " \t ", "\u00a0"} {
				refuse(t, text(start+space, "EOT", newline), "line 7", fmt.Sprintf("white space after %s (%+q)", start, space))
			}
			refuse(t, text(start+" # why", "EOT", newline), "must end after "+start)
			refuse(t, text(strings.Replace(start, "EOT", " EOT", 1), "EOT", newline), "Write "+start+", with no space")
			for _, end := range []string{"EOT }", "EOT # why", "eot", ""} {
				refuse(t, text(start, end, newline), "line 7", "Write EOT on a line of its own")
			}
		}
	}
}

func TestInternalFolders(t *testing.T) {
	t.Parallel()
	const typesOnly = `generators = ["deepcopy", "crds"]`
	for _, c := range []struct{ dir, apis, client, more, refused string }{
		{apis: "pkg/internal/apis", client: "client", refused: "The client folder (client) cannot import"},
		{apis: "pkg/internal", client: "pkgs/client", refused: "The client folder (pkgs/client) cannot import"},
		{apis: "internal/a/internal/apis", client: "internal/client", refused: "below example.com/demo/internal/a import"},
		{dir: "pkg/internal", apis: "apis", client: "../../client", refused: "The client folder (client) cannot import"},
		{apis: "pkg/internal/apis", client: "pkg/client", more: "}\ncrossplane {", refused: "The provider's command (cmd/provider) cannot import"},
		{apis: "pkg/internal/apis", client: "client", more: typesOnly},
		{apis: "pkg/internal/apis", client: "pkg/client"},
		{apis: "internal/apis", client: "a/internal/client", more: "}\ncrossplane {"},
		{apis: "pkg/internals/apis", client: "client"},
		{apis: "cmd/provider/internal/apis", client: "client", more: typesOnly + "\n}\ncrossplane {"},
		{dir: "pkg/internal", apis: "apis", client: "client", more: "}\ncrossplane {"},
	} {
		_, problems := loadAt(t, c.dir, fixture.Provider()+fmt.Sprintf("output {\napis = %q\nclient = %q\n%s\n}\n", c.apis, c.client, c.more))
		if c.refused == "" {
			fixture.Equal(t, fmt.Sprintf("the problems of %+v", c), problems, "")
		} else {
			fixture.Contains(t, problems, "line 6: Types cannot be imported", c.refused)
		}
	}
}

func TestInternalGoType(t *testing.T) {
	t.Parallel()
	text := func(pkg, output string) string {
		return fixture.Provider() + fmt.Sprintf("resource \"a\" {\nfield \"b\" { go_type = \"%s/%s.Size\" }\n}\noutput { %s }", fixture.Module, pkg, output)
	}
	refuse(t, text("pkg/internal/units", ""), "line 6", "The code in apis cannot import")
	refuse(t, text("apis/internal/units", ""), "line 6", "The code in client cannot import")
	load(t, text("apis/internal/units", `generators = ["deepcopy", "clientset"]`))
	load(t, text("internal/units", ""))
}

// The working directory is the whole process's, so this test runs alone.
func TestWorkingDirectoryThatIsGone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds the parent of a folder that is gone")
	}
	gone := filepath.Join(fixture.Folder(t, fixture.Files{"gen.hcl": "", "gone/file": ""}), "gone")
	t.Chdir(gone)
	fixture.Must(t, os.RemoveAll(gone))
	if _, diags := config.Load("../gen.hcl"); !diags.HasErrors() || diags[0].Summary != "Cannot find the config's folder" {
		t.Errorf("got %v", diags)
	}
}
