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
	}{{"upjet", besideUpjet}, {"stock", besideStock}, {"aws", allOfAWS}, {"scale", scale}, {"cold", coldBuilds}, {"awsprovider", awsProvider}, {"reconciles", reconciles}, {"provider", providerBuilds}} {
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

func allOfAWS() {
	f, _ := newModule("aws")
	config := provider("aws", corpus("aws-6.46.0"), `groups = "first_word"`)
	uncached := f.anew(config).print("all generators, nothing cached")
	busy := 100 * uncached.cpu.Seconds() / uncached.wall.Seconds() / float64(runtime.NumCPU())
	verdict(uncached.peakMiB <= 1024, "%d MiB, at most 1024", uncached.peakMiB)
	verdict(busy >= 80, "cores %.0f%% busy, at least 80%%", busy)

	cache := "KINDGEN_CACHE=" + work.path("cache")
	f.run(cache, "kindgen")
	share := func(what string, most float64, run func(int) cost) {
		c := median(run).print(what)
		verdict(100*c.over(uncached) <= most, "%.1f%% of the CPU time (%.1f%% of the wall time), at most %.0f%%", 100*c.over(uncached), 100*c.wall.Seconds()/uncached.wall.Seconds(), most)
	}
	share("nothing changed, generate", 3, func(int) cost { return f.run(cache, "kindgen") })
	share("nothing changed, check", 3, func(int) cost { return f.run(cache, "kindgen", "check") })
	share("one hint changed", 10, func(i int) cost {
		f.write("gen.hcl", config+fmt.Sprintf("resource \"aws_lb_listener\" {\nfield \"port\" { type = %s }\n}\n", []string{"int", "int32", "string"}[i]))
		return f.run(cache, "kindgen")
	})
}
