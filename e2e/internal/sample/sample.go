// Package sample makes random objects from a CRD's schema, with every value in the range and normal form of its Go type.
package sample

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type props = apiextensionsv1.JSONSchemaProps

// Maker makes objects.
type Maker struct {
	*rand.Rand
	// Full sets every field, and Smallest only those that are required. Else an optional one is set two times in three.
	Full, Smallest bool
	// Unknown adds keys wherever the schema preserves unknown ones.
	Unknown bool
	// Defaults sets every field that a server would fill in.
	Defaults bool
}

// Object returns an object of one version of a CRD.
func (m Maker) Object(crd *apiextensionsv1.CustomResourceDefinition, version int, name string) map[string]any {
	v := crd.Spec.Versions[version]
	object := m.object(v.Schema.OpenAPIV3Schema)
	metadata := map[string]any{"name": name}
	if crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
		metadata["namespace"] = "default"
	}
	object["apiVersion"], object["kind"], object["metadata"] = crd.Spec.Group+"/"+v.Name, crd.Spec.Names.Kind, metadata
	return object
}

func (m Maker) pick(values ...any) any { return values[m.IntN(len(values))] }

func (m Maker) value(s *props) any {
	switch {
	case s.Nullable && m.IntN(3) == 0:
		return nil
	case len(s.Enum) > 0:
		return json.RawMessage(s.Enum[m.IntN(len(s.Enum))].Raw)
	case s.XIntOrString && strings.Contains(s.Pattern, "KMGTPE"):
		return m.pick("0", "500m", "2Gi", "5G")
	case s.Type == "number" && s.Minimum != nil:
		return *s.Minimum
	case s.XIntOrString:
		return m.pick(0, 80, "80", "", "http", math.MinInt32)
	}
	switch s.Type {
	case "object":
		return m.object(s)
	case "array":
		return m.array(s)
	case "string":
		return m.text(s)
	case "boolean":
		return m.pick(false, true)
	case "number":
		return m.pick(0, 0.25, -3, 1<<53-1)
	case "integer":
		if s.Format == "int32" && s.Maximum != nil && *s.Maximum == math.MaxUint32 {
			return m.pick(0, math.MaxUint32)
		} else if s.Format == "int32" {
			return m.pick(0, 7, math.MaxInt32)
		}
		return m.pick(0, 7, 1<<53+1, math.MaxInt64)
	default:
		return m.pick("text", false, 0, 1<<53+1, []any{}, []any{1, nil, "a"}, map[string]any{}, map[string]any{"a": map[string]any{"b": 1.5}})
	}
}

func (m Maker) text(s *props) any {
	switch {
	case s.Format == "date-time":
		return m.pick("2026-01-02T03:04:05Z", "1970-01-01T00:00:00Z")
	case s.Format == "byte":
		return m.pick("AA==", "dGV4dA==")
	case strings.Contains(s.Pattern, "µs"):
		return m.pick("0s", "1h30m0s", "1.5s")
	case s.Pattern != "", s.MinLength != nil:
		return fmt.Sprintf("Word%d", m.Uint32())
	default:
		return m.pick("", "text", "<a> \"b\" \\ ${c}\n名前")
	}
}

func (m Maker) count() int {
	if m.Full {
		return 1
	} else if m.Smallest {
		return 0
	}
	return m.IntN(3)
}

func (m Maker) array(s *props) []any {
	n := int64(m.count())
	if s.MinItems != nil {
		n = max(n, *s.MinItems)
	}
	if s.MaxItems != nil {
		n = min(n, *s.MaxItems)
	}
	items, seen := []any{}, map[string]bool{}
	for tries := 0; int64(len(items)) < n && tries < 100; tries++ {
		item := m.value(s.Items.Schema)
		key := fmt.Sprintf("%s", item)
		if members, ok := item.(map[string]any); ok && len(s.XListMapKeys) > 0 {
			key = ""
			for _, name := range s.XListMapKeys {
				members[name] = m.value(new(s.Items.Schema.Properties[name]))
				key += fmt.Sprintf("%s/", members[name])
			}
		}
		if s.XListType == nil || *s.XListType == "atomic" || !seen[key] {
			items, seen[key] = append(items, item), true
		}
	}
	return items
}

func (m Maker) object(s *props) map[string]any {
	object := map[string]any{}
	if more := s.AdditionalProperties; more != nil && more.Schema != nil {
		for i := range m.count() {
			object[fmt.Sprintf("key.%d", i)] = m.value(more.Schema)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if m.Full || m.Defaults && s.Properties[name].Default != nil || slices.Contains(s.Required, name) || !m.Smallest && m.IntN(3) > 0 {
			object[name] = m.value(new(s.Properties[name]))
		}
	}
	if m.Unknown && s.XPreserveUnknownFields != nil {
		object["unlisted"] = m.value(&props{})
		// A key that differs from a field only by case is another key.
		for _, name := range slices.Sorted(maps.Keys(s.Properties))[:min(1, len(s.Properties))] {
			object[strings.ToUpper(name)] = m.value(&props{})
		}
	}
	if s.XEmbeddedResource {
		object["apiVersion"], object["kind"], object["metadata"] = "v1", "Part", map[string]any{"name": "part", "labels": map[string]any{"a": "b"}}
	}
	return object
}
