package types

import (
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// The packages that generated types import.
const (
	MetaV1        = "k8s.io/apimachinery/pkg/apis/meta/v1"
	intstr        = "k8s.io/apimachinery/pkg/util/intstr"
	resource      = "k8s.io/apimachinery/pkg/api/resource"
	runtime       = "k8s.io/apimachinery/pkg/runtime"
	apiextensions = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// aliases holds the name that one package imports each other by.
type aliases map[string]string

func newAliases(self string) aliases {
	return aliases{self: "", "": "", MetaV1: "metav1", intstr: "intstr", resource: "resource", runtime: "runtime", apiextensions: "apiextensionsv1"}
}

var (
	notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)
	version   = regexp.MustCompile(`^v[0-9]`)
)

// of returns the alias of an import: its last element, after the one before if it is a version, as in corev1.
func (a aliases) of(importPath string) string {
	if alias, ok := a[importPath]; ok {
		return alias
	}
	alias := path.Base(importPath)
	if version.MatchString(alias) {
		alias = path.Base(path.Dir(importPath)) + alias
	}
	alias = notInName.ReplaceAllString(strings.ToLower(alias), "")
	taken := slices.Collect(maps.Values(a))
	for slices.Contains(taken, alias) || token.IsKeyword(alias) || types.Universe.Lookup(alias) != nil || alias == "init" {
		alias += "pkg"
	}
	a[importPath] = alias
	return alias
}

// Op is what an Expr makes of its element. Its text is its spelling in Go.
type Op string

// The operators. A named type has none.
const (
	Pointer Op = "*"
	Slice   Op = "[]"
	Map     Op = "map[string]"
)

// Expr is a Go type: an operator on an element, or a name.
type Expr struct {
	Op   Op
	Elem *Expr
	// Import is empty for a predeclared type and for a generated one, and Alias also for any other of the package itself.
	Import, Alias, Name string
	// Scalar says that a type from a go_type holds a scalar, and so is copied by assignment.
	Scalar bool
	// Builders is the package with the apply configuration of a known type.
	Builders string
}

// String spells the type as the package's source does.
func (e *Expr) String() string {
	switch {
	case e.Elem != nil:
		return string(e.Op) + e.Elem.String()
	case e.Alias != "":
		return e.Alias + "." + e.Name
	default:
		return e.Name
	}
}

func (e *Expr) leaf() *Expr {
	for e.Elem != nil {
		e = e.Elem
	}
	return e
}

var leaves = map[model.Form]Expr{
	model.String:        {Name: "string"},
	model.Bool:          {Name: "bool"},
	model.Number:        {Name: "float64"},
	model.Int:           {Name: "int64"},
	model.Int32:         {Name: "int32"},
	model.IntOrString:   {Import: intstr, Name: "IntOrString"},
	model.Quantity:      {Import: resource, Name: "Quantity"},
	model.Duration:      {Import: MetaV1, Name: "Duration"},
	model.Time:          {Import: MetaV1, Name: "Time"},
	model.Condition:     {Import: MetaV1, Name: "Condition"},
	model.LabelSelector: {Import: MetaV1, Name: "LabelSelector"},
	model.ObjectMeta:    {Import: MetaV1, Name: "ObjectMeta"},
	model.Any:           {Import: apiextensions, Name: "JSON"},
	model.Object:        {Import: runtime, Name: "RawExtension"},
}

func (a aliases) expr(t *model.Type) *Expr {
	e := leaves[t.Form]
	switch {
	case t.IsSequence():
		return &Expr{Op: Slice, Elem: a.element(t.Elem)}
	case t.Form == model.Map:
		return &Expr{Op: Map, Elem: a.element(t.Elem)}
	case t.GoType != nil:
		e = Expr{Import: t.GoType.Import, Name: t.GoType.Name, Scalar: t.IsScalar(), Builders: t.GoType.Builders}
	case t.Struct != nil:
		e = Expr{Name: t.Struct.Name}
	case t.Enum != nil:
		e = Expr{Name: t.Enum.Name}
	}
	e.Alias = a.of(e.Import)
	return &e
}

// element returns the type of a list's item or a map's value: a pointer if it may be null and has no null of its own.
func (a aliases) element(t *model.Type) *Expr {
	raw := t.GoType == nil && (t.Form == model.Any || t.Form == model.Object && t.Struct == nil)
	if t.Nullable && t.Elem == nil && !raw {
		return &Expr{Op: Pointer, Elem: a.expr(t)}
	}
	return a.expr(t)
}

func (a aliases) field(f *model.Field) *Expr {
	if f.Type.Elem == nil && !f.ByValue {
		return &Expr{Op: Pointer, Elem: a.expr(f.Type)}
	}
	return a.expr(f.Type)
}

// TypeOf spells the Go type of a field.
func TypeOf(f *model.Field) string { return newAliases("").field(f).String() }
