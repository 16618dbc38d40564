package upjet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Config is what the Go config does to some resources, as far as its syntax tells.
type Config struct {
	// Settings holds each assignment to a part of a config.Resource that only runs in the provider.
	Settings []Setting

	*code
	isResource map[string]bool
	// names holds the external names that configurators, tables and options for all resources give.
	configured, listed map[string][]ExternalName
	usual              []ExternalName
	// mentions holds, for each resource, the first place of each string in the code that is about it alone.
	mentions map[string]map[string]Place
	// callers holds the resources whose configurators name each function.
	callers map[*ast.FuncDecl][]string
}

// Setting is an assignment in the Go config.
type Setting struct {
	Place
	// Name is its path in a config.Resource, and Resources is empty if it may be for any.
	Name      string
	Resources []string
}

// runtimeSettings are those that the generated files show nothing of.
var runtimeSettings = []string{
	"Sensitive.AdditionalConnectionDetailsFn", "OperationTimeouts", "InitializerFns", "TerraformConversions", "TerraformConfigurationInjector", "TerraformCustomDiff", "Conversions",
}

// Config reads the files that are not generated.
func (r *Repository) Config() *Config {
	c := &Config{
		code: r.code, isResource: map[string]bool{}, configured: map[string][]ExternalName{}, listed: map[string][]ExternalName{},
		mentions: map[string]map[string]Place{}, callers: map[*ast.FuncDecl][]string{},
	}
	for _, one := range r.CRDs {
		c.isResource[one.Resource] = one.Resource != ""
	}
	for _, visit := range []func(*goFile, ast.Node, []ast.Node){c.noteCallers, c.read} {
		for _, file := range r.code.written {
			ast.PreorderStack(file.File, nil, func(node ast.Node, stack []ast.Node) bool {
				visit(file, node, stack)
				return true
			})
		}
	}
	return c
}

// Mention returns the first place at which the configurator of a resource has a string, if it does.
func (c *Config) Mention(resource, text string) (Place, bool) {
	at, ok := c.mentions[resource][text]
	return at, ok
}

// anyResource stands among a function's callers for a configurator whose resource cannot be told.
const anyResource = "*"

func isConfigurator(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && len(call.Args) == 2 && strings.HasSuffix(types.ExprString(call.Fun), ".AddResourceConfigurator")
}

func (c *Config) noteCallers(file *goFile, node ast.Node, stack []ast.Node) {
	e, ok := node.(ast.Expr)
	if !ok {
		return
	}
	if p, name := c.named(expression{e, file}); p != nil && p.functions[name].FuncDecl != nil && slices.ContainsFunc(stack, isConfigurator) {
		resources, _ := c.subjects(file, stack)
		if resources == nil {
			resources = []string{anyResource}
		}
		c.callers[p.functions[name].FuncDecl] = append(c.callers[p.functions[name].FuncDecl], resources...)
	}
}

// resourcesIn returns the resources that some code names, also through the variables of its package.
func (c *Config) resourcesIn(file *goFile, code ast.Node) (all []string) {
	add := func(node ast.Node) {
		if e, ok := node.(ast.Expr); ok {
			if text, _ := c.text(expression{e, file}); c.isResource[text] && !slices.Contains(all, text) {
				all = append(all, text)
			}
		}
	}
	for node := range ast.Preorder(code) {
		add(node)
		if name, ok := node.(*ast.Ident); ok {
			for inside := range ast.Preorder(c.resolved(expression{name, file}).Expr) {
				add(inside)
			}
		}
	}
	return all
}

// subjects returns the resources that the code at the end of a stack may run for, or nil if it may run for any. sure says that
// it does run for each of them.
func (c *Config) subjects(file *goFile, stack []ast.Node) (resources []string, sure bool) {
	sure = true
	for i, node := range slices.Backward(stack) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if !isConfigurator(n) {
				continue
			} else if name, ok := c.text(expression{n.Args[0], file}); ok {
				return []string{name}, sure
			}
			return c.looped(expression{n.Args[0], file}, stack[:i]), false
		case *ast.CaseClause:
			for _, value := range n.List {
				resources = append(resources, c.resourcesIn(file, value)...)
			}
			if resources != nil {
				return resources, false
			}
			sure = false
		case *ast.IfStmt:
			if test, ok := n.Cond.(*ast.BinaryExpr); ok && test.Op == token.EQL && i+1 < len(stack) && stack[i+1] == n.Body {
				if resources = c.resourcesIn(file, test); resources != nil {
					return resources, false
				}
			}
			sure = false
		case *ast.ForStmt, *ast.RangeStmt:
			sure = false
		case *ast.FuncDecl:
			if slices.Contains(c.callers[n], anyResource) {
				return nil, false
			}
			return c.callers[n], sure
		}
	}
	return nil, false
}

// looped returns the values of a variable that one of the loops in a stack takes from a written list or map, or else nil.
func (c *Config) looped(variable expression, stack []ast.Node) (all []string) {
	for _, node := range slices.Backward(stack) {
		loop, ok := node.(*ast.RangeStmt)
		if !ok {
			continue
		}
		is := func(e ast.Expr) bool { return e != nil && types.ExprString(e) == types.ExprString(variable.Expr) }
		over := c.resolved(expression{loop.X, variable.file})
		if literal, ok := over.Expr.(*ast.CompositeLit); ok && (is(loop.Key) || is(loop.Value)) {
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok && is(loop.Key) {
					element = pair.Key
				}
				name, ok := c.text(expression{element, over.file})
				if all = append(all, name); !ok {
					return nil
				}
			}
			return all
		}
	}
	return nil
}

func (c *Config) read(file *goFile, node ast.Node, stack []ast.Node) {
	switch n := node.(type) {
	case *ast.BasicLit:
		if text, ok := c.text(expression{n, file}); ok && slices.ContainsFunc(stack, isConfigurator) {
			resources, _ := c.subjects(file, stack)
			for _, resource := range resources {
				if c.mentions[resource] == nil {
					c.mentions[resource] = map[string]Place{}
				}
				c.mentions[resource][text] = cmp.Or(c.mentions[resource][text], c.place(n))
			}
		}
	case *ast.CompositeLit:
		if table, ok := n.Type.(*ast.MapType); ok && fromUpjet(expression{table.Value, file}, "config") == "ExternalName" {
			for key, value := range entries(expression{n, file}) {
				resource, _ := c.text(key)
				c.listed[resource] = append(c.listed[resource], c.externalName(value))
			}
		}
	case *ast.AssignStmt:
		if slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return strings.Contains(i.Path.Value, "/upjet/") }) {
			for i, target := range n.Lhs {
				c.assignment(target, expression{n.Rhs[min(i, len(n.Rhs)-1)], file}, stack)
			}
		}
	}
}

func (c *Config) assignment(target ast.Expr, value expression, stack []ast.Node) {
	// A table may also be filled by statements.
	if entry, ok := target.(*ast.IndexExpr); ok && strings.Contains(types.ExprString(entry.X), "ExternalName") {
		if resource, _ := c.text(expression{entry.Index, value.file}); c.isResource[resource] {
			c.listed[resource] = append(c.listed[resource], c.externalName(value))
		}
		return
	}
	text := indexes.ReplaceAllString(types.ExprString(target), "") + "."
	resources, sure := c.subjects(value.file, stack)
	if named := c.resourcesIn(value.file, target); named != nil {
		resources = named
	}
	if _, member, ok := strings.Cut(text, ".ExternalName."); ok {
		c.assignName(member, value, resources, sure, stack)
	}
	for _, name := range runtimeSettings {
		if strings.Contains(text, "."+name+".") && !onlyConvertsLists(value) {
			c.Settings = append(c.Settings, Setting{c.place(target), name, slices.Compact(slices.Sorted(slices.Values(resources)))})
		}
	}
}

// onlyConvertsLists reports whether a value holds upjet's own conversions between objects and lists of one item, and no others.
func onlyConvertsLists(value expression) (found bool) {
	for node := range ast.Preorder(value.Expr) {
		if call, ok := node.(*ast.CallExpr); ok {
			name := types.ExprString(call.Fun)
			switch name[strings.LastIndex(name, ".")+1:] {
			case "NewTFSingletonConversion", "NewSingletonListConversion", "NewIdentityConversionExpandPaths":
				found = true
			case "append", "DefaultPathPrefixes", "CRDListConversionPaths", "TFListConversionPaths":
			default:
				return false
			}
		}
	}
	return found
}
