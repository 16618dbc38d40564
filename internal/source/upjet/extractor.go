package upjet

import (
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Extractor says what value a reference takes from its object.
type Extractor struct {
	// Attribute is a path in Terraform, with dots. It is empty for the external name, and if the value is not Known.
	Attribute string
	Known     bool
	// Name and Place are those of the Go function. It has no Place if it is another module's.
	Name  string
	Place Place
}

// plainPath matches a path whose lists give their first items.
var plainPath = regexp.MustCompile(`^\w+(\[0\])?(\.\w+(\[0\])?)*$`)

// Extractor works out what a reference's extractor returns, if it only reads one field.
func (r *Repository) Extractor(reference *Reference) Extractor {
	if reference.Extractor == "" {
		return Extractor{Known: true}
	}
	// The arguments may have dots too.
	head, arguments, _ := strings.Cut(reference.Extractor, "(")
	dot := strings.LastIndex(head, ".")
	from, name := head[:max(dot, 0)], head[dot+1:]
	e, p := Extractor{Name: name}, reference.pkg
	first, _, _ := strings.Cut(strings.TrimSuffix(arguments, ")"), ",")
	first, _ = strconv.Unquote(strings.TrimSpace(first)) // one that is no literal is left empty
	if from != "" {
		e.Name, p = path.Base(from)+"."+name, r.code.packageAt(from)
	}
	switch isUpjet := strings.Contains(from, "/upjet/"); {
	case name == "ExternalName" && strings.HasSuffix(from, "/pkg/reference"):
		e.Known = true
	case name == "ExtractResourceID" && isUpjet:
		e.Attribute, e.Known = "id", true
	case name == "ExtractParamPath" && isUpjet && plainPath.MatchString(first):
		e.Attribute, e.Known = indexes.ReplaceAllString(first, ""), true
	case p != nil && p.functions[name].FuncDecl != nil:
		e.Place, e.Attribute = r.code.place(p.functions[name]), reference.target.attribute(r.code.pathReadBy(p.functions[name]))
		e.Known = e.Attribute != ""
	}
	if arguments != ")" {
		e.Name += "(" + arguments
	}
	return e
}

// pathReadBy returns the path of the one field that an extractor reads and returns as it is, or nothing if it may do more.
func (c *code) pathReadBy(f function) (path string) {
	for range mostSteps {
		call, ok := f.returned().Expr.(*ast.CallExpr)
		if !ok || len(call.Args) > 0 {
			break
		} else if p, name := c.named(expression{call.Fun, f.file}); p != nil {
			f = p.functions[name]
		}
	}
	literal, ok := f.returned().Expr.(*ast.FuncLit)
	if !ok {
		return ""
	}
	result := ""
	for _, statement := range literal.Body.List {
		switch s := statement.(type) {
		case *ast.AssignStmt:
			call, ok := s.Rhs[0].(*ast.CallExpr)
			if !ok || len(call.Args) != 1 || result != "" {
				return ""
			} else if name := types.ExprString(call.Fun); strings.HasSuffix(name, ".GetString") {
				path, _ = c.text(expression{call.Args[0], f.file})
				result = types.ExprString(s.Lhs[0])
			} else if !strings.HasSuffix(name, ".PaveObject") {
				return ""
			}
		case *ast.IfStmt:
			if s.Init != nil || s.Else != nil || types.ExprString(s.Cond) != "err != nil" || len(s.Body.List) != 1 || !returns(s.Body.List[0], `""`) {
				return ""
			}
		default:
			if !returns(s, result) {
				return ""
			}
		}
	}
	return path
}

func returns(s ast.Stmt, what string) bool {
	r, ok := s.(*ast.ReturnStmt)
	return ok && len(r.Results) == 1 && types.ExprString(r.Results[0]) == what
}

// attribute returns the path in Terraform for a path in an object, or nothing. The version may be nil.
func (v *Version) attribute(path string) string {
	path, inStatus := strings.CutPrefix(path, "status.atProvider.")
	path, inSpec := strings.CutPrefix(path, "spec.forProvider.")
	if v == nil || inStatus == inSpec || !plainPath.MatchString(path) {
		return ""
	}
	var names []string
	fields := v.Fields
	for json := range strings.SplitSeq(indexes.ReplaceAllString(path, ""), ".") {
		f := fields.At(json)
		if f == nil || f.JSON != json || f.Name == "" {
			return ""
		}
		names, fields = append(names, f.Name), f.Members
	}
	return strings.Join(names, ".")
}
