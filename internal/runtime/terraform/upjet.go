package terraform

import (
	"encoding/json"
	"strconv"
	"strings"
)

// upjet puts every secret in the connection Secret, whether spec gave it or the provider computed it. Each item of a list or a
// map has a key of its own, for which the field's name loses a last s: attribute.token.0 is the first of tokens.

// isSecret reports whether the member is a secret itself, and does not only hold some.
func (m member) isSecret() bool {
	s := m.step
	for s != nil && !s.isSecret() {
		s = s.next
	}
	return s != nil
}

func (m member) upjetKey() string { return notInKey.ReplaceAllString("attribute"+m.path, "_") }

func (m member) upjetItemPrefix() string { return strings.TrimSuffix(m.upjetKey(), "s") + "." }

// hasTextItems reports whether a secret is a list or a map of text. upjet takes no other collection for a secret.
func (m member) hasTextItems() bool {
	s := m.step
	return s.op == SecretData && s.next.as == String || s.op == List && s.next.op == SecretKey && s.next.next.as == String
}

func (m member) addUpjetDetails(details map[string][]byte, value any) {
	add := func(key string, item any, isText bool) {
		if text, ok := item.(string); ok && isText {
			details[notInKey.ReplaceAllString(key, "_")] = []byte(text)
		} else if item != nil {
			details[key], _ = json.Marshal(item) // it came from JSON
		}
	}
	if !m.hasTextItems() {
		add(m.upjetKey(), value, m.isText())
		return
	}
	items, _ := value.([]any)
	for i, item := range items {
		add(m.upjetItemPrefix()+strconv.Itoa(i), item, true)
	}
	entries, _ := value.(object)
	for key, entry := range entries {
		add(m.upjetItemPrefix()+key, entry, true)
	}
}

func (m member) restoreUpjetDetails(details map[string][]byte) {
	if !m.hasTextItems() {
		if text, ok := details[m.upjetKey()]; ok && m.isText() {
			m.in[m.Name] = string(text)
		} else if value, err := decode(text); err == nil {
			m.in[m.Name] = value
		}
		return
	}
	entries := object{}
	for key, text := range details {
		if rest, ok := strings.CutPrefix(key, m.upjetItemPrefix()); ok {
			entries[rest] = string(text)
		}
	}
	var items []any
	for i := 0; entries[strconv.Itoa(i)] != nil; i++ {
		items = append(items, entries[strconv.Itoa(i)])
	}
	if m.step.op == List && items != nil {
		m.in[m.Name] = items
	} else if m.step.op != List && len(entries) > 0 {
		m.in[m.Name] = entries
	}
}
