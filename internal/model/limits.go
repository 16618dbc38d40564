package model

import (
	"math"
	"reflect"
)

// Limits is what a scalar must satisfy beyond its JSON type.
type Limits struct {
	Minimum, Maximum *float64
	MinLength        int64
	MaxLength        *int64
	Pattern          string
	// Values are the JSON values of an enum.
	Values []any
}

// IsZero reports whether there is no limit.
func (l Limits) IsZero() bool {
	return l.Minimum == nil && l.Maximum == nil && l.MinLength == 0 && l.MaxLength == nil && l.Pattern == "" && l.Values == nil
}

// Equal reports whether two are the same.
func (l Limits) Equal(other Limits) bool {
	return l.IsZero() && other.IsZero() || reflect.DeepEqual(l, other)
}

// Each pattern takes only text that the Go type decodes, and all that the Go type then writes.
const (
	fraction = `(\.[0-9]{1,9})?`
	// The digit counts keep five terms below the 292 years that a time.Duration holds.
	belowHours    = `[0-9]{1,7}` + fraction + `m|[0-9]{1,9}` + fraction + `(s|ms|us|µs|ns)`
	durationTerms = `^-?(0|([0-9]{1,6}` + fraction + `h|` + belowHours + `)(` + belowHours + `){0,4})$`
	// Five terms can add up to seven digits of hours.
	durationPattern = durationTerms + `|^-?(1[0-9]|2[0-4])[0-9]{5}h[1-5]?[0-9]m[1-5]?[0-9]` + fraction + `s$`

	// The date-time format takes a lower-case t or z and offsets that time.Parse refuses.
	afterYear = `-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?`
	offset    = `([01][0-9]|2[0-3]):[0-5][0-9]`
	// Go writes the start of the year 1 as null, so times start with the year 2, whose first hours an offset puts on the
	// day before. Likewise no offset may lead past the year 9999.
	years2To9998 = `(000[2-9]|00[1-9][0-9]|0[1-9][0-9]{2}|[1-8][0-9]{3}|9[0-8][0-9]{2}|99[0-8][0-9]|999[0-8])`
	timePattern  = `^(` + years2To9998 + afterYear + `(Z|[+-]` + offset + `)|9999` + afterYear + `(Z|\+` + offset + `)|0001-12-31T[0-9:]{8}Z)$`

	// The usual pattern takes exponents with a fraction, which do not parse, and ones so long that parsing never ends.
	quantityAsWritten = `^[+-]?([0-9]{1,40}(\.[0-9]{0,40})?|\.[0-9]{1,40})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`
	// The canonical form moves a fraction's digits before the point, and zeros into the exponent.
	quantityPattern = quantityAsWritten + `|^-?[0-9]{0,88}[1-9]0{0,2}([numkMGTPE]|e(-?[0-9]{1,2}|1[0-4][0-9]|150))?$`

	// MaxQuantityLength is more than the length of any text that a quantity's pattern takes.
	MaxQuantityLength = 100
)

// Limits returns what a value must satisfy for the form's Go type to decode it. They hold in status as well as spec,
// because one stored object that cannot be decoded stops every List and informer. An Int needs none: a server refuses
// what int64 cannot hold.
func (f Form) Limits() Limits {
	switch f {
	case Int32, IntOrString:
		return Limits{Minimum: new(float64(math.MinInt32)), Maximum: new(float64(math.MaxInt32))}
	case Duration:
		return Limits{Pattern: durationPattern}
	case Time:
		return Limits{Pattern: timePattern}
	case Quantity:
		return Limits{Pattern: quantityPattern}
	default:
		return Limits{}
	}
}
