package configfile

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	validScope        = oneOf(string(model.Namespaced), string(model.Cluster), string(model.Both))
	validVersion      = matching(`^v[0-9][a-z0-9]{0,30}$`, `a version such as "v1" or "v1alpha1"`)
	validKind         = matching(`^[A-Z][A-Za-z0-9]{0,58}$`, "up to 59 letters and digits, starting with a capital letter")
	validTypeName     = matching(`^[A-Z][A-Za-z0-9]*$`, "letters and digits, starting with a capital letter")
	validGoName       = matching(`^[A-Z][A-Za-z0-9_]*$`, "letters, digits and underscores, starting with a capital letter")
	validJSONName     = matching(`^[A-Za-z0-9_][A-Za-z0-9_-]*$`, "letters, digits, underscores and dashes")
	validResourceName = matching(`^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`, "up to 63 lower-case letters, digits and inner dashes, starting with a letter")
	validInitialism   = matching(`^[A-Z][A-Za-z0-9]*$`, `one word as Go names should spell it, such as "WAF" or "OAuth"`)
)

func label(block *hcl.Block) model.Given[string] {
	return model.Given[string]{Value: block.Labels[0], Range: block.LabelRanges[0]}
}

func (d *decoder) provider(block *hcl.Block) {
	before := len(d.All)
	b := d.open(block.Body, []string{"schema", "domain", "namespaced_domain", "include", "exclude", "data_sources", "api_version", "scope", "groups", "go_provider", "sdk_facts", "dialect", "config_crds"},
		hcl.BlockHeaderSchema{Type: "docs"})
	for _, need := range [][2]string{{"schema", "schema.json"}, {"domain", "acme.example.com"}} {
		if b.Attributes[need[0]] == nil {
			d.Errorf(&block.DefRange, "Missing required argument", "A provider block needs %s. Write, for example, %[1]s = %q.", need[0], need[1])
		}
	}
	schema := b.text("schema", nil)
	p := &settings.Provider{
		Name:             label(block),
		Selection:        settings.Selection{Include: b.globs("include"), Exclude: b.globs("exclude")},
		Domain:           b.text("domain", naming.DomainProblem).Or(""),
		NamespacedDomain: b.text("namespaced_domain", naming.DomainProblem),
		Version:          b.text("api_version", validVersion).Or("v1alpha1"),
		Scope:            model.Scope(b.text("scope", validScope).Or(string(model.Namespaced))),
		GroupByFirstWord: b.text("groups", oneOf("single", "first_word")).Or("") == "first_word",
		Go:               d.goProvider(b, schema),
		Docs:             d.docs(b),
	}
	d.dialect(b, p)
	if given := p.NamespacedDomain; given != nil && given.Value == p.Domain {
		d.Errorf(&given.Range, "Invalid namespaced_domain", "A group cannot have a kind in both scopes, so this must differ from domain. Write, for example, %q.", (&settings.Provider{Domain: p.Domain}).DomainOfNamespaced())
	}
	for _, g := range b.globs("data_sources") {
		g.Text = string(model.DataMode) + strings.TrimPrefix(g.Text, string(model.DataMode))
		p.DataSources = append(p.DataSources, g)
	}
	if len(d.All) > before {
		d.s.Partial = true
	}
	if schema != nil && p.Domain != "" {
		p.Schema = d.input(schema)
		d.checkOwnSchema(p)
		d.s.Providers = append(d.s.Providers, p)
	}
}

// KindKeys are the keys of a resource block that hold for all versions of a kind.
var KindKeys = strings.Fields("group kind go_name plural short_names categories scope api_version older_versions storage_version trim_prefix")

func (d *decoder) resource(block *hcl.Block) {
	b := d.open(block.Body,
		append(slices.Clip(KindKeys), "external_name", "one_item_blocks", "in_scope"),
		hcl.BlockHeaderSchema{Type: "field", LabelNames: []string{"path"}}, validationSchema,
	)
	r := &settings.Resource{
		Label:          settings.Glob{Text: block.Labels[0], Range: block.LabelRanges[0]},
		Group:          b.text("group", naming.GroupProblem),
		Kind:           b.text("kind", validKind),
		GoName:         b.text("go_name", validKind),
		OneItemBlocks:  b.text("one_item_blocks", oneOf("object", "list")),
		InScope:        b.text("in_scope", oneOf(string(model.Namespaced), string(model.Cluster))),
		Plural:         b.text("plural", validResourceName),
		ShortNames:     b.set("short_names", validResourceName),
		Categories:     b.set("categories", validResourceName),
		Scope:          b.text("scope", validScope),
		Version:        b.text("api_version", validVersion),
		OlderVersions:  b.set("older_versions", validVersion),
		StorageVersion: b.text("storage_version", validVersion),
		TrimPrefix:     b.text("trim_prefix", nil),
		ExternalName:   b.externalName(),
		Validations:    b.validations(),
	}
	if r.InScope != nil && r.Scope != nil {
		d.Errorf(&r.Scope.Range, "Invalid scope", "in_scope picks among the kinds that scope makes, so one block cannot have both. Move this line to a block of its own.")
	}
	for _, field := range b.Blocks.OfType("field") {
		if f := d.field(field); f != nil {
			r.Fields = append(r.Fields, f)
		}
	}
	if problem := validGlob(r.Label.Text); problem != "" {
		d.Errorf(&r.Label.Range, "Invalid resource label", "%s", problem)
		return
	}
	d.s.Resources = append(d.s.Resources, r)
}

func (d *decoder) field(block *hcl.Block) *settings.Field {
	keys := []string{"type", "name", "go_name", "type_name", "go_type", "omit", "required", "settable", "sensitive", "description", "renamed_from"}
	b := d.open(block.Body, append(keys, laterKeys...), validationSchema)
	f := &settings.Field{
		Range:       block.LabelRanges[0],
		JSONName:    b.text("name", validJSONName),
		GoName:      b.text("go_name", validGoName),
		TypeName:    b.text("type_name", validTypeName),
		Description: b.text("description", nil),
		RenamedFrom: b.text("renamed_from", nil),
		Omit:        b.flag("omit"),
		Required:    b.flag("required"),
		Settable:    b.flag("settable"),
		Sensitive:   b.flag("sensitive"),
		Constraints: b.constraints(),
	}
	if attr := b.Attributes["type"]; attr != nil {
		if t := d.typeExpr(attr.Expr); t != nil {
			f.Type = &model.Given[*model.Type]{Value: t, Range: attr.Expr.Range()}
		}
	}
	if name := b.text("go_type", validGoType); name != nil {
		f.GoType = &model.Given[model.GoType]{Value: splitGoType(name.Value), Range: name.Range}
	}
	var err error
	if f.Path, err = fieldpath.Parse(block.Labels[0]); err != nil {
		d.Errorf(&f.Range, "Invalid field path", "%q cannot be used: %v. Write names joined by dots, such as \"listeners.port\" or \"**.port\".", block.Labels[0], err)
		return nil
	}
	return f
}

func (d *decoder) group(block *hcl.Block) {
	b := d.open(block.Body, []string{"package"})
	d.s.Groups = append(d.s.Groups, &settings.Group{Name: label(block), Package: b.text("package", naming.FolderProblem)})
}

func (d *decoder) naming(block hcl.Body) {
	b := d.open(block, []string{"initialisms", "singular_items"})
	d.s.Naming = model.Naming{Initialisms: b.set("initialisms", validInitialism).Or(nil), SingularItems: b.flag("singular_items").Or(false)}
}
