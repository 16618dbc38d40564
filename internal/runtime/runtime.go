// Package runtime holds the source of the packages that are copied into the user's repository. They are ordinary Go, so
// that they are compiled, linted and tested here.
package runtime

import "embed"

// Conversion holds the files of the package terraform that every conversion needs.
//
//go:embed terraform/errors.go terraform/json.go terraform/kind.go terraform/layout.go
//go:embed terraform/read.go terraform/scalar.go terraform/secrets.go terraform/write.go
var Conversion embed.FS

// Reconciling holds the files that the package terraform has only in a Crossplane provider.
//
//go:embed terraform/lateinit.go terraform/plugin.go terraform/state.go terraform/upjet.go terraform/workspace.go
var Reconciling embed.FS

// Versioning holds the package versioning, and the file that it needs in the package terraform.
//
//go:embed terraform/rescale.go versioning/annotation.go versioning/convert.go versioning/custom.go versioning/items.go versioning/json.go
//go:embed versioning/kind.go versioning/losses.go versioning/memo.go versioning/scheme.go versioning/values.go versioning/webhook.go
var Versioning embed.FS

// Provider holds the package provider and those below it, with their tests. They import Crossplane, so go.mod ignores
// their folder, and they are built from the module in e2e.
//
//go:embed provider
var Provider embed.FS
