package cli_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

const onlyCRDs = `output { generators = ["crds"] }` + "\n"

func diskWith(members ...Member) Member {
	return Resource("acme_disk", append(members, Attr("id", "string", "computed"))...)
}

// broken returns a repository in which the provider has changed the type of a field since the last commit.
func broken(t *testing.T, config string) Project {
	p := New(t, config, Schema(diskWith(Attr("size", "string", "optional"))))
	p.Generate()
	p.Commit()
	p.Write("schema.json", Schema(diskWith(Attr("size", "number", "optional"))))
	return p
}

func expectNothingBreaking(p Project) {
	p.T.Helper()
	if changes := p.Diff(); len(changes) > 0 && changes[0].Breaking {
		p.T.Errorf("this is breaking: %+v", changes[0])
	}
}

func TestGeneratingAfterPromoteWarnsOfNothing(t *testing.T) {
	t.Parallel()
	p := broken(t, Provider()+onlyCRDs)
	Contains(t, p.Generate(), "Breaking changes")
	p.Generate("promote", "--base=HEAD")
	if printed := p.Generate(); strings.Contains(printed, "Warning") {
		t.Error(printed)
	}
}

func TestPromoteEditsTheConfigInPlace(t *testing.T) {
	t.Parallel()
	const added = "\nresource \"acme_disk\" {\n  api_version    = \"v1alpha2\"\n  older_versions = [\"v1alpha1\"]\n}\n"
	for name, c := range map[string]struct{ before, after string }{
		"no last line end": {"# The end", "# The end\n" + added},
		"one line":         {"resource \"acme_disk\" { kind = \"Drive\" }\n", "resource \"acme_disk\" { kind = \"Drive\" }\n" + added},
		"a later pattern":  {"resource \"acme_disk\" {\n}\nresource \"*\" { api_version = \"v1alpha1\" }\n", "resource \"acme_disk\" {\n}\nresource \"*\" { api_version = \"v1alpha1\" }\n" + added},
		"comments": {
			"resource \"acme_disk\" { /* a\n b */\n\tolder_versions = [ # none yet\n\t]\n\tapi_version=\"v1alpha1\" // c\n}\n",
			"resource \"acme_disk\" { /* a\n b */\n\tolder_versions = [\"v1alpha1\" # none yet\n\t]\n\tapi_version=\"v1alpha2\" // c\n}\n",
		},
		"after a comment": {"resource \"acme_disk\" { /* a\n b */\n}\n", "resource \"acme_disk\" { /* a\n b */\n  api_version    = \"v1alpha2\"\n  older_versions = [\"v1alpha1\"]\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := broken(t, Provider()+onlyCRDs+c.before)
			p.Generate("promote", "--base=HEAD")
			fixture.Equal(t, "the config", p.Read("gen.hcl"), Provider()+onlyCRDs+c.after)
			expectNothingBreaking(p)
		})
	}
}

func TestPromoteKeepsTheEncodingAndIsSafeToRepeat(t *testing.T) {
	t.Parallel()
	utf16 := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n")) // UTF-16 has every character
		return text
	}
	config := "# Größe\n" + Provider() + onlyCRDs
	for _, encode := range []func(string) string{utf16, func(text string) string { return "\ufeff" + text }} {
		p := broken(t, encode(config))
		p.Generate("promote", "--base=HEAD", "--to=v1")
		fixture.Equal(t, "the config", p.Read("gen.hcl"), encode(config+"\nresource \"acme_disk\" {\n  api_version    = \"v1\"\n  older_versions = [\"v1alpha1\"]\n}\n"))
		p.Generate()
		before := p.Snapshot()
		Contains(t, p.Run("promote", "--base=HEAD").Stdout+p.Run("promote", "--base=HEAD", "acme_disk").Stdout, "kindgen: nothing to promote\nkindgen: nothing to promote\n")
		fixture.Equal(t, "the changes", before.Changes(p.Snapshot()), nil)
	}
}

func TestPromoteChangesNothingWhenItCannotWrite(t *testing.T) {
	t.Parallel()
	p := broken(t, fixture.Gzip(t, Provider()+onlyCRDs))
	before, r := p.Snapshot(), p.Run("promote", "--base=HEAD")
	Contains(t, r.Stderr, "Nothing was changed, because gen.hcl is gzipped")
	fixture.Equal(t, "the changes", before.Changes(p.Snapshot()), nil)
}

func TestPromoteSavesAVersionThatWasListedByHand(t *testing.T) {
	t.Parallel()
	p := broken(t, Provider()+onlyCRDs)
	config := Provider() + onlyCRDs + "resource \"acme_disk\" {\napi_version = \"v1\"\nolder_versions = [\"v1alpha1\"]\n}\n"
	p.Write("gen.hcl", config)
	p.Refuse("Version not saved")
	p.Generate("promote", "--base=HEAD")
	fixture.Equal(t, "the config", p.Read("gen.hcl"), config)
	expectNothingBreaking(p)
}

func TestPromoteSaysWhatNoVersionCanKeep(t *testing.T) {
	t.Parallel()
	for hint, reason := range map[string]string{
		`resource "acme_disk" { kind = "Drive" }`:    "acme_disk cannot be kept as it was: these changes are to the whole kind",
		`resource "acme_disk" { group = "other" }`:   "acme_disk cannot be kept as it was: these changes are to the whole kind",
		`resource "acme_disk" { scope = "Both" }`:    "the namespaced kind has moved",
		`resource "acme_disk" { plural = "drives" }`: "was disks, is drives",
	} {
		p := New(t, Provider()+onlyCRDs, Schema(diskWith()))
		p.Generate()
		p.Commit()
		p.Write("gen.hcl", Provider()+onlyCRDs+hint+"\n")
		before, r := p.Snapshot(), p.Run("promote", "--base=HEAD")
		if Contains(t, r.Stdout, reason, "nothing to promote"); r.Code != 3 || before.Changes(p.Snapshot()) != nil {
			t.Errorf("with %s, promote gives %+v", hint, r)
		}
	}
}

// filesOf returns the files of a package of the API, but for the marker that says which version is stored.
func filesOf(p Project, dir string) map[string]string {
	files := map[string]string{}
	for _, name := range p.Glob(dir + "/*_types.go") {
		files[name] = strings.Replace(p.Read(name), "// +kubebuilder:storageversion\n", "", 1)
	}
	return files
}

func TestAnOlderVersionKeepsItsShapeAndItsNames(t *testing.T) {
	t.Parallel()
	limit := Block("limit", "single", 0, 0, Block("burst", "list", 0, 0, Attr("waf_rule", "string", "optional")))
	sink := Block("sink", "single", 0, 0, Attr("mode", "string", "optional"))
	config := Provider(`docs { folder = "pages" }`) + onlyCRDs + "crossplane {}\n"
	config = strings.Replace(config, `["crds"]`, `["crds", "deepcopy"]`, 1)
	p := New(t, config+`naming { initialisms = ["WAF"] }
resource "*" {
  field "limit" { type_name = "Limit" }
}
resource "acme_disk" {
  field "sink.mode" { enum = ["a", "b"] }
  field "peer" { reference = { resource = "acme_array" } }
  field "peer" { immutable = true }
}
`, Schema(Resource("acme_array", Attr("id", "string", "computed"), limit), diskWith(limit, sink, Attr("peer", "string", "optional"), Attr("lane_12", "string", "optional"))))
	p.Write("pages/docs/resources/disk.md", "# acme_disk\n\nA disk.\n\n## Argument Reference\n\n* `peer` - The array that it is in.\n")
	p.Generate()
	p.Commit()
	want := filesOf(p, "apis/acme/v1alpha1")
	Contains(t, strings.Join(slices.Collect(maps.Values(want)), ""), "The array that it is in.", "type DiskSink struct", "WAFRule")

	// A new resource takes the name of a type that is gone, a new field that of a field, and the kind that declared Limit is dropped.
	p.Write("gen.hcl", config)
	p.Write("schema.json", Schema(diskWith(Attr("lane_1_2", "string", "optional")), Resource("acme_disk_sink", Attr("id", "string", "computed"))))
	Must(t, os.Remove(p.Path("pages/docs/resources/disk.md")))
	p.Write("pages/docs/resources/disk_sink.md", "# acme_disk_sink\n")
	p.Generate()
	Contains(t, p.Run("promote", "--base=HEAD").Stdout, "acme_disk: v1alpha1 -> v1alpha2\n", "acme_array cannot be kept", "1 breaking change left")
	for range 2 {
		p.Generate()
		got := p.Read("apis/acme/v1alpha1/disk_types.go")
		for _, file := range want {
			for line := range strings.Lines(file) {
				if !strings.Contains(strings.ToLower(line), "array") || strings.Contains(line, "ArrayBurst") && !strings.HasPrefix(line, "//") || strings.Contains(line, "that it is in") {
					Contains(t, got, line)
				}
			}
		}
		// The names are in the saved version too.
		Must(t, os.Remove(p.Path("gen.lock")))
	}
}

func TestAChangedDefaultBreaksAVersionThatIsNotStored(t *testing.T) {
	t.Parallel()
	p := broken(t, Provider()+onlyCRDs)
	p.Write("gen.hcl", p.Read("gen.hcl")+"resource \"*\" {\nfield \"size\" { default = 1 }\n}\n")
	p.Generate("promote", "--base=HEAD")
	p.Generate()
	p.Commit()
	p.Write("gen.hcl", strings.Replace(p.Read("gen.hcl"), "default = 1", "default = 2", 1))
	if changes := p.Diff(); len(changes) != 1 || changes[0].String() != "spec.forProvider.size default!" {
		t.Errorf("the changes are %+v", changes)
	}
	Contains(t, p.Run("diff", "--base=HEAD", "--format=markdown").Stdout, "\n    go tool kindgen promote --base HEAD --config ")
}
