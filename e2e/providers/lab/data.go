package main

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
)

// lookup is the data source lab_thing, which reads the resource with an id. Like many, it has another id of its own each time.
type lookup struct{}

func (lookup) Metadata(_ context.Context, _ datasource.MetadataRequest, r *datasource.MetadataResponse) {
	r.TypeName = "lab_thing"
}

func (lookup) Schema(_ context.Context, _ datasource.SchemaRequest, r *datasource.SchemaResponse) {
	computed := schema.StringAttribute{Computed: true}
	r.Schema.Attributes = map[string]schema.Attribute{
		"thing_id": schema.StringAttribute{Required: true}, "id": computed, "note": computed, "token": schema.StringAttribute{Computed: true, Sensitive: true},
	}
}

func (lookup) Read(_ context.Context, q datasource.ReadRequest, r *datasource.ReadResponse) {
	v := decode(q.Config.Raw)
	found := load(v["thing_id"].(string))
	if note("lookup", v["thing_id"].(string)); found == nil {
		r.Diagnostics.AddError("The cloud says", "there is no such thing")
		return
	}
	v["id"], v["note"], v["token"] = rand.Text(), found["note"], found["token"]
	encode(v, &r.State)
}
