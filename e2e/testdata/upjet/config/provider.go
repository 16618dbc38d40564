// Package config configures upjet for a provider that the tests move to kindgen. They add source.go.
package config

import (
	"log"
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"

	"example.com/demo/config/resources"
)

var externalNames = map[string]config.ExternalName{
	"lab_legacy": config.NameAsIdentifier,
}

// Provider returns the configuration for the kinds of one scope. With the variable EMBED, a block of one item is an object.
func Provider(namespaced bool) *config.Provider {
	schema, err := os.ReadFile("config/schema.json")
	if err != nil {
		log.Fatal(err)
	}
	domain := Name + ".example.com"
	if namespaced {
		domain = Name + ".m.example.com"
	}
	options := []config.ProviderOption{
		config.WithRootGroup(domain), config.WithShortName(Name), config.WithFeaturesPackage("internal/features"),
		config.WithBasePackages(config.BasePackages{APIVersion: []string{"v1beta1"}}),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ExternalName = config.IdentifierFromProvider
			if name, ok := externalNames[r.Name]; ok {
				r.ExternalName = name
			}
		}),
	}
	if os.Getenv("EMBED") != "" {
		options = append(options, config.WithSchemaTraversers(&config.SingletonListEmbedder{}))
	}
	p := config.NewProvider(schema, Name, "example.com/demo", nil, options...)
	resources.Configure(p)
	p.ConfigureResources()
	return p
}
