package textfile

import "fmt"

// The limits of JSON and YAML input. The aws provider's schema is nested 50 deep.
const (
	MaxDepth   = 200
	maxObjects = 2_000_000
)

// CheckJSON says on which line JSON passes a limit, beyond which decoding would take too much time or memory, and
// which. The problem is empty for text within the limits, valid or not.
func CheckJSON(text []byte) (line int, problem string) {
	depth, objects, inString := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return Line(text, int64(i)), fmt.Sprintf("is nested more than %d deep, which is the limit", MaxDepth)
			}
			if objects++; objects > maxObjects {
				return Line(text, int64(i)), fmt.Sprintf("has more than %d JSON objects and arrays, which is the limit", maxObjects)
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return 0, ""
}
