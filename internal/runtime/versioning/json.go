package versioning

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// object is a JSON object as an API server decodes it: a number in it is an int64 or a float64. No function here changes
// a value that it is given, so values may share their parts.
type object = map[string]any

// spell returns a value as JSON, with sorted keys.
func spell[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

// equal takes 1 and 1.0 for the same, as an API server does.
func equal(a, b any) bool {
	return reflect.DeepEqual(a, b) || a != nil && b != nil && spell(a) == spell(b)
}

// hash returns so many characters of a digest.
func hash(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:length]
}

// recode passes a value through JSON into another, which is a pointer.
func recode(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return kjson.Unmarshal(text, into)
}

// parse returns the value that a text has as JSON.
func parse(text string) (value any, ok bool) {
	err := kjson.Unmarshal([]byte(text), &value)
	return value, err == nil
}
