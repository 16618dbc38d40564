// Package hints applies gen.hcl's selections, resource blocks and field blocks to the model.
package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

// Hints is the resource blocks of a config at work. Shape comes before the names, and Constrain after the layout.
type Hints struct {
	blocks  []*resourceBlock
	diags   *diag.List
	walkers map[*model.Resource]*walker
	// lacksFields says that some resource's fields were not read.
	lacksFields bool
	// PatternUses holds, by resource, the parts that applied to it of the blocks whose labels are patterns.
	PatternUses map[string]map[Use]bool
}

// Use is a field block or a hint: the number of its resource block among those with patterns, and how far into that it is.
type Use struct{ Block, Offset int }

// Shape changes the selected resources as the blocks say, in all that needs no names: it settles their types, limits
// and defaults, and which of their fields are omitted, settable or secret.
func Shape(resources []*model.Resource, s *settings.Settings, diags *diag.List) *Hints {
	h := &Hints{diags: diags, walkers: map[*model.Resource]*walker{}, PatternUses: map[string]map[Use]bool{}}
	patterns := 0
	for _, written := range s.Resources {
		block := newResourceBlock(written, diags)
		if h.blocks = append(h.blocks, block); block.glob {
			h.watch(block, patterns)
			patterns++
		}
	}
	defer func() { diags.About = "" }()
	for _, r := range resources {
		diags.About = r.Name
		if s.Crossplane != nil && r.Terraform != nil && !r.Terraform.IsSettings() {
			r.Managed = &model.Managed{ConfigGroup: r.ConfigGroup}
		}
		var matching []*resourceBlock
		for _, block := range h.blocks {
			// A pattern for all resources is not meant for the settings.
			if block.IsFor(r.Name, r.Scope) && (!r.Terraform.IsSettings() || strings.HasPrefix(block.Label.Text, string(model.SettingsMode))) {
				block.apply(r)
				matching = append(matching, block)
			} else if block.InScope != nil && block.Label.Matches(r.Name) {
				block.inOtherScope = true
			}
		}
		if h.checkVersions(r); r.NamesOnly {
			h.lacksFields = true
			applyDialect(r, nil)
		} else {
			h.walkers[r] = applyFields(r, matching, diags)
		}
	}
	return h
}

// watch has the uses of a block noted in PatternUses.
func (h *Hints) watch(block *resourceBlock, number int) {
	block.used = func(at *hcl.Range) {
		if h.PatternUses[h.diags.About] == nil {
			h.PatternUses[h.diags.About] = map[Use]bool{}
		}
		h.PatternUses[h.diags.About][Use{number, at.Start.Byte - block.Label.Range.Start.Byte}] = true
	}
	for _, f := range block.fields {
		f.used = block.used
	}
}

// Constrain gives the kinds their CEL rules. They must be laid out, since a rule has the names in spec.
func (h *Hints) Constrain(packages []*model.Package) {
	for _, k := range model.Kinds(packages) {
		if w := h.walkers[k.Resource]; w != nil && k.Parameters != nil {
			h.diags.About = k.Resource.Name
			w.constrain(k)
		}
	}
	h.diags.About = ""
}

// ReportUnused reports the blocks and hints that applied to nothing. known names every resource of every source,
// selected or not. It is nil if a source could not be read, and then a name that matches nothing may be right.
func (h *Hints) ReportUnused(known []string) {
	if known == nil || h.lacksFields {
		return
	}
	advice := &adviser{}
	for _, block := range h.blocks {
		block.reportUnused(known, advice)
	}
}

// ReportUnusedFor is ReportUnused for the blocks that name one of some resources, when others have no fields.
func (h *Hints) ReportUnusedFor(wanted func(string) bool, known []string) {
	advice := &adviser{}
	for _, block := range h.blocks {
		if !block.glob && wanted(block.Label.Text) {
			block.reportUnused(known, advice)
		}
	}
}

// GivenGroup returns the group that the blocks give a resource, if any does.
func GivenGroup(name string, blocks []*settings.Resource) *model.Given[string] {
	return lastGiven(name, model.Cluster, blocks, func(block *settings.Resource) *model.Given[string] { return block.Group })
}

// lastGiven returns the value of a key in the last block for a resource in a scope that has it.
func lastGiven[T any](name string, scope model.Scope, blocks []*settings.Resource, key func(*settings.Resource) *model.Given[T]) *model.Given[T] {
	for _, block := range slices.Backward(blocks) {
		if given := key(block); given != nil && block.IsFor(name, scope) {
			return given
		}
	}
	return nil
}

// resourceBlock is a resource block and what it has matched.
type resourceBlock struct {
	*settings.Resource
	hintLog
	fields  []*fieldBlock
	matched []*model.Resource
	// inOtherScope says that only in_scope kept it from some resource.
	inOtherScope bool
}

func newResourceBlock(written *settings.Resource, diags *diag.List) *resourceBlock {
	block := &resourceBlock{Resource: written, hintLog: hintLog{diags: diags, glob: written.Label.IsGlob()}}
	for _, f := range written.Fields {
		block.fields = append(block.fields, &fieldBlock{Field: f, hintLog: hintLog{diags: diags, glob: block.glob || f.Path.IsGlob()}})
	}
	return block
}

func (block *resourceBlock) apply(r *model.Resource) {
	block.matched = append(block.matched, r)
	written := []*hcl.Range{
		block.Group.At(), block.Kind.At(), block.Plural.At(), block.ShortNames.At(),
		block.Categories.At(), block.Version.At(), block.Scope.At(), block.TrimPrefix.At(), block.ExternalName.At(),
		block.OlderVersions.At(), block.StorageVersion.At(), block.GoName.At(),
	}
	if r.Terraform.IsSettings() {
		block.refuseEach(r.Name, "it is the provider's settings, whose kinds are always ProviderConfig and ClusterProviderConfig. Remove this line.", written...)
		written = nil
	}
	written = append(written, block.OneItemBlocks.At())
	for _, v := range block.Validations {
		written = append(written, &v.Range)
	}
	if r.Published != nil {
		block.refuse(r.Name, written...)
		return
	}
	for _, at := range written {
		if at != nil {
			r.Hints = append(r.Hints, *at)
		}
	}
	if r.Terraform.IsSettings() {
		return
	}
	if r.GivenGroup = cmp.Or(block.Group, r.GivenGroup); block.Group != nil && block.InScope != nil {
		// The group of the other scope does not follow from this one.
		r.InBothScopes = false
	}
	r.GivenGoName = cmp.Or(block.GoName, r.GivenGoName)
	r.GivenKind = cmp.Or(block.Kind, r.GivenKind)
	r.GivenPlural = cmp.Or(block.Plural, r.GivenPlural)
	r.ShortNames = cmp.Or(block.ShortNames, r.ShortNames)
	r.Categories = cmp.Or(block.Categories, r.Categories)
	r.Version = block.Version.Or(r.Version)
	r.OlderVersions = cmp.Or(block.OlderVersions, r.OlderVersions)
	r.StorageVersion = cmp.Or(block.StorageVersion, r.StorageVersion)
	if prefix := block.TrimPrefix; prefix != nil {
		problem := diag.When(!words.HasPrefix(r.Terraform.Name, prefix.Value), "its name does not start with these words. Write whole words from its start.")
		if block.applies(&prefix.Range, r.Name, problem) {
			r.TrimPrefix = prefix
		}
	}
}

func (block *resourceBlock) reportUnused(known []string, advice *adviser) {
	if older := block.OlderVersions; older != nil && !block.glob && !slices.Contains(known, block.Label.Text) {
		block.diags.Errorf(&block.Label.Range, "No such resource", "The provider has no resource %q, and without it the older versions cannot be converted or served. "+
			"Stay on a version of the provider that has it or, once its objects are gone, remove this block.%s", block.Label.Text, diag.DidYouMean(block.Label.Text, slices.Values(known)))
		return
	} else if in := block.InScope; in != nil && len(block.matched) == 0 && block.inOtherScope {
		block.diags.Warnf(&in.Range, "Pattern matches nothing", "%q has no kind with the scope %s. Correct or remove this block.", block.Label.Text, in.Value)
		return
	} else if len(block.matched) == 0 {
		reportNoResource(block.diags, block.Label, known, advice)
		return
	}
	block.reportNeverApplied()
	for _, f := range block.fields {
		if f.matched {
			f.reportNeverApplied()
		} else {
			f.reportNoField(block, advice)
		}
	}
}

// hintLog records where a block's hints applied. One that cannot apply is an error. If a glob led to it, it is passed
// over, with a warning only if it applies nowhere.
type hintLog struct {
	diags *diag.List
	glob  bool
	hints []*hintResult
	// used, if it is set, is told of each use.
	used func(at *hcl.Range)
}

func (t *hintLog) noteUse(at *hcl.Range) {
	if t.used != nil {
		t.used(at)
	}
}

// hintResult is how one hint fared over all its matches.
type hintResult struct {
	at      *hcl.Range
	applied bool
	// refusal is the first reason why it did not apply.
	refusal string
}

// applies reports whether the hint at a place in gen.hcl applies to subject, which it does if problem is empty.
func (t *hintLog) applies(at *hcl.Range, subject, problem string) bool {
	i := slices.IndexFunc(t.hints, func(o *hintResult) bool { return o.at == at })
	if i < 0 {
		i, t.hints = len(t.hints), append(t.hints, &hintResult{at: at})
	}
	switch o := t.hints[i]; {
	case problem == "":
		o.applied = true
		t.noteUse(at)
	case !t.glob:
		t.diags.Errorf(at, "Hint cannot apply", "This cannot apply to %s: %s", subject, problem)
	case o.refusal == "":
		o.refusal = subject + ": " + problem
	}
	return problem == ""
}

// refuseEach turns down the hints at some places, of which those that were not written are nil.
func (t *hintLog) refuseEach(subject, problem string, places ...*hcl.Range) {
	for _, at := range places {
		if at != nil {
			t.applies(at, subject, problem)
		}
	}
}

func (t *hintLog) reportNeverApplied() {
	for _, o := range t.hints {
		if t.glob && !o.applied {
			t.diags.Warnf(o.at, "Hint applies to nothing", "This applies to none of the pattern's matches. The first is %s", o.refusal)
		}
	}
}

// Select returns the names that a block's include and exclude lists keep.
func Select(names []string, s settings.Selection, diags *diag.List) []string {
	advice := &adviser{}
	for _, g := range slices.Concat(s.Include, s.Exclude) {
		if !slices.ContainsFunc(names, g.Matches) {
			reportNoResource(diags, g, names, advice)
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !Selects(s, name) })
}

// Selects reports whether a block's include and exclude lists keep a name.
func Selects(s settings.Selection, name string) bool {
	matches := func(g settings.Glob) bool { return g.Matches(name) }
	return (s.Include == nil || slices.ContainsFunc(s.Include, matches)) && !slices.ContainsFunc(s.Exclude, matches)
}
