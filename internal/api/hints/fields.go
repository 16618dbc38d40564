package hints

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/api/known"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// fieldBlock is a field block and what it has matched.
type fieldBlock struct {
	*settings.Field
	hintLog
	matched bool
}

// inherited is what a field inherits from those above it.
type inherited struct {
	path    []string
	cursors cursors
	secret  bool
	// inSpec says that every field above is settable, and closed that a hint has made one not so.
	inSpec, closed bool
}

// walker applies field blocks to one resource. It goes down from the top, so that a path can name the members that a
// type hint above it brought.
type walker struct {
	resource *model.Resource
	diags    *diag.List
	// guessed holds the paths of the fields that are secret only by their name.
	guessed []string
	// decided holds the fields that a settable hint applied to.
	decided map[*model.Field]bool
	// constrained holds the fields that a block with constraints names.
	constrained map[*model.Field]match

	// These wait for the names: the resource's blocks, the matches of its Pending fields and of those with a default by
	// their labels, and the reference hints that applied.
	blocks     []*resourceBlock
	pending    map[string]match
	defaults   map[string]*hcl.Range
	references []reference
}

func applyFields(r *model.Resource, blocks []*resourceBlock, diags *diag.List) *walker {
	applyDialect(r, blocks)
	root := inherited{inSpec: true}
	r.Traces = map[string]*model.Trace{}
	order := 0
	for _, block := range blocks {
		for _, block := range block.fields {
			root.cursors.add(cursor{block, block.Path.Start(), order})
			order++
		}
	}
	w := &walker{
		resource: r, diags: diags, blocks: blocks, decided: map[*model.Field]bool{}, constrained: map[*model.Field]match{},
		pending: map[string]match{}, defaults: map[string]*hcl.Range{},
	}
	if w.members(r.Body, root); r.Published == nil {
		w.finishShape()
	} else {
		markKnownTypes(r.Body)
	}
	if r.Published != nil && r.Published.KnownTypes {
		known.Mark(r)
	}
	// Naming is about to share the fields, so these would only keep the rest in memory.
	w.decided, w.constrained = nil, nil
	doubt := "cannot say whether"
	if r.Terraform.IsSettings() {
		doubt = "does not say that"
	}
	for _, path := range w.guessed {
		diags.Warnf(nil, "Treated as a secret", "The schema %s %q of %q is sensitive, and its name suggests that it is. To settle it, write true or false in:\n\n%s",
			doubt, path, r.Name, diag.FieldBlock(r.Name, path, "sensitive = true"))
	}
	return w
}

// members visits the fields of s. It returns those that a hint opened: made settable, or a field below them.
func (w *walker) members(s *model.Struct, at inherited) (opened []*model.Field) {
	s.Fields = slices.DeleteFunc(s.Fields, func(f *model.Field) bool {
		guessed := len(w.guessed)
		open, omit := w.field(f, at)
		if omit {
			w.guessed = w.guessed[:guessed]
		} else if open {
			opened = append(opened, f)
		}
		return omit
	})
	return opened
}

// match is one field and the blocks that name it, from top to bottom.
type match struct {
	resource string
	path     []string
	blocks   []*fieldBlock
	// trace is set if there are any.
	trace *model.Trace
}

func (m match) subject() string { return fmt.Sprintf("%q of %s", fieldpath.Label(m.path), m.resource) }

// lastHint returns the last of the matching blocks' values for a key that can apply. check says why one cannot.
func lastHint[T any](m match, key func(*fieldBlock) *model.Given[T], check func(*fieldBlock, T) string) *model.Given[T] {
	var found *model.Given[T]
	for _, block := range m.blocks {
		given := key(block)
		if given == nil {
			continue
		}
		problem, subject := "", ""
		if check != nil {
			problem = check(block, given.Value)
		}
		if problem != "" {
			subject = m.subject()
		}
		if block.applies(&given.Range, subject, problem) {
			found = given
		}
	}
	if found != nil {
		m.trace.Hints = append(m.trace.Hints, found.Range)
	}
	return found
}

func (w *walker) field(f *model.Field, above inherited) (open, omit bool) {
	at := inherited{path: append(slices.Clip(above.path), f.Name)}
	m := match{resource: w.resource.Name, path: at.path}
	for _, c := range above.cursors.mayMatch(f.Name) {
		if c.state = c.block.Path.Step(c.state, f.Name); c.state != 0 {
			at.cursors.add(c)
		}
		if c.block.Path.Matches(c.state) {
			c.block.matched = true
			c.block.noteUse(&c.block.Range)
			m.blocks = append(m.blocks, c.block)
		}
	}

	if len(m.blocks) > 0 {
		m.trace = &model.Trace{Path: m.path, Source: f.Type.String()}
		w.resource.Traces[fieldpath.Label(m.path)] = m.trace
		defer func() { m.trace.Omitted = omit }()
	}

	if w.resource.Published != nil {
		return false, w.publishedField(f, m, at)
	}
	w.decideSecret(f, m, above)
	applyType(f, m)
	if given := lastHint(m, func(r *fieldBlock) *model.Given[string] { return r.Description }, nil); given != nil {
		f.Description, f.Documented = given.Value, ""
	}
	f.GivenJSONName = lastHint(m, func(r *fieldBlock) *model.Given[string] { return r.JSONName }, nil)

	f.RenamedFrom = lastHint(m, func(r *fieldBlock) *model.Given[string] { return r.RenamedFrom }, nil)
	needed := f.Required && above.inSpec
	settable := settableHint(m, needed, above.closed)
	f.Settable = settable.Or(f.Settable)
	open = settable.Or(false)
	if s := f.Type.Leaf().Struct; s != nil {
		at.secret = f.Secret
		at.inSpec = open || above.inSpec && f.Settable
		at.closed = above.closed || !settable.Or(true)
		hadMembers := len(s.Fields) > 0
		opened := w.members(s, at)
		w.alignSettable(f, hadMembers, open, opened, at.inSpec)
		open = open || len(opened) > 0
	}
	applyGoSide(f, m)
	if slices.ContainsFunc(m.blocks, func(r *fieldBlock) bool { return len(r.Written) > 0 }) {
		// An enum may yet give it a type to name.
		w.constrained[f] = m
	} else {
		applyTypeName(f, m)
	}
	if settable != nil {
		w.decided[f] = true
	}

	inSpec := open || above.inSpec && f.Settable
	f.Required = requiredHint(m, inSpec).Or(f.Required)
	return open, omitHint(m, needed || f.Required && inSpec).Or(false)
}

// applyGoSide applies the hints that change nothing in the JSON.
func applyGoSide(f *model.Field, m match) {
	f.GivenGoName = lastHint(m, func(r *fieldBlock) *model.Given[string] { return r.GoName }, nil)
	leaf := *f.Type.Leaf()
	if given := lastHint(m, func(r *fieldBlock) *model.Given[model.GoType] { return r.GoType }, func(_ *fieldBlock, t model.GoType) string {
		switch {
		case f.Secret || f.Type.HasSecret():
			return "it holds a secret, which needs kindgen's own types. Remove go_type."
		case t.Import == "" && !leaf.IsScalar() && leaf.Form != model.Any:
			return "it is " + f.Type.String() + ", which " + t.Name + " cannot hold. Name a struct."
		default:
			return ""
		}
	}); given != nil {
		leaf.GoType, leaf.Enum = &given.Value, nil
		f.Type = f.Type.WithLeaf(&leaf)
	}
}

func applyTypeName(f *model.Field, m match) {
	leaf := f.Type.Leaf()
	f.GivenTypeName = lastHint(m, func(r *fieldBlock) *model.Given[string] { return r.TypeName }, func(*fieldBlock, string) string {
		switch {
		case leaf.GoType != nil:
			return "it has a go_type, so there is no type to name. Remove one of the two."
		case leaf.Struct == nil && leaf.Enum == nil:
			return "it is " + f.Type.String() + ", with no members or enum to make a Go type of. Remove type_name, or write go_name to rename the field."
		default:
			return ""
		}
	})
}
