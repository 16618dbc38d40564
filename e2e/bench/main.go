//go:build unix

// Command bench runs kindgen and its peers in turn on the same input. With arguments, it runs only those sections.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

var (
	here = folder(must(os.Getwd()))
	work folder
)

func main() {
	work = folder(must(os.MkdirTemp("", "kindgen-bench-")))
	defer work.remove(".")
	here.run("go", "build", "-o", work.path("bin")+"/", "./upjet", "tool")
	must(0, os.Setenv("PATH", work.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH")))
	must(0, os.Setenv("KINDGEN_CACHE", "off"))
	fmt.Printf("%s, %d cores\n", runtime.Version(), runtime.NumCPU())
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"upjet", besideUpjet}, {"stock", besideStock}, {"release", besideRelease}, {"aws", allOfAWS}, {"cloudflare", cloudflare}, {"loop", loop},
		{"scale", scale}, {"cold", coldBuilds}, {"awsprovider", awsProvider}, {"reconciles", reconciles}, {"provider", providerBuilds},
	} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], section.name) {
			fmt.Println(section.name)
			section.run()
		}
	}
}

// newModule returns an empty module with this one's requirements. Its path is new, so that nothing of it is compiled yet.
func newModule(name string) (f folder, importPath string) {
	f, importPath = folder(work.path(name)), fmt.Sprintf("example.com/%s%d", name, time.Now().Unix())
	f.write("go.mod", here.read("go.mod"))
	f.write("go.sum", here.read("go.sum"))
	f.run("go", "mod", "edit", "-module", importPath, "-replace", "github.com/kindgen/kindgen="+here.path("../.."))
	return f, importPath
}

func corpus(name string) string {
	return here.path("../../../shared/corpus/terraform/" + name + ".json.gz")
}

func provider(label, schema string, lines ...string) string {
	return fmt.Sprintf("provider %q {\nschema = %q\ndomain = \"%[1]s.example.com\"\n%[3]s\n}\n", label, schema, strings.Join(lines, "\n"))
}

// anew times kindgen as it writes all of its output.
func (f folder) anew(config string) cost {
	f.write("gen.hcl", config)
	return median(func(int) cost {
		f.remove("apis", "client", "config", "gen.lock")
		return f.run("kindgen")
	})
}
