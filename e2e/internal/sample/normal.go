package sample

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Normal puts a decoded JSON value in the normal forms that docs/crds.md lists, and returns it.
func Normal(value any, s *props) any {
	switch v := value.(type) {
	case nil:
		return nil
	case map[string]any:
		normalObject(v, s)
		return v
	case []any:
		for i := range v {
			if s.Items != nil {
				v[i] = Normal(v[i], s.Items.Schema)
			}
		}
		return v
	}
	switch {
	case s.XIntOrString && strings.Contains(s.Pattern, "KMGTPE"):
		return new(resource.MustParse(fmt.Sprint(value))).String()
	case s.Format == "date-time":
		if t, err := time.Parse(time.RFC3339, fmt.Sprint(value)); err == nil {
			return t.UTC().Format(time.RFC3339)
		}
	}
	return value
}

func normalObject(object map[string]any, s *props) {
	for name, value := range object {
		if member, declared := s.Properties[name]; declared {
			object[name] = Normal(value, &member)
			if value == nil && !slices.Contains(s.Required, name) {
				delete(object, name)
			}
		} else if more := s.AdditionalProperties; more != nil && more.Schema != nil {
			object[name] = Normal(value, more.Schema)
		}
	}
	dropEmpty := func(object map[string]any, name string) {
		if v := reflect.ValueOf(object[name]); v.IsValid() && (v.IsZero() || v.Kind() != reflect.Int64 && v.Len() == 0) {
			delete(object, name)
		}
	}
	switch fmt.Sprint(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required))) {
	case "[lastTransitionTime message observedGeneration reason status type] [lastTransitionTime message reason status type]":
		dropEmpty(object, "observedGeneration")
	case "[matchExpressions matchLabels] []":
		expressions, _ := object["matchExpressions"].([]any)
		for _, e := range expressions {
			dropEmpty(e.(map[string]any), "values")
		}
		dropEmpty(object, "matchExpressions")
		dropEmpty(object, "matchLabels")
	}
}

// WithoutEmpty removes the members that are empty from a decoded JSON value, since a known type may add or drop those. The empty
// quantity is "0".
func WithoutEmpty(value any) any {
	items, _ := value.([]any)
	for _, item := range items {
		WithoutEmpty(item)
	}
	members, _ := value.(map[string]any)
	maps.DeleteFunc(members, func(_ string, member any) bool {
		return slices.Contains([]string{"<nil>", "", "0", "false", "[]", "map[]"}, fmt.Sprint(WithoutEmpty(member)))
	})
	return value
}

// Loosen removes from a schema the rules that random values would break, and keeps types, defaults and list keys.
func Loosen(s *props) {
	if s.Format != "date-time" {
		s.Format = ""
	}
	s.Pattern, s.Enum, s.XValidations, s.OneOf, s.AllOf, s.AnyOf, s.Not = "", nil, nil, nil, nil, nil, nil
	s.Minimum, s.Maximum, s.MultipleOf, s.ExclusiveMinimum, s.ExclusiveMaximum = nil, nil, nil, false, false
	s.MinLength, s.MaxLength, s.MinItems, s.MinProperties, s.MaxProperties = nil, nil, nil, nil, nil
	for name, member := range s.Properties {
		Loosen(&member)
		s.Properties[name] = member
	}
	if s.Items != nil {
		Loosen(s.Items.Schema)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		Loosen(s.AdditionalProperties.Schema)
	}
}
