package examples

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// Kinds holds the kinds that an example may use, by their Terraform labels.
type Kinds = map[string]*model.KindVersion

// KindsOf returns the kinds of an API that are made from Terraform resources and data sources, for the examples of each scope.
func KindsOf(packages []*model.Package) map[model.Scope]Kinds {
	return model.ByScope(slices.DeleteFunc(model.Kinds(packages), func(k *model.KindVersion) bool { return k.Observation == nil }))
}

// maxObjects bounds a file, since what an example depends on may be taken from other examples.
const maxObjects = 30

// converter turns one block of an example, and those that it depends on, into manifests.
type converter struct {
	kinds   Kinds
	refusal Refusal
	// prefix starts the name of every object but the first, so that the files of all kinds can be applied together.
	prefix string
	// started has each block that has been met. done holds those that were converted, each after what it depends on.
	started map[*model.ExampleObject]*manifest
	done    []*manifest
	names   map[string]bool
}

// manifest is an object that is made from a block.
type manifest struct {
	kind    *model.KindVersion
	example *model.Example
	name    string
	// spec is nil until the object is whole, and stays so if it cannot be made.
	spec object
	// secrets holds the data of the Secrets that it refers to, by their names.
	secrets map[string]object
	// connected says that another object reads its connection Secret.
	connected bool
	needs     []*manifest
	// notes tell the reader what to fill in, and what was left out.
	notes []string
}

// convert returns the manifests for the best of a kind's examples, with the kind's own last, or nothing if none can be
// converted. The best is the first that leaves the reader least to do.
func convert(k *model.KindVersion, kinds Kinds, refusal Refusal) (best []*manifest) {
	notes := func(all []*manifest) (n int) {
		for _, m := range all {
			n += len(m.notes)
		}
		return n
	}
	_, short, _ := strings.Cut(k.Terraform.Name, "_")
	if k.Terraform.IsData() {
		short += "_data"
	}
	for _, example := range k.Examples {
		for _, o := range example.Objects {
			if o.Type != k.Terraform.Label() {
				continue
			}
			c := &converter{kinds: kinds, refusal: refusal, prefix: short, started: map[*model.ExampleObject]*manifest{}, names: map[string]bool{}}
			own := c.object(k, example, o)
			if own == nil {
				continue
			}
			all := c.neededBy(own)
			if best == nil || notes(all) < notes(best) {
				best = all
			}
			if notes(best) == 0 {
				return best
			}
		}
	}
	return best
}

// neededBy returns an object and all that it depends on. Others were made only for an object that then failed.
func (c *converter) neededBy(own *manifest) []*manifest {
	needed := map[*manifest]bool{own: true}
	for _, m := range slices.Backward(c.done) {
		for _, other := range m.needs {
			needed[other] = needed[other] || needed[m]
		}
	}
	return slices.DeleteFunc(c.done, func(m *manifest) bool { return !needed[m] })
}

// object returns the manifest of a block. It returns nil if a server would refuse that, or if the block depends on itself.
func (c *converter) object(k *model.KindVersion, example *model.Example, o *model.ExampleObject) *manifest {
	m := c.started[o]
	if m == nil && len(c.started) < maxObjects {
		m = &manifest{kind: k, example: example, name: "example", secrets: map[string]object{}}
		if len(c.started) > 0 {
			m.name = c.newName(k, o.Label)
		}
		c.started[o] = m
		values, check := &valueConverter{converter: c, manifest: m}, &maker{refusal: c.refusal}
		parameters, ok := values.members(k.Parameters.Type.Struct, o.Body, "spec.forProvider")
		if !ok {
			return nil
		}
		for _, at := range o.DependsOn {
			values.depend(at, false)
		}
		if check.check(k.Parameters.Type, parameters); check.broken == nil {
			m.spec, c.done = object{"forProvider": parameters}, append(c.done, m)
		}
	}
	if m == nil || m.spec == nil {
		return nil
	}
	return m
}

// newName returns a name that no other object of a kind has in the file. With no kind, it is for a Secret.
func (c *converter) newName(k *model.KindVersion, label string) string {
	const most = 56
	name := words.Lower(c.prefix+"_"+label, "-")
	name = cmp.Or(strings.TrimRight(name[:min(len(name), most)], "-"), "example")
	for n := 0; ; n++ {
		key := nth(name, n)
		if k != nil {
			key += " " + k.Name + "." + k.Group
		}
		if !c.names[key] && (k == nil || nth(name, n) != "example") {
			c.names[key] = true
			return nth(name, n)
		}
	}
}

// borrow returns an object of a kind for an example that names one which it does not show: the first that it shows under
// another label, or else the first in the kind's own docs.
func (c *converter) borrow(k *model.KindVersion, user *model.Example) *manifest {
	for _, example := range append([]*model.Example{user}, k.Examples...) {
		if i := slices.IndexFunc(example.Objects, func(o *model.ExampleObject) bool { return o.Type == k.Terraform.Label() }); i >= 0 {
			return c.object(k, example, example.Objects[i])
		}
	}
	return nil
}

// secretNamespace is where the Secrets of a cluster-scoped object are.
const secretNamespace = "default"

// secretRef returns a reference from the object to a Secret.
func (m *manifest) secretRef(name string) object {
	if m.kind.IsNamespaced() {
		return object{"name": name}
	}
	return object{"name": name, "namespace": secretNamespace}
}

func (m *manifest) connectionSecret() string {
	return m.name + "-" + words.Lower(m.kind.Name, "-")
}

func (m *manifest) note(format string, args ...any) {
	if text := m.kind.Name + " " + m.name + ": " + fmt.Sprintf(format, args...); !slices.Contains(m.notes, text) {
		m.notes = append(m.notes, text)
	}
}
