package configfile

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

// texts reads an object whose members are text. It returns nil after an error.
func (d *decoder) texts(key string, expr hcl.Expression, names ...string) map[string]*model.Given[string] {
	before := len(d.All)
	pairs, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		d.Errorf(expr.Range().Ptr(), "Wrong type of value", `%s takes an object, such as { %s = "..." }.`, key, strings.Join(names, ` = "...", `))
	}
	members := map[string]*model.Given[string]{}
	for _, pair := range pairs {
		if name := d.text("key", pair.Key, oneOf(names...)); name != nil {
			members[name.Value] = d.text(name.Value, pair.Value, nil)
		}
	}
	if len(d.All) > before {
		return nil
	}
	return members
}

func (b body) externalName() *model.Given[settings.ExternalName] {
	b.needCrossplane("external_name")
	attr := b.Attributes["external_name"]
	if attr == nil {
		return nil
	}
	members := b.d.texts(attr.Name, attr.Expr, "attribute", "import_id")
	if members == nil {
		return nil
	}
	return &model.Given[settings.ExternalName]{Range: attr.Range, Value: settings.ExternalName{Attribute: members["attribute"], ImportID: members["import_id"]}}
}

func (b body) managed(c *settings.Constraints) {
	b.needCrossplane(managedKeys...)
	c.LateInit, c.ConnectionDetail = b.flag("late_init"), b.text("connection_detail", validDetail)
	if attr := b.Attributes["reference"]; attr != nil {
		c.Reference = b.d.references(attr)
	}
}

// references reads one reference, or a list of them. It returns nil after an error.
func (d *decoder) references(attr *hcl.Attribute) *model.Given[[]model.Reference] {
	const example = `Write, for example, { resource = "acme_network" }.`
	items, notList := hcl.ExprList(attr.Expr)
	if notList.HasErrors() {
		items = []hcl.Expression{attr.Expr}
	} else if len(items) == 0 {
		d.Errorf(&attr.Range, "Missing required argument", "This list has no reference. %s", example)
		return nil
	}
	var all []model.Reference
	for _, item := range items {
		at := item.Range()
		if notList.HasErrors() {
			at = attr.Range
		}
		switch members := d.texts(attr.Name, item, "resource", "attribute"); {
		case members == nil:
		case members["resource"] == nil:
			d.Errorf(&at, "Missing required argument", "A reference needs resource. %s", example)
		case slices.ContainsFunc(all, func(r model.Reference) bool { return r.Resource == members["resource"].Value }):
			d.Errorf(&at, "Reference listed twice", "The list has %q already, and an object could not say which of the two it means. Remove one.", members["resource"].Value)
		default:
			all = append(all, model.Reference{Resource: members["resource"].Value, Attribute: members["attribute"].Or(""), Range: at})
		}
	}
	if len(all) < len(items) {
		return nil
	}
	return &model.Given[[]model.Reference]{Range: attr.Range, Value: all}
}

var laterKeys = slices.Concat(constraintKeys, managedKeys)
