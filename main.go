// Kindgen generates a Kubernetes API from a Terraform provider's schema or from CRDs, as gen.hcl describes it.
package main

import (
	"context"
	"os"

	"github.com/kindgen/kindgen/internal/cli"
)

func main() {
	cli.PaceCollector()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}
