package versioning

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
)

// bodyOf returns the spec and the status of an object.
func bodyOf(o object) object {
	body := maps.Clone(o)
	maps.DeleteFunc(body, func(key string, _ any) bool { return key != "spec" && key != "status" })
	return body
}

// body converts the spec and the status of an object.
func (c converter) body(body object, m *memo) object {
	out := c.members(&c.Tables[0], body, m)
	// Anyone who may write an object may write its annotation, and one that Go cannot decode would stop every List.
	if m != nil && recode(out, reflect.New(c.Versions[c.to].Type).Interface()) != nil {
		return c.members(&c.Tables[0], body, nil)
	}
	return out
}

// bodies returns the spec and the status that an object has in each version.
func (k *Kind) bodies(o object, own int) ([]object, error) {
	a, all := annotationOf(o), make([]object, len(k.Versions))
	all[own] = bodyOf(o)
	newest := k.index(a.Newest)
	for i, v := range k.Versions {
		if i == own {
			continue
		}
		c, m := converter{Kind: k, from: own, to: i}, a.Versions[v.Name]
		if newest >= 0 && i > newest {
			// The version has been added since the object was written.
			c.from, m = max(own, newest), nil
		}
		plain, custom, err := c.customized(all[c.from], o["metadata"])
		if err != nil {
			return nil, err
		}
		all[i], _ = overlay(c.body(all[c.from], m), plain, custom, takeCustom).(object)
	}
	return all, nil
}

var errNotWhole = errors.New("spec has more that this version cannot hold than fits in the 256 KiB of an object's annotations, " +
	"so the object cannot be changed through this version. Change it through the version that it is stored in")

// convert returns an object in another version. What that cannot hold of status is dropped if the annotation has no
// room for it, and for spec that is an error. But if the result is only to be read, it is marked as not whole instead.
func (k *Kind) convert(o object, from, to int, isRead bool) (object, error) {
	a := annotation{Format: format, Newest: k.Versions[len(k.Versions)-1].Name, Versions: map[string]*memo{}, TooLarge: annotationOf(o).TooLarge}
	if a.TooLarge && !isRead {
		return nil, errNotWhole
	}
	bodies, err := k.bodies(o, from)
	if err != nil {
		return nil, err
	}
	for i, v := range k.Versions {
		if i == to {
			continue
		}
		c := converter{Kind: k, from: to, to: i}
		plain, custom, err := c.customized(bodies[to], o["metadata"])
		if err != nil {
			return nil, err
		}
		want, _ := overlay(bodies[i], plain, custom, undoCustom).(object)
		if m := c.rememberMembers(&k.Tables[0], bodies[to], want); m != nil {
			a.Versions[v.Name] = m
		}
	}
	metadata, size := a.metadataFor(o)
	if size > annotationRoom {
		metadata, size = a.without("status").metadataFor(o)
	}
	if size > annotationRoom && !isRead {
		return nil, fmt.Errorf("%s cannot hold all of spec, and with the rest the annotations would have %d bytes, where an API server allows %d. "+
			"Make the fields that it lacks smaller, or have the kind stored in a version that has them", k.Versions[to].Name, size, annotationRoom)
	} else if size > annotationRoom {
		a.Versions, a.TooLarge = nil, true
		metadata, _ = a.metadataFor(o)
	}
	out := maps.Clone(bodies[to])
	out["apiVersion"], out["kind"], out["metadata"] = k.apiVersion(to), k.Name, metadata
	return out, nil
}
