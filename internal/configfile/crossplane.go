package configfile

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	managedKeys = []string{"reference", "ref_name", "selector_name", "late_init", "connection_detail"}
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

// dialect reads the keys of a provider block that keep the API of a provider which ran on upjet.
func (d *decoder) dialect(b body, p *settings.Provider) {
	b.needCrossplane("dialect")
	p.Dialect = model.Dialect(b.text("dialect", oneOf(string(model.UpjetDialect))).Or(""))
	for _, file := range b.items("config_crds", nil) {
		p.ConfigCRDs = append(p.ConfigCRDs, d.input(file))
	}
	if attr := b.Attributes["config_crds"]; attr != nil && b.Attributes["dialect"] == nil {
		d.Errorf(&attr.NameRange, "Missing required argument", `config_crds is for the provider configs of an upjet provider. Write dialect = "upjet", or remove this line.`)
	}
}

// members reads an object as if it were a block with these keys. It is not clean after an error.
func (d *decoder) members(key string, expr hcl.Expression, names ...string) body {
	before := len(d.All)
	pairs, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		d.Errorf(expr.Range().Ptr(), "Wrong type of value", `%s takes an object, such as { %s = "..." }.`, key, strings.Join(names[:2], ` = "...", `))
	}
	content := &hcl.BodyContent{Attributes: hcl.Attributes{}}
	for _, pair := range pairs {
		if name := d.text("key", pair.Key, oneOf(names...)); name != nil {
			content.Attributes[name.Value] = &hcl.Attribute{Name: name.Value, Expr: pair.Value, Range: pair.Value.Range()}
		}
	}
	return body{BodyContent: content, d: d, clean: len(d.All) == before}
}

// texts reads an object whose members are text. It returns nil after an error.
func (d *decoder) texts(key string, expr hcl.Expression, names ...string) map[string]*model.Given[string] {
	before := len(d.All)
	b, members := d.members(key, expr, names...), map[string]*model.Given[string]{}
	for _, name := range names {
		members[name] = b.text(name, nil)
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
	before := len(b.d.All)
	m := b.d.members(attr.Name, attr.Expr, "attribute", "import_id", "object_name", "in_go")
	name := settings.ExternalName{
		Attribute: m.text("attribute", nil), ImportID: m.text("import_id", nil), ObjectName: m.flag("object_name").Or(false), InGo: m.flag("in_go").Or(false),
	}
	if len(b.d.All) > before {
		return nil
	}
	return &model.Given[settings.ExternalName]{Range: attr.Range, Value: name}
}

func (b body) managed(c *settings.Constraints) {
	b.needCrossplane(managedKeys...)
	c.LateInit, c.ConnectionDetail = b.flag("late_init"), b.text("connection_detail", validDetail)
	c.RefName, c.SelectorName = b.text("ref_name", validJSONName), b.text("selector_name", validJSONName)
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
		switch members := d.texts(attr.Name, item, "resource", "attribute", "extractor"); {
		case members == nil:
		case members["resource"] == nil:
			d.Errorf(&at, "Missing required argument", "A reference needs resource. %s", example)
		case members["extractor"] != nil && (members["attribute"] != nil || members["extractor"].Value == ""):
			d.Errorf(&at, "Invalid reference", "An extractor gives the value in place of an attribute. Write only one of the two, with a name in it.")
		case slices.ContainsFunc(all, func(r model.Reference) bool { return r.Resource == members["resource"].Value }):
			d.Errorf(&at, "Reference listed twice", "The list has %q already, and an object could not say which of the two it means. Remove one.", members["resource"].Value)
		default:
			all = append(all, model.Reference{Resource: members["resource"].Value, Attribute: members["attribute"].Or(""), Extractor: members["extractor"].Or(""), Range: at})
		}
	}
	if len(all) < len(items) {
		return nil
	}
	return &model.Given[[]model.Reference]{Range: attr.Range, Value: all}
}

var laterKeys = slices.Concat(constraintKeys, managedKeys)
