package naming

import (
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

const (
	initSuffix = "InitParameters"
	// initMark is the default, in the lock, of a type in initProvider that could not have its usual name. Its path
	// is the name of the type in forProvider.
	initMark = "init_provider"
)

// initType is a struct that a managed resource has in initProvider too.
type initType struct {
	*model.Decl
	kind *candidate
}

func (m initType) usual() string {
	return strings.TrimSuffix(m.ObservationName, observationSuffix) + initSuffix
}

// initTypes returns those of a package's structs that have their names so far.
func initTypes(kinds []*candidate, types []*goType) (all []initType) {
	for _, c := range kinds {
		if c.Resource.HasInitProvider() && c.Resource.Body.Name != "" {
			all = append(all, initType{&c.Resource.Body.Decl, c})
		}
	}
	for _, t := range types {
		if t.kind.Resource.HasInitProvider() && t.leaf.Struct != nil && t.Name != "" {
			all = append(all, initType{t.Decl, t.kind})
		}
	}
	return all
}

// nameInitTypes names those that have no name yet: first those in the lock, and then the others, which get an X
// for as long as their name is taken.
func nameInitTypes(all []initType, history *history, names claims) {
	recorded := map[string]string{}
	for name, t := range history.types {
		if t.Default == initMark {
			recorded[t.Path[0]] = name
		}
	}
	try := func(m initType, name string) {
		wanted := typeClaims(m.kind.Resource.Version, name)
		if _, _, taken := names.conflict(wanted); !taken && m.InitName == "" {
			names.take(m.kind.Resource, wanted)
			m.InitName = name
		}
	}
	for _, m := range all {
		if name := recorded[m.Name]; strings.TrimRight(name, "X") == m.usual() {
			try(m, name)
		}
	}
	for _, m := range all {
		for name := m.usual(); m.InitName == ""; name += "X" {
			try(m, name)
		}
	}
}

// recordInitTypes writes into the next lock those whose names do not follow from their types in forProvider.
func (n *namer) recordInitTypes(all []initType) {
	for _, m := range all {
		if m.InitName != m.usual() {
			n.next.Resources[m.kind.key].Types[m.InitName] = &lock.Type{Default: initMark, ObservationName: m.InitName + observationSuffix, Path: []string{m.Name}}
		}
	}
}
