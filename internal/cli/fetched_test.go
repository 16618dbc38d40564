package cli_test

import (
	"archive/tar"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func pumpWith(members ...string) string {
	spec := ObjectOf(map[string]Props{})
	for _, name := range members {
		spec.Properties[name] = Props{Type: "string"}
	}
	return CRDOf("Pump", spec)
}

const templatedCRD = "{{- if .Values.crds.install }}\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n{{- end }}\n"

func TestCRDsFollowTheTag(t *testing.T) {
	t.Parallel()
	operator, p := Project{T: t, Dir: t.TempDir()}.Sub("pump-operator"), NewModule(t)
	operator.Write("config/crd/pump.yaml", pumpWith("size", "speed"))
	operator.Write("config/crd/kustomization.yaml", "resources: [pump.yaml]\n")
	operator.Write("config/crd/valve.yaml", "\ufeff---\r\n"+strings.ReplaceAll(CRDOf("Valve", ObjectOf(nil)), "\n", "\r\n"))
	operator.Write("test/others.yaml", CRDOf("A", ObjectOf(nil))+CRDOf("B", ObjectOf(nil))+CRDOf("C", ObjectOf(nil)))
	operator.Tag("v1.0.0")
	operator.Write("config/crd/pump.yaml", pumpWith("size"))
	operator.Write("config/crd/dam.yaml", CRDOf("Dam", ObjectOf(nil)))
	operator.Tag("operator/v1.1.0")

	Contains(t, p.Run("init", "--crds", operator.Dir+"@v1.0.0").Stderr, `takes the CRDs in "config/crd" (2)`, `"test" (3)`)
	config := p.Read("gen.hcl")
	Contains(t, config, `crds "pump-operator"`, `["config/crd/*.yaml"]`, "known_types = true", `= "group"`)
	stale := func(why string) {
		t.Helper()
		r := p.Run("check")
		fixture.Equal(t, "the exit code of check", r.Code, 3)
		Contains(t, r.Stderr, why)
	}
	stale("crds/pump-operator.yaml does not exist")
	p.Generate("--strict")
	fixture.Equal(t, "the number of kinds", len(p.Kinds()), 2)
	Contains(t, p.Read("gen.lock"), "\ncrds pump-operator crds/pump-operator.yaml ", " v1.0.0\n")
	p.Commit()

	// With the saved file, the repository is not needed, and the output is the same.
	Must(t, os.Rename(operator.Dir, operator.Dir+"-away"))
	fetched := p.Snapshot().Output()
	Must(t, errors.Join(os.RemoveAll(p.Path("apis")), os.RemoveAll(p.Path("config"))))
	p.Generate("--strict")
	fixture.Equal(t, "what a run from the saved file changes", fetched.Changes(p.Snapshot().Output()), nil)
	p.Write("gen.hcl", strings.Replace(config, "v1.0.0", "operator/v1.1.0", 1))
	stale("does not hold these files of")
	p.Refuse("Cannot fetch the CRDs", "the repository cannot be read")
	Must(t, os.Rename(operator.Dir+"-away", operator.Dir))

	p.Generate()
	fixture.Equal(t, "the operator's changes", fmt.Sprint(p.Diff()), "[spec.speed removed!  added]")
	fixture.Equal(t, "the exit code of check", p.Run("check").Code, 0)

	p.Write("gen.hcl", strings.Replace(p.Read("gen.hcl"), "config/crd/*.yaml", "config/crd/dam.yaml", 1))
	stale("does not hold these files of")
	p.Generate()
	fixture.Equal(t, "the number of kinds", len(p.Kinds()), 1)
}

func TestARepositoryThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	operator, outside := Project{T: t, Dir: t.TempDir()}, Project{T: t, Dir: t.TempDir()}
	outside.Write("pump.yaml", pumpWith("size"))
	operator.Link("crds/pump.yaml", outside.Path("pump.yaml"))
	operator.Tag("v1")
	operator.Write("chart/Chart.yaml", "name: pump\n")
	operator.Write("chart/templates/crd.yaml", templatedCRD)
	operator.Tag("v2")
	for argument, want := range map[string]string{
		operator.Dir + "@v1": "has no CRD", operator.Dir + "@v2": "helm template chart --include-crds --set crds.install=true", operator.Dir + "@v3": "has no tag v3",
		"https://git.example.com/pump": "takes a repository with its tag", "ssh://git@git.example.com/pump": "with its tag", "git@git.example.com:pump": "with its tag",
	} {
		Contains(t, NewModule(t).Run("init", "--crds", argument).Stderr, want)
	}
	New(t, fmt.Sprintf("crds \"a\" {\ngit = %q\nversion = \"v1\"\nfiles = [\"crds/pump.yaml\"]\n}", operator.Dir), "").Refuse("crds/pump.yaml is a link that leads out of the repository")
}

func TestCRDsTooLargeToSave(t *testing.T) {
	t.Parallel()
	operator := Project{T: t, Dir: t.TempDir()}
	for _, name := range []string{"A", "B"} {
		operator.Write(name+".json", fixture.Gzip(t, strings.Replace(CRDOf(name, ObjectOf(nil)), "{", "{"+strings.Repeat(" ", 33<<20), 1)))
	}
	operator.Tag("v1")
	New(t, fmt.Sprintf("crds \"a\" {\ngit = %q\nversion = \"v1\"\nfiles = [\".\"]\n}", operator.Dir), "").Refuse("Cannot save the CRDs", "64 MiB")
}

func archive(t *testing.T, top string, files fixture.Files) string {
	var text strings.Builder
	w := tar.NewWriter(&text)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		Must(t, w.WriteHeader(&tar.Header{Name: top + "/" + name, Size: int64(len(files[name])), Mode: 0o600}))
		_, err := w.Write([]byte(files[name]))
		Must(t, err)
	}
	Must(t, w.Close())
	return fixture.Gzip(t, text.String())
}

func TestCharts(t *testing.T) {
	t.Parallel()
	chart := fixture.Files{
		"Chart.yaml": "name: pump\n", "values.yaml": "crds: {install: true}\n", "crds/pump.yaml": pumpWith("size"),
		"templates/deployment.yaml": "{{ include \"pump.deployment\" . }}\n", "templates/policy.yaml": "name: {{ .Release.Name }}\nspec:\n  target:\n    kind: CustomResourceDefinition\n",
		"templates/plain.yaml":   CRDOf("Dam", ObjectOf(nil)),
		"charts/valve-1.0.0.tgz": archive(t, "valve", fixture.Files{"Chart.yaml": "name: valve\n", "crds/valve.yaml": CRDOf("Valve", ObjectOf(nil))}),
	}
	for _, name := range []string{"chart", "pump-1.0.0.tgz"} {
		project := func(files fixture.Files) Project {
			p := New(t, fmt.Sprintf("crds \"a\" { files = [%q] }\noutput { generators = [\"crds\"] }", name), "")
			files.Write(t, p.Path("chart"))
			p.Write("pump-1.0.0.tgz", archive(t, "pump", files))
			return p
		}
		p := project(chart)
		p.Generate("--strict")
		fixture.Equal(t, "the number of kinds in "+name, len(p.Kinds()), 3)

		templated := maps.Clone(chart)
		templated["templates/a.yaml"], templated["templates/b.yaml"] = templatedCRD, templatedCRD
		stderr := project(templated).Run().Stderr
		fixture.Equal(t, "the number of commands in "+stderr, strings.Count(stderr, "\nhelm template "+name+" --include-crds --set crds.install=true > crds.yaml\n"), 1)
	}
}

func TestBadArchives(t *testing.T) {
	t.Parallel()
	whole := archive(t, "a", fixture.Files{"crds/pump.yaml": pumpWith("size")})
	nested := whole
	for range 5 {
		nested = archive(t, "a", fixture.Files{"charts/a.tgz": nested})
	}
	var huge strings.Builder
	Must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a/huge", Size: 1 << 40}))
	for want, content := range map[string]string{
		"is not a gzipped tar file": pumpWith("size"), "is not a whole tar file": fixture.Gzip(t, pumpWith("size")), "a.tgz ": whole[:len(whole)/2],
		"more than 4 archives deep": nested, "more than 256 MiB": fixture.Gzip(t, huge.String()),
		`holds "a/crds/x.yaml", which has a fault on line 2`: archive(t, "a", fixture.Files{"crds/x.yaml": "kind: CustomResourceDefinition\n\tspec: 1\n"}),
	} {
		p := New(t, `crds "a" { files = ["a.tgz"] }`, "")
		p.Write("a.tgz", content)
		p.Refuse("Cannot read the CRDs", want)
	}
}
