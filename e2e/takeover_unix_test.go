//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// upjetRelease is the last release whose providers ran on upjet and tofu.
const upjetRelease = "16ff90a"

const upjetHook = `package main

import (
	"context"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"

	lab "example.com/provider-lab/apis/lab/v1alpha1"
	configs "example.com/provider-lab/apis/lab/v1beta1"
)

var _, _ = configs.ProviderConfig{Spec: configs.ProviderConfigSpec{Credentials: &configs.ProviderConfigCredentials{
	Source: new(configs.ProviderConfigSourceNone), SecretRef: &configs.ProviderConfigSecretRef{Key: "a", Name: "b", Namespace: new("c")},
}}}, configs.ClusterProviderConfig{Spec: configs.ClusterProviderConfigSpec{Credentials: &configs.ClusterProviderConfigCredentials{
	Source: new(configs.ClusterProviderConfigSourceSecret), SecretRef: &configs.ClusterProviderConfigSecretRef{Key: "a", Name: "b", Namespace: "c"},
}}}

var _ resource.Terraformed = &lab.Thing{}

// These are the methods of what Terraform returns.
var _ interface {
	Body(get func(namespace, name string) (map[string][]byte, error), hide func(string) string) (map[string]any, []string, error)
	State(get func(namespace, name string) (map[string][]byte, error), details map[string][]byte) (map[string]any, error)
	Details(state map[string]any) map[string][]byte
} = (&lab.Thing{}).Terraform()

func Configure(p *config.Provider) {
	delete(p.Resources, "lab_shape")
	p.AddResourceConfigurator("lab_legacy", func(r *config.Resource) {
		r.ExternalName = config.NameAsIdentifier
		r.OperationTimeouts.Create = 7 * time.Minute
	})
	p.AddResourceConfigurator("lab_thing", func(r *config.Resource) {
		r.ExternalName.GetExternalNameFn = func(state map[string]any) (string, error) { return "things/" + state["id"].(string), nil }
		r.ExternalName.GetIDFn = func(_ context.Context, name string, _, _ map[string]any) (string, error) { return name[min(len(name), len("things/")):], nil }
		r.ExternalName.GetImportIDFn = r.ExternalName.GetIDFn
		r.Sensitive.AdditionalConnectionDetailsFn = func(state map[string]any) (map[string][]byte, error) {
			return map[string][]byte{"url": []byte("https://" + state["name"].(string))}, nil
		}
	})
}
`

// withOurIndirectVersions returns a copy of a module's go.mod, in which the libraries that it does not import itself have
// kindgen's versions. With any others below them, client-go and Crossplane take minutes to compile again.
func withOurIndirectVersions(p Project) string {
	p.T.Helper()
	here := checkout(p.T, "..")
	ours, err := modfile.Parse("go.mod", []byte(here.Read("go.mod")), nil)
	Must(p.T, err)
	theirs, err := modfile.Parse("go.mod", []byte(p.Read("go.mod")), nil)
	Must(p.T, err)
	for _, our := range ours.Require {
		if slices.ContainsFunc(theirs.Require, func(r *modfile.Require) bool { return r.Indirect && r.Mod.Path == our.Mod.Path }) {
			Must(p.T, theirs.AddRequire(our.Mod.Path, our.Mod.Version))
		}
	}
	text, err := theirs.Format()
	Must(p.T, err)
	p.Write("ours.mod", string(text))
	p.Write("ours.sum", p.Read("go.sum")+here.Read("go.sum"))
	return "ours.mod"
}

// TestTakingOverFromUpjet makes a repository with that release and runs its provider. It then raises kindgen as a user would.
func TestTakingOverFromUpjet(t *testing.T) {
	t.Parallel()
	root := checkout(t, "..")
	if command(root, "git", "cat-file", "-e", upjetRelease).Run() != nil {
		Skip(t, "this test needs the commit %s, which this checkout does not have", upjetRelease)
	}
	l, old := newLab(t), stableFolderFor(t, upjetRelease)
	built := l.Project
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, built.Path("mirror")))
	run(root, "sh", "-c", `git archive "$0" | tar -xC "$1"`, upjetRelease, old.Dir)
	run(old, usersGoFlags(), "go", "build", "-o", "kindgen", ".")
	l.Project = stableFolder(t)
	runAsUser(l.Project, old.Path("kindgen")+" init --provider example.com/lab/lab@1.0.0 --crossplane --module example.com/provider-lab")
	l.Write("gen.hcl", provider("lab", "schema.json", "lab")+labHints)
	// That release crashes on crossplane {} with its cache on.
	runAsUser(l.Project, "KINDGEN_CACHE=off go generate ./...")
	l.Write("cmd/provider/configure.go", upjetHook)
	build := func(modFile string) (flags []string) {
		run(l.Project, "go", "build", "-modfile", modFile, "./cmd/provider")
		return regexp.MustCompile(`(?m)^  -.*`).FindAllString(run(l.Project, "./provider", "--help"), -1)
	}
	runAsUser(l.Project, "go mod tidy")
	oldFlags := build(withOurIndirectVersions(l.Project))
	l.install("config/crd/bases")
	const script = "exec ./provider --debug --poll=1m --timeout=5m --sync=2h --max-reconcile-rate=20 --enable-management-policies --terraform=tofu"
	l.start(script)

	input := l.secretNamed(t, "input").create("stringData: {password: first-password}")
	l.cloud.Write("watched.json", `{"id":"watched","name":"watched"}`)
	thing := l.object(t, "Thing", "thing").make("note: text, zone: a, rules: [{port: 80}]", "writeConnectionSecretToRef: {name: thing}")
	vault := l.object(t, "Vault", "vault").make("passwordSecretRef: {name: input, key: password}", "writeConnectionSecretToRef: {name: vault}")
	bare := l.object(t, "Vault", "bare").make("")
	legacy := l.object(t, "Legacy", "legacy").make("heap: [{key: a}], passwordSecretRef: {name: input, key: password}")
	watched := l.object(t, "Thing", "watched").create(named("things/watched") + "spec: {managementPolicies: [Observe], forProvider: {}}").says("Synced=True")
	made := []handle{thing, vault, bare, legacy}
	for _, o := range made {
		o.ready().has("spec.forProvider", "region").ready()
	}
	l.stop()
	cloud := func() (all string) {
		for _, file := range l.cloud.Glob("*.json") {
			all += l.cloud.Read(file)
		}
		return all + fmt.Sprint(l.secretData(t, "thing"), l.secretData(t, "vault"), thing.annotation(externalName))
	}
	before := cloud()
	Contains(t, before, `"timeout":"7m0s"`, "url:https://thing", "attribute.token:", "things/")
	l.cloud.Write("journal", "")

	if out := runAsUser(l.Project, "go mod edit -replace github.com/kindgen/kindgen="+root.Dir+" && go generate ./... && go mod tidy"); strings.Contains(out, "Breaking") {
		t.Errorf("raising kindgen breaks the API:\n%s", out)
	}
	if flags := build("go.mod"); len(oldFlags) < 12 || slices.ContainsFunc(oldFlags, func(flag string) bool { return !slices.Contains(flags, flag) }) {
		t.Errorf("the flags were %q, and are %q", oldFlags, flags)
	}
	fixture.Equal(t, "configure.go", l.Read("cmd/provider/configure.go"), upjetHook)
	l.install("config/crd/bases")
	l.start(script)
	for _, o := range append(made, watched) {
		o.has("metadata.annotations", "kindgen/record").reconciled().expect(0, 0, 0)
	}
	fixture.Equal(t, "the resources and connection Secrets", cloud(), before)
	// The old provider kept a token nowhere but in a connection Secret.
	if bare.says("ValuesLost: No Secret holds token"); strings.Contains(vault.conditions(), "StateKnown") {
		t.Errorf("the vault has lost something:\n%s", vault.conditions())
	}

	input.patch("stringData: {password: second-password}")
	vault.holds(`"password":"second-password"`, `"token":"`+l.secretData(t, "vault")["attribute.token"])
	fixture.Equal(t, "updates without the private data", len(vault.calls("no-receipt")), 0)
	thing.edit("note: null").ready()
	Contains(t, l.cloud.Read(thing.made()[0]+".json"), `"name":"thing","note":null`)
	// The hook still takes the name from the object, and sets the timeout.
	made = append(made, l.object(t, "Legacy", "later").create("spec: {forProvider: {}}").holds(`"name":"later"`, `"timeout":"7m0s"`))
	for _, o := range made {
		o.delete().gone()
	}
	fixture.Equal(t, "what is left", l.cloud.Glob("*.json"), []string{"watched.json"})
}
