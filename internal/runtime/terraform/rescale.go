package terraform

import "time"

// Rescale converts a scalar from one form to another, for the conversion between versions. The result is spelled as its Go
// type writes it. It is nil for an empty text in a form that cannot hold one.
func Rescale(value any, from, to Op) (any, error) {
	value, err := asJSON(value)
	if err == nil && from == Quantity && (to == Number || to == Int || to == Int32) {
		value, err = writeScalar(&step{op: Quantity, as: Number}, value)
	}
	if err == nil {
		value, err = read(&step{op: to}, value)
	}
	text, isText := value.(string)
	switch {
	case err != nil || !isText:
		return value, err
	case to == Quantity:
		q, err := toQuantity(text)
		return q.String(), err
	case to == Duration:
		d, err := time.ParseDuration(text)
		return d.String(), err
	case to == Time:
		at, err := time.Parse(time.RFC3339, text)
		return at.UTC().Format(time.RFC3339), err
	default:
		return text, nil
	}
}
