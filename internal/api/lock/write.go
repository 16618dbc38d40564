package lock

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// needsQuotes is asked of every character of the lock, which would take a regular expression several times as long.
func needsQuotes(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_./-", r)
}

// The words for a model.Typing.
const (
	withKnownTypes = "known_types"
	withGroupShare = "share_group"
)

type writer struct{ bytes.Buffer }

func (w *writer) line(indent, keyword string, words ...string) {
	w.WriteString(indent + keyword)
	for _, word := range words {
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			word = strconv.Quote(word)
		}
		w.WriteString(" " + word)
	}
	w.WriteByte('\n')
}

// Bytes returns the text of the lock file: one fact on each line, sorted, so that changes to it merge.
func (l *Lock) Bytes(header string) []byte {
	w := &writer{}
	w.WriteString(header)
	w.line("", "format", strconv.Itoa(format))
	w.provenances("schema", l.Schemas)
	w.provenances("docs", l.Docs)
	w.provenances("crds", l.CRDs)
	for _, group := range slices.Sorted(maps.Keys(l.Packages)) {
		w.line("\n", "package", group, l.Packages[group].Name, l.Packages[group].Default)
	}
	for _, key := range slices.SortedFunc(maps.Keys(l.Resources), func(a, b ResourceKey) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Group, b.Group))
	}) {
		r := l.Resources[key]
		w.line("\n", "resource", key.Name, key.Group)
		w.line("  ", "kind", r.Kind.Name, r.Kind.Default)
		w.line("  ", "plural", r.Plural.Name, r.Plural.Default)
		if r.Typing.KnownTypes {
			w.line("  ", "with", withKnownTypes)
		}
		if r.Typing.ShareInGroup {
			w.line("  ", "with", withGroupShare)
		}
		w.members("  ", r.Members)
		for _, name := range slices.Sorted(maps.Keys(r.Types)) {
			t := r.Types[name]
			w.line("  ", "type", append([]string{name, t.Default}, t.Path...)...)
			if t.ObservationName != name+ObservationSuffix {
				w.line("    ", "twin", t.ObservationName)
			}
			if t.Digest != "" {
				w.line("    ", "digest", t.Digest)
			}
			w.members("    ", t.Members)
			for _, value := range slices.Sorted(maps.Keys(t.Constants)) {
				w.line("    ", "const", value, t.Constants[value])
			}
		}
	}
	return w.Bytes()
}

func (w *writer) provenances(keyword string, all model.Provenances) {
	for _, key := range slices.SortedFunc(maps.Keys(all), func(a, b model.SavedFile) int {
		return cmp.Or(strings.Compare(a.Label, b.Label), strings.Compare(a.File, b.File))
	}) {
		w.line("\n", keyword, key.Label, key.File, all[key].Source, all[key].Version)
	}
}

// ObservationSuffix ends the name of a struct's counterpart in status, unless the lock says otherwise.
const ObservationSuffix = "Observation"

func (w *writer) members(indent string, m Members) {
	for _, field := range slices.Sorted(maps.Keys(m.Uses)) {
		w.line(indent, "use", field, m.Uses[field])
	}
	for _, field := range slices.Sorted(maps.Keys(m.Known)) {
		w.line(indent, "known", field, m.Known[field])
	}
	for _, field := range slices.Sorted(maps.Keys(m.JSONNames)) {
		w.line(indent, "name", field, m.JSONNames[field].Name, m.JSONNames[field].Default)
	}
	for _, field := range slices.Sorted(maps.Keys(m.GoNames)) {
		w.line(indent, "go_name", field, m.GoNames[field].Name, m.GoNames[field].Default)
	}
}
