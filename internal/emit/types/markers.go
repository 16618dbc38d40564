package types

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kindgen/kindgen/internal/model"
)

const scale = "k8s.io/api/autoscaling/v1.Scale"

func kindMarkers(k *model.KindVersion) []string {
	markers := []string{"+genclient"}
	if !k.IsNamespaced() {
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
	if k.Manifest != nil {
		// The types do not carry all that the CRD says, so controller-gen must not write one from them.
		return append(markers, "+kubebuilder:skipversion")
	}
	resource := fmt.Sprintf("+kubebuilder:resource:path=%s,singular=%s,scope=%s", k.Plural, strings.ToLower(k.Name), k.Scope)
	if len(k.ShortNames) > 0 {
		resource += ",shortName=" + strings.Join(k.ShortNames, ";")
	}
	if len(k.Categories) > 0 {
		resource += ",categories=" + strings.Join(k.Categories, ";")
	}
	markers = append(markers, resource, "+kubebuilder:subresource:status")
	if k.Version == k.Storage {
		markers = append(markers, "+kubebuilder:storageversion")
	}
	for _, c := range k.Columns {
		markers = append(markers, fmt.Sprintf("+kubebuilder:printcolumn:name=%q,type=%q,JSONPath=%q", c.Name, c.Type, "."+strings.Join(c.Path, ".")))
	}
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
	if f.Default != nil {
		markers = append(markers, "+default="+literal(f.Default))
	}
	return append(markers, ruleMarkers(f.Rules)...)
}

func ruleMarkers(rules []model.Rule) (markers []string) {
	for _, r := range rules {
		marker := fmt.Sprintf("%sXValidation:rule=%q", validation, r.Text)
		if r.Message != "" {
			marker += fmt.Sprintf(",message=%q", r.Message)
		}
		markers = append(markers, marker)
	}
	return markers
}

// literal returns a value as JSON that a marker and a Go comment can hold.
func literal(value any) string {
	var b strings.Builder
	for _, r := range model.Spell(value) {
		if unicode.IsPrint(r) || r > 0xffff {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func enumMarker[T any](values []T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = literal(value)
	}
	return "Enum={" + strings.Join(texts, ",") + "}"
}

var markerTypes = map[model.Form]string{
	model.Int: "Type=integer", model.Int32: "Type=integer", model.Number: "Type=number", model.Bool: "Type=boolean",
	model.IntOrString: "XIntOrString", model.Quantity: "XIntOrString",
}

func valueMarkers(prefix string, t *model.Type) []string {
	var markers []string
	add := func(format string, args ...any) { markers = append(markers, prefix+fmt.Sprintf(format, args...)) }
	items := "Items"
	if t.Form == model.Map {
		items = "Properties"
	}
	if t.MinItems > 0 {
		add("Min%s=%d", items, t.MinItems)
	}
	if t.MaxItems != nil {
		add("Max%s=%d", items, *t.MaxItems)
	}

	before, limits := len(markers), t.Limits
	if limits.MinLength > 0 {
		add("MinLength=%d", limits.MinLength)
	}
	if limits.MaxLength != nil {
		add("MaxLength=%d", *limits.MaxLength)
	}
	// controller-gen refuses bounds on an int-or-string.
	if limits.Minimum != nil && t.Form != model.IntOrString {
		add("Minimum=%s", strconv.FormatFloat(*limits.Minimum, 'f', -1, 64))
	}
	if limits.Maximum != nil && t.Form != model.IntOrString {
		add("Maximum=%s", strconv.FormatFloat(*limits.Maximum, 'f', -1, 64))
	}
	if limits.Pattern != "" && strconv.CanBackquote(limits.Pattern) {
		add("Pattern=`%s`", limits.Pattern)
	} else if limits.Pattern != "" {
		add("Pattern=%q", limits.Pattern)
	}
	// controller-gen takes a limit on a named type only if it is told what the type holds.
	if len(markers) > before && (t.Enum != nil || t.GoType != nil || leaves[t.Form].Import != "") {
		markers = slices.Insert(markers, before, prefix+cmp.Or(markerTypes[t.Form], "Type=string"))
	}
	if limits.Values != nil && t.Enum == nil {
		add("%s", enumMarker(limits.Values))
	}
	return markers
}
