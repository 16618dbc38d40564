// Package resources has configurators as upjet's providers do. The tests reuse it, unchanged, after the move.
package resources

import (
	"context"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Configure configures the resources of the provider lab.
func Configure(p *config.Provider) {
	p.AddResourceConfigurator("lab_thing", func(r *config.Resource) {
		r.References["peer_id"] = config.Reference{TerraformName: "lab_thing", RefFieldName: "PeerRef", SelectorFieldName: "PeerSelector"}
		r.References["note"] = config.Reference{TerraformName: "lab_thing", Extractor: "example.com/demo/config/resources.Shouted()"}
		r.LateInitializer.IgnoredFields = []string{"region"}
	})
	p.AddResourceConfigurator("lab_safe", func(r *config.Resource) {
		// The clients of Thing need this name.
		r.Kind = "ThingLister"
		r.TerraformResource.Schema["note"].Sensitive = true
	})
	p.AddResourceConfigurator("lab_legacy", func(r *config.Resource) {
		r.TerraformResource.Schema["row"].Elem.(*schema.Resource).Schema["note"].Description = "A note."
	})
	p.AddResourceConfigurator("lab_shape", func(r *config.Resource) {
		r.ExternalName = config.IdentifierFromProvider
		r.ExternalName.GetExternalNameFn = func(state map[string]any) (string, error) {
			id, err := config.IDAsExternalName(state)
			return "shapes/" + id, err
		}
		r.ExternalName.GetIDFn = func(_ context.Context, name string, _, _ map[string]any) (string, error) {
			return strings.TrimPrefix(name, "shapes/"), nil
		}
		r.TerraformResource.Schema["invented"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	})
}

// Shouted returns the external name in capitals.
func Shouted() reference.ExtractValueFn {
	return func(o resource.Managed) string { return strings.ToUpper(meta.GetExternalName(o)) }
}
