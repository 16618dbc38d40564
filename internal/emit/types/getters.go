package types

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
	all, used := getterFile{Package: p.Name}, imports{}
	for _, f := range p.Files {
		for _, d := range f.Decls {
			for _, g := range d.getters() {
				all.Getters = append(all.Getters, g)
				used.add(g.Type)
			}
		}
	}
	all.Imports = used.lines()
	return all
}

// getters returns one for each field of a struct. The list of a kind has none, since a managed one has a GetItems already.
func (d *Decl) getters() (all []getter) {
	taken := map[string]bool{}
	for _, m := range d.Members {
		if m.Embedded || d.isList {
			continue
		}
		g := getterOf(d, m)
		for taken[g.Name] {
			g.Name = d.methodName(g.Name + "_2")
		}
		all, taken[g.Name] = append(all, g), true
	}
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
