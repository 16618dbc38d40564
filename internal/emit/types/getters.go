package types

import "slices"

// getterFile holds the getters of a package.
type getterFile struct {
	Package string
	Imports []string
	Getters []getter
}

// getter is a method that reads a field of a struct which may be nil.
type getter struct {
	Struct, Name, Field string
	Type                *Expr
	// Operator is applied to the field: * for a pointer to a scalar, and & for a struct that is held by value.
	Operator string
}

func gettersOf(p *Package) getterFile {
	all, whole := getterFile{Package: p.Name}, &File{}
	for _, f := range p.Files {
		for _, d := range f.Decls {
			if d.source == nil {
				continue
			}
			read, taken := &Decl{}, map[string]bool{}
			for _, m := range slices.DeleteFunc(slices.Clone(d.Members), func(m Member) bool { return m.Embedded }) {
				g := getterOf(d, m)
				for taken[g.Name] {
					g.Name = d.methodName(g.Name + "_2")
				}
				all.Getters, read.Members, taken[g.Name] = append(all.Getters, g), append(read.Members, m), true
			}
			whole.Decls = append(whole.Decls, read)
		}
	}
	all.Imports = whole.Imports()
	return all
}

// getterOf gives a scalar by value and an object by pointer, so that its type stays when the field becomes required or optional.
func getterOf(d *Decl, m Member) getter {
	g := getter{Struct: d.Name, Name: d.methodName("Get" + m.Name), Field: m.Name, Type: m.Type}
	switch {
	case m.source == nil || m.source.Type.Elem != nil:
	case m.source.Type.IsScalar() && m.Type.Op == Pointer:
		g.Type, g.Operator = m.Type.Elem, "*"
	case !m.source.Type.IsScalar() && m.Type.Op != Pointer:
		g.Type, g.Operator = &Expr{Op: Pointer, Elem: m.Type}, "&"
	}
	return g
}
