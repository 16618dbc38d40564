package terraform

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Workspace is what a provider needs of a managed resource. It has no name of its own, so that a package which cannot
// import this one can spell it.
type Workspace = interface {
	Body(get Secrets, hide func(string) string) (body map[string]any, ignore []string, err error)
	State(get Secrets, details map[string][]byte) (map[string]any, error)
	Details(state map[string]any) map[string][]byte
	Requirement() (name, source, version string)
	Parameters(forProvider, initProvider bool) (map[string]any, error)
	SetParameters(values map[string]any) error
	Observation() (map[string]any, error)
	LateInitialize() (bool, error)
	ID() string
}

// Object is the parts of a managed resource.
type Object struct {
	*Kind
	meta                                  metav1.Object
	ForProvider, InitProvider, AtProvider Part
}

// NewObject returns the Workspace of a managed resource. Inlined, it would be compiled again in eight methods of each kind.
//
//go:noinline
func NewObject(k *Kind, meta metav1.Object, forProvider, initProvider, atProvider Part) Workspace {
	return Object{k, meta, forProvider, initProvider, atProvider}
}

// writer makes do without a Secret that is gone once the object is deleted, since it may have gone with the namespace.
func (o Object) writer(get Secrets) writer {
	namespace := o.meta.GetNamespace()
	return writer{secretReader: &secretReader{namespace: namespace, confined: namespace != "", get: get, lenient: o.meta.GetDeletionTimestamp() != nil}}
}

// ID returns the id in atProvider as text.
func (o Object) ID() string {
	values, _ := o.Observation() // then there is no id
	id, _ := asJSON(values["id"])
	text, _ := toText(id)
	return text
}

// merged returns forProvider with what only initProvider has, and the paths of that in Terraform.
func (o Object) merged() (spec any, initial []string, err error) {
	spec, err = asJSON(o.ForProvider)
	first, err2 := asJSON(o.InitProvider)
	if err := errors.Join(err, err2); err != nil {
		return nil, nil, err
	}
	return spec, merge(o.steps(), spec, first, ""), nil
}

// merge adds to an object or map the members that only first has. Whatever else both have stays as it is.
func merge(s *step, value, first any, path string) (added []string) {
	members, _ := value.(object)
	others, _ := first.(object)
	add := func(name, path string, s *step, whole bool) {
		if members[name] == nil || s.isSecret() && isUnnamed(members[name]) {
			members[name], added = others[name], append(added, path)
		} else if !whole {
			added = append(added, merge(s, members[name], others[name], path)...)
		}
	}
	switch {
	case members == nil:
	case s.op == InList:
		return merge(s.next, value, first, path+"[0]")
	case s.op == Map:
		for _, key := range slices.Sorted(maps.Keys(others)) {
			add(key, path+"["+escaper.Replace(strconv.Quote(key))+"]", s.next, true)
		}
	case s.table != nil:
		if path != "" {
			path += "."
		}
		for _, r := range s.table.rows {
			// Terraform cannot name an item of a set.
			if r.step != nil && others[r.JSON] != nil {
				add(r.JSON, path+r.Name, r.step, r.Set)
			}
		}
	}
	return added
}

// Parameters returns forProvider, or initProvider, or the two merged, as Terraform's values without the secret ones.
func (o Object) Parameters(forProvider, initProvider bool) (map[string]any, error) {
	return o.parameters(forProvider, initProvider, writer{})
}

func (o Object) parameters(forProvider, initProvider bool, w writer) (map[string]any, error) {
	if !forProvider {
		return values(o.Kind, &o.InitProvider, w)
	} else if !initProvider {
		return values(o.Kind, &o.ForProvider, w)
	}
	spec, _, err := o.merged()
	if err != nil {
		return nil, err
	}
	return values(o.Kind, &spec, w)
}

// Body returns the resource's body in a .tf.json file, with what hide returns in place of each secret text, and the
// paths whose changes Terraform is to ignore.
func (o Object) Body(get Secrets, hide func(string) string) (body map[string]any, ignore []string, err error) {
	spec, ignore, err := o.merged()
	if err != nil {
		return nil, nil, err
	}
	w := o.writer(get)
	w.templates, w.hide = true, hide
	if body, err = values(o.Kind, &spec, w); err == nil {
		o.finish(body)
	}
	return body, ignore, err
}

// Observation returns atProvider as Terraform's values.
func (o Object) Observation() (map[string]any, error) { return values(o.Kind, &o.AtProvider, writer{}) }

// State returns the attributes that Terraform's state had, as far as the object and its connection details tell.
func (o Object) State(get Secrets, details map[string][]byte) (map[string]any, error) {
	spec, _, err := o.merged()
	if err != nil {
		return nil, err
	}
	wanted, err := values(o.Kind, &spec, o.writer(get))
	state, err2 := o.Observation()
	if err := errors.Join(err, err2); err != nil {
		return nil, err
	}
	fill(state, wanted)
	o.restore(state, details, true)
	return state, nil
}

// fill adds to a value, at any depth, what only another has.
func fill(value, other any) {
	items, _ := value.([]any)
	if others, _ := other.([]any); len(others) == len(items) {
		for i := range items {
			fill(items[i], others[i])
		}
	}
	members, _ := value.(object)
	others, _ := other.(object)
	for name, other := range others {
		if members != nil && members[name] == nil {
			members[name] = other
		} else {
			fill(members[name], other)
		}
	}
}
