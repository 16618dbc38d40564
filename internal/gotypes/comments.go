package gotypes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
)

// comment turns text into comment lines that no tool reads as anything but text. Each is written after "// ", which
// rules out directives, and one that starts with a plus, as markers and build constraints do, gets a backslash.
func comment(text string) []string {
	text = strings.TrimSpace(header.Printable(text))
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if rest := strings.TrimSpace(line); strings.HasPrefix(rest, "+") {
			line = line[:len(line)-len(rest)] + `\` + rest
		}
		lines[i] = line
	}
	return lines
}

// typeComment is comment for a type. It drops indentation, which gofmt would rebuild into lists and code blocks.
func typeComment(text string) []string {
	lines := comment(text)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

const scale = "k8s.io/api/autoscaling/v1.Scale"

func kindMarkers(k *model.Kind) []string {
	markers := []string{"+genclient"}
	if !k.Resource.Namespaced {
		markers = append(markers, "+genclient:nonNamespaced")
	}
	if !k.Status {
		markers = append(markers, "+genclient:noStatus")
	}
	if k.Scale {
		markers = append(markers, "+genclient:method=GetScale,verb=get,subresource=scale,result="+scale,
			"+genclient:method=UpdateScale,verb=update,subresource=scale,input="+scale+",result="+scale)
	}
	markers = append(markers, "+resourceName="+k.Plural, rootMarker)
	if !k.Defined {
		// The types do not carry all that the CRD says, so controller-gen must not write one from them.
		return append(markers, "+kubebuilder:skipversion")
	}
	resource := fmt.Sprintf("+kubebuilder:resource:path=%s,singular=%s,scope=%s", k.Plural, k.Singular(), k.Scope())
	if names := k.Resource.ShortNames.Or(nil); len(names) > 0 {
		resource += ",shortName=" + strings.Join(names, ";")
	}
	if names := k.Resource.Categories.Or(nil); len(names) > 0 {
		resource += ",categories=" + strings.Join(names, ";")
	}
	markers = append(markers, resource, "+kubebuilder:subresource:status")
	for _, key := range slices.Sorted(maps.Keys(k.Annotations)) {
		markers = append(markers, fmt.Sprintf("+kubebuilder:metadata:annotations=%+q", key+"="+k.Annotations[key]))
	}
	return markers
}

const (
	rootMarker = "+kubebuilder:object:root=true"
	validation = "+kubebuilder:validation:"
)

// fieldMarkers returns what makes controller-gen give the field the schema that kindgen gives it. Markers reach a
// field and the items of a list, and no deeper.
func fieldMarkers(f *model.Field) []string {
	markers := []string{"+optional"}
	if f.Required {
		markers[0] = "+required"
	}
	t := f.Type
	markers = append(markers, valueMarkers(validation, t)...)
	if t.IsSequence() {
		markers = append(markers, valueMarkers(validation+"items:", t.Elem)...)
	}
	if listType := t.ListType(); listType != "" {
		markers = append(markers, "+listType="+listType)
	}
	for _, key := range t.Keys {
		if model.Taggable(key) {
			markers = append(markers, "+listMapKey="+key)
		}
	}
	return markers
}

func valueMarkers(prefix string, t *model.Type) []string {
	var markers []string
	add := func(format string, args ...any) { markers = append(markers, prefix+fmt.Sprintf(format, args...)) }
	if t.MinItems > 0 {
		add("MinItems=%d", t.MinItems)
	}
	if t.MaxItems != nil {
		add("MaxItems=%d", *t.MaxItems)
	}
	limits := t.Limits
	if limits.MinLength > 0 {
		add("MinLength=%d", limits.MinLength)
	}
	// controller-gen refuses bounds on an int-or-string.
	if limits.Minimum != nil && t.Form != model.IntOrString {
		add("Minimum=%d", *limits.Minimum)
		add("Maximum=%d", *limits.Maximum)
	}
	if limits.Pattern != "" {
		// controller-gen takes a pattern on an imported type only if it is told that the type is text.
		if t.Form == model.Quantity {
			add("XIntOrString")
		} else {
			add("Type=string")
		}
		add("Pattern=`%s`", limits.Pattern)
	}
	return markers
}
