package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Respell returns a config in which JSON text is spelled as in the state, wherever that has the same value in the same field.
// In spec such a field is no text, so its spacing and the order of its keys are nobody's choice, and no reason for a change.
func (f *Field) Respell(config, state cty.Value) cty.Value {
	if f.JSONTexts == nil {
		return config
	}
	spellings := map[string]cty.Value{}
	_ = cty.Walk(state, func(path cty.Path, v cty.Value) (bool, error) { // this returns no error
		if key := f.meaning(path, v); key != "" {
			spellings[key] = v
		}
		return true, nil
	})
	config, _ = cty.Transform(config, func(path cty.Path, v cty.Value) (cty.Value, error) { // nor does this
		if spelled, ok := spellings[f.meaning(path, v)]; ok {
			return spelled, nil
		}
		return v, nil
	})
	return config
}

// meaning returns the field and the value of JSON text in one spelling, and nothing for any other value.
func (f *Field) meaning(path cty.Path, v cty.Value) string {
	if v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return ""
	}
	var names []string
	for _, step := range path {
		if attribute, ok := step.(cty.GetAttrStep); ok {
			names = append(names, attribute.Name)
		}
	}
	var value any
	field, text := strings.Join(names, "."), []byte(v.AsString())
	if !slices.Contains(f.JSONTexts, field) || !json.Valid(text) || Unmarshal(text, &value) != nil {
		return ""
	}
	text, _ = json.Marshal(value) // it came from JSON
	return field + " " + string(text)
}
