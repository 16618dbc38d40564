package docs

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/kindgen/kindgen/internal/model"
)

// functions are those of Terraform that examples use, and that read nothing but their arguments.
var functions = map[string]function.Function{
	"jsonencode": stdlib.JSONEncodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc,
	"split": stdlib.SplitFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "trimspace": stdlib.TrimSpaceFunc,
	"chomp": stdlib.ChompFunc, "concat": stdlib.ConcatFunc, "merge": stdlib.MergeFunc, "element": stdlib.ElementFunc,
	"base64encode": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(args[0].AsString()))), nil
		},
	}),
}

// conversions are the functions that change only a value's type, which the field decides anyway.
var conversions = []string{"toset", "tolist", "tomap", "tostring", "tonumber", "tobool", "sensitive", "nonsensitive"}

func open() *model.ExampleValue { return &model.ExampleValue{Scalar: model.Placeholder, Open: true} }

// hold notes that a value is made from another.
func (c *config) hold(v, part *model.ExampleValue) {
	v.Open, v.FromFile = v.Open || part.Open, v.FromFile || part.FromFile
	text, _ := part.Scalar.(string)
	c.sizes[v] += 1 + len(text) + c.sizes[part]
	for _, at := range part.Uses {
		if !slices.Contains(v.Uses, at) {
			v.Uses = append(v.Uses, at)
		}
	}
}

func (c *config) value(expr hclsyntax.Expression) *model.ExampleValue {
	if v, started := c.done[expr]; started {
		return cmp.Or(v, open())
	}
	c.done[expr] = nil
	found := c.workOut(expr)
	// A few locals that each hold the last one twice would fill any memory.
	if text, _ := found.Scalar.(string); len(text)+c.sizes[found] > maxExampleBytes {
		found = open()
	}
	v := *found
	v.Code, c.sizes[&v], c.done[expr] = string(expr.Range().SliceBytes(c.code)), c.sizes[found], &v
	return &v
}

func (c *config) workOut(expr hclsyntax.Expression) *model.ExampleValue {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return c.traverse(e.Traversal)
	case *hclsyntax.TemplateWrapExpr:
		return c.value(e.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return c.value(e.Expression)
	case *hclsyntax.TupleConsExpr:
		v := &model.ExampleValue{Items: []*model.ExampleValue{}}
		for _, item := range e.Exprs {
			v.Items = append(v.Items, c.value(item))
			c.hold(v, c.value(item))
		}
		return v
	case *hclsyntax.ObjectConsExpr:
		v := &model.ExampleValue{Members: map[string]*model.ExampleValue{}}
		for _, item := range e.Items {
			key := c.evaluate(item.KeyExpr)
			name, isText := key.Scalar.(string)
			if !isText {
				name = model.Spell(key.Scalar)
			}
			v.Members[name] = c.value(item.ValueExpr)
			c.hold(v, key)
			c.hold(v, v.Members[name])
		}
		return v
	case *hclsyntax.SplatExpr, *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr:
		if t, many := counted(e); t != nil {
			one := c.traverse(t)
			if !many {
				return one
			}
			v := &model.ExampleValue{Items: []*model.ExampleValue{one}}
			c.hold(v, one)
			return v
		}
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 1 && slices.Contains(conversions, e.Name) {
			return c.value(e.Args[0])
		}
	}
	return c.evaluate(expr)
}

// counted returns a.b.id for a.b[*].id and a.b[count.index].id, since a block with a count is made once. many says that it
// was a splat.
func counted(expr hclsyntax.Expression) (t hcl.Traversal, many bool) {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal, false
	case *hclsyntax.IndexExpr:
		if key, ok := e.Key.(*hclsyntax.ScopeTraversalExpr); ok && key.Traversal.RootName() == "count" {
			if t, many = counted(e.Collection); t != nil {
				return append(slices.Clip(t), hcl.TraverseIndex{Key: cty.Zero}), many
			}
		}
	case *hclsyntax.RelativeTraversalExpr:
		if t, many = counted(e.Source); t != nil {
			return slices.Concat(t, e.Traversal), many
		}
	case *hclsyntax.SplatExpr:
		each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr)
		if t, _ = counted(e.Source); t != nil && ok && t.RootName() != "var" && t.RootName() != "local" {
			return slices.Concat(t, each.Traversal), true
		}
	}
	return nil, false
}

// steps returns the names and indexes of a traversal as text.
func steps(t hcl.Traversal) (all []string) {
	for _, step := range t {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			all = append(all, s.Name)
		case hcl.TraverseAttr:
			all = append(all, s.Name)
		case hcl.TraverseIndex:
			if key := fromCty(s.Key).Scalar; s.Key.Type() == cty.String {
				all = append(all, s.Key.AsString())
			} else {
				all = append(all, model.Spell(key))
			}
		}
	}
	return all
}

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }

func (c *config) traverse(t hcl.Traversal) *model.ExampleValue {
	path := steps(t)
	if path[0] == "data" && len(path) > 1 {
		path = append([]string{string(model.DataMode) + path[1]}, path[2:]...)
	}
	switch {
	case len(path) < 2:
		return open()
	case path[0] == "count":
		return &model.ExampleValue{Scalar: int64(0)}
	case c.named[path[0]+"."+path[1]] != nil:
		return cmp.Or(descend(c.value(c.named[path[0]+"."+path[1]]), path[2:]), open())
	case !strings.Contains(path[0], "_"):
		// A resource's type has its provider's name before it, which var, each, module and path do not.
		return open()
	}
	at, path := model.Address{Type: path[0], Label: path[1]}, path[2:]
	if len(path) > 0 && isIndex(path[0]) {
		path = path[1:]
	}
	var stated *model.ExampleValue
	if block := c.blocks[at]; block != nil && len(path) > 0 {
		stated = descend(c.member(block.Body, path[0]), path[1:])
	}
	if stated.IsNull() {
		stated = open()
	}
	v := *stated
	c.sizes[&v] = c.sizes[stated]
	// What the other block only hands on is an attribute of a third.
	if v.Link == nil {
		v.Link = &model.Link{Address: at, Path: slices.DeleteFunc(path, isIndex)}
	}
	v.Uses = append([]model.Address{at}, slices.DeleteFunc(slices.Clone(v.Uses), func(other model.Address) bool { return other == at })...)
	return &v
}

// descend returns what is at a path below a value, or nil.
func descend(v *model.ExampleValue, path []string) *model.ExampleValue {
	for _, step := range path {
		switch i, err := strconv.Atoi(step); {
		case v == nil:
			return nil
		case err == nil && i >= 0 && i < len(v.Items):
			v = v.Items[i]
		case len(v.Items) == 1:
			v = v.Items[0].Members[step]
		default:
			v = v.Members[step]
		}
	}
	return v
}

// evaluate has HCL work out an expression, with a placeholder for each name that has no value.
func (c *config) evaluate(expr hclsyntax.Expression) *model.ExampleValue {
	inputs, names, usable := &model.ExampleValue{}, &model.ExampleValue{Members: map[string]*model.ExampleValue{}}, true
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics { // it has only the diagnostics of this function
		switch n := n.(type) {
		case *hclsyntax.ForExpr:
			usable = false
		case *hclsyntax.LiteralValueExpr:
			usable = usable && !fromCty(n.Val).Open
		case *hclsyntax.FunctionCallExpr:
			inputs.FromFile = inputs.FromFile || strings.HasPrefix(n.Name, "file") || n.Name == "templatefile"
		}
		return nil
	})
	ours := map[*model.ExampleValue]bool{names: true}
	for _, t := range expr.Variables() {
		v, holder, path := c.traverse(t), names, steps(t)
		c.hold(inputs, v)
		for i := 0; ours[holder] && i < len(path); i++ {
			if i == len(path)-1 {
				holder.Members[path[i]] = v
			} else if holder.Members[path[i]] == nil {
				holder.Members[path[i]] = &model.ExampleValue{Members: map[string]*model.ExampleValue{}}
				ours[holder.Members[path[i]]] = true
			}
			holder = holder.Members[path[i]]
		}
	}
	v := open()
	if usable && c.sizes[inputs] <= maxExampleBytes {
		if result, diags := expr.Value(&hcl.EvalContext{Variables: toCty(names).AsValueMap(), Functions: functions}); !diags.HasErrors() {
			v = fromCty(result)
		}
	}
	if c.hold(v, inputs); inputs.Open && !strings.Contains(model.Spell(v.JSON()), model.Placeholder) {
		// A function has hidden the placeholder, or chosen by it.
		v.Scalar, v.Items, v.Members = model.Placeholder, nil, nil
	}
	return v
}

func toCty(v *model.ExampleValue) cty.Value {
	switch scalar := v.Scalar.(type) {
	case string:
		return cty.StringVal(scalar)
	case bool:
		return cty.BoolVal(scalar)
	case int64:
		return cty.NumberIntVal(scalar)
	case float64:
		return cty.MustParseNumberVal(strconv.FormatFloat(scalar, 'g', -1, 64))
	}
	switch {
	case v.Items != nil:
		var items []cty.Value
		for _, item := range v.Items {
			items = append(items, toCty(item))
		}
		return cty.TupleVal(items)
	case v.Members != nil:
		members := map[string]cty.Value{}
		for name, member := range v.Members {
			members[name] = toCty(member)
		}
		return cty.ObjectVal(members)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

func fromCty(value cty.Value) *model.ExampleValue {
	v := &model.ExampleValue{}
	switch t := value.Type(); {
	case !value.IsKnown():
		return open()
	case value.IsNull():
	case t == cty.String:
		v.Scalar, v.Open = value.AsString(), strings.Contains(value.AsString(), model.Placeholder)
	case t == cty.Bool:
		v.Scalar = value.True()
	case t == cty.Number:
		exact := value.AsBigFloat()
		whole, accuracy := exact.Int64()
		near, _ := exact.Float64()
		if v.Scalar = near; accuracy == 0 && exact.IsInt() {
			v.Scalar = whole
		} else if math.IsInf(near, 0) || near == 0 {
			return open()
		}
	case t.IsObjectType() || t.IsMapType():
		v.Members = map[string]*model.ExampleValue{}
		for name, member := range value.AsValueMap() {
			v.Members[name] = fromCty(member)
			v.Open = v.Open || v.Members[name].Open
		}
	default:
		v.Items = []*model.ExampleValue{}
		for _, item := range value.AsValueSlice() {
			v.Items = append(v.Items, fromCty(item))
			v.Open = v.Open || v.Items[len(v.Items)-1].Open
		}
	}
	return v
}
