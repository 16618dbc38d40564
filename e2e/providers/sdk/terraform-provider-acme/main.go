// Command terraform-provider-acme serves the provider to OpenTofu.
package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/kindgen/kindgen/e2e/providers/sdk"
)

func main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: sdk.Provider}) }
