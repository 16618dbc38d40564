// Kindgen generates a Kubernetes API from a Terraform provider's schema or from CRDs, as gen.hcl describes it.
package main

import (
	"context"
	"os"

	"github.com/kindgen/kindgen/internal/cli"
	"github.com/kindgen/kindgen/internal/interrupt"
)

func main() {
	cli.PaceCollector()
	interrupt.Main(func(ctx context.Context) int { return cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr) })
}
