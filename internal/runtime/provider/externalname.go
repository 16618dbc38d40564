package provider

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// externalName returns the functions that follow from the kind's hints.
func (k Kind) externalName() ExternalName {
	n := ExternalName{
		FromState: func(state map[string]any) (string, error) {
			if k.NameAttribute == "" {
				// It says only that the resource has been created.
				return k.Resource, nil
			} else if name := text(state[k.NameAttribute]); name != "" {
				return k.nameIn(name), nil
			}
			return "", fmt.Errorf("the plugin reports no %s", k.NameAttribute)
		},
		ToArguments: func(name string, arguments map[string]any) {
			if k.NameIsSettable && name != "" && arguments[k.NameAttribute] == nil {
				arguments[k.NameAttribute] = name
			}
		},
	}
	if k.ImportID != "" {
		n.ImportID = k.importID
	}
	if k.NameInGo {
		n.FromState = nil
	}
	return n
}

// nameIsInID reports whether the external name is the part of the id that the import id has it in. An object's name is no id
// of several parts.
func (k Kind) nameIsInID() bool {
	return k.ObjectName && k.NameAttribute == "id" && strings.Contains(k.ImportID, "{external_name}")
}

// nameIn returns the external name in the value of the NameAttribute.
func (k Kind) nameIn(value string) string {
	if !k.nameIsInID() {
		return value
	}
	pattern := func(template string) string {
		literals := placeholder.Split(template, -1)
		for i := range literals {
			literals[i] = regexp.QuoteMeta(literals[i])
		}
		return strings.Join(literals, ".*")
	}
	before, after, _ := strings.Cut(k.ImportID, "{external_name}")
	if m := regexp.MustCompile("(?is)^" + pattern(before) + "(.+?)" + pattern(after) + "$").FindStringSubmatch(value); m != nil {
		return m[1]
	}
	return value
}

// missingArgument is the name of an argument that an import id needs.
type missingArgument string

func (m missingArgument) Error() string { return "the import id needs " + string(m) }

func (k Kind) importID(_ context.Context, name string, arguments, _ map[string]any) (id string, err error) {
	id = placeholder.ReplaceAllStringFunc(k.ImportID, func(word string) string {
		if word = word[1 : len(word)-1]; word == "external_name" || word == k.NameAttribute {
			return name
		} else if arguments[word] == nil {
			err = missingArgument(word)
		}
		return text(arguments[word])
	})
	return id, err
}
