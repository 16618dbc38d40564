package apidiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"

	"github.com/kindgen/kindgen/internal/api/cel"
	"github.com/kindgen/kindgen/internal/celsyntax"
)

// selection matches a field or a method that CEL selects.
var selection = regexp.MustCompile(`\.\s*\??\s*(\w+)\s*\(?`)

// mentions returns the test that a piece of CEL may select a field.
func mentions(source string) func(name string) bool {
	fields := map[string]bool{}
	for _, m := range selection.FindAllStringSubmatch(source, -1) {
		if !strings.HasSuffix(m[0], "(") {
			fields[m[1]], fields[celsyntax.Unescape(m[1])] = true, true
		}
	}
	return func(name string) bool { return fields[name] }
}

// isAnUpdate is false when a server does not run the rules that read oldSelf.
const isAnUpdate = opaque("the value replaces another")

// ruleChecks returns the checks for the CEL rules at p, but for those that freeze it.
func (p *place) ruleChecks() (checks []check) {
	for _, rule := range p.schema.XValidations {
		if freezes(rule) {
			continue
		}
		c := check{keyword: ruleKeyword, value: strings.TrimSpace(rule.Rule), defaults: p.defaults(mentions(rule.Rule))}
		if rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
			c.value += " (with optionalOldSelf)"
		}
		c.keepsMember = strings.HasSuffix(rule.Message, cel.KeptMessage)
		c.test = func() formula { return ifType(anyType, p.rule(c)) }
		checks = append(checks, c)
	}
	return checks
}

// rule returns the formula that a rule passes.
func (p *place) rule(c check) formula {
	tree, err := celsyntax.Parse(c.value)
	if err != nil {
		return opaque(c.value + c.defaults)
	}
	passes := ruleReader{p, tree.SourceInfo()}.outcome(tree.Expr()).isTrue
	if celsyntax.ReadsOld(tree) {
		return anyOf(not(isAnUpdate), passes)
	}
	return passes
}

// outcome says when an expression is true and when it is false. When it is neither it is an error, which fails a rule.
type outcome struct {
	isTrue, isFalse formula
	// sound implies that it is no error. For most tests it always holds, which a search would be slow to see.
	sound formula
}

func (o outcome) opposite() outcome { return outcome{o.isFalse, o.isTrue, o.sound} }

// and returns the outcome of o && b, which is false if either is, even if the other is an error.
func (o outcome) and(b outcome) outcome {
	return outcome{allOf(o.isTrue, b.isTrue), anyOf(o.isFalse, b.isFalse), allOf(o.sound, b.sound)}
}

// choose returns the outcome of o ? a : b.
func (o outcome) choose(a, b outcome) outcome {
	return outcome{
		anyOf(allOf(o.isTrue, a.isTrue), allOf(o.isFalse, b.isTrue)),
		anyOf(allOf(o.isTrue, a.isFalse), allOf(o.isFalse, b.isFalse)),
		allOf(o.sound, a.sound, b.sound),
	}
}

// provided returns the outcome of an expression that says f, and is an error unless defined.
func provided(defined, f formula) outcome {
	return outcome{allOf(defined, f), allOf(defined, not(f)), defined}
}

// ruleReader reads the logic of a rule, its tests for presence, and those for a fixed string. Whatever else it says is opaque.
type ruleReader struct {
	place  *place
	source *ast.SourceInfo
}

func (r ruleReader) outcome(e ast.Expr) outcome {
	if literal, ok := e.AsLiteral().(types.Bool); ok {
		return provided(always, constant(bool(literal)))
	}
	call := e.AsCall()
	switch function, args := call.FunctionName(), call.Args(); function {
	case operators.LogicalNot:
		return r.outcome(args[0]).opposite()
	case operators.LogicalAnd:
		return r.outcome(args[0]).and(r.outcome(args[1]))
	case operators.LogicalOr:
		return r.outcome(args[0]).opposite().and(r.outcome(args[1]).opposite()).opposite()
	case operators.Conditional:
		return r.outcome(args[0]).choose(r.outcome(args[1]), r.outcome(args[2]))
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		if o, ok := r.comparison(function, args[0], args[1]); ok {
			return o
		}
	case operators.ExistsOne:
		if tests := listedTests(e); tests != nil {
			return r.counted(tests, 1, 1)
		}
	case operators.Has:
		if o, ok := r.presence(args); ok {
			return o
		}
	}
	source, err := parser.Unparse(e, r.source)
	if err != nil {
		return provided(new(unsettled), new(unsettled))
	}
	source += r.place.defaults(mentions(source))
	return provided(opaque("no error in "+source), opaque(source))
}

// comparison reads a comparison of two tests, of a count of tests with a number, or of a field with a string.
func (r ruleReader) comparison(operator string, left, right ast.Expr) (o outcome, ok bool) {
	n, isNumber := right.AsLiteral().(types.Int)
	s, isString := right.AsLiteral().(types.String)
	tests := summedTests(left)
	switch {
	case isString && operator == operators.Equals:
		return r.equality(left, string(s))
	case isString && operator == operators.NotEquals:
		o, ok = r.equality(left, string(s))
		return o.opposite(), ok
	case isNumber && tests != nil && operator == operators.NotEquals:
		return r.counted(tests, int(n), int(n)).opposite(), true
	case isNumber && tests != nil:
		bounds := map[string][2]int{
			operators.Equals: {int(n), int(n)}, operators.Less: {0, int(n) - 1}, operators.LessEquals: {0, int(n)},
			operators.Greater: {int(n) + 1, len(tests)}, operators.GreaterEquals: {int(n), len(tests)},
		}[operator]
		return r.counted(tests, bounds[0], bounds[1]), true
	case !isTest(left) || !isTest(right):
		return o, false
	}
	b := r.outcome(right)
	if o = r.outcome(left).choose(b, b.opposite()); operator == operators.NotEquals {
		return o.opposite(), true
	}
	return o, operator == operators.Equals
}

func isTest(e ast.Expr) bool {
	_, isBool := e.AsLiteral().(types.Bool)
	return isBool || slices.Contains([]string{operators.Has, operators.LogicalNot, operators.LogicalAnd, operators.LogicalOr}, e.AsCall().FunctionName())
}

func (r ruleReader) counted(tests []ast.Expr, least, most int) outcome {
	var defined, parts []formula
	for _, test := range tests {
		o := r.outcome(test)
		defined, parts = append(defined, anyOf(o.sound, o.isTrue, o.isFalse)), append(parts, o.isTrue)
	}
	return provided(allOf(defined...), &count{parts, least, most})
}

// summedTests returns a and b of (a ? 1 : 0) + (b ? 1 : 0) or of [a, b].filter(x, x).size(), and nil for anything else.
func summedTests(e ast.Expr) []ast.Expr {
	call := e.AsCall()
	switch args := call.Args(); call.FunctionName() {
	case operators.Add:
		if a, b := summedTests(args[0]), summedTests(args[1]); a != nil && b != nil {
			return slices.Concat(a, b)
		}
	case operators.Conditional:
		if args[1].AsLiteral() == types.IntOne && args[2].AsLiteral() == types.IntZero {
			return args[:1]
		}
	case "size":
		if call.IsMemberFunction() {
			args = []ast.Expr{call.Target()}
		}
		if len(args) == 1 && args[0].AsCall().FunctionName() == operators.Filter {
			return listedTests(args[0])
		}
	}
	return nil
}

// listedTests returns a and b of a call such as [a, b].exists_one(x, x), whose last argument may be x == true.
func listedTests(e ast.Expr) []ast.Expr {
	call := e.AsCall()
	if !call.IsMemberFunction() || len(call.Args()) != 2 || len(call.Target().AsList().OptionalIndices()) > 0 {
		return nil
	}
	variable, test := call.Args()[0].AsIdent(), call.Args()[1]
	if equals := test.AsCall(); equals.FunctionName() == operators.Equals && equals.Args()[1].AsLiteral() == types.True {
		test = equals.Args()[0]
	}
	if test.AsIdent() != variable {
		return nil
	}
	return call.Target().AsList().Elements()
}

// follow reads an expression that leads from a variable through properties, and returns the place at its end, or nil.
func (r ruleReader) follow(e ast.Expr) (variable string, path []string, end *place) {
	for ; e.Kind() == ast.SelectKind; e = e.AsSelect().Operand() {
		path = slices.Insert(path, 0, e.AsSelect().FieldName())
	}
	end = r.place
	for i, escaped := range path {
		for name := range end.schema.Properties {
			if celsyntax.Escape(name) == escaped {
				path[i] = name
			}
		}
		if _, listed := end.schema.Properties[path[i]]; !listed || path[i] == "metadata" && end.isResource() {
			return "", nil, nil
		}
		end = end.member(path[i])
	}
	return e.AsIdent(), path, end
}

// presence reads the argument of has(), if it leads from self or oldSelf through properties.
func (r ruleReader) presence(args []ast.Expr) (o outcome, ok bool) {
	if len(args) != 1 {
		return o, false
	}
	variable, path, _ := r.follow(args[0])
	if len(path) == 0 || variable != "self" && variable != "oldSelf" {
		return o, false
	}
	holder := path[:len(path)-1]
	if variable == "oldSelf" {
		return provided(r.place.had(holder), r.place.had(path)), true
	}
	return provided(r.place.holds(holder), r.place.holds(path)), true
}

// equality reads e == s, if e leads from self to a string. With a format, that may have another type in CEL.
func (r ruleReader) equality(e ast.Expr, s string) (o outcome, ok bool) {
	variable, path, end := r.follow(e)
	if variable != "self" || end.schema.Type != "string" || end.schema.Format != "" {
		return o, false
	}
	return provided(r.place.holds(path), r.place.equals(path, s)), true
}

// equals returns the formula that the value has this string at a path, given that it has the path.
func (p *place) equals(path []string, s string) formula {
	if len(path) == 0 {
		return allOf(stringType, &among{map[string]any{text(s): s}})
	}
	return allOf(objectType, p.ifPresent(path[0], func(m *place) formula { return m.equals(path[1:], s) }))
}

// holds returns the formula that the value has a path. To CEL, a field that is null is absent.
func (p *place) holds(path []string) formula {
	if len(path) == 0 {
		return anyOf(constant(!p.schema.Nullable), not(nullType))
	}
	return allOf(objectType, p.has(path[0]), p.ifPresent(path[0], func(m *place) formula { return m.holds(path[1:]) }))
}

// had is holds for the value before an update, to which the server has given defaults too.
func (p *place) had(path []string) formula {
	var parts []formula
	inDefault := never
	for i, name := range path {
		p = p.member(name)
		here := strings.Join(path[:i+1], " ")
		switch {
		case p.schema.Default == nil:
			parts = append(parts, anyOf(stored(here), inDefault))
		case p.schema.Nullable:
			parts = append(parts, opaque("the old "+here+" is not null"))
		}
		if p.schema.Default != nil {
			inDefault = opaque("the default of " + here + ", " + normalDefault(p.schema) + ", has " + strings.Join(path, " "))
		}
	}
	return allOf(parts...)
}
