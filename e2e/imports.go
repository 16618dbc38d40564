//go:build generated

package e2e

// The tests' modules take their requirements from this one, and so do the runtime's own tests.
import (
	_ "github.com/crossplane/upjet/v2/pkg/controller"
	_ "github.com/crossplane/upjet/v2/pkg/pipeline"

	_ "github.com/kindgen/kindgen/internal/runtime/provider"
)
