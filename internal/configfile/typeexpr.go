package configfile

import (
	"go/types"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/mod/module"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
)

// typeWords are the types that take no argument.
var typeWords = func() (words []string) {
	for _, form := range slices.Concat(model.Scalars, []model.Form{model.Any, model.Object}) {
		words = append(words, string(form))
	}
	return words
}()

// typeExpr parses a type hint. A bare object has no Struct. It returns nil after reporting an error.
func (d *decoder) typeExpr(expr hcl.Expression) *model.Type {
	word := hcl.ExprAsKeyword(expr)
	if slices.Contains(typeWords, word) {
		return &model.Type{Form: model.Form(word), Limits: model.Form(word).Limits()}
	}
	if call, diags := hcl.ExprCall(expr); !diags.HasErrors() {
		word = call.Name
		switch form := model.Form(word); {
		case len(call.Arguments) != 1:
		case form == model.Object:
			return d.objectExpr(call.Arguments[0])
		case form == model.List, form == model.Set, form == model.Map:
			elem := d.typeExpr(call.Arguments[0])
			if elem == nil {
				return nil
			}
			return &model.Type{Form: form, Elem: elem}
		}
	}
	d.Errorf(expr.Range().Ptr(), "Invalid type", "%s", typeAdvice(expr, word))
	return nil
}

func typeAdvice(expr hcl.Expression, word string) string {
	if v, diags := expr.Value(nil); !diags.HasErrors() && v.Type() == cty.String {
		return "Write a type without quotes, such as type = list(object)."
	}
	switch word {
	case "list", "set", "map":
		return "Give " + word + " one element type, such as " + word + "(string)."
	case "optional":
		return "optional(T) marks a member, as in object({ a = optional(string) }). For a field, write required = false."
	}
	advice := "The types are " + strings.Join(typeWords, ", ") + ", object({ a = T, b = optional(T) }), list(T), set(T) and map(T)."
	if word == "" || slices.Contains(typeWords, word) {
		return advice
	}
	return advice + diag.DidYouMean(word, slices.Values(slices.Concat(typeWords, []string{"list", "set", "map"})))
}

func (d *decoder) objectExpr(expr hcl.Expression) *model.Type {
	pairs, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		d.Errorf(expr.Range().Ptr(), "Invalid type", "Give object its members in braces, as in object({ a = string }).")
		return nil
	}
	before := len(d.All)
	s := &model.Struct{}
	seen := map[string]bool{}
	for _, pair := range pairs {
		name := d.text("member name", pair.Key, func(name string) string {
			if seen[name] {
				return "The object has that member already."
			}
			seen[name] = true
			return ""
		})
		value, required := pair.Value, true
		if call, diags := hcl.ExprCall(value); !diags.HasErrors() && call.Name == "optional" && len(call.Arguments) == 1 {
			value, required = call.Arguments[0], false
		}
		s.Fields = append(s.Fields, &model.Field{Name: name.Or(""), Type: d.typeExpr(value), Required: required, Settable: true})
	}
	if len(d.All) > before {
		return nil
	}
	slices.SortFunc(s.Fields, func(a, b *model.Field) int { return strings.Compare(a.Name, b.Name) })
	return &model.Type{Form: model.Object, Struct: s}
}

func splitGoType(name string) model.GoType {
	dot := strings.LastIndex(name, ".")
	return model.GoType{Import: name[:max(dot, 0)], Name: name[dot+1:]}
}

func validGoType(name string) string {
	t := splitGoType(name)
	if predeclared, ok := types.Universe.Lookup(name).(*types.TypeName); ok {
		// code-generator takes int8 for byte, and does not know rune.
		basic, ok := predeclared.Type().(*types.Basic)
		if ok && basic.Info()&types.IsComplex == 0 && name != "int8" && name != "rune" {
			return ""
		}
	} else if module.CheckImportPath(t.Import) == nil && validGoName(t.Name) == "" {
		return ""
	}
	return `Write an import path and an exported type, such as "k8s.io/api/core/v1.Container", or a basic type, such as "uint32". Lists and maps around it stay.`
}
