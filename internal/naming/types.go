package naming

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

const (
	twinSuffix = "Observation"
	// maxTypeName keeps the file of a type's apply configuration within 255 bytes.
	maxTypeName = 160
)

// types names the Go types and fields of a package. The body of a kind that is not Defined is its Root as it is.
func (n *namer) types(p *model.Package, names claims) {
	all := share(p)
	for _, k := range p.Kinds {
		body := k.Resource.Body
		if k.Defined {
			body.Decl = model.Decl{Name: k.Name + "Parameters", Twin: k.Name + twinSuffix, Doc: k.Resource.Name}
		} else {
			body.Decl = model.Decl{Name: k.GoName, Doc: "is the API of the CRD " + k.Resource.Name + "."}
			k.Root, k.Description = body, k.Resource.Doc()
		}
		n.fields(k, body, nil)
	}
	for _, t := range all {
		if t.leaf.Struct != nil {
			n.fields(t.kind, t.leaf.Struct, t.path)
		}
	}
	all = slices.DeleteFunc(all, func(t *goType) bool { return t.imported })
	n.nameTypes(all, names)
	for _, t := range all {
		switch label := fieldpath.Label(t.path); {
		case t.kind.Defined:
			t.Doc = label + " of " + t.kind.Resource.Name
		case t.leaf.Enum != nil:
			t.Doc = "is a value of " + label + " in " + t.kind.Name + "."
			n.constants(t.leaf.Enum, t.kind.Resource, names)
			t.kind.Enums = append(t.kind.Enums, t.leaf.Enum)
		default:
			t.Doc = "holds " + label + " of " + t.kind.Name + "."
			t.kind.Structs = append(t.kind.Structs, t.leaf.Struct)
		}
	}
}

func (n *namer) nameTypes(all []*goType, names claims) {
	var pending []*goType
	for _, t := range all {
		if t.given == nil {
			pending = append(pending, t)
		} else if spelled, owner, ok := t.claim(names, t.given.Value, t.given.Value+twinSuffix); !ok {
			n.Errorf(&t.given.Range, "Type name clash", "The type of %q in %q needs the name %s, which %s for a type with other members. Write another.",
				fieldpath.Label(t.path), t.kind.Resource.Name, spelled, ownerText(owner))
		}
	}

	var exhausted []*goType
	for segments := 1; len(pending) > 0; segments++ {
		wanted := map[string]int{}
		for _, t := range pending {
			wanted[strings.ToLower(n.typeName(t, segments))]++
		}
		// A name that several want goes to none of those that have another segment to add.
		pending = slices.DeleteFunc(pending, func(t *goType) bool {
			name, whole := n.typeName(t, segments), segments == len(t.path)
			if whole || wanted[strings.ToLower(name)] == 1 {
				if _, _, ok := t.claim(names, name, name+twinSuffix); ok {
					return true
				}
			}
			if whole {
				exhausted = append(exhausted, t)
			}
			return whole
		})
	}
	for _, t := range exhausted {
		n.lastResort(t, names)
	}
}

func (n *namer) typeName(t *goType, segments int) string {
	name := t.kind.GoName
	for _, segment := range t.path[len(t.path)-segments:] {
		name += n.pascal(Words(segment))
	}
	return shorten(name, maxTypeName, name)
}

// claim gives the type its name, and its twin's if its kind has twins, if they are free, and else says which is not.
func (t *goType) claim(names claims, name, twin string) (spelled string, owner *model.Resource, ok bool) {
	wanted := typeClaims(t.kind.Resource.Version, name)
	if t.kind.Defined {
		wanted = append(wanted, typeClaims(t.kind.Resource.Version, twin)...)
	}
	if spelled, owner, found := names.conflict(wanted); found {
		return spelled, owner, false
	}
	names.take(t.kind.Resource, wanted)
	t.Name, t.Twin = name, twin
	return "", nil, true
}

// lastResort names a type whose whole path gives a taken name. That is the rule for a block called spec or status,
// so the first way out comes with no warning.
func (n *namer) lastResort(t *goType, names claims) {
	base := n.typeName(t, len(t.path))
	if t.kind.Defined {
		if _, _, ok := t.claim(names, base+"Parameters", base+twinSuffix); ok {
			return
		}
	}
	for number, ok := 2, false; !ok; number++ {
		name := base + strconv.Itoa(number)
		_, _, ok = t.claim(names, name, name+twinSuffix)
	}
	r, label := t.kind.Resource, fieldpath.Label(t.path)
	spelled, owner, _ := names.conflict(typeClaims(r.Version, base, base+twinSuffix))
	n.Warnf(nil, "Type renamed", "The Go type of %q in %q is %s, because it would need the name %s, which %s. To choose, write:\n\n%s",
		label, r.Name, t.Name, spelled, ownerText(owner), diag.FieldBlock(r.Name, label, fmt.Sprintf("type_name = %q", t.Name)))
}
