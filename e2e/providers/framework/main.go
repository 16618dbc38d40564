// Command framework is a small plugin-framework provider that keeps each resource in a JSON file.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	settings "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func main() {
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return &acme{} }, providerserver.ServeOpts{Address: "example.com/acme/acme"}); err != nil {
		log.Fatal(err)
	}
}

type acme struct {
	Dir string `tfsdk:"dir"`
}

func (*acme) Metadata(_ context.Context, _ provider.MetadataRequest, r *provider.MetadataResponse) {
	r.TypeName = "acme"
}

func (*acme) Schema(_ context.Context, _ provider.SchemaRequest, r *provider.SchemaResponse) {
	r.Schema.Attributes = map[string]settings.Attribute{"dir": settings.StringAttribute{Required: true}}
}

func (a *acme) Configure(ctx context.Context, q provider.ConfigureRequest, r *provider.ConfigureResponse) {
	r.Diagnostics = q.Config.Get(ctx, a)
}

func (*acme) DataSources(context.Context) []func() datasource.DataSource { return nil }

type network struct {
	ID   *int64        `tfsdk:"id"`
	Name *string       `tfsdk:"name"`
	Keys []string      `tfsdk:"keys"`
	Meta types.Dynamic `tfsdk:"meta" json:"-"`
}

type balancer struct {
	ID        *string `tfsdk:"id"`
	Name      *string `tfsdk:"name"`
	Note      *string `tfsdk:"note"`
	NetworkID *int64  `tfsdk:"network_id"`
	Password  *string `tfsdk:"password"`
	Region    *string `tfsdk:"region"`
	Zone      *string `tfsdk:"zone"`
	Endpoint  *string `tfsdk:"endpoint"`
	Listeners []struct {
		Port     int64  `tfsdk:"port"`
		Protocol string `tfsdk:"protocol"`
	} `tfsdk:"listeners"`
}

func (a *acme) Resources(context.Context) []func() resource.Resource {
	type attributes = map[string]schema.Attribute
	text, chosen := schema.StringAttribute{Required: true}, schema.StringAttribute{Optional: true, Computed: true}
	return []func() resource.Resource{
		func() resource.Resource {
			return stored[network]{a, "acme_net_network", attributes{
				"id": schema.Int64Attribute{Computed: true}, "name": text, "meta": schema.DynamicAttribute{Optional: true},
				"keys": schema.ListAttribute{ElementType: types.StringType, Computed: true, Sensitive: true},
			}}
		},
		func() resource.Resource {
			return stored[balancer]{a, "acme_lb_instance", attributes{
				"id": schema.StringAttribute{Computed: true}, "name": text, "note": schema.StringAttribute{Optional: true},
				"network_id": schema.Int64Attribute{Required: true}, "password": schema.StringAttribute{Optional: true, Sensitive: true},
				"region": chosen, "zone": chosen, "endpoint": schema.StringAttribute{Computed: true},
				"listeners": schema.ListNestedAttribute{Required: true, NestedObject: schema.NestedAttributeObject{
					Attributes: attributes{"port": schema.Int64Attribute{Required: true}, "protocol": text},
				}},
			}}
		},
	}
}
