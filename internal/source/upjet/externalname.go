package upjet

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// ExternalName is what a config.ExternalName does.
type ExternalName struct {
	// Doubt says why that cannot be told. The other fields but Place are then empty.
	Doubt string
	// Attribute holds the name, and is empty for the id. FromObject says that it starts as the object's name.
	Attribute  string
	FromObject bool
	// ImportID is a template as gen.hcl has them, and is empty for the name alone.
	ImportID string
	Place    Place
}

// ExternalName returns that of a kind. A configurator has the last word, and before it a table of names.
func (c *Config) ExternalName(of *CRD) ExternalName {
	// With nothing written, upjet takes the object's name for the field name.
	all := []ExternalName{{Attribute: "name", FromObject: true, Place: of.Place}}
	for _, given := range [][]ExternalName{c.usual, c.listed[of.Resource], c.configured[of.Resource]} {
		if given != nil {
			all = given
		}
	}
	if i := slices.IndexFunc(c.usual, func(n ExternalName) bool { return n.Doubt == doubtChanged }); i >= 0 {
		return c.usual[i]
	}
	name := all[0]
	for _, other := range all {
		if at := other.Place; other.Doubt != "" {
			return other
		} else if other.Place = name.Place; other != name {
			return ExternalName{Doubt: "it is set in two ways, here and at " + at.String(), Place: name.Place}
		}
	}
	if of.NamesResource != nil && *of.NamesResource != name.FromObject {
		return ExternalName{Doubt: "the generated controller does not fit what is written here", Place: name.Place}
	} else if name.Attribute == "" && !strings.Contains(name.ImportID, "{external_name}") {
		// The id takes the place of the object's name before anything uses that.
		name.FromObject = name.FromObject && name.ImportID == ""
	}
	return name
}

const (
	doubtFunction = "it is worked out by Go code"
	doubtChanged  = "Go code changes it"
)

// assignName notes an assignment to ExternalName, or to a member of it that ends in a dot.
func (c *Config) assignName(member string, value expression, resources []string, sure bool, stack []ast.Node) {
	name := c.externalName(value)
	_, isVariable := c.resolved(value).Expr.(*ast.Ident)
	_, isEntry := value.Expr.(*ast.IndexExpr)
	switch {
	case member == "OmittedFields." || member == "IdentifierFields.":
		// The generated types show what these did.
		return
	case member == "" && resources == nil && (isVariable || isEntry) && readsTable(stack[1]):
		return
	case member != "" || !sure || resources == nil && name.Doubt != "":
		name = ExternalName{Doubt: doubtChanged, Place: c.place(value)}
	}
	if resources == nil {
		c.usual = append(c.usual, name)
	}
	for _, resource := range resources {
		c.configured[resource] = append(c.configured[resource], name)
	}
}

// readsTable reports whether a declaration looks something up by a resource's name.
func readsTable(declaration ast.Node) bool {
	for node := range ast.Preorder(declaration) {
		if entry, ok := node.(*ast.IndexExpr); ok && strings.HasSuffix(types.ExprString(entry.Index), ".Name") {
			return true
		}
	}
	return false
}

func (c *Config) externalName(written expression) ExternalName {
	e := c.resolved(written)
	var arguments []string
	name := ExternalName{Place: c.place(e)}
	unknown := ExternalName{Doubt: doubtFunction, Place: name.Place}
	if call, ok := e.Expr.(*ast.CallExpr); ok {
		for _, argument := range call.Args {
			text, ok := c.text(expression{argument, e.file})
			if arguments = append(arguments, text); !ok {
				return unknown
			}
		}
		e.Expr = call.Fun
	}
	switch which := fromUpjet(e, "config"); {
	case c.isChanged(written):
		return ExternalName{Doubt: doubtChanged + " after this", Place: name.Place}
	case which == "IdentifierFromProvider":
	case which == "NameAsIdentifier":
		name.Attribute, name.FromObject = "name", true
	case which == "ParameterAsIdentifier" && len(arguments) == 1:
		name.Attribute, name.FromObject = arguments[0], true
	case which == "FrameworkResourceWithComputedIdentifier" && len(arguments) == 2:
		name.Attribute = arguments[0]
	case which == "TemplatedStringAsIdentifier" && len(arguments) == 2:
		if strings.ContainsAny(templateField.ReplaceAllString(arguments[1], ""), "{}") {
			return ExternalName{Doubt: "its template uses more than the name and top-level fields", Place: name.Place}
		}
		name.Attribute, name.FromObject, name.ImportID = arguments[0], true, templateField.ReplaceAllString(arguments[1], "{$1$2}")
		if name.ImportID == "{external_name}" {
			name.ImportID = ""
		}
	default:
		return unknown
	}
	return name
}

var templateField = regexp.MustCompile(`\{\{\s*\.(?:(external_name)|parameters\.(\w+))\s*\}\}`)

// isChanged reports whether an expression names a variable that its package assigns to, or to a member of.
func (c *Config) isChanged(e expression) bool {
	p, name := c.named(e)
	if p == nil {
		return false
	}
	for _, file := range p.files {
		for node := range ast.Preorder(file.File) {
			if s, ok := node.(*ast.AssignStmt); ok && s.Tok != token.DEFINE && slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool {
				return strings.HasPrefix(types.ExprString(target)+".", name+".")
			}) {
				return true
			}
		}
	}
	return false
}
