// Package examples writes a file of manifests for each kind that kindgen defines: an example from the provider's docs
// if one can be converted, and else a smallest valid object.
package examples

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/yamlfile"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
)

type object = map[string]any

// Refusal says why a rule refuses a value of a type, or returns nothing.
type Refusal func(model.Rule, *model.Type, any) string

// Job returns the job that writes a kind's example into a folder. It reads kinds only if the kind has Examples.
func Job(k *model.KindVersion, kinds Kinds, dir, top string, refusal Refusal, diags *diag.List) jobs.Job {
	return func() (model.File, error) {
		file := model.File{Path: fmt.Sprintf("%s/%s.%s.yaml", dir, k.Plural, k.Group), Content: []byte(top)}
		all := convert(k, kinds, refusal)
		if all != nil {
			file.Content = append(file.Content, comments(all)...)
		} else {
			m, body := &maker{refusal: refusal}, k.Parameters.Type
			value := m.value(body, 0)
			if m.check(body, value); len(m.broken) > 0 {
				diags.Warnf(nil, "Example breaks a rule", "No small object of %q was found that passes %q, so a server will refuse %s. A default on the fields in the rule would help.", k.Terraform.Label(), m.broken[0], file.Path)
			}
			all = []*manifest{{kind: k, name: "example", spec: object{"forProvider": value}}}
		}
		for _, m := range all {
			for _, document := range m.documents() {
				text, err := yamlfile.Marshal(document)
				if err != nil {
					return file, err
				}
				file.Content = slices.Concat(file.Content, []byte("---\n"), text)
			}
		}
		return file, nil
	}
}

func comments(all []*manifest) string {
	text := "# Converted from an example in the provider's docs.\n"
	for _, m := range slices.Backward(all) {
		for _, note := range m.notes {
			text += "# - " + header.OneLine(note) + "\n"
		}
	}
	return text
}

// documents returns the object, after its Secrets.
func (m *manifest) documents() (all []object) {
	for _, name := range slices.Sorted(maps.Keys(m.secrets)) {
		all = append(all, object{"apiVersion": "v1", "kind": "Secret", "metadata": m.secretRef(name), "stringData": m.secrets[name]})
	}
	if m.connected {
		m.spec["writeConnectionSecretToRef"] = m.secretRef(m.connectionSecret())
	}
	return append(all, object{"apiVersion": m.kind.Group + "/" + m.kind.Version, "kind": m.kind.Name, "metadata": object{"name": m.name}, "spec": m.spec})
}
