// Command xpkglint reads a package file with Crossplane's own code, as the Crossplane CLI pushes it and as Crossplane
// installs it. It prints the digest that the push would give, and the name of each object. It is a program of its own
// because that code imports much that no other test needs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func main() {
	image := must(xpkg.AnnotateLayers(must(tarball.ImageFromPath(os.Args[1], nil))))
	fmt.Println(must(image.Digest()))
	read := must(parser.New(must(xpkg.BuildMetaScheme()), must(xpkg.BuildObjectScheme())).Parse(context.Background(), must(xpkg.ExtractPackageYAML(image))))
	if err := xpkg.NewProviderLinter().Lint(read); err != nil {
		log.Fatal(err)
	}
	for _, object := range append(read.GetMeta(), read.GetObjects()...) {
		fmt.Println(object.(metav1.Object).GetName())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
