package configfile

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	constraintKeys   = strings.Fields("immutable enum default minimum maximum min_length max_length min_items max_items pattern list_keys column")
	validationSchema = hcl.BlockHeaderSchema{Type: "validation"}
	validColumn      = matching(`^[A-Za-z0-9]([A-Za-z0-9 _-]*[A-Za-z0-9])?$`, "letters and digits, with spaces, dashes or underscores between them")
	validMessage     = matching(`^[^\r\n]*\S[^\r\n]*$`, "one line of text")
)

func validPattern(pattern string) string {
	if _, err := regexp.Compile(pattern); err != nil {
		return "A server takes Go's regular expressions, and this gives: " + strings.TrimPrefix(err.Error(), "error parsing regexp: ") + "."
	}
	return ""
}

func (b body) constraints() settings.Constraints {
	c := settings.Constraints{
		Immutable:   b.flag("immutable"),
		Enum:        b.enum(),
		Default:     b.json("default"),
		Minimum:     b.bound("minimum"),
		Maximum:     b.bound("maximum"),
		MinLength:   b.integer("min_length", 0, math.MaxInt32),
		MaxLength:   b.integer("max_length", 0, math.MaxInt32),
		MinItems:    b.integer("min_items", 0, math.MaxInt32),
		MaxItems:    b.integer("max_items", 0, math.MaxInt32),
		Pattern:     b.text("pattern", validPattern),
		ListKeys:    b.set("list_keys", nil),
		Column:      b.column(),
		Validations: b.validations(),
	}
	b.managed(&c)
	for _, key := range laterKeys {
		if attr := b.Attributes[key]; attr != nil {
			c.Written = append(c.Written, &attr.Range)
		}
	}
	for _, v := range c.Validations {
		c.Written = append(c.Written, &v.Range)
	}
	return c
}

func (b body) validations() (all []*model.Given[model.Rule]) {
	for _, block := range b.Blocks.OfType(validationSchema.Type) {
		v := b.d.open(block.Body, []string{"rule", "message"})
		rule, message := v.text("rule", cel.SyntaxProblem), v.text("message", validMessage)
		switch text := strings.TrimSpace(rule.Or("")); {
		case v.Attributes["rule"] == nil:
			b.d.Errorf(&block.DefRange, "Missing required argument", `A validation block needs rule. Write, for example, rule = "size(self) > 0".`)
		case v.Attributes["message"] == nil && strings.ContainsAny(text, "\r\n"):
			b.d.Errorf(&block.DefRange, "Missing required argument", "A server wants a message with a rule of several lines. Write one.")
		case rule != nil:
			if name := cel.NewestFunction(text); name != "" {
				b.d.Warnf(&rule.Range, "Rule needs Kubernetes 1.35", "An older server refuses a CRD with a rule that calls %s. For such a server, write the rule without it.", name)
			}
			all = append(all, &model.Given[model.Rule]{Range: rule.Range, Value: model.Rule{Text: strings.ReplaceAll(text, "\r\n", "\n"), Message: message.Or("")}})
		}
	}
	return all
}

func (b body) column() *model.Given[settings.Column] {
	attr := b.Attributes["column"]
	if attr == nil {
		return nil
	}
	if v, _ := attr.Expr.Value(nil); v.Type() == cty.Bool {
		return &model.Given[settings.Column]{Range: attr.Range, Value: settings.Column{Shown: b.flag("column").Or(false)}}
	}
	if name := b.text("column", validColumn); name != nil {
		return &model.Given[settings.Column]{Range: attr.Range, Value: settings.Column{Shown: true, Name: name.Value}}
	}
	return nil
}

func (b body) bound(key string) *model.Given[float64] {
	return scalar(b, key, cty.Number, "a number from -2^53 to 2^53, which is what a CRD holds exactly", func(v cty.Value) (float64, bool) {
		n, _ := v.AsBigFloat().Float64()
		return n, new(big.Float).Abs(v.AsBigFloat()).Cmp(big.NewFloat(1<<53)) <= 0
	})
}

func (b body) enum() *model.Given[[]any] {
	given := b.json("enum")
	if given == nil {
		return nil
	}
	values, _ := given.Value.([]any)
	enum, listed := &model.Given[[]any]{Range: given.Range}, map[any]bool{}
	for _, value := range values {
		switch value.(type) {
		case []any, map[string]any:
			values = nil
		default:
			if !listed[value] {
				enum.Value, listed[value] = append(enum.Value, value), true
			}
		}
	}
	if len(values) == 0 {
		b.d.Errorf(&given.Range, "Invalid enum", `enum takes a list of one or more strings or numbers, such as ["a", "b"].`)
		return nil
	}
	return enum
}

func (b body) json(key string) *model.Given[any] {
	attr := b.Attributes[key]
	if attr == nil {
		return nil
	}
	if v, diags := attr.Expr.Value(nil); !diags.HasErrors() {
		if value, ok := asJSON(v); ok {
			return &model.Given[any]{Value: value, Range: attr.Range}
		}
	}
	b.d.Errorf(attr.Expr.Range().Ptr(), "Wrong type of value", "%s takes text in double quotes, numbers of 64 bits, true and false, and lists and objects of those, with no null.", key)
	return nil
}

// asJSON returns a value as an API server decodes it, with whole numbers as int64.
func asJSON(v cty.Value) (_ any, ok bool) {
	switch t := v.Type(); {
	case v.IsNull():
		return nil, false
	case t == cty.String:
		return v.AsString(), true
	case t == cty.Bool:
		return v.True(), true
	case t == cty.Number && v.AsBigFloat().IsInt():
		n, accuracy := v.AsBigFloat().Int64()
		return n, accuracy == big.Exact
	case t == cty.Number:
		n, _ := v.AsBigFloat().Float64()
		return n, !math.IsInf(n, 0)
	case t.IsTupleType():
		items := make([]any, v.LengthInt())
		for i, item := range v.AsValueSlice() {
			if items[i], ok = asJSON(item); !ok {
				return nil, false
			}
		}
		return items, true
	default:
		members := map[string]any{}
		for name, member := range v.AsValueMap() {
			if members[name], ok = asJSON(member); !ok {
				return nil, false
			}
		}
		return members, true
	}
}
