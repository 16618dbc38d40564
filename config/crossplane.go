package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	managedKeys = []string{"reference", "late_init", "connection_detail"}
	validDetail = matching(`^[\w-][\w.-]{0,199}$`, "a key of a Secret: letters, digits, dashes, underscores and inner dots")
)

// crossplane reads the block. It must come before the resource blocks, whose keys may need it.
func (d *decoder) crossplane(top body) {
	blocks := top.Blocks.OfType("crossplane")
	if d.open(d.only(top, "crossplane"), nil); len(blocks) > 0 {
		d.s.Crossplane = &blocks[0].DefRange
	}
}

func (b body) needCrossplane(keys ...string) {
	for _, key := range keys {
		if attr := b.Attributes[key]; attr != nil && b.d.s.Crossplane == nil {
			b.d.Errorf(&attr.NameRange, "Hint for Crossplane", "%s means something only to a Crossplane provider. Write the block crossplane {}, or remove this line.", key)
		}
	}
}

// texts reads an object whose members are text.
func (b body) texts(key string, names ...string) (map[string]*model.Given[string], *hcl.Range) {
	attr := b.Attributes[key]
	if attr == nil {
		return nil, nil
	}
	before := len(b.d.All)
	pairs, diags := hcl.ExprMap(attr.Expr)
	if diags.HasErrors() {
		b.d.Errorf(attr.Expr.Range().Ptr(), "Wrong type of value", `%s takes an object, such as { %s = "..." }.`, key, strings.Join(names, ` = "...", `))
	}
	members := map[string]*model.Given[string]{}
	for _, pair := range pairs {
		if name := b.d.text("key", pair.Key, oneOf(names...)); name != nil {
			members[name.Value] = b.d.text(name.Value, pair.Value, nil)
		}
	}
	if len(b.d.All) > before {
		return nil, nil
	}
	return members, &attr.Range
}

func (b body) externalName() *model.Given[settings.ExternalName] {
	b.needCrossplane("external_name")
	members, at := b.texts("external_name", "attribute", "import_id")
	if at == nil {
		return nil
	}
	return &model.Given[settings.ExternalName]{Range: *at, Value: settings.ExternalName{Attribute: members["attribute"], ImportID: members["import_id"]}}
}

func (b body) managed(c *settings.Constraints) {
	b.needCrossplane(managedKeys...)
	c.LateInit, c.ConnectionDetail = b.flag("late_init"), b.text("connection_detail", validDetail)
	members, at := b.texts("reference", "resource", "attribute")
	switch {
	case at == nil:
	case members["resource"] == nil:
		b.d.Errorf(at, "Missing required argument", `A reference needs resource. Write, for example, { resource = "acme_network" }.`)
	default:
		c.Reference = &model.Given[model.Reference]{Range: *at, Value: model.Reference{Resource: members["resource"].Value, Attribute: members["attribute"].Or(""), Range: *at}}
	}
}

var laterKeys = slices.Concat(constraintKeys, managedKeys)
