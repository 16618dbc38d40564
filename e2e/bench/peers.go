//go:build unix

package main

import (
	"fmt"
	"strings"
)

// giants are the resources with which upjet had not finished after eight minutes.
var giants = strings.Fields("aws_wafv2_web_acl aws_wafv2_web_acl_rule aws_wafv2_rule_group aws_quicksight_analysis aws_quicksight_dashboard aws_quicksight_template")

func besideUpjet() {
	ours, _ := newModule("ours")
	kindgen := ours.anew(provider("aws", corpus("aws-6.46.0"), byFirstWord, `exclude = ["{`+strings.Join(giants, ",")+`}"]`) +
		`output { generators = ["deepcopy", "crds"] }`).print("kindgen: types, deepcopy, CRDs")

	theirs, module := newModule("theirs")
	theirs.write("hack/boilerplate.go.txt", "// Generated.\n")
	theirs.run("sh", "-c", `gunzip < "$0" > schema.json`, corpus("aws-6.46.0"))
	peers := theirs.run(append([]string{"upjet", "schema.json", "aws", module}, giants...)...).print("upjet")
	peers = peers.plus(theirs.run("controller-gen", "object", "crd:allowDangerousTypes=true", "paths=./apis/...", "output:crd:dir=crds").print("controller-gen"))
	verdict(peers.over(kindgen) >= 20, "%.1f times less CPU, at least 20", peers.over(kindgen))

	for _, side := range []struct {
		name string
		folder
	}{{"kindgen", ours}, {"upjet", theirs}} {
		// One small package brings in the dependencies, which are not what is measured.
		side.run("go", "build", "./apis/sqs/...")
		side.run("go", "build", "./apis/...").print(fmt.Sprintf("go build, %s's %d lines", side.name, side.linesOfGo("apis")))
	}
}

func besideStock() {
	f, module := newModule("stock")
	config := provider("cloudflare", corpus("cloudflare-5.22.0"))
	kindgen := f.anew(config + `output { generators = ["deepcopy", "clientset", "listers", "informers", "applyconfiguration"] }`).print("kindgen, with the types")

	const input = " ./apis/cloudflare/v1alpha1"
	f.run("go", "build", "./apis/...")
	f.remove("client", "apis/cloudflare/v1alpha1/zz_generated.deepcopy.go")
	client := module + "/client/"
	output := func(dir string) string { return " --output-dir client/" + dir + " --output-pkg " + client + dir }
	var stock cost
	for _, line := range []string{
		"deepcopy-gen --output-file zz_generated.deepcopy.go" + input,
		"applyconfiguration-gen" + output("applyconfiguration") + input,
		"client-gen -n versioned --input-base " + module + "/apis --input cloudflare/v1alpha1 --apply-configuration-package " + client + "applyconfiguration" + output("clientset"),
		"lister-gen" + output("listers") + input,
		"informer-gen --versioned-clientset-package " + client + "clientset/versioned --listers-package " + client + "listers" + output("informers") + input,
	} {
		args := strings.Fields(line)
		stock = stock.plus(f.run(args...).print(args[0]))
	}
	verdict(stock.over(kindgen) >= 4, "%.1f times less CPU, at least 4", stock.over(kindgen))
}

func coldBuilds() {
	for _, pkg := range []string{"github.com/kindgen/kindgen", "./upjet"} {
		here.run("GOCACHE="+work.path("cold"), "go", "build", "-o", work.path("built"), pkg).print("cold build of " + pkg)
		work.remove("cold")
	}
}
