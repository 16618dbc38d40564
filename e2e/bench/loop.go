//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watcher is a program that uses the group lb.
const watcher = `package main

import (
	"k8s.io/client-go/rest"

	"%s/client/lb/clientset/versioned"
	"%[1]s/client/lb/informers/externalversions"
)

func main() {
	externalversions.NewSharedInformerFactory(versioned.NewForConfigOrDie(&rest.Config{}), 0).Lb().V1alpha1().Listeners().Informer()
}
`

// loop measures what a maintainer waits for: compiling all of aws with a clientset for each group, and then the way from an
// edit to a built program.
func loop() {
	f, module := newModule("loop")
	config, cache := provider("aws", corpus("aws-6.46.0"), byFirstWord)+"output { clientsets = \"per_group\" }\n", "KINDGEN_CACHE="+work.path("loopcache")
	f.write("gen.hcl", config)
	f.write("watcher/main.go", fmt.Sprintf(watcher, module))
	f.run(cache, "kindgen").print("generate")
	f.run("sh", "-c", `go build $(go list -deps ./client/lb/... | grep -v "^$0")`, module)
	all := f.run("go", "build", "-o", "program", "./watcher").print("a program that uses one group")

	// If the cost grows in line with the API, each third of the groups costs the same for a kind.
	groups := must(os.ReadDir(f.path("client")))
	for third := range 3 {
		args, kinds := []string{"go", "build"}, 0
		for i := third; i < len(groups); i += 3 {
			args = append(args, "./client/"+groups[i].Name()+"/...")
			// Each kind has a file there, and one more holds the expansions.
			kinds += len(must(filepath.Glob(f.path("client/"+groups[i].Name()+"/listers/*/*/*.go")))) - 1
		}
		c := f.run(args...)
		all = all.plus(c.print(fmt.Sprintf("%d kinds, %.2f CPU s each", kinds, c.cpu.Seconds()/float64(kinds))))
	}
	all = all.plus(f.run("go", "build", "./...")).print("all packages")
	verdict(all.wall <= 15*time.Minute, "%.1f minutes, at most 15", all.wall.Minutes())

	median(func(i int) cost {
		f.write("gen.hcl", config+hint("aws_lb_listener", "port", i))
		return f.run(cache, "kindgen").plus(f.run("go", "build", "-o", "program", "./watcher"))
	}).print("from a hint to that program")
	f.write("gen.hcl", config+hint("aws_sqs_queue", "delay_seconds", 0)+hint("aws_lb_listener", "port", 2))
	f.run("sh", "-c", "go build ./client/lb/... ./apis")
	f.run(cache, "kindgen").plus(f.run("sh", "-c", "go build -v ./... 2> compiled")).print("from a hint to all packages")
	others := 0
	for _, name := range strings.Fields(f.read("compiled")) {
		if !strings.Contains(name, "/sqs/") && name != module+"/apis" {
			others++
		}
	}
	verdict(others == 0, "%d packages of other groups are compiled again", others)
}
