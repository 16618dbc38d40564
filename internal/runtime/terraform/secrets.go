package terraform

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// secretReader reads the Secrets of one conversion, each once.
type secretReader struct {
	namespace string
	get       Secrets
	read      map[string]map[string][]byte
	// lenient takes a Secret or a key that cannot be read for an empty text.
	lenient bool
	// optional takes a Secret with no data, or a key that is not there, for an absent value.
	optional bool
	// confined reads only from namespace, whatever a reference says.
	confined bool
}

// open returns the data of the Secret that a reference names, and its name for messages.
func (v *secretReader) open(reference any) (data map[string][]byte, title string, err error) {
	members, ok := reference.(object)
	if !ok {
		return nil, "", errors.New("spec.initProvider cannot hold its references to Secrets, so give them in spec.forProvider")
	}
	name, _ := members["name"].(string)
	namespace, ok := members["namespace"].(string)
	if !ok || v.confined {
		namespace = v.namespace
	}
	title = "the Secret " + namespace + "/" + name
	if data, ok := v.read[title]; ok {
		return data, title, nil
	}
	if v.get == nil {
		return nil, title, fmt.Errorf("it needs %s, and no function was given to read Secrets", title)
	}
	if data, err = v.get(namespace, name); err != nil && !v.lenient {
		return nil, title, fmt.Errorf("reading %s: %w", title, err)
	}
	if v.read == nil {
		v.read = map[string]map[string][]byte{}
	}
	v.read[title] = data
	return data, title, nil
}

func isUnnamed(reference any) bool {
	members, _ := reference.(object)
	return members["name"] == ""
}

func (w writer) secret(s *step, reference any) (any, error) {
	data, title, err := w.open(reference)
	if err != nil {
		return nil, err
	}
	key, _ := reference.(object)["key"].(string)
	content, ok := data[key]
	switch {
	case ok, w.lenient && s.as == String:
		return w.content(s, content, key, title)
	case w.lenient, w.optional:
		return nil, nil
	default:
		return nil, fmt.Errorf("%s has no key %q", title, key)
	}
}

func (w writer) secrets(s *step, reference any) (any, error) {
	data, title, err := w.open(reference)
	if err != nil || w.optional && data == nil {
		return nil, err
	}
	keys := make(object, len(data))
	for key := range data {
		keys[key] = key
	}
	return eachValue(s, keys, w.text, func(s *step, key any) (any, error) { return w.content(s, data[key.(string)], key.(string), title) })
}

func (w writer) content(s *step, content []byte, key, title string) (any, error) {
	var value any = string(content)
	switch {
	case !utf8.Valid(content):
		return nil, fmt.Errorf("key %q of %s is not UTF-8, which Terraform needs", key, title)
	case s.as == "":
		if structured, err := decode(content); err == nil {
			value = structured
		}
	case s.as != String:
		// A file that a Secret was made from usually ends in a newline.
		value = strings.TrimSpace(string(content))
	}
	w.secretly = true
	value, err := w.value(s, value)
	if e, ok := errors.AsType[*pathError](err); ok {
		// The path holds keys of the secret value.
		err = e.problem
	}
	if err != nil {
		return nil, fmt.Errorf("key %q of %s: %w", key, title, err)
	}
	return value, nil
}
