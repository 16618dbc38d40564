// Package generator turns a config into the files of a Kubernetes API.
package generator

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
)

// File is one generated file.
type File struct {
	// Path is relative to the root of the Go module that holds the config, with forward slashes.
	Path    string
	Content []byte
}

// Result is what a config generates.
type Result struct {
	// Files are sorted by path.
	Files []File
	// Kinds is the number of kinds in them.
	Kinds int
	// Notes are sentences for the user that are no cause for concern.
	Notes []string
}

// Generate returns the files that a config describes, without writing them. Among them are the lock, and any schema, docs
// or CRDs that it had to fetch again because a pin moved. The diagnostics start with those of config.Load. If any is an
// error, the Result is empty.
func Generate(ctx context.Context, cfg config.Config) (Result, hcl.Diagnostics) {
	s := settings.Open(settings.Sealed(cfg))
	if s == nil {
		return Result{}, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No config", Detail: "Generate needs a Config from config.Load."}}
	}
	made, diags := pipeline.Generate(ctx, s, pipeline.Options{}, nil)
	result := Result{Kinds: made.Kinds, Notes: made.Notes}
	for _, f := range made.Files {
		result.Files = append(result.Files, File{f.Path, f.Bytes()})
	}
	return result, diags
}
