// Command upjet runs upjet's generator on a schema, with no more configuration than it needs to finish.
//
//	upjet SCHEMA.json PREFIX MODULE SKIPPED...
package main

import (
	"go/token"
	"log"
	"os"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/pipeline"
)

func main() {
	schema, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	root, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	var skipped []string
	for _, name := range os.Args[4:] {
		skipped = append(skipped, "^"+name+"$")
	}
	provider := config.NewProvider(schema, os.Args[2], os.Args[3], nil,
		config.WithSkipList(skipped), config.WithBasePackages(config.BasePackages{}),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ExternalName = config.IdentifierFromProvider
			// It panics on a kind that is a keyword, and one that ends in Status may clash with another's.
			if token.IsKeyword(strings.ToLower(r.Kind)) || strings.HasSuffix(r.Kind, "Status") {
				r.Kind += "Resource"
			}
			if token.IsKeyword(r.ShortGroup) || r.ShortGroup == "internal" || r.ShortGroup == "main" {
				r.ShortGroup += "group"
			}
		}))
	pipeline.Run(provider, nil, root)
}
