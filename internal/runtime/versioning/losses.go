package versioning

import (
	"reflect"
	"slices"
	"strings"
)

// Loss is a field that the spec of an object has in another version, and whose value its own version lacks. The type has
// no name of its own, so that a package which cannot import this one can spell it.
type Loss = struct {
	// Path is spelled as in Version, and Terraform has Terraform's names for it, if it is one of Terraform's fields.
	Version, Path string
	Terraform     []string
	// Removed says that there is no such field in the object's own version. Otherwise the value does not fit it.
	Removed bool
}

// losses gathers them during a conversion. Its methods do nothing if it is nil.
type losses struct {
	version string
	// path and names lead to the value that is being converted.
	path, names []string
	all         []Loss
}

// enter goes down by one step of a path, and returns what comes back up.
func (l *losses) enter(step, name string) (leave func()) {
	if l == nil {
		return func() {}
	}
	path, names := l.path, l.names
	if l.path = append(slices.Clip(path), step); step[0] == '.' {
		l.names = append(slices.Clip(names), name)
	}
	return func() { l.path, l.names = path, names }
}

func (l *losses) add(removed bool) {
	if l == nil {
		return
	}
	loss := Loss{Version: l.version, Path: strings.TrimPrefix(strings.Join(l.path, ""), "."), Removed: removed}
	// The first two are spec, and forProvider or initProvider.
	if names := l.names[min(2, len(l.names)):]; !slices.Contains(names, "") {
		loss.Terraform = names
	}
	if !slices.ContainsFunc(l.all, func(other Loss) bool {
		return other.Path == loss.Path || other.Version != loss.Version && loss.Terraform != nil && slices.Equal(other.Terraform, loss.Terraform)
	}) {
		l.all = append(l.all, loss)
	}
}

// Losses returns what the spec of an object has only in its other versions.
func (all Kinds) Losses(typed interface{ GetAnnotations() map[string]string }) []Loss {
	var o object
	if typed.GetAnnotations()[annotationKey] == "" || reflect.TypeOf(typed).Kind() != reflect.Pointer {
		return nil
	}
	k, own := all.ofType(reflect.TypeOf(typed).Elem())
	if k == nil || recode(typed, &o) != nil {
		return nil
	}
	a, l := annotationOf(o), &losses{}
	if a.TooLarge {
		return []Loss{{Version: k.Storage, Path: "spec"}}
	}
	for i, v := range slices.Backward(k.Versions) {
		if m := a.Versions[v.Name].of("spec"); m != nil && i != own {
			spec := converter{Kind: k, from: own, to: i}.body(object{"spec": o["spec"]}, (*memo)(nil).with("spec", m))
			l.version = v.Name
			converter{Kind: k, from: i, to: own, losses: l}.body(spec, nil)
		}
	}
	return l.all
}
