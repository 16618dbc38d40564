package upjet

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/jobs"
)

// code is the syntax of a repository's Go files, less those that say nothing of its API.
type code struct {
	module    string
	positions *token.FileSet
	// packages holds them by their folders, and written the files that upjet did not generate, in order.
	packages map[string]*goPackage
	written  []*goFile
	// namesResource says, by Terraform type, whether a generated controller gives the object's name to the resource.
	namesResource map[string]*bool
}

type goPackage struct {
	dir   string
	files []*goFile
	// values holds what its constants and variables start as, functions those with no receiver, and methods the others under
	// Type.Method.
	values             map[string]expression
	functions, methods map[string]function
	structs            map[string]*ast.StructType
}

type goFile struct {
	*ast.File
	name string
	pkg  *goPackage
}

// expression is one in a file, whose imports give meaning to its names.
type expression struct {
	ast.Expr
	file *goFile
}

type function struct {
	*ast.FuncDecl
	file *goFile
}

var (
	// unneeded matches the generated files that only follow from the types.
	unneeded      = regexp.MustCompile(`(^|/)zz_(generated\..*|.*setup|register|main)\.go$|_test\.go$`)
	resourceInUse = regexp.MustCompile(`Provider\.Resources\["([^"]+)"\]`)
)

func (r *Repository) parse(ctx context.Context, names []string) (*code, error) {
	c := &code{module: r.Module, positions: token.NewFileSet(), packages: map[string]*goPackage{}, namesResource: map[string]*bool{}}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Ext(name) != ".go" || unneeded.MatchString(name) })
	files, controllers, errs := make([]*ast.File, len(names)), make([][]byte, len(names)), make([]error, len(names))
	if err := jobs.Each(ctx, len(names), func(i int) error {
		text, err := r.read(names[i])
		if errs[i] = err; path.Base(names[i]) == "zz_controller.go" {
			controllers[i] = text
		} else if text != nil {
			files[i], err = parser.ParseFile(c.positions, names[i], text, parser.ParseComments|parser.SkipObjectResolution)
		}
		// Elsewhere a Go file may be a template.
		if top, _, _ := strings.Cut(names[i], "/"); err != nil && errs[i] == nil && (top == "apis" || top == "config") {
			errs[i] = fmt.Errorf("a Go file in %s cannot be parsed: %w", r.Dir, err)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	for i, name := range names {
		if m := resourceInUse.FindSubmatch(controllers[i]); m != nil {
			c.namesResource[string(m[1])] = new(bytes.Contains(controllers[i], []byte("NewNameAsExternalName(")))
		} else if files[i] != nil {
			c.add(name, files[i])
		}
	}
	return c, cmp.Or(errs...)
}

func isGenerated(name string) bool { return strings.HasPrefix(path.Base(name), "zz_") }

func (c *code) add(name string, syntax *ast.File) {
	p := c.packages[path.Dir(name)]
	if p == nil {
		p = &goPackage{dir: path.Dir(name), values: map[string]expression{}, functions: map[string]function{}, methods: map[string]function{}, structs: map[string]*ast.StructType{}}
		c.packages[p.dir] = p
	}
	file := &goFile{syntax, name, p}
	if p.files = append(p.files, file); !isGenerated(name) {
		c.written = append(c.written, file)
	}
	for _, declaration := range syntax.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Body != nil && d.Recv == nil {
				p.functions[d.Name.Name] = function{d, file}
			} else if d.Body != nil && len(d.Recv.List) == 1 {
				p.methods[leafName(d.Recv.List[0].Type)+"."+d.Name.Name] = function{d, file}
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				file.declare(spec)
			}
		}
	}
}

func (f *goFile) declare(spec ast.Spec) {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		if members, ok := s.Type.(*ast.StructType); ok {
			f.pkg.structs[s.Name.Name] = members
		}
	case *ast.ValueSpec:
		for i := range min(len(s.Names), len(s.Values)) {
			f.pkg.values[s.Names[i].Name] = expression{s.Values[i], f}
		}
	}
}

// leafName spells what is left of a type without its pointers, slices and maps.
func leafName(t ast.Expr) string {
	text := types.ExprString(t)
	return text[strings.LastIndexAny(text, "*]")+1:]
}

func (c *code) place(node ast.Node) Place {
	at := c.positions.PositionFor(node.Pos(), false)
	return Place{at.Filename, at.Line}
}

// imported returns the path of the package that the file knows by a name, or nothing.
func (f *goFile) imported(name string) string {
	for _, i := range f.Imports {
		if from := strings.Trim(i.Path.Value, "\"`"); i.Name != nil && i.Name.Name == name || i.Name == nil && path.Base(from) == name {
			return from
		}
	}
	return ""
}

// packageAt returns the repository's package with an import path, or nil.
func (c *code) packageAt(importPath string) *goPackage {
	if dir, ok := strings.CutPrefix(importPath, c.module+"/"); ok {
		return c.packages[dir]
	}
	return nil
}

// named returns the package of the repository that an identifier or a qualified one is from, or nil, and the name in it.
func (c *code) named(e expression) (*goPackage, string) {
	switch x := e.Expr.(type) {
	case *ast.Ident:
		return e.file.pkg, x.Name
	case *ast.SelectorExpr:
		return c.packageAt(e.file.imported(types.ExprString(x.X))), x.Sel.Name
	default:
		return nil, ""
	}
}

// mostSteps ends a search through names that lead to one another.
const mostSteps = 20

// resolved follows the names of constants and variables to what they start as.
func (c *code) resolved(e expression) expression {
	for range mostSteps {
		p, name := c.named(e)
		if p == nil || p.values[name].Expr == nil {
			break
		}
		e = p.values[name]
	}
	return e
}

// text returns the string that an expression stands for, if it is made of literals and their names.
func (c *code) text(e expression) (string, bool) { return c.textWithin(e, new(mostSteps)) }

func (c *code) textWithin(e expression, steps *int) (string, bool) {
	e = c.resolved(e)
	switch x := e.Expr.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(x.Value)
		return text, x.Kind == token.STRING && err == nil
	case *ast.BinaryExpr:
		if *steps--; x.Op == token.ADD && *steps > 0 {
			left, known := c.textWithin(expression{x.X, e.file}, steps)
			if right, ok := c.textWithin(expression{x.Y, e.file}, steps); ok && known {
				return left + right, true
			}
		}
	}
	return "", false
}

// fromUpjet returns the name that an expression has in one of upjet's packages, such as config, or nothing.
func fromUpjet(e expression, pkg string) string {
	if x, ok := e.Expr.(*ast.SelectorExpr); ok {
		if from := e.file.imported(types.ExprString(x.X)); strings.Contains(from, "/upjet/") && strings.HasSuffix(from, "/pkg/"+pkg) {
			return x.Sel.Name
		}
	}
	return ""
}

// returned returns the expression that a function returns, if it does nothing else.
func (f function) returned() expression {
	if f.FuncDecl != nil && len(f.Body.List) == 1 {
		if r, ok := f.Body.List[0].(*ast.ReturnStmt); ok && len(r.Results) == 1 {
			return expression{r.Results[0], f.file}
		}
	}
	return expression{}
}

// setup returns the place of the first function that returns upjet's SetupFn.
func (c *code) setup() Place {
	for _, file := range c.written {
		for _, declaration := range file.Decls {
			if d, ok := declaration.(*ast.FuncDecl); ok && d.Type.Results.NumFields() > 0 && fromUpjet(expression{d.Type.Results.List[0].Type, file}, "terraform") == "SetupFn" {
				return c.place(d)
			}
		}
	}
	return Place{}
}
