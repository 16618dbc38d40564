//go:build generated

package e2e

// A generated provider imports these, and the tests' modules take their requirements from this one.
import (
	_ "github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	_ "github.com/crossplane/upjet/v2/pkg/controller"
	_ "sigs.k8s.io/controller-runtime/pkg/log/zap"
)
