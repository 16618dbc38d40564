package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/kindgen/kindgen/internal/model"
)

// provider gives CEL the members of structs.
type provider struct {
	types.Provider
	View
	// structs holds those that have been given a type. Its name has the index.
	structs []*model.Struct
	// seen holds the JSON names of the members that were asked for.
	seen []string
}

const objectType = "object%d"

var scalarTypes = map[model.Form]*cel.Type{
	model.String: cel.StringType, model.Duration: cel.StringType, model.Bool: cel.BoolType, model.Number: cel.DoubleType,
	model.Int: cel.IntType, model.Int32: cel.IntType, model.Time: cel.TimestampType,
	model.IntOrString: cel.DynType, model.Quantity: cel.DynType,
}

func (p *provider) typeOf(t *model.Type) *cel.Type {
	switch {
	case t.IsSequence():
		return cel.ListType(p.typeOf(t.Elem))
	case t.Form == model.Map:
		return cel.MapType(cel.StringType, p.typeOf(t.Elem))
	case t.Form != model.Object:
		return scalarTypes[t.Form]
	}
	i := slices.Index(p.structs, t.Struct)
	if i < 0 {
		i, p.structs = len(p.structs), append(p.structs, t.Struct)
	}
	return cel.ObjectType(fmt.Sprintf(objectType, i))
}

func (p *provider) named(name string) (*model.Struct, bool) {
	var i uint
	if _, err := fmt.Sscanf(name, objectType, &i); err != nil || i >= uint(len(p.structs)) {
		return nil, false
	}
	return p.structs[i], true
}

// member returns the type of what a rule calls name. Where two fields want one name, it is not yet known which has it.
func (p *provider) member(s *model.Struct, name string) *model.Type {
	if s == nil {
		return nil
	}
	var found []*model.Type
	for _, f := range s.Fields {
		if f.Settable && Escape(p.Name(f)) == name {
			found, p.seen = append(found, p.Type(f)), append(p.seen, p.Name(f))
		}
	}
	if len(found) != 1 || isRaw(found[0]) {
		return nil
	}
	return found[0]
}

func (p *provider) FindStructType(name string) (*types.Type, bool) {
	if _, ok := p.named(name); ok {
		return types.NewTypeTypeWithParam(cel.ObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p *provider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	s, _ := p.named(name)
	if t := p.member(s, field); t != nil {
		return &types.FieldType{Type: p.typeOf(t)}, true
	}
	return nil, false
}

func sentences(issues *cel.Issues) string {
	var all []string
	for _, e := range issues.Errors() {
		all = append(all, fmt.Sprintf("%s (column %d)", e.Message, e.Location.Column()+1))
	}
	return strings.Join(all[:min(3, len(all))], "; ")
}

// SyntaxProblem says why a rule does not parse, or returns nothing.
func SyntaxProblem(rule string) string {
	env, err := environment()
	if err != nil {
		return err.Error()
	}
	if _, issues := env.Parse(rule); issues.Err() != nil {
		return "It is not CEL: " + sentences(issues) + "."
	}
	return ""
}

type compiled struct {
	estimator
	env     *cel.Env
	checked *cel.Ast
}

func (v View) compile(rule string, self *model.Type) (*compiled, string) {
	if isRaw(self) {
		return nil, raw
	}
	env, err := environment()
	if err != nil {
		return nil, err.Error()
	}
	p := &provider{Provider: env.CELTypeProvider(), View: v}
	env, err = env.Extend(cel.CustomTypeProvider(p), cel.Variable("self", p.typeOf(self)), cel.Variable("oldSelf", p.typeOf(self)))
	if err != nil {
		return nil, err.Error()
	}
	checked, issues := env.Compile(rule)
	switch {
	case issues.Err() != nil:
		return nil, "the rule does not compile: " + sentences(issues) + ". A rule has the JSON names and types of spec, and no raw JSON."
	case checked.OutputType() != cel.BoolType:
		return nil, "the rule gives " + checked.OutputType().String() + ", and must give true or false."
	}
	return &compiled{estimator{p, self}, env, checked}, ""
}

// Check checks a rule that a user wrote for a value of type self. It returns the rule with its Names.
func (v View) Check(rule model.Rule, self *model.Type, p Place) (model.Rule, Cost, string) {
	c, problem := v.compile(rule.Text, self)
	if c == nil {
		return rule, 0, problem
	}
	for _, reference := range c.checked.NativeRep().ReferenceMap() {
		if reference.Name == "oldSelf" && p.Unkeyed {
			return rule, 0, unkeyed
		}
	}
	rule.Names = slices.Compact(slices.Sorted(slices.Values(c.seen)))
	estimate, err := c.env.EstimateCost(c.checked, c.estimator)
	if err != nil {
		return rule, 0, err.Error()
	}
	cost, problem := v.priced(estimate.Max, self, p)
	return rule, cost, problem
}

// Refuses reports whether a rule is sure to refuse a value, which is JSON with the source's names. One that calls a
// function of the server's own cannot be run here.
func (v View) Refuses(rule model.Rule, self *model.Type, value any) bool {
	c, _ := v.compile(rule.Text, self)
	if c == nil {
		return false
	}
	program, err := c.env.Program(c.checked)
	if err != nil {
		return false
	}
	value = v.asSeen(self, value)
	result, _, err := program.Eval(map[string]any{"self": value, "oldSelf": value})
	return result == types.False || err != nil && strings.HasPrefix(err.Error(), "no such key")
}

// asSeen returns a value as a rule sees it.
func (v View) asSeen(t *model.Type, value any) any {
	switch value := value.(type) {
	case int64:
		if t.Form == model.Number {
			return float64(value)
		}
	case string:
		if t.Form == model.Time {
			return types.String(value).ConvertToType(types.TimestampType)
		}
	case []any, map[string]any:
		return t.Convert(value, func(f *model.Field) string { return Escape(v.Name(f)) }, v.asSeen)
	}
	return value
}
