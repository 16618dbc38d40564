// Package apidiff finds the changes in API between two sets of generated files, and says which of them break users.
package apidiff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
)

// Sort is what sort of change a Change is.
type Sort string

// The sorts of change.
const (
	Added    Sort = "added"
	Removed  Sort = "removed"
	Type     Sort = "type"
	Required Sort = "required"
	Optional Sort = "optional"
	Narrowed Sort = "narrowed"
	Widened  Sort = "widened"
	Scope    Sort = "scope"
	Plural   Sort = "plural"
	Go       Sort = "go"
	Names    Sort = "names"
	Default  Sort = "default"
	Changed  Sort = "changed"
)

// Change is all that changed at one path of one kind.
type Change struct {
	// Kind is Kind.group/version, and Path is empty for a change to the whole kind.
	Kind     string `json:"kind"`
	Path     string `json:"path"`
	Sort     Sort   `json:"change"`
	Breaking bool   `json:"breaking"`
	Detail   string `json:"detail"`
	// Hint is the block of gen.hcl that would keep the old API, if one would.
	Hint string `json:"-"`
	// InOlderVersion says that it is to a version which is now made from what was saved of it.
	InOlderVersion bool `json:"-"`

	// keep is the line for a field block that Hint is made from.
	keep string
	// promotable says that the kind could be given a new version, which alone would have the change.
	promotable bool
}

// pair is one kind before and after. Either may be missing.
type pair struct {
	oldPkg, newPkg *pkg
	old, new       *kind
}

// Compare returns the changes from old to new, the breaking ones first. It reads only the packages that differ. api is
// the model of the new files.
func Compare(ctx context.Context, oldFiles, newFiles Files, api []*model.Package) ([]Change, error) {
	before, err := index(oldFiles, api)
	after, err2 := index(newFiles, api)
	if err := errors.Join(err, err2); err != nil {
		return nil, err
	}
	keys := maps.Clone(before.packages)
	maps.Copy(keys, after.packages)
	crossplane := slices.ContainsFunc(model.Kinds(api), func(k *model.KindVersion) bool { return k.Managed != nil })
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		a, b, group := before.packages[key], after.packages[key], keys[key].group
		if a != nil && b != nil && a.dir == b.dir && a.files.equal(b.files) && before.crds[group].equal(after.crds[group]) {
			continue
		}
		if err := load(ctx, [2]*pkg{a, b}, [2]Files{before.crds[group], after.crds[group]}); err != nil {
			return nil, err
		}
		for _, p := range pairUp(a, b) {
			changes = append(changes, withoutMirrors(p.changes(api, crossplane))...)
			p.old.forget()
			p.new.forget()
		}
	}
	addHints(changes, api)
	withoutRepeatedHints(changes)
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(rank[a.Breaking]-rank[b.Breaking], strings.Compare(a.Kind, b.Kind), strings.Compare(a.Path, b.Path))
	})
	return changes, nil
}

// load parses one package of each side, and those of its CRDs that differ.
func load(ctx context.Context, packages [2]*pkg, crds [2]Files) error {
	var work []func() error
	if err := jobs.Each(ctx, 2, func(i int) error {
		if packages[i] == nil {
			return nil
		}
		return packages[i].parse()
	}); err != nil {
		return err
	}
	for i, p := range packages {
		for _, k := range cmp.Or(p, &pkg{}).kinds {
			name := p.group + "_" + k.plural + ".yaml"
			// A kind whose plural changed has another file on the other side.
			text, other := crds[i][name], crds[1-i][name]
			differs := text != nil && !bytes.Equal(text, other)
			for _, now := range p.current.Kinds {
				if now.Plural == k.plural && (text != nil || now.GoName == k.goName) {
					k.name = now.Name
				}
			}
			// The model has said what the new files do. Their CRDs are needed only to be compared with old ones.
			if !differs || i == 1 && len(crds[0]) == 0 {
				continue
			}
			work = append(work, func() error {
				if err := k.readCRD(text, p, len(crds[1-i]) > 0); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				return nil
			})
		}
	}
	return jobs.Each(ctx, len(work), func(i int) error { return work[i]() })
}

func pairUp(a, b *pkg) []pair {
	var pairs []pair
	at := map[string]int{}
	for i, k := range cmp.Or(a, &pkg{}).kinds {
		pairs, at[k.name+"/"+k.versionName] = append(pairs, pair{oldPkg: a, newPkg: b, old: k}), i
	}
	for _, k := range cmp.Or(b, &pkg{}).kinds {
		if i, ok := at[k.name+"/"+k.versionName]; ok {
			pairs[i].new = k
		} else {
			pairs = append(pairs, pair{oldPkg: a, newPkg: b, new: k})
		}
	}
	return pairs
}

func (p pair) changes(api []*model.Package, crossplane bool) []Change {
	k := cmp.Or(p.new, p.old)
	c := &comparer{pair: p, kind: k.name + "." + cmp.Or(p.newPkg, p.oldPkg).group + "/" + k.versionName}
	whole := func(sort Sort, breaking bool, format string, args ...any) {
		c.changes = append(c.changes, Change{Kind: c.kind, Sort: sort, Breaking: breaking, Detail: fmt.Sprintf(format, args...)})
	}
	if p.old != nil && (p.new == nil || p.new.cluster != p.old.cluster) {
		if to := movedTo(p.old, p.oldPkg.group, api); to != nil {
			return []Change{move(c.kind, p.oldPkg.group, to)}
		}
	}
	switch {
	case p.old == nil:
		whole(Added, false, "a new kind or version")
		return c.changes
	case p.new == nil:
		whole(Removed, true, "the kind or version is gone, and with it the Go type %s and its clients", p.old.goName)
		return c.changes
	}
	if p.old.cluster != p.new.cluster {
		scope := map[bool]string{false: "Namespaced", true: "Cluster"}
		whole(Scope, true, "was %s, is %s", scope[p.old.cluster], scope[p.new.cluster])
	}
	if p.old.plural != p.new.plural {
		whole(Plural, true, "was %s, is %s", p.old.plural, p.new.plural)
	}
	if a, b := p.oldPkg.dir+"."+p.old.goName, p.newPkg.dir+"."+p.new.goName; a != b {
		whole(Go, true, "the Go type was %s, is %s", a, b)
	}

	before, after := node{goType: p.old.goName}, node{goType: p.new.goName}
	if a, b := p.old.version, p.new.version; a != nil && b != nil {
		c.isConverted = !a.Storage && slices.ContainsFunc(p.newPkg.current.Kinds, func(k *model.KindVersion) bool { return k.Name == p.new.name && k.Pairing != nil })
		var f findings
		f.names(p.old.crd.Names, p.new.crd.Names, crossplane)
		f.conversion(p.old.crd, p.new.crd)
		f.version(a, b)
		// No client has written an object of a version that was not served.
		if a.Served {
			before.place, after.place = &place{schema: a.Schema.OpenAPIV3Schema}, &place{schema: b.Schema.OpenAPIV3Schema}
			f.constraints(before.place, after.place)
			c.objectNames(before.place, after.place)
		}
		c.add(nil, f)
	}
	c.members(nil, before, after)
	return c.changes
}

const (
	specRoot   = "spec.forProvider"
	statusRoot = "status.atProvider"
)

// withoutMirrors drops the changes in status that repeat one in spec, and keeps their Go names in its detail.
func withoutMirrors(changes []Change) []Change {
	inSpec := map[string]int{}
	for i, c := range changes {
		if rest, ok := strings.CutPrefix(c.Path, specRoot); ok {
			inSpec[rest] = i
		}
	}
	mirrors := map[string]bool{}
	for _, c := range changes {
		rest, inStatus := strings.CutPrefix(c.Path, statusRoot)
		if i, ok := inSpec[rest]; ok && inStatus && (changes[i].Breaking || !c.Breaking) {
			mirrors[c.Path] = true
			if gone := c.Detail[strings.Index(c.Detail+goneMark, goneMark):]; gone != "" {
				changes[i].Detail += strings.Replace(gone, goneMark, "; in status too: ", 1)
			}
			// A field that has left status as well is not merely no longer settable.
			if c.Sort == Removed {
				changes[i].keep = ""
			}
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return mirrors[c.Path] })
}
