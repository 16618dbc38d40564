package clients

import (
	"bytes"
	"fmt"

	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/types"
)

// deepcopy-gen writes a test, an allocation and a copy for each optional member, and the compiler spends more on those than on all
// else in the file. So the commonest members get one call. None of these functions may be inlined, or the cost would be back.

// copiers holds, by the kind of a member of scalars, the function that gives it memory of its own.
var copiers = map[types.Kind]struct{ name, source string }{
	types.Pointer: {"deepCopyPointer", `[T any](p **T) {
	if *p != nil {
		value := **p
		*p = &value
	}
}`},
	types.Slice: {"deepCopySlice", `[T any](p *[]T) {
	if *p != nil {
		*p = append(make([]T, 0, len(*p)), *p...)
	}
}`},
	types.Map: {"deepCopyMap", `[T any](p *map[string]T) {
	if *p != nil {
		copied := make(map[string]T, len(*p))
		for key, value := range *p {
			copied[key] = value
		}
		*p = copied
	}
}`},
}

// withCopiers ends a file of deep copies with the functions that it calls.
func withCopiers(body []byte) []byte {
	for _, kind := range []types.Kind{types.Pointer, types.Slice, types.Map} {
		if f := copiers[kind]; bytes.Contains(body, []byte("\t"+f.name+"(")) {
			body = fmt.Appendf(body, "\n// %s replaces what p points to by a copy.\n//\n//go:noinline\nfunc %[1]s%s\n", f.name, f.source)
		}
	}
	return body
}

// shortCopy writes the one line that copies a member of t, if there is one.
func shortCopy(to *bytes.Buffer, t *types.Type, m types.Member) bool {
	switch elem := m.Type.Elem; {
	case elem == nil:
		return false
	case elem.Kind == types.Builtin || elem.Kind == types.Alias && elem.Name.Package == t.Name.Package:
		to.WriteString("\t" + copiers[m.Type.Kind].name + "(&out." + m.Name + ")\n")
	case m.Type.Kind == types.Pointer && elem.Kind == types.Struct && elem.Name.Package == t.Name.Package:
		to.WriteString("\tout." + m.Name + " = in." + m.Name + ".DeepCopy()\n")
	default:
		return false
	}
	return true
}

func deepCopyStamp() stamp {
	s := &stencils{before: []string{"\treturn\n}"}, patch: func(source []byte, _ *types.Type) ([]byte, error) {
		return bytes.ReplaceAll(source, []byte("\nfunc (in *"), []byte("\n//go:noinline\nfunc (in *")), nil
	}}
	return func(g generator.Generator, c *generator.Context, target string, t *types.Type, to *bytes.Buffer) bool {
		all, ok := s.forStruct(g, t)
		if !ok {
			return false
		}
		s.framed[0].write(to, filling{structName: t.Name.Name})
		for i, f := range fillings(c, target, t, all) {
			if !shortCopy(to, t, t.Members[i]) {
				all[i].places[0].write(to, f)
			}
		}
		s.framed[1].write(to, filling{structName: t.Name.Name})
		return true
	}
}
