package clients

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/gengo/v2/types"

	gotypes "github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/model"
)

// imported holds the types of other packages that generated types may use.
var imported = []reflect.Type{
	reflect.TypeFor[metav1.TypeMeta](), reflect.TypeFor[metav1.ObjectMeta](), reflect.TypeFor[metav1.ListMeta](),
	reflect.TypeFor[metav1.Condition](), reflect.TypeFor[metav1.LabelSelector](), reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.Duration](),
	reflect.TypeFor[intstr.IntOrString](), reflect.TypeFor[resource.Quantity](),
	reflect.TypeFor[apiextensionsv1.JSON](), reflect.TypeFor[runtime.RawExtension](),
}

// universe is the API as code-generator's parser would have read it. That parser runs the go command; this does not.
type universe struct {
	types.Universe
	// declared holds each package's structs by import path, sorted by name as the generators expect.
	declared map[string][]*types.Type
	kinds    map[*types.Type]*model.KindVersion
	// forApply makes it the API as applyconfiguration-gen must see it to get it right.
	forApply bool
	// builders holds, with forApply, the package with the apply configuration of each known type.
	builders map[types.Name]string
}

const (
	// openStandIn makes applyconfiguration-gen keep a field that is not encoded. A patch puts the real tag back.
	openStandIn = `json:"-,"`
	// nullable is a pointer in a list or map, to applyconfiguration-gen. It would take a real one for a builder, and
	// write code that does not compile.
	nullable types.Kind = "Nullable"
)

func newUniverse(packages []*gotypes.Package, forApply bool) *universe {
	u := &universe{Universe: types.Universe{}, declared: map[string][]*types.Type{}, kinds: map[*types.Type]*model.KindVersion{}, forApply: forApply, builders: map[types.Name]string{}}
	for _, t := range imported {
		u.reflected(t)
	}
	u.handWrittenCopies()
	for _, p := range packages {
		pkg := u.Package(p.ImportPath)
		pkg.Name, pkg.Dir, pkg.Comments = p.Name, p.Path, p.Markers
		for _, file := range p.Files {
			for _, e := range file.Enums {
				t := pkg.Type(e.Name)
				t.Kind, t.Underlying = types.Alias, types.String
			}
			for _, d := range file.Decls {
				if t := u.declare(pkg, d); d.Kind != nil {
					u.kinds[t] = d.Kind
				}
			}
		}
		slices.SortFunc(u.declared[p.ImportPath], func(a, b *types.Type) int { return strings.Compare(a.Name.Name, b.Name.Name) })
	}
	return u
}

func (u *universe) declare(pkg *types.Package, d *gotypes.Decl) *types.Type {
	t := pkg.Type(d.Name)
	// The generators append to SecondClosestCommentLines, from many goroutines, so it must have no spare room.
	t.Kind, t.SecondClosestCommentLines, t.CommentLines, t.Members = types.Struct, slices.Clip(d.Markers), d.Doc, nil
	for _, m := range d.Members {
		if m.Tag == gotypes.OpenTag && u.forApply {
			m.Tag = openStandIn
		}
		if u.forApply {
			m.Type = u.withBuilder(m.Type)
		}
		t.Members = append(t.Members, types.Member{Name: m.Name, Embedded: m.Embedded, Tags: m.Tag, CommentLines: m.Doc, Type: u.expr(pkg, m.Type)})
	}
	// client-gen writes status methods only beside a member of this name. With no tag, it leaves no other trace.
	if d.Kind != nil && d.Kind.Status && !slices.ContainsFunc(t.Members, func(m types.Member) bool { return m.Name == "Status" }) {
		t.Members = append(t.Members, types.Member{Name: "Status", Type: types.Bool})
	}
	u.declared[pkg.Path] = append(u.declared[pkg.Path], t)
	return t
}

// withBuilder returns a member's type with a stand-in for a known type in it, if it is where applyconfiguration-gen can put a
// builder. The generator is told of the stand-in's builder and not of the type's own, so a go_type that names the same type
// stays a value.
func (u *universe) withBuilder(e *gotypes.Expr) *gotypes.Expr {
	standIn := *cmp.Or(e.Elem, e)
	if standIn.Builders == "" {
		return e
	}
	standIn.Import, u.builders[types.Name{Package: standIn.Builders, Name: standIn.Name}] = standIn.Builders, standIn.Builders
	if e.Elem == nil {
		return &standIn
	}
	return &gotypes.Expr{Op: e.Op, Elem: &standIn}
}

func (u *universe) expr(pkg *types.Package, e *gotypes.Expr) *types.Type {
	switch {
	case e.Elem != nil && e.Elem.Op == gotypes.Pointer && u.forApply:
		elem := u.expr(pkg, e.Elem.Elem)
		return u.composite(e.Op, &types.Type{Name: types.Name{Name: "*" + elem.Name.String()}, Kind: nullable, Elem: elem})
	case e.Elem != nil:
		return u.composite(e.Op, u.expr(pkg, e.Elem))
	case e.Import != "":
		return u.foreign(e)
	case e.Name[0] >= 'a':
		return u.Type(types.Name{Name: e.Name})
	default:
		return pkg.Type(e.Name)
	}
}

// foreign returns an imported type. One from a go_type may be known only by name: it is taken to be copied by
// assignment if it holds a scalar, and else by its own DeepCopyInto.
func (u *universe) foreign(e *gotypes.Expr) *types.Type {
	t := u.Type(types.Name{Package: e.Import, Name: e.Name})
	switch {
	case t.Kind != types.Unknown:
	case e.Scalar:
		t.Kind, t.Underlying = types.Alias, types.String
	default:
		t.Kind, t.Members = types.Struct, []types.Member{{Name: "opaque", Type: u.composite(gotypes.Pointer, types.String)}}
	}
	return t
}

var compositeKinds = map[gotypes.Op]types.Kind{gotypes.Pointer: types.Pointer, gotypes.Slice: types.Slice, gotypes.Map: types.Map}

func (u *universe) composite(op gotypes.Op, elem *types.Type) *types.Type {
	t := u.Type(types.Name{Name: string(op) + elem.Name.String()})
	t.Kind, t.Elem = compositeKinds[op], elem
	if op == gotypes.Map {
		t.Key = types.String
	}
	return t
}

// reflected describes a type that kindgen itself links. Unexported fields count: they decide whether deepcopy may
// assign a value, which for time.Time it may not.
func (u *universe) reflected(r reflect.Type) *types.Type {
	if r.PkgPath() == "" {
		return u.unnamed(r)
	}
	t := u.Type(types.Name{Package: r.PkgPath(), Name: r.Name()})
	if t.Kind != types.Unknown {
		return t
	}
	switch r.Kind() {
	case reflect.Struct:
		t.Kind = types.Struct
		for f := range r.Fields() {
			t.Members = append(t.Members, types.Member{Name: f.Name, Embedded: f.Anonymous, Tags: string(f.Tag), Type: u.reflected(f.Type)})
		}
	case reflect.Interface:
		t.Kind = types.Interface
	default:
		t.Kind = types.Alias
		t.Underlying = u.unnamed(r)
	}
	return t
}

func (u *universe) unnamed(r reflect.Type) *types.Type {
	switch r.Kind() {
	case reflect.Pointer:
		return u.composite(gotypes.Pointer, u.reflected(r.Elem()))
	case reflect.Slice:
		return u.composite(gotypes.Slice, u.reflected(r.Elem()))
	case reflect.Map:
		return u.composite(gotypes.Map, u.reflected(r.Elem()))
	default:
		return u.Type(types.Name{Name: r.Kind().String()})
	}
}

// handWrittenCopies describes the copy methods that deepcopy-gen would find on imported types. It does not see
// generated ones, which are behind a build constraint, and takes those for granted.
func (u *universe) handWrittenCopies() {
	method := func(name string, s *types.Signature) map[string]*types.Type {
		return map[string]*types.Type{name: {Kind: types.Func, Signature: s}}
	}
	quantity, time := u.reflected(reflect.TypeFor[resource.Quantity]()), u.reflected(reflect.TypeFor[metav1.Time]())
	pointer := u.composite(gotypes.Pointer, time)
	quantity.Methods = method("DeepCopy", &types.Signature{Receiver: quantity, Results: []*types.ParamResult{{Type: quantity}}})
	time.Methods = method("DeepCopyInto", &types.Signature{Receiver: pointer, Parameters: []*types.ParamResult{{Type: pointer}}})
}
