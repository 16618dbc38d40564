package hints

import (
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// applyDialect gives a resource the fields that its dialect starts from, before any field block. Package layout has the rest of
// what a dialect means.
func applyDialect(r *model.Resource, blocks []*resourceBlock) {
	if r.Terraform == nil {
		return
	}
	upjet := r.Dialect == model.UpjetDialect && r.Managed != nil
	asLists := upjet
	for _, block := range blocks {
		if given := block.OneItemBlocks; given != nil {
			asLists = given.Value == "list"
		}
	}
	if asLists {
		listOneItemBlocks(r.Body, r.Terraform.Type)
	}
	if !upjet {
		return
	}
	if r.SplitsDomains, r.Managed.FromUpjet = true, true; r.Scope == model.Namespaced {
		r.Managed.ConfigGroup = r.NamespacedDomain
	}
	r.Body.Fields = slices.DeleteFunc(r.Body.Fields, func(f *model.Field) bool { return f.Name == "timeouts" && f.Origin == model.Block })
	if !r.Terraform.IsData() {
		computeID(r.Body)
	}
	relax(r.Body, true)
}

// listOneItemBlocks makes a list of each object that Terraform holds as one.
func listOneItemBlocks(s *model.Struct, held *model.TerraformType) {
	for _, f := range s.Fields {
		member, below := held.Member(f.Name), f.Type.Leaf().Struct
		if below == nil {
			continue
		} else if f.Type.Form == model.Object && member.Elem != nil {
			if f.Type = (&model.Type{Form: member.Form, Elem: f.Type, MaxItems: new(int64(1))}); f.Required {
				f.Type.MinItems = 1
			}
		}
		for member.Elem != nil {
			member = member.Elem
		}
		listOneItemBlocks(below, member)
	}
}

// computeID gives a resource an id that is text and only in status, whatever its schema says.
func computeID(body *model.Struct) {
	i, found := slices.BinarySearchFunc(body.Fields, "id", func(f *model.Field, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		body.Fields = slices.Insert(body.Fields, i, &model.Field{Name: "id", Type: &model.Type{Form: model.String}})
	} else if id := body.Fields[i]; id.Type.IsScalar() {
		id.Type, id.Settable, id.Required, id.Secret = &model.Type{Form: model.String}, false, false, false
	}
}

// relax leaves it to the provider to require what is nested, and keeps each block in spec even if none of its members is.
func relax(s *model.Struct, isTop bool) {
	for _, f := range s.Fields {
		if f.Required && !isTop {
			f.Required, f.EnsureManaged().Needed = false, true
		}
		if f.Origin == model.Block {
			f.Origin = model.Attribute
		}
		if below := f.Type.Leaf().Struct; below != nil {
			relax(below, false)
		}
	}
}

// dropItemLimits takes from the fields of a resource in upjet's dialect the limits that its schema and its type hints gave them.
func (w *walker) dropItemLimits() {
	if w.resource.Dialect != model.UpjetDialect {
		return
	}
	w.eachField(func(_ surroundings, c specField) {
		if c.Type.MinItems > 0 || c.Type.MaxItems != nil {
			c.Type = new(*c.Type)
			c.Type.MinItems, c.Type.MaxItems = 0, nil
		}
	})
}
