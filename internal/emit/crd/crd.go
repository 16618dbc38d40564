// Package crd writes a CustomResourceDefinition for each kind: one small enough to install, or the one that it came from.
package crd

import (
	"bytes"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/yamlfile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// clientSideLimit is the room for annotations, where kubectl apply without --server-side keeps a copy of the object.
const clientSideLimit = 256 << 10

// Report is what there is to say about one CRD, once its job has run.
type Report struct {
	diag.List
	// Large says that it needs server-side apply.
	Large bool
}

// Job returns the job that writes a kind's CRD, and fills in its report.
func Job(k *model.Kind, out settings.Output, header string, r *Report) jobs.Job {
	return func() (model.File, error) {
		var text []byte
		var size int
		var err error
		if k.Manifest == nil {
			var m *manifest
			m, size = fit(k, out, &r.List)
			text, err = m.yaml(size)
		} else {
			size = jsonSize(k.Manifest)
			text, err = yamlfile.Marshal(k.Manifest)
		}
		r.Large = size > clientSideLimit
		// The separator keeps the CRDs apart when their files are joined.
		return model.File{Path: fmt.Sprintf("%s/%s_%s.yaml", out.CRDs, k.Group, k.Plural), Content: slices.Concat([]byte(header+"---\n"), text)}, err
	}
}

// yaml returns the text of a manifest that has so many bytes of JSON. The versions end it, and a schema ends each of them.
func (m *manifest) yaml(size int) ([]byte, error) {
	var e emitter
	e.Grow(2 * size)
	for i, v := range m.Spec.Versions {
		one := *m
		one.Spec.Versions = []version{v}
		top, err := yaml.Marshal(&one)
		if err != nil {
			return nil, err
		} else if i > 0 {
			_, top, _ = bytes.Cut(top, []byte("\n  versions:\n"))
		}
		e.Write(top)
		e.WriteString("    schema:\n")
		e.nested(6, "openAPIV3Schema", v.Schema.Root)
	}
	return e.Bytes(), nil
}
