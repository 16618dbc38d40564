// Package lock reads and writes gen.lock, which records the names that have been given and where schemas, docs and CRDs came from.
package lock

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

const (
	format = 1
	// MaxMiB limits a lock file.
	MaxMiB = 64
)

// Lock is the content of a lock file.
type Lock struct {
	Schemas, Docs, CRDs model.Provenances
	// Packages holds each group's folder.
	Packages  map[string]Name
	Resources map[ResourceKey]*Resource
}

// New returns an empty Lock.
func New() *Lock {
	return &Lock{Schemas: model.Provenances{}, Docs: model.Provenances{}, CRDs: model.Provenances{}, Packages: map[string]Name{}, Resources: map[ResourceKey]*Resource{}}
}

// Keys returns the keys of the resources in a group, sorted.
func (l *Lock) Keys(group string) []ResourceKey {
	var keys []ResourceKey
	for key := range l.Resources {
		if key.Group == group {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b ResourceKey) int { return strings.Compare(a.Name, b.Name) })
	return keys
}

// Name is a name that was given, and what it was derived from. It holds for as long as that stays the same.
type Name struct{ Name, Default string }

// ResourceKey names a resource. For a CRD or an older version, Name has a slash and the version after it.
type ResourceKey struct{ Group, Name string }

// Resource is the names of one kind.
type Resource struct {
	Kind, Plural Name
	// Typing is what its crds block said when its types were chosen.
	Typing model.Typing
	Members
	// Types holds the Go types that the kind declares, by name.
	Types map[string]*Type
}

// Members is what is recorded about the fields of a struct, by their names in the source.
type Members struct {
	// Uses holds the Go type of each field that has a generated one.
	Uses map[string]string
	// Known holds the type of each field that has one of Kubernetes' own, spelled as a go_type.
	Known              map[string]string
	JSONNames, GoNames map[string]Name
}

// NewMembers returns Members with nothing in them.
func NewMembers() Members {
	return Members{Uses: map[string]string{}, Known: map[string]string{}, JSONNames: map[string]Name{}, GoNames: map[string]Name{}}
}

// Type is the names of a struct or an enum.
type Type struct {
	Default, ObservationName string
	// Digest tells, for a type that is shared in a group, which of its uses a bump has left alone.
	Digest string
	// Path is the use that gave it its name.
	Path []string
	Members
	// Constants holds the constant for each value of an enum.
	Constants map[string]string
}

// Read reads a config's lock. One that is missing is empty, as is one with errors.
func Read(s *settings.Settings, diags *diag.List) *Lock {
	text, err := textfile.Read(s.Module.Abs(s.LockPath()), MaxMiB)
	if err == nil {
		var l *Lock
		if l, err = Parse(text); err == nil {
			return l
		}
	}
	if s.Path != "" && !errors.Is(err, textfile.ErrMissing) {
		diags.Errorf(nil, "Cannot read the lock", "%s %v.", s.LockPath(), err)
	}
	return New()
}

// Only returns a lock with the names of one resource, in each group that has it. Those include the types that it uses and
// another resource declares.
func (l *Lock) Only(resource string) *Lock {
	only := New()
	for key, r := range l.Resources {
		if key.Name != resource {
			continue
		}
		own := *r
		own.Types = maps.Clone(r.Types)
		neighbours := l.Keys(key.Group)
		var addUsed func(Members)
		addUsed = func(m Members) {
			for _, name := range m.Uses {
				if i := slices.IndexFunc(neighbours, func(other ResourceKey) bool { return l.Resources[other].Types[name] != nil }); own.Types[name] == nil && i >= 0 {
					own.Types[name] = l.Resources[neighbours[i]].Types[name]
					addUsed(own.Types[name].Members)
				}
			}
		}
		addUsed(r.Members)
		for _, t := range r.Types {
			addUsed(t.Members)
		}
		only.Resources[key] = &own
	}
	return only
}

// Adopt gives a key that has no names those in a lock from Only: the ones for its group, or else for the first that has any.
func (l *Lock) Adopt(key ResourceKey, only *Lock) {
	keys := slices.SortedFunc(maps.Keys(only.Resources), func(a, b ResourceKey) int { return strings.Compare(a.Group, b.Group) })
	if l.Resources[key] == nil && len(keys) > 0 {
		l.Resources[key] = only.Resources[keys[max(0, slices.IndexFunc(keys, func(other ResourceKey) bool { return other.Group == key.Group }))]]
	}
}
