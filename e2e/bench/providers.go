//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"sync"
)

// upjetRelease is the last release whose providers ran on upjet and tofu.
const upjetRelease = "16ff90a"

// contender is a Crossplane provider for the Terraform provider disk. Its folder has the program, provider, and crds.
type contender struct {
	folder
	name, apiVersion string
}

var diskPlugin = "mirror/example.com/disk/disk/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH + "/terraform-provider-disk"

// generated returns the repository that a kindgen writes for the provider disk, in an API group of its own.
func generated(name, kindgen, domain string) contender {
	f, _ := newModule(domain)
	f.write("gen.hcl", fmt.Sprintf(`crossplane {}
terraform {
  required_providers {
    disk = { source = "example.com/disk/disk", version = "1.0.0" }
  }
}
provider "disk" {
  schema = "schema.json"
  domain = "%s.example.com"
}
output {
  generators = ["deepcopy", "crds"]
  crds       = "crds"
}
`, domain))
	f.run(kindgen)
	return contender{f, name, domain + ".example.com/v1alpha1"}
}

// repositories returns those of this kindgen and of the release on upjet.
var repositories = sync.OnceValues(func() (now, before contender) {
	here.run("go", "build", "-o", work.path(diskPlugin), "./disk/terraform-provider-disk")
	work.write("tofurc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", work.path("mirror")))
	must(0, os.Setenv("TF_CLI_CONFIG_FILE", work.path("tofurc")))
	return generated("kindgen", "kindgen", "now"), generated("kindgen at "+upjetRelease, releasedKindgen(), "before")
})

// releasedKindgen returns the path of that release's program.
var releasedKindgen = sync.OnceValue(func() string {
	old := folder(work.path(upjetRelease))
	must(0, os.Mkdir(string(old), 0o755))
	folder(here.path("../..")).run("sh", "-c", `git archive "$0" | tar -xC "$1"`, upjetRelease, string(old))
	old.run("go", "build", "-o", "kindgen", ".")
	return old.path("kindgen")
})

// inProcess returns what upjet generates for the same provider, with its in-process connector.
func inProcess(schema string) contender {
	f, module := newModule("inprocess")
	const bench = "github.com/kindgen/kindgen/e2e/bench"
	f.run("go", "mod", "edit", "-require", bench+"@v0.0.0", "-replace", bench+"="+string(here))
	f.write("hack/boilerplate.go.txt", "// Generated.\n")
	f.write("schema.json", schema)
	f.run("go", "run", bench+"/inprocess/generate", module)
	// Providers have another generator write these.
	methods := `package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xp "github.com/crossplane/crossplane/apis/v2/core/v2"
)

func (*VolumeList) GetItems() []resource.Managed { panic("only the state metrics call this, and they are off") }
func (v *Volume) GetCondition(t xp.ConditionType) xp.Condition { return v.Status.GetCondition(t) }
func (v *Volume) SetConditions(c ...xp.Condition) { v.Status.SetConditions(c...) }
`
	for _, field := range [][2]string{
		{"DeletionPolicy", "xp.DeletionPolicy"}, {"ManagementPolicies", "xp.ManagementPolicies"},
		{"ProviderConfigReference", "*xp.Reference"}, {"WriteConnectionSecretToReference", "*xp.SecretReference"},
	} {
		methods += fmt.Sprintf("func (v *Volume) Get%s() %s { return v.Spec.%[1]s }\nfunc (v *Volume) Set%[1]s(x %[2]s) { v.Spec.%[1]s = x }\n", field[0], field[1])
	}
	f.write("apis/disk/v1alpha1/managed.go", methods)
	f.run("controller-gen", "object", "crd:allowDangerousTypes=true", "paths=./apis/...", "output:crd:dir=crds")
	f.write("cmd/provider/main.go", fmt.Sprintf("package main\n\nimport (\n%q\n%q\n%q\n)\n\nfunc main() { inprocess.Main(apis.AddToScheme, controller.Setup) }\n",
		bench+"/inprocess", module+"/apis", module+"/internal/controller"))
	return contender{f, "upjet, in process", "disk.upjet.example.com/v1alpha1"}
}

func providerBuilds() {
	now, before := repositories()
	for _, c := range []contender{before, now} {
		c.run("GOCACHE="+work.path("cold"), "go", "build", "./cmd/provider").print("cold build, " + c.name)
		work.remove("cold")
		fmt.Printf("  %-44s %8.1f MiB\n", "size", float64(len(c.read("provider")))/(1<<20))
	}
}
