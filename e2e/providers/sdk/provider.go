// Package sdk is a small SDKv2 provider with one of each fact that a schema dump drops.
package sdk

import (
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type members = map[string]*schema.Schema

func one(description string, m members) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: 1, Description: description, Elem: &schema.Resource{Schema: m}}
}

func backend(description string) *schema.Schema {
	return one(description, members{
		"service": {Type: schema.TypeString, Required: true},
		"port":    one("The service's port.", members{"number": {Type: schema.TypeInt, Optional: true}, "name": {Type: schema.TypeString, Optional: true}}),
	})
}

func ingress() members {
	text := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional = schema.TypeString, true
		return &s
	}
	source, limit := []string{"url", "path", "inline"}, []string{"limits.0.rate", "limits.0.burst"}
	return members{
		"name":            {Type: schema.TypeString, Required: true, ForceNew: true},
		"region":          {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("ACME_REGION", nil)},
		"replicas":        {Type: schema.TypeInt, Optional: true, Default: 2},
		"weight":          {Type: schema.TypeFloat, Optional: true, Deprecated: "Use replicas."},
		"codes":           {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeInt}},
		"quotas":          {Type: schema.TypeMap, Optional: true, Elem: schema.TypeInt},
		"default_backend": backend("Where the rest goes."),
		"rule": {Type: schema.TypeList, Optional: true, ConflictsWith: []string{"redirect"}, Elem: &schema.Resource{Schema: members{
			"host": text(schema.Schema{ForceNew: true}), "backend": backend("Where the host goes."),
		}}},
		"redirect": text(schema.Schema{ConflictsWith: []string{"rule", "default_backend.0.port"}}),
		"url":      text(schema.Schema{ExactlyOneOf: source}),
		"path":     text(schema.Schema{ExactlyOneOf: source}),
		"inline":   text(schema.Schema{ExactlyOneOf: source}),
		"user":     text(schema.Schema{RequiredWith: []string{"password"}}),
		"password": text(schema.Schema{Sensitive: true}),
		"limits":   one("", members{"rate": text(schema.Schema{AtLeastOneOf: limit}), "burst": text(schema.Schema{AtLeastOneOf: limit})}),
		"admin": {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: members{
			"token": {Type: schema.TypeString, Computed: true, Sensitive: true}, "port": {Type: schema.TypeInt, Computed: true},
		}}},
	}
}

// Provider returns the provider.
func Provider() *schema.Provider {
	return &schema.Provider{
		Schema: members{"endpoint": {Type: schema.TypeString, Optional: true}},
		ResourcesMap: map[string]*schema.Resource{"acme_ingress": {
			Description: "Routes <requests> & more.", SchemaVersion: 1, SchemaFunc: ingress, Timeouts: &schema.ResourceTimeout{Create: new(time.Minute)},
			CreateContext: schema.NoopContext, ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		}},
		DataSourcesMap: map[string]*schema.Resource{"acme_zone": {
			Schema: members{"name": {Type: schema.TypeString, Computed: true}}, ReadContext: schema.NoopContext,
		}},
	}
}
