package cli_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

const (
	diskCRD   = "config/crd/bases/acme.example.com_disks.yaml"
	crdsAlone = "output { generators = [\"crds\"] }\n"
	inFolder  = "docs { folder = \"provider\" }"
)

var diskSchema = Schema(Resource("acme_disk", Attr("id", "string", "computed"), Attr("size", "number", "required")))

func diskPage(text string) string {
	return "---\npage_title: x\n---\n# acme_disk\n\n## Argument Reference\n\n* `size` - (Required) " + text + "\n"
}

// release commits a page to a provider's repository, and tags that.
func release(repo Project, tag, name, page string) {
	repo.T.Helper()
	repo.Write(name, page)
	repo.Tag(tag)
}

// pinTo sets the version, as if the schema had been dumped for it.
func pinTo(p Project, version, repository string) {
	p.Write("gen.hcl", Provider(fmt.Sprintf("docs { git = %q }", repository))+crdsAlone+
		fmt.Sprintf("terraform {\nrequired_providers {\nacme = { source = \"acme/acme\", version = %q }\n}\n}\n", version))
	if p.Has("gen.lock") {
		p.Write("gen.lock", regexp.MustCompile(`(?m)^(schema .*) \S+$`).ReplaceAllString(p.Read("gen.lock"), "$1 "+version))
	}
}

func TestDocsFollowThePin(t *testing.T) {
	t.Parallel()
	repo, p := Project{T: t, Dir: t.TempDir()}, New(t, "", diskSchema)
	release(repo, "v1.0.0", "website/docs/r/disk.html.markdown", diskPage("First."))
	Must(t, os.RemoveAll(repo.Path("website")))
	release(repo, "1.1.0", "docs/resources/acme_disk.md", diskPage("Second."))
	// A branch is no tag, and what follows the tag is not read.
	release(repo, "other", "docs/resources/acme_disk.md", diskPage("Unreleased."))
	Must(t, exec.Command("git", "-C", repo.Dir, "branch", "v1.2.0").Run())

	pinTo(p, "1.0.0", repo.Dir)
	p.Generate("--strict")
	Contains(t, p.Read(diskCRD), "description: First.")
	pinTo(p, "1.1.0", repo.Dir)
	if r := p.Run("check"); r.Code != 3 || !strings.Contains(r.Stderr, "Docs out of date") {
		t.Errorf("check gives %+v", r)
	}
	p.Generate("--strict")
	Contains(t, p.Read(diskCRD)+p.Read("apis/acme/v1alpha1/disk_types.go"), "description: Second.", "// Second.")
	Contains(t, p.Read("gen.lock"), "docs acme docs.json ", " 1.1.0\n")
	saved := p.Read("docs.json")

	pinTo(p, "1.2.0", repo.Dir)
	p.Refuse("Cannot fetch the docs", "has no tag v1.2.0 or 1.2.0")
	pinTo(p, "1.1.0", repo.Path("nothing"))
	p.Refuse("Cannot fetch the docs", "the repository cannot be read")

	// A file that a merge has damaged is fetched again.
	pinTo(p, "1.1.0", repo.Dir)
	for _, damaged := range []string{"<<<<<<< ours\n" + saved, saved[:len(saved)/2], ""} {
		p.Write("docs.json", damaged)
		p.Generate("--strict")
		fixture.Equal(t, "the file", p.Read("docs.json"), saved)
	}

	Must(t, os.RemoveAll(repo.Dir))
	p.Write("docs.json", "\ufeff"+strings.ReplaceAll(saved, "\n", "\r\n"))
	Must(t, os.Remove(p.Path(diskCRD)))
	if p.Generate("--strict"); p.Run("check").Code != 0 {
		t.Error("check needs the repository")
	}
	Contains(t, p.Read(diskCRD), "description: Second.")
}

func TestARepositoryWithNoDocs(t *testing.T) {
	t.Parallel()
	p := New(t, "", diskSchema)
	release(p.Sub("provider"), "v1.0.0", "README.md", "")
	pinTo(p, "1.0.0", "./provider")
	Contains(t, p.Generate(), "Warning: No docs", "Version 1.0.0 of ./provider has no pages")
	p.Generate("--strict")
}

// git sets these for a hook, from which go generate may run.
func TestFetchingLeavesTheUsersRepositoryAlone(t *testing.T) {
	repo, p := Project{T: t, Dir: t.TempDir()}, New(t, "", diskSchema)
	release(repo, "v1.0.0", "docs/resources/disk.md", diskPage("First."))
	pinTo(p, "1.0.0", repo.Dir)
	p.Commit()
	before := p.Sub(".git").Snapshot()
	for name, value := range map[string]string{"GIT_DIR": p.Path(".git"), "GIT_WORK_TREE": p.Dir, "GIT_INDEX_FILE": p.Path(".git/index")} {
		t.Setenv(name, value)
	}
	p.Generate("--strict")
	if Contains(t, p.Read(diskCRD), "First."); before.Changes(p.Sub(".git").Snapshot()) != nil {
		t.Errorf("it changed %q", before.Changes(p.Sub(".git").Snapshot()))
	}
}

func TestAFolderIsReadWhenItIsThere(t *testing.T) {
	t.Parallel()
	const page = "provider/docs/resources/disk.md"
	p := New(t, Provider(inFolder)+crdsAlone, diskSchema)
	p.Write(page, diskPage("First."))
	p.Generate("--strict")
	p.Generate("--strict")
	before := p.Snapshot()
	delete(before, page)
	for _, saved := range []string{strings.ReplaceAll(diskPage("First."), "\n", "\r\n"), "\ufeff" + diskPage("First."), utf16(t, unicode.LittleEndian, diskPage("First."))} {
		p.Write(page, saved)
		p.Generate("--strict")
		fixture.Equal(t, "what changed", fmt.Sprint(before.Changes(p.Snapshot())), "[added "+page+"]")
	}

	// Only what was saved can have this text, so the pages were not parsed again.
	p.Write("docs.json", strings.Replace(p.Read("docs.json"), "First.", "Saved.", 1))
	p.Generate("--strict")
	Contains(t, p.Read(diskCRD), "Saved.")

	p.Write(page, diskPage("Second."))
	fixture.Equal(t, "the exit code of check", p.Run("check").Code, 3)
	p.Generate("--strict")
	Contains(t, p.Read(diskCRD), "Second.")
	for _, gone := range []string{"provider/docs", "provider"} {
		Must(t, os.RemoveAll(p.Path(gone)))
		fixture.Equal(t, "the exit code of check", p.Run("check").Code, 0)
	}
}

func TestAPageThatCannotBeReadCostsAWarning(t *testing.T) {
	t.Parallel()
	p := New(t, Provider(inFolder)+crdsAlone, diskSchema)
	pages := p.Sub("provider/docs/resources")
	pages.Write("disk.md", diskPage("Fine."))
	pages.Write("latin.md", "caf\xe9")
	pages.Write("large.md", strings.Repeat("text\n", 1<<20))
	pages.Write("deep.md", strings.Repeat("> ", 5000)+"a")
	pages.Write("folder.md/a", "")
	pages.Write("empty.md", "")
	p.Write("private.md", "# a\n\nNot the provider's.")
	pages.Link("outside.md", "../../../private.md")
	warnings := p.Generate("--verbose")
	Contains(t, warnings, `latin.md" is neither UTF-8`, `large.md" holds more than 4 MiB`, `deep.md" is nested`, `folder.md" is not a file`, `outside.md" is not a file`)
	if Contains(t, p.Read(diskCRD), "Fine."); strings.Count(warnings, "Warning:") != 5 || strings.Contains(p.Read("docs.json"), "Not the") {
		t.Errorf("%s\n%s", warnings, p.Read("docs.json"))
	}
}

// randomBlocks returns members of which many are equal, and a list for a page that gives each at random one of a few texts.
func randomBlocks(rng *rand.Rand, indent, above string, texts map[string]string) (members []Member, list string) {
	add := func(name string, m func(below ...Member) Member) {
		texts[above+name] = []string{"", "One.", "Another.", "At " + above + name + "."}[rng.IntN(4)]
		list += fmt.Sprintf("%s* `%s` - %s\n", indent, name, texts[above+name])
		var below []Member
		if name != "port" {
			var more string
			below, more = randomBlocks(rng, indent+"  ", above+name+".", texts)
			list += more
		}
		members = append(members, m(below...))
	}
	add("port", func(...Member) Member { return Attr("port", "number", "optional") })
	for _, name := range []string{"in", "out", "proxy"} {
		if len(indent) < 6 && rng.IntN(2+len(indent)) < 2 {
			add(name, func(below ...Member) Member { return Block(name, "list", 0, 0, below...) })
		}
	}
	return members, list
}

func TestDescriptionsMoveNoName(t *testing.T) {
	t.Parallel()
	comments := regexp.MustCompile(`(?m)^\t*//( [^+].*)?\n`)
	for seed := range uint64(12) {
		texts := map[string]string{}
		members, list := randomBlocks(rand.New(rand.NewPCG(seed, 1)), "", "", texts)
		schema, rest := Schema(Resource("acme_gate", append(members, Attr("id", "string", "computed"))...)), crdsAlone
		if seed%2 == 0 {
			rest = "crossplane {}\noutput { generators = [\"deepcopy\", \"crds\"] }\n"
		}
		plain, p := New(t, Provider()+rest, schema), New(t, Provider(inFolder)+rest, schema)
		p.Write("provider/docs/resources/gate.md", "## Argument Reference\n\n"+list)
		plain.Generate()
		// The second run has a lock.
		for range 2 {
			Must(t, os.RemoveAll(p.Path("apis")))
			p.Generate()
			fixture.Equal(t, "the lock", regexp.MustCompile(`\ndocs .*\n`).ReplaceAllString(p.Read("gen.lock"), ""), plain.Read("gen.lock"))
			const types = "apis/acme/v1alpha1/gate_types.go"
			fixture.Equal(t, "the types", comments.ReplaceAllString(p.Read(types), ""), comments.ReplaceAllString(plain.Read(types), ""))
			k := p.Kind("acme_gate")
			for path, want := range texts {
				for _, side := range []string{"<", ">"} {
					_, s, _ := k.At(side + path)
					fixture.Equal(t, side+path, s.Description, want)
				}
				Contains(t, p.Read(types), want)
			}
		}
	}
}

func TestTheSizeRuleDropsWhatTheDocsAddFirst(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 4000)
	schema := Schema(Resource("acme_disk", Attr("size", "number", "optional"), Attr("zone", "string", "optional").Described("Of the schema.")))
	for limit, want := range map[int]int{50_000: 2, 30_000: 1, 20_000: 0} {
		p := New(t, Provider(inFolder)+fmt.Sprintf("output {\ngenerators = [\"crds\"]\nmax_crd_bytes = %d\n}\n", limit), schema)
		p.Write("provider/docs/resources/disk.md", diskPage("Start "+long))
		warned := strings.Contains(p.Generate(), "CRD shortened")
		if Contains(t, p.Read(diskCRD), "Of the schema."); strings.Count(p.Read(diskCRD), "Start") != want || warned != (want < 2) || p.Kind("acme_disk").JSONSize() > limit {
			t.Errorf("under %d bytes, it has the text %d times, and warned is %v", limit, strings.Count(p.Read(diskCRD), "Start"), warned)
		}
	}
}

func TestAnExampleFollowsAHintInAnotherGroup(t *testing.T) {
	t.Parallel()
	p := goldenCase{Project{T: t, Dir: "testdata/commands/suggest-write"}}.scratchModule()
	p.Generate()
	p.Write("gen.hcl", p.Read("gen.hcl")+"resource \"acme_net_network\" { kind = \"Fabric\" }\n")
	p.Generate()
	Contains(t, p.Read("examples/instances.db.acme.example.com.yaml"), "kind: Fabric")
}

func TestSuggestWriteKeepsTheConfigAsItWasSaved(t *testing.T) {
	t.Parallel()
	c := goldenCase{Project{T: t, Dir: "testdata/commands/suggest-write"}}
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"CRLF": crlf, "BOM": func(text string) string { return "\ufeff" + text }, "UTF-16": func(text string) string { return utf16(t, unicode.LittleEndian, crlf(text)) },
	} {
		p := c.scratchModule()
		p.Write("real.hcl", save(p.Read("gen.hcl")))
		Must(t, os.Chmod(p.Path("real.hcl"), 0o600))
		Must(t, os.Remove(p.Path("gen.hcl")))
		p.Link("gen.hcl", "real.hcl")
		p.Generate()
		for range 2 {
			p.Generate("suggest", "--write", "--immutable")
			fixture.Equal(t, name, p.Read("real.hcl"), save(c.Read("output/gen.hcl")))
		}
		if info, err := os.Stat(p.Path("real.hcl")); err != nil || info.Mode().Perm()&0o044 != 0 {
			t.Errorf("the mode has changed: %v", err)
		}
	}
}

func TestAHintThatIsCommentedOutIsNotSuggestedAgain(t *testing.T) {
	t.Parallel()
	c := goldenCase{Project{T: t, Dir: "testdata/commands/suggest-write"}}
	p := c.scratchModule()
	p.Write("gen.hcl", strings.NewReplacer(`field "engine" { enum`, `# field "engine" {enum`, `  field "port" { type = int32 }`, "").Replace(c.Read("output/gen.hcl")))
	p.Generate()
	Contains(t, p.Generate("suggest"), "kindgen: 1 hint;")
}

func TestSuggestWritesNothingThatCannotBeRead(t *testing.T) {
	t.Parallel()
	config := Provider() + crdsAlone
	for want, saved := range map[string]string{"4 MiB": config + "#" + strings.Repeat("x", 4<<20-len(config)-10), "is gzipped": fixture.Gzip(t, config)} {
		p := New(t, saved, Schema(Resource("acme_disk", Attr("port", "number", "optional"))))
		r := p.Run("suggest", "--write")
		if Contains(t, r.Stderr, "Cannot write the config", want); r.Code != 1 || p.Read("gen.hcl") != saved {
			t.Errorf("it exits with %d", r.Code)
		}
	}
}

func TestTextFromAPageStaysText(t *testing.T) {
	t.Parallel()
	schema := Schema(Resource("acme_disk", Attr("mode", "string", "optional"), Attr("tags", `["map","string"]`, "optional")))
	p := New(t, Provider(inFolder)+"output {\ngenerators = [\"crds\"]\nexamples = \"examples\"\n}\n", schema)
	p.Write("provider/docs/resources/disk.md", "# acme_disk\n\n+genclient:nonNamespaced\n\n"+
		"```\nresource \"acme_disk\" \"a\" {\n  tags = { \"a\\nkind: Secret\" = unknown(\n\"\u2028---\") }\n}\n```\n\n## Argument Reference\n\n"+
		"* `mode` - Valid values are `a%b` (see */ }) and `b`.\n* `tags` - Tags.\n\n  +kubebuilder:validation:MinProperties=9\n\n  //go:generate false\n")
	p.Generate("--strict")
	p.Generate("suggest", "--write")
	p.Generate()
	Contains(t, p.Read("gen.hcl"), "  # Valid values are `a%b` (see */ }) and `b`.\n"+`  field "mode" { enum = ["a%b", "b"] }`)
	Contains(t, p.Read("apis/acme/v1alpha1/disk_types.go"), `// \+genclient:nonNamespaced`, `// \+kubebuilder:validation:MinProperties=9`, "// //go:generate false")
	top, object, _ := strings.Cut(p.Read("examples/disks.acme.example.com.yaml"), "\n---\n")
	if Contains(t, top, "a kind: Secret"); strings.Count(top, "\n") != strings.Count(top, "\n# ") || strings.ContainsRune(top, '\u2028') || strings.Contains(object, "\nkind: Secret") {
		t.Errorf("%s\n---\n%s", top, object)
	}
}
