// Package rules makes and checks the CEL rules of a CRD, by the types and the cost limits of an API server.
package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// View shows the fields of a resource as spec will have them.
type View struct {
	// Name returns a field's JSON name, and Type its type, which for a secret is that of its references.
	Name func(*model.Field) string
	Type func(*model.Field) *model.Type
}

var (
	keywords = strings.Fields(`true false null in as break const continue else for function if import let loop package
		namespace return var void while`)
	nameable = regexp.MustCompile(`^[A-Za-z_-][A-Za-z0-9_-]*$`)
	escaper  = strings.NewReplacer("__", "__underscores__", "-", "__dash__")
)

// Escape returns a JSON name as a rule spells it, or nothing if no rule can.
func Escape(name string) string {
	switch {
	case slices.Contains(keywords, name):
		return "__" + name + "__"
	case nameable.MatchString(name):
		return escaper.Replace(name)
	default:
		return ""
	}
}

const raw = "a rule cannot see raw JSON. Give it a type, such as type = object."

// isRaw reports whether t is JSON of any type, or a collection of that, which rules cannot see.
func isRaw(t *model.Type) bool { return t.Leaf().Form == model.Any }

// Unseen says why a rule cannot name the field, or returns nothing.
func (v View) Unseen(f *model.Field) string {
	switch {
	case isRaw(v.Type(f)):
		return raw
	case Escape(v.Name(f)) == "":
		return "a rule cannot spell its name. Give it a name that starts with a letter."
	default:
		return ""
	}
}
