package examples

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// depend adds the object for a block to the file, and returns it. It returns nil if the API has no such kind, or the block
// cannot be converted. With orBorrow, another stands in for a block that the example does not show.
func (c *valueConverter) depend(at model.Address, orBorrow bool) (m *manifest) {
	switch k, o := c.kinds[at.Type], c.example.Object(at); {
	case k == nil:
	case o != nil:
		m = c.object(k, c.example, o)
	case orBorrow:
		if m = c.borrow(k, c.example); m != nil {
			c.note("it uses %s %s in place of something that the docs do not show.", k.Name, m.name)
		}
	}
	if m != nil {
		c.needs = append(c.needs, m)
	}
	return m
}

// references returns the members that fill a field from other objects, or nil if its reference hint cannot do that.
func (c *valueConverter) references(f *model.Field, v *model.ExampleValue) object {
	if !f.IsReferenced() {
		return nil
	}
	values := []*model.ExampleValue{v}
	if f.Type.Elem != nil {
		values = v.Items
	}
	var refs []any
	var kinds []string
	for _, value := range values {
		target := c.target(f, value.Link)
		if target == nil {
			return nil
		}
		ref := object{"name": target.name}
		if target.kind.IsNamespaced() && !c.kind.IsNamespaced() {
			ref["namespace"] = secretNamespace
		}
		if !slices.ContainsFunc(refs, func(other any) bool { return maps.Equal(other.(object), ref) }) {
			refs, kinds = append(refs, ref), append(kinds, target.kind.Name+"."+target.kind.Group)
		}
	}
	names := f.CompanionNames()
	out := object{names[0]: refs}
	switch {
	case refs == nil:
		return nil
	case f.Type.Elem == nil:
		out[names[0]] = refs[0]
	}
	if kinds = slices.Compact(kinds); len(names) > 2 && len(kinds) == 1 {
		out[names[2]] = kinds[0]
	}
	return out
}

// target returns the object that a field's reference would take a link's value from, or nil. A resource may stand for
// the data source that reads one.
func (c *valueConverter) target(f *model.Field, link *model.Link) *manifest {
	if link == nil {
		return nil
	}
	for _, resource := range []string{link.Type, strings.TrimPrefix(link.Type, string(model.DataMode))} {
		for _, r := range f.Managed.References {
			attribute := r.Attribute
			if k := c.kinds[r.Resource]; k != nil && attribute == "" {
				attribute = k.Managed.NameAttribute
			}
			if r.Resource == resource && r.Extractor == "" && attribute == strings.Join(link.Path, ".") {
				return c.depend(model.Address{Type: resource, Label: link.Label}, true)
			}
		}
	}
	return nil
}

var secretKey = regexp.MustCompile(`^[\w-][\w.-]{0,252}$`)

// secret returns a reference to a Secret that holds a value: another object's connection Secret, or one in the file.
func (c *valueConverter) secret(f *model.Field, ref *model.Struct, v *model.ExampleValue, path string) (any, bool) {
	if ref.JSONField("key") == nil {
		data := object{}
		for _, key := range slices.Sorted(maps.Keys(v.Members)) {
			if !secretKey.MatchString(key) {
				return nil, false
			}
			data[key] = asText(v.Members[key])
			c.noteOpen(v.Members[key], path+"'s key "+key)
		}
		if v.Members == nil || v.FromFile {
			return nil, false
		}
		name := c.newName(nil, c.secretLabel()+f.Name)
		c.secrets[name] = data
		return c.secretRef(name), true
	}

	if source, attribute := c.secretSource(f, v); source != nil {
		source.connected = true
		out := c.secretRef(source.connectionSecret())
		out["key"] = "attribute." + attribute
		return out, true
	} else if v.FromFile || v.IsNull() {
		return nil, false
	}
	if c.ownSecret == "" {
		c.ownSecret = c.newName(nil, c.secretLabel()+"secrets")
		c.secrets[c.ownSecret] = object{}
	}
	key := strings.TrimSuffix(f.JSONName, "SecretRef")
	for n := 1; c.secrets[c.ownSecret][key] != nil || !secretKey.MatchString(key); n++ {
		key = nth("value", n)
	}
	c.secrets[c.ownSecret][key] = asText(v)
	c.noteOpen(v, "the key "+key+" of the Secret "+c.ownSecret)
	out := c.secretRef(c.ownSecret)
	out["key"] = key
	return out, true
}

// secretLabel returns what tells the object's Secrets from those of the others in the file.
func (c *valueConverter) secretLabel() string {
	if c.name == "example" {
		return ""
	}
	return c.kind.Name + "_"
}

// secretSource returns the object whose connection Secret has a value, and the attribute that it is there. A page may
// read a key from a file, which a cluster does not have; then that is the one kind that makes a secret of the field's name.
func (c *valueConverter) secretSource(f *model.Field, v *model.ExampleValue) (*manifest, string) {
	makes := func(k *model.KindVersion, attribute string) bool {
		if k == nil || k.Managed == nil || !secretKey.MatchString(attribute) {
			return false
		}
		made, held := k.Fields.Field(attribute), k.Terraform.Type.Member(attribute)
		return made != nil && made.IsSecretRef() && !made.WriteOnly && held != nil && held.Computed
	}
	switch {
	case !v.Open:
	case v.Link != nil && len(v.Link.Path) == 1 && makes(c.kinds[v.Link.Type], v.Link.Path[0]):
		return c.depend(v.Link.Address, true), v.Link.Path[0]
	case v.FromFile && strings.Contains(f.Name, "_"):
		var makers []string
		for label, k := range c.kinds {
			if makes(k, f.Name) && !k.Terraform.IsData() && !k.Fields.Field(f.Name).Settable && k.Terraform.Provider == c.kind.Terraform.Provider {
				makers = append(makers, label)
			}
		}
		if len(makers) == 1 {
			return c.depend(model.Address{Type: makers[0]}, true), f.Name
		}
	}
	return nil, ""
}
