package crd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

// longestQuote is the most of a default, a pattern or a list of values that a comment shows.
const longestQuote = 120

// bounds tells, in sentences, the default of a schema, its limits, and those of its items.
func bounds(s *props) string {
	var sentences []string
	if s.Default != nil {
		sentences = append(sentences, "Defaults to "+orElse(model.Spell(s.Default), "a value that the CRD gives")+".")
	}
	must := func(start string, of *props) {
		if all := limits(of); len(all) > 0 {
			sentences = append(sentences, start+" "+strings.Join(all, ", and ")+".")
		}
	}
	must("Must", s)
	if element := Element(s); element != nil && s.Items != nil {
		must("Each item must", element)
	} else if element != nil {
		must("Each value must", element)
	}
	return strings.Join(sentences, "\n")
}

func orElse(quote, instead string) string {
	if len(quote) > longestQuote {
		return instead
	}
	return quote
}

// limits returns phrases that follow the word must. It leaves out what the Go type says already.
func limits(s *props) []string {
	all := []string{
		numberLimits(s), count(s.MinLength, s.MaxLength, "character"), count(s.MinItems, s.MaxItems, "item"), count(s.MinProperties, s.MaxProperties, "key"),
	}
	if len(s.Enum) > 0 && s.Type != "string" {
		all = append(all, "be one of "+orElse(model.Spell(s.Enum), "the values that the CRD lists"))
	}
	if pattern := strconv.Quote(s.Pattern); s.Pattern != "" && (!s.XIntOrString || !isQuantity(s)) {
		if strconv.CanBackquote(s.Pattern) {
			pattern = "`" + s.Pattern + "`"
		}
		all = append(all, "match "+orElse(pattern, "the CRD's pattern"))
	}
	return slices.DeleteFunc(all, func(phrase string) bool { return phrase == "" })
}

func numberLimits(s *props) string {
	var all []string
	add := func(limit *float64, exclusive bool, with, without string) {
		if exclusive {
			with = without
		}
		if limit != nil {
			all = append(all, with+" "+strconv.FormatFloat(*limit, 'f', -1, 64))
		}
	}
	add(s.Minimum, s.ExclusiveMinimum, "at least", "more than")
	add(s.Maximum, s.ExclusiveMaximum, "at most", "less than")
	add(s.MultipleOf, false, "a multiple of", "")
	return diag.When(all != nil, "be "+strings.Join(all, " and "))
}

func count(least, most *int64, noun string) string {
	counted := func(n int64) string { return fmt.Sprint(n, " ", noun, diag.When(n != 1, "s")) }
	switch hasLeast := least != nil && *least > 0; {
	case hasLeast && most == nil:
		return "have at least " + counted(*least)
	case most == nil:
		return ""
	case !hasLeast:
		return "have at most " + counted(*most)
	case *least == *most:
		return "have " + counted(*most)
	default:
		return fmt.Sprintf("have %d to %s", *least, counted(*most))
	}
}
