package pipeline

import (
	"context"

	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/emit/provider"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// PackageManifests returns the YAML of a Crossplane provider's package, and how many CRDs follow its metadata there. The
// CRDs are written whatever the generators are. Those of a crds block are left out, since Crossplane would take them over.
func PackageManifests(ctx context.Context, s *settings.Settings, packages []*model.Package) (text []byte, crds int, err error) {
	work := []jobs.Job{provider.MetadataJob(s, "")}
	// Crossplane fills in a Service of its own, and an API server takes no URL beside one.
	out := s.Output
	out.Conversion.URL = ""
	for _, k := range model.Kinds(packages) {
		if forConfigs := k.Resource.Block == *s.Crossplane; k == k.Versions[0] && (k.Resource.Published == nil || forConfigs) {
			work = append(work, crd.Job(k.Kind, out, "", &crd.Report{}))
		}
	}
	files, err := jobs.Run(ctx, work)
	for _, f := range files {
		text = append(text, f.Content...)
	}
	return text, len(work) - 1, err
}
