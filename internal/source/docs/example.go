package docs

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kindgen/kindgen/internal/model"
)

// An example past these limits is passed over. The parser recurses without limit.
const (
	maxExampleBytes = 64 << 10
	maxExampleDepth = 64
)

// elision is a line that stands for what a page leaves out.
var elision = regexp.MustCompile(`(?m)^[ \t]*(\.\.\.|…|\[\.\.\.\])[ \t]*$`)

// config is one example, whose expressions are worked out when they are asked for.
type config struct {
	code   []byte
	blocks map[model.Address]*hclsyntax.Block
	// named holds the locals and the defaults of the variables, as "local.a" and "var.a".
	named map[string]hclsyntax.Expression
	// done has nil for an expression that is being worked out.
	done  map[hclsyntax.Expression]*model.ExampleValue
	sizes map[*model.ExampleValue]int
}

// readExample returns the resources and data sources in a block of code, or nil if it is not HCL.
func readExample(code string) *model.Example {
	if len(code) > maxExampleBytes || depthOf(code) > maxExampleDepth {
		return nil
	}
	if strings.Contains(code, "...") || strings.Contains(code, "…") {
		code = elision.ReplaceAllString(code, "")
	}
	c := &config{
		code: []byte(code), blocks: map[model.Address]*hclsyntax.Block{}, named: map[string]hclsyntax.Expression{},
		done: map[hclsyntax.Expression]*model.ExampleValue{}, sizes: map[*model.ExampleValue]int{},
	}
	file, diags := hclsyntax.ParseConfig(c.code, "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	example := &model.Example{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		switch {
		case block.Type == "locals":
			for name, attr := range block.Body.Attributes {
				c.named["local."+name] = attr.Expr
			}
		case block.Type == "variable" && len(block.Labels) == 1 && block.Body.Attributes["default"] != nil:
			c.named["var."+block.Labels[0]] = block.Body.Attributes["default"].Expr
		case (block.Type == "resource" || block.Type == "data") && len(block.Labels) == 2:
			at := model.Address{Type: block.Labels[0], Label: block.Labels[1]}
			if block.Type == "data" {
				at.Type = string(model.DataMode) + at.Type
			}
			// One block of code may show several ways to write a resource.
			if c.blocks[at] == nil {
				c.blocks[at], example.Objects = block, append(example.Objects, &model.ExampleObject{Address: at})
			}
		}
	}
	for _, o := range example.Objects {
		o.Body = c.body(c.blocks[o.Address].Body)
		if list := o.Body.Members["depends_on"]; list != nil {
			o.DependsOn = list.Uses
		}
		for _, meta := range []string{"depends_on", "count", "for_each", "provider", "lifecycle", "provisioner", "connection"} {
			delete(o.Body.Members, meta)
		}
	}
	return example
}

func depthOf(code string) (most int) {
	depth := 0
	for _, c := range []byte(code) {
		switch c {
		case '(', '[', '{':
			depth++
			most = max(most, depth)
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return most
}

func (c *config) body(b *hclsyntax.Body) *model.ExampleValue {
	v := &model.ExampleValue{Members: map[string]*model.ExampleValue{}}
	for _, name := range memberNames(b) {
		if v.Members[name] == nil {
			v.Members[name] = c.member(b, name)
			c.hold(v, v.Members[name])
		}
	}
	return v
}

// member returns the attribute or the nested blocks of a name, or nil.
func (c *config) member(b *hclsyntax.Body, name string) (v *model.ExampleValue) {
	if attr := b.Attributes[name]; attr != nil {
		return c.value(attr.Expr)
	}
	for _, block := range b.Blocks {
		switch {
		case blockName(block) != name:
		case block.Type == "dynamic":
			if v == nil {
				return &model.ExampleValue{Scalar: model.Placeholder, Open: true, Code: "a dynamic block"}
			}
		default:
			if v == nil {
				v = &model.ExampleValue{}
			}
			v.Items = append(v.Items, c.body(block.Body))
			c.hold(v, v.Items[len(v.Items)-1])
		}
	}
	return v
}

func blockName(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// memberNames returns the names in a body in a fixed order, since that decides where a circle of references is cut.
func memberNames(b *hclsyntax.Body) []string {
	names := slices.Sorted(maps.Keys(b.Attributes))
	for _, block := range b.Blocks {
		names = append(names, blockName(block))
	}
	return names
}
