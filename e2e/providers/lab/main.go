// Command lab is a Terraform provider whose calls can be made to hang, fail and crash. It is a plugin-framework provider
// and an SDKv2 one behind one mux. Its cloud is the folder that the setting dir names:
//
//	ID.json        a resource
//	journal        a line for each call: the operation, the resource's name, and more
//	fault-OP-NAME  what goes wrong when OP, such as create, is done to the resource with that name; see faults.go
//	revoked        an api_key that is refused
//	slow           if it is there, each create, update and delete pauses before and after its work
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	legacy := must(tf5to6server.UpgradeServer(ctx, legacyProvider().GRPCProvider))
	mux := must(tf6muxserver.NewMuxServer(ctx, providerserver.NewProtocol6(lab{}), func() tfprotov6.ProviderServer { return legacy }))
	must(0, tf6server.Serve("example.com/lab/lab", func() tfprotov6.ProviderServer { return newRecorder(ctx, mux.ProviderServer()) }))
}

// settings are set once, before any resource is touched.
var settings struct {
	Dir  string  `tfsdk:"dir"`
	Host *string `tfsdk:"host"`
	// Key is a secret that the schema does not mark.
	Key *string `tfsdk:"api_key"`
}

type lab struct{}

func (lab) Metadata(_ context.Context, _ provider.MetadataRequest, r *provider.MetadataResponse) {
	r.TypeName = "lab"
}

func (lab) Schema(_ context.Context, _ provider.SchemaRequest, r *provider.SchemaResponse) {
	optional := schema.StringAttribute{Optional: true}
	r.Schema.Attributes = map[string]schema.Attribute{"dir": schema.StringAttribute{Required: true}, "host": optional, "api_key": optional}
}

func (lab) Configure(ctx context.Context, q provider.ConfigureRequest, r *provider.ConfigureResponse) {
	if r.Diagnostics = q.Config.Get(ctx, &settings); r.Diagnostics.HasError() {
		return
	}
	note("configure", "-", os.Getenv("LAB_IDENTITY"))
	if revoked, _ := os.ReadFile(inCloud("revoked")); settings.Key != nil && *settings.Key == string(revoked) {
		r.Diagnostics.AddError("Cannot log in", "the key "+*settings.Key+" is revoked")
	}
}

func (lab) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return lookup{} }}
}

func (lab) Resources(context.Context) (all []func() resource.Resource) {
	for _, r := range resources() {
		all = append(all, func() resource.Resource { return r })
	}
	return all
}
