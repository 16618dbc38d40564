// Package crdout writes a CustomResourceDefinition for each kind: one small enough to install, or the one that it came from.
package crdout

import (
	"context"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"go.yaml.in/yaml/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// clientSideLimit is the room for annotations, where kubectl apply without --server-side keeps a copy of the object.
const clientSideLimit = 256 << 10

// Output is the CRD files and what there is to say about them.
type Output struct {
	Files       []model.File
	Notes       []string
	Diagnostics hcl.Diagnostics
}

// Render writes the CRDs of all packages.
func Render(ctx context.Context, packages []*model.Package, out settings.Output, header string) (Output, error) {
	type report struct {
		diag.List
		size int
	}
	var work []jobs.Job
	var reports []*report
	for _, p := range packages {
		for _, k := range p.Kinds {
			if !k.Defined && k.Manifest == nil {
				continue
			}
			r := &report{}
			reports = append(reports, r)
			work = append(work, func() (model.File, error) {
				var text []byte
				var err error
				if k.Defined {
					var m *manifest
					m, r.size = fit(p, k, out.MaxCRDBytes, &r.List)
					text, err = yaml.Marshal(m)
				} else {
					r.size = jsonSize(k.Manifest)
					text, err = yaml.Marshal(k.Manifest)
				}
				// The separator keeps the CRDs apart when their files are joined.
				return model.File{Path: fmt.Sprintf("%s/%s_%s.yaml", out.CRDs, p.Group, k.Plural), Content: append([]byte(header+"---\n"), text...)}, err
			})
		}
	}
	files, err := jobs.Run(ctx, work)
	result := Output{Files: files}
	large := 0
	for _, r := range reports {
		result.Diagnostics = append(result.Diagnostics, r.All...)
		if r.size > clientSideLimit {
			large++
		}
	}
	if large > 0 {
		result.Notes = []string{fmt.Sprintf("%d of the CRDs are over 256 KiB; install them with kubectl apply --server-side.", large)}
	}
	return result, err
}
