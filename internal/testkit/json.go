package testkit

// ReplaceScalars replaces each scalar and null in a decoded JSON value, in place, and returns the value.
func ReplaceScalars(value any, replace func(any) any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = ReplaceScalars(v[i], replace)
		}
	case map[string]any:
		for key := range v {
			v[key] = ReplaceScalars(v[key], replace)
		}
	default:
		return replace(value)
	}
	return value
}
