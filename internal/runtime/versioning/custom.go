package versioning

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
)

// customFunc is a function of the user's, which takes pointers to objects of two neighbouring versions.
type customFunc func(in, out any) error

// Customize has two functions take over the conversion between the versions that A and B are the types of.
func Customize[A, B any](all Kinds, forward func(in *A, out *B) error, back func(in *B, out *A) error) {
	a, b := reflect.TypeFor[A](), reflect.TypeFor[B]()
	k, from := all.ofType(a)
	other, to := all.ofType(b)
	if k == nil || k != other || max(from-to, to-from) != 1 || forward == nil || back == nil {
		panic(fmt.Sprintf("ConvertWith takes two functions for versions of one kind that follow each other, which %s and %s are not", a, b))
	}
	if k.custom == nil {
		k.custom = map[[2]int]customFunc{}
	}
	k.custom[[2]int{from, to}] = func(in, out any) error { return forward(in.(*A), out.(*B)) }
	k.custom[[2]int{to, from}] = func(in, out any) error { return back(in.(*B), out.(*A)) }
}

// customized takes a body through each version on the way, once without the user's functions and once with them. What they
// do is the difference between the two.
func (c converter) customized(body object, metadata any) (plain, custom object, err error) {
	if c.custom == nil {
		return nil, nil, nil
	}
	plain, custom = body, body
	direction := max(-1, min(1, c.to-c.from))
	for from := c.from; from != c.to && err == nil; from += direction {
		step := converter{Kind: c.Kind, from: from, to: from + direction}
		plain = step.body(plain, nil)
		custom, err = step.runCustom(custom, metadata)
	}
	return plain, custom, err
}

// runCustom converts a body to the next version, and has the user's function, if there is one, go over the result.
func (c converter) runCustom(body object, metadata any) (object, error) {
	generated, function := c.body(body, nil), c.custom[[2]int{c.from, c.to}]
	if function == nil {
		return generated, nil
	}
	typed := func(version int, body object) (any, error) {
		o, into := maps.Clone(body), reflect.New(c.Versions[version].Type).Interface()
		o["apiVersion"], o["kind"], o["metadata"] = c.apiVersion(version), c.Name, metadata
		return into, recode(o, into)
	}
	var before, after object
	in, err := typed(c.from, body)
	out, err2 := typed(c.to, generated)
	if err := errors.Join(err, err2, recode(out, &before)); err != nil {
		return nil, err
	}
	if err := errors.Join(function(in, out), recode(out, &after)); err != nil {
		return nil, err
	}
	// Go spells some values in its own way, which is no change.
	result, _ := overlay(generated, bodyOf(before), bodyOf(after), takeCustom).(object)
	return result, nil
}

func takeCustom(_, _, custom any) any { return custom }

// undoCustom takes out of a value what the user's functions will put in again, and so need not be remembered.
func undoCustom(value, plain, custom any) any {
	if equal(value, custom) {
		return plain
	}
	return value
}

// overlay returns a value with what pick gives at each place where plain and custom differ.
func overlay(value, plain, custom any, pick func(value, plain, custom any) any) any {
	if equal(plain, custom) {
		return value
	}
	members, isObject := value.(object)
	plainMembers, wasObject := plain.(object)
	if customMembers, ok := custom.(object); ok && isObject && (wasObject || plain == nil) {
		out := maps.Clone(members)
		for _, key := range keysOfBoth(plainMembers, customMembers) {
			if out[key] = overlay(members[key], plainMembers[key], customMembers[key], pick); out[key] == nil {
				delete(out, key)
			}
		}
		return out
	}
	items, _ := value.([]any)
	plainItems, _ := plain.([]any)
	customItems, _ := custom.([]any)
	if len(items) == 0 || len(items) != len(plainItems) || len(items) != len(customItems) {
		return pick(value, plain, custom)
	}
	out := make([]any, len(items))
	for i := range items {
		out[i] = overlay(items[i], plainItems[i], customItems[i], pick)
	}
	return out
}
