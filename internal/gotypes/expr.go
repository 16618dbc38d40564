package gotypes

import "github.com/kindgen/kindgen/internal/model"

// The packages that generated types import.
const (
	MetaV1        = "k8s.io/apimachinery/pkg/apis/meta/v1"
	intstr        = "k8s.io/apimachinery/pkg/util/intstr"
	resource      = "k8s.io/apimachinery/pkg/api/resource"
	runtime       = "k8s.io/apimachinery/pkg/runtime"
	apiextensions = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

var importNames = map[string]string{
	MetaV1: "metav1", intstr: "intstr", resource: "resource", runtime: "runtime", apiextensions: "apiextensionsv1",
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
	// Import is empty for a predeclared type and for one of the package itself.
	Import, Name string
}

// String spells the type as the package's source does.
func (e *Expr) String() string {
	switch {
	case e.Elem != nil:
		return string(e.Op) + e.Elem.String()
	case e.Import != "":
		return importNames[e.Import] + "." + e.Name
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

var leaves = map[model.Form]*Expr{
	model.String:      {Name: "string"},
	model.Bool:        {Name: "bool"},
	model.Number:      {Name: "float64"},
	model.Int:         {Name: "int64"},
	model.Int32:       {Name: "int32"},
	model.IntOrString: {Import: intstr, Name: "IntOrString"},
	model.Quantity:    {Import: resource, Name: "Quantity"},
	model.Duration:    {Import: MetaV1, Name: "Duration"},
	model.Time:        {Import: MetaV1, Name: "Time"},
	model.Condition:   {Import: MetaV1, Name: "Condition"},
	model.Any:         {Import: apiextensions, Name: "JSON"},
	model.Object:      {Import: runtime, Name: "RawExtension"},
}

func exprOf(t *model.Type) *Expr {
	switch {
	case t.IsSequence():
		return &Expr{Op: Slice, Elem: exprOf(t.Elem)}
	case t.Form == model.Map:
		return &Expr{Op: Map, Elem: exprOf(t.Elem)}
	case t.Struct != nil:
		return &Expr{Name: t.Struct.Name}
	default:
		return leaves[t.Form]
	}
}
