// Package pipeline runs the stages in their order. Build takes the inputs to a named API, Render takes that API to
// files, and Generate does both. None of them writes to the module.
package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/crash"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// Result is what a config generates.
type Result struct {
	// Files are sorted by path. They lack those in Kept, which the cache found on disk as they would be made.
	Files []model.File
	Kept  []string
	// Packages is the API. It is nil if every file was kept, since nothing was built then.
	Packages []*model.Package
	Kinds    int
	// Notes are sentences for the user that are no cause for concern.
	Notes []string
}

// Generate builds and renders an API, and adds the lock and the schemas that were dumped. The cache may be nil. After
// an error, the Result is empty.
func Generate(ctx context.Context, s *settings.Settings, o Options, c *cache.Cache) (_ Result, reported hcl.Diagnostics) {
	defer crash.Recover(&reported)
	key, keyed := inputsKey(s, c)
	if keyed {
		if whole := c.Reuse(key)[0]; whole != nil {
			return newResult(nil, nil, whole, c), hcl.Diagnostics(whole.Warnings)
		}
	}
	var diags diag.List
	api, problems := Build(ctx, s, o)
	if diags.Add(problems); problems.HasErrors() {
		return Result{}, diags.All
	}
	files, whole, problems := Render(ctx, s, api.Packages, c)
	if diags.Add(problems); problems.HasErrors() {
		return Result{}, diags.All
	}
	// An input that changed during the run is not what the files were made from.
	if after, _ := inputsKey(s, c); keyed && after == key {
		whole.Add(api.Records)
		whole.Warnings = cache.Warnings(diag.Lasting(diags.All))
		c.Store(key, whole)
	}
	if c != nil {
		c.Trim()
	}
	return newResult(api.Packages, append(files, api.Records...), whole, c), diags.All
}

func newResult(packages []*model.Package, files []model.File, whole *cache.Entry, c *cache.Cache) Result {
	slices.SortFunc(files, func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	r := Result{Files: files, Packages: packages, Kinds: whole.Kinds}
	if c != nil {
		r.Kept = c.Kept
	}
	if whole.Large > 0 {
		r.Notes = []string{fmt.Sprintf("%d of the CRDs are over 256 KiB; install them with kubectl apply --server-side.", whole.Large)}
	}
	return r
}
