package naming

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

const (
	observationSuffix = lock.ObservationSuffix
	// maxTypeName keeps the file of a type's apply configuration within 255 bytes.
	maxTypeName = 160
)

// nameBody names the struct of a kind's own fields. For a published CRD that is the kind's own Go type.
func (c *candidate) nameBody() {
	switch body := c.Resource.Body; {
	case c.published:
		body.Name, body.Doc = c.GoName, "is the API of the CRD "+c.Resource.Name+"."
	case c.Resource.Terraform.IsSettings():
		body.Name, body.Doc = c.Name+"Settings", c.Resource.Name
	default:
		body.Name, body.ObservationName, body.Doc = c.GoName+"Parameters", c.GoName+observationSuffix, c.Resource.Name
	}
}

// types names the other Go types of a package, and their fields.
func (n *namer) types(all []*goType, names claims) {
	for _, t := range all {
		if t.leaf.Struct != nil {
			n.of(t.kind.Resource).fields(t.kind.kindNames, t.leaf.Struct, t.path, cmp.Or(t.recorded, &recordedType{Type: &lock.Type{}}).Members)
		}
	}
	n.nameTypes(slices.DeleteFunc(slices.Clone(all), func(t *goType) bool { return t.imported }), names)
}

// declare finishes the types that have their names, and gives them to the kinds whose files declare them, or to the package.
func (n *namer) declare(v *version, names claims) {
	for _, t := range v.types {
		structs, enums := &t.kind.Structs, &t.kind.Enums
		if len(t.users) > 1 && t.kind.typing().ShareInGroup {
			structs, enums = &v.Structs, &v.Enums
		}
		switch {
		case t.imported:
		case t.leaf.Enum != nil:
			t.Doc = t.enumDoc()
			n.of(t.kind.Resource).constants(t, names)
			*enums = append(*enums, t.leaf.Enum)
		case !t.kind.published:
			t.Doc = fieldpath.Label(t.path) + " of " + t.kind.Resource.Name
		default:
			t.Doc = t.publishedDoc()
			*structs = append(*structs, t.leaf.Struct)
		}
		t.nameVariants()
	}
}

func (n *namer) nameTypes(all []*goType, names claims) {
	var pending []*goType
	for _, t := range all {
		if t.kept {
			if number, ok := strings.CutPrefix(t.Name, t.from); ok && t.from != "" && number != "" && strings.Trim(number, "0123456789") == "" {
				n.of(t.kind.Resource).warnNumbered(t, names)
			}
		} else if t.given == nil {
			pending = append(pending, t)
		} else if spelled, owner, ok := t.claim(names, t.given.Value, t.given.Value+observationSuffix); !ok {
			n.Errorf(&t.given.Range, "Type name clash", "The type of %q in %q needs the name %s, which %s for a type with other members. Write another.",
				fieldpath.Label(t.path), t.kind.Resource.Name, spelled, ownerText(owner))
		}
	}

	choices, inGroup := make(map[*goType][]string, len(pending)), newGroupNamer(n, all)
	for _, t := range pending {
		if t.kind.typing().ShareInGroup {
			choices[t] = inGroup.choices(t)
			continue
		}
		for _, segments := range n.of(t.kind.Resource).nameChoices(t) {
			choices[t] = append(choices[t], n.typeName(t.kind.GoName, segments))
		}
	}
	var exhausted []*goType
	for round := 0; len(pending) > 0; round++ {
		wanted := map[string]int{}
		for _, t := range pending {
			t.from = choices[t][round]
			wanted[strings.ToLower(t.from)]++
		}
		// A name that several want goes to none of those that have another choice.
		pending = slices.DeleteFunc(pending, func(t *goType) bool {
			name, whole := t.from, round == len(choices[t])-1
			if whole || wanted[strings.ToLower(name)] == 1 {
				if _, _, ok := t.claim(names, name, name+observationSuffix); ok {
					return true
				}
			}
			if whole {
				exhausted = append(exhausted, t)
			}
			return whole
		})
	}
	numbers := counters{}
	for _, t := range exhausted {
		n.nameAfterClash(t, names, numbers)
	}
}

func (n *namer) typeName(kind string, segments []string) string {
	name := kind
	for _, segment := range segments {
		name += n.pascal(words.Split(segment))
	}
	return shorten(name, maxTypeName, name)
}

// claim gives the type its name, and for a Terraform resource that of its counterpart in status, if they are free.
// Otherwise it says which is not.
func (t *goType) claim(names claims, name, observation string) (spelled string, owner *model.Resource, ok bool) {
	wanted := typeClaims(t.kind.Resource.Version, name)
	if !t.kind.published {
		wanted = append(wanted, typeClaims(t.kind.Resource.Version, observation)...)
	}
	if spelled, owner, found := names.conflict(wanted); found {
		return spelled, owner, false
	}
	names.take(t.kind.Resource, wanted)
	t.Name, t.ObservationName = name, observation
	return "", nil, true
}

// nameAfterClash names a type whose whole path gives a taken name. That is the rule for a block called spec or status,
// so the first way out comes with no warning.
func (n *namer) nameAfterClash(t *goType, names claims, numbers counters) {
	base := t.from
	if !t.kind.published {
		if _, _, ok := t.claim(names, base+"Parameters", base+observationSuffix); ok {
			return
		}
	}
	for ok := false; !ok; {
		numbers[base] = max(numbers[base], 1) + 1
		name := base + strconv.Itoa(numbers[base])
		_, _, ok = t.claim(names, name, name+observationSuffix)
	}
	n.warnNumbered(t, names)
}

func (n *namer) warnNumbered(t *goType, names claims) {
	r, label, why := t.kind.Resource, fieldpath.Label(t.path), becauseRecorded
	if spelled, owner, found := names.conflict(typeClaims(r.Version, t.from, t.from+observationSuffix)); found {
		why = fmt.Sprintf("it would need the name %s, which %s", spelled, ownerText(owner))
	}
	n.Warnf(nil, "Type renamed", "The Go type of %q in %q is %s, because %s. To choose, write:\n\n%s",
		label, r.Name, t.Name, why, diag.FieldBlock(r.Name, label, fmt.Sprintf("type_name = %q", t.Name)))
}
