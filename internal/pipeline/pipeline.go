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
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

// Result is what a config generates.
type Result struct {
	// Files are sorted by path. They lack those in Kept, which the cache found on disk as they would be made.
	Files []model.File
	Kept  []string
	// Packages is the API. It is nil if every file was kept, and a group whose files were all kept may have only its names.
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
	var made *outcome
	if keyed {
		made = resume(ctx, s, o, c, key)
	}
	if made == nil {
		if made, reported = whole(ctx, s, o, c); made == nil {
			return Result{}, reported
		}
	}
	if c != nil && made.packages != nil {
		// An input that changed during the run is not what the files were made from.
		if after, _ := inputsKey(s, c); keyed && after == key {
			cache.Store(c, key, made.lasting())
		}
		c.Trim()
	}
	return made.result(), made.warnings()
}

// outcome is the files that a run made, and the record of all that the output has.
type outcome struct {
	*record
	packages []*model.Package
	files    []model.File
}

// whole takes every group through every stage. After an error it returns only the diagnostics.
func whole(ctx context.Context, s *settings.Settings, o Options, c *cache.Cache) (*outcome, hcl.Diagnostics) {
	api, diags := Build(ctx, s, o)
	if diags.HasErrors() {
		return nil, diags
	}
	files, entries, problems := Render(ctx, s, api.Packages, c)
	if problems.HasErrors() {
		return nil, append(diags, problems...)
	}
	r := &record{Config: configKey(s), Kinds: len(model.Kinds(api.Packages)), Rest: *entries[""], Sets: groupSetsOf(api.Packages)}
	last := len(api.Records) - 1
	r.Rest.Add(api.Records[:last], c)
	r.Lock.Add(api.Records[last:], c)
	r.Loose = r.sortWarnings(diags, r.Sets)
	for _, one := range r.Sets {
		one.join(entries)
	}
	if c != nil {
		r.takeKeys(s, api, r.Sets)
	}
	return &outcome{r, api.Packages, append(files, api.Records...)}, nil
}

func (made *outcome) result() Result {
	slices.SortFunc(made.files, func(a, b model.File) int { return strings.Compare(a.Path, b.Path) })
	r, large, isMade := Result{Files: made.files, Packages: made.packages, Kinds: made.Kinds}, 0, map[string]bool{}
	for _, f := range made.files {
		isMade[f.Path] = true
	}
	for _, e := range made.entries() {
		large += e.Large
		for _, name := range e.Paths {
			if !isMade[name] {
				r.Kept = append(r.Kept, name)
			}
		}
	}
	if large > 0 {
		r.Notes = []string{fmt.Sprintf("%d of the CRDs are over 256 KiB; install them with kubectl apply --server-side.", large)}
	}
	return r
}
