package configfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// body reads typed values from one block. A key that is absent or in error reads as nil.
type body struct {
	*hcl.BodyContent
	d *decoder
	// clean says that the block has no unknown key or block.
	clean bool
}

// check returns what is wrong with a value, as sentences, or nothing.
type check func(value string) string

func (d *decoder) open(b hcl.Body, keys []string, blocks ...hcl.BlockHeaderSchema) body {
	schema := &hcl.BodySchema{Blocks: blocks}
	for _, key := range keys {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: key})
	}
	content, diags := b.Content(schema)
	// HCL reports unknown keys in map order.
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	for _, problem := range diags {
		if problem.Summary == "Unsupported argument" && len(keys) > 0 && !strings.Contains(problem.Detail, "Did you mean") {
			problem.Detail += " This block takes " + strings.Join(keys, ", ") + "."
		}
	}
	d.Add(diags)
	return body{BodyContent: content, d: d, clean: !diags.HasErrors()}
}

func (d *decoder) value(key string, expr hcl.Expression, want cty.Type, write string) (cty.Value, bool) {
	v, diags := expr.Value(nil)
	ok := !diags.HasErrors() && !v.IsNull() && v.Type() == want
	if !ok {
		d.Errorf(expr.Range().Ptr(), "Wrong type of value", "%s takes %s.", key, write)
	}
	return v, ok
}

// scalar reads a key that takes a value of one type, which convert may refuse. write says what the key takes.
func scalar[T any](b body, key string, want cty.Type, write string, convert func(cty.Value) (T, bool)) *model.Given[T] {
	if attr := b.Attributes[key]; attr != nil {
		if v, ok := b.d.value(key, attr.Expr, want, write); !ok {
			return nil
		} else if value, ok := convert(v); ok {
			return &model.Given[T]{Value: value, Range: attr.Range}
		}
		b.d.Errorf(attr.Expr.Range().Ptr(), "Invalid "+key, "%s takes %s.", key, write)
	}
	return nil
}

func (d *decoder) text(key string, expr hcl.Expression, valid check) *model.Given[string] {
	v, ok := d.value(key, expr, cty.String, "text in double quotes")
	if !ok {
		return nil
	}
	if valid != nil {
		if problem := valid(v.AsString()); problem != "" {
			d.Errorf(expr.Range().Ptr(), "Invalid "+key, "%q cannot be used. %s", v.AsString(), problem)
			return nil
		}
	}
	return &model.Given[string]{Value: v.AsString(), Range: expr.Range()}
}

func (b body) text(key string, valid check) *model.Given[string] {
	attr := b.Attributes[key]
	if attr == nil {
		return nil
	}
	return b.d.text(key, attr.Expr, valid)
}

func (b body) flag(key string) *model.Given[bool] {
	return scalar(b, key, cty.Bool, "true or false, without quotes", func(v cty.Value) (bool, bool) { return v.True(), true })
}

func (b body) integer(key string, least, most int) *model.Given[int] {
	return scalar(b, key, cty.Number, fmt.Sprintf("a whole number from %d to %d", least, most), func(v cty.Value) (int, bool) {
		n, _ := v.AsBigFloat().Int64()
		return int(n), v.AsBigFloat().IsInt() && n >= int64(least) && n <= int64(most)
	})
}

// items returns the valid items of a list of strings. It is nil only if the key is absent or holds no list.
func (b body) items(key string, valid check) []*model.Given[string] {
	attr := b.Attributes[key]
	if attr == nil {
		return nil
	}
	exprs, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		b.d.Errorf(attr.Expr.Range().Ptr(), "Wrong type of value", "%s takes a list, such as [\"a\", \"b\"].", key)
		return nil
	}
	items := make([]*model.Given[string], 0, len(exprs))
	for _, expr := range exprs {
		if item := b.d.text(key, expr, valid); item != nil {
			items = append(items, item)
		}
	}
	return items
}

// set returns a list of strings with each value once.
func (b body) set(key string, valid check) *model.Given[[]string] {
	items := b.items(key, valid)
	if items == nil {
		return nil
	}
	set := &model.Given[[]string]{Range: b.Attributes[key].Range}
	for _, item := range items {
		if !slices.Contains(set.Value, item.Value) {
			set.Value = append(set.Value, item.Value)
		}
	}
	return set
}

func (b body) globs(key string) []settings.Glob {
	items := b.items(key, validGlob)
	if items == nil {
		return nil
	}
	globs := make([]settings.Glob, len(items))
	for i, item := range items {
		globs[i] = settings.Glob{Text: item.Value, Range: item.Range}
	}
	return globs
}

func (d *decoder) input(name *model.Given[string]) settings.Input {
	abs := filepath.FromSlash(name.Value)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(d.dir, abs)
	}
	return settings.Input{Name: name.Value, Abs: abs, Path: d.inModule(abs), Range: name.Range}
}

func oneOf(values ...string) check {
	return func(value string) string {
		if slices.Contains(values, value) {
			return ""
		}
		return fmt.Sprintf(`Write one of "%s".%s`, strings.Join(values, `", "`), diag.DidYouMean(value, slices.Values(values)))
	}
}

func matching(pattern, write string) check {
	re := regexp.MustCompile(pattern)
	return func(value string) string { return diag.When(!re.MatchString(value), "Write "+write+".") }
}

func validGlob(value string) string {
	return diag.When(!settings.Glob{Text: value}.IsValid(), "Write a name, or a pattern with *, ? and {a,b} whose braces and brackets pair up.")
}
