package migrate

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

var (
	oneItemBlocks = hintKey{key: "one_item_blocks"}
	externalName  = hintKey{key: "external_name"}
)

// infer adds hints for what is not yet as published, and reports whether it added any.
func (m *migration) infer(packages []*model.Package) (added bool) {
	built := map[[3]string]*model.KindVersion{}
	for _, k := range model.Kinds(packages) {
		built[[3]string{k.Resource.Name, string(k.Scope), k.Version}] = k
	}
	for _, k := range m.kinds {
		for _, v := range k.versions {
			ours, in := built[[3]string{k.Resource, string(k.scope), v.Name}], &inference{migration: m, version: v}
			if v.labels == nil {
				in.start(ours)
			} else {
				in.members(ours.Fields, v.Fields, nil, true)
			}
			added = added || in.added
		}
	}
	return added
}

// inference compares one version as it was built with the published one.
type inference struct {
	*migration
	*version
	added bool
}

// add adds a hint that has not been tried, and reports whether it did.
func (in *inference) add(key hintKey, h hint) bool {
	if _, has := in.hints[key]; has || in.refused[key] != "" {
		return false
	}
	in.hints[key], in.added = h, true
	return true
}

// start settles the keys of the resource block, from a build with no field hints.
func (in *inference) start(ours *model.KindVersion) {
	in.labels, in.required, in.added = map[string]bool{}, map[string]bool{}, true
	for _, label := range ours.Fields.Labels(math.MaxInt) {
		in.labels[label] = true
	}
	for _, f := range ours.Fields.Fields {
		in.required[f.Name] = f.IsNeeded()
	}
	switch objects, lists := countOneItemBlocks(ours.Fields, ours.Terraform.Type, in.Fields); {
	case objects+lists == 0:
		delete(in.hints, oneItemBlocks)
	case lists >= objects:
		in.hints[oneItemBlocks] = hint{value: `"list"`}
	}
	if !ours.Superseded {
		in.externalName(ours)
	}
}

// countOneItemBlocks returns how many of the blocks that are objects in ours were published as objects, and how many as lists.
func countOneItemBlocks(ours *model.Struct, held *model.TerraformType, published upjet.Fields) (objects, lists int) {
	for _, f := range ours.Fields {
		member, theirs, below := held.Member(f.Name), published.Named(f.Name), f.Type.Leaf().Struct
		if member == nil || theirs == nil || below == nil {
			continue
		}
		if f.Type.Form == model.Object && member.Elem != nil && theirs.Schema().Type == "array" {
			lists++
		} else if f.Type.Form == model.Object && member.Elem != nil {
			objects++
		}
		for member.Elem != nil {
			member = member.Elem
		}
		o, l := countOneItemBlocks(below, member, theirs.Members)
		objects, lists = objects+o, lists+l
	}
	return objects, lists
}

func (in *inference) members(ours *model.Struct, published upjet.Fields, above []string, inSpec bool) {
	for _, f := range ours.Fields {
		path, theirs := append(slices.Clip(above), f.Name), published.Named(f.Name)
		add := func(key, value string) bool { return in.add(hintKey{fieldpath.Label(path), key}, hint{value: value}) }
		switch below := f.Type.Leaf().Struct; {
		case theirs == nil:
			in.unpublished(f, path, inSpec, add)
		// Each of these changes what the hints below them have to be.
		case f.Secret != theirs.Secret && add("sensitive", strconv.FormatBool(theirs.Secret)):
		case inSpec && f.Settable != (theirs.InSpec != nil) && !in.fillsIn(f, path) && add("settable", strconv.FormatBool(!f.Settable)):
		default:
			in.field(f, theirs, path, add)
			if below != nil {
				in.members(below, theirs.Members, path, inSpec && f.Settable)
			}
		}
	}
}

// fillsIn reports whether a field is one that the schema requires and the published spec lacks. No hint takes such a field out.
func (in *inference) fillsIn(f *model.Field, path []string) bool {
	return len(path) == 1 && in.required[f.Name] && f.Settable
}

// unpublished handles a field that is in neither the published spec nor its status.
func (in *inference) unpublished(f *model.Field, path []string, inSpec bool, add func(key, value string) bool) {
	switch isSecret := slices.Contains(in.Secrets, strings.Join(path, ".")); {
	case in.fillsIn(f, path):
		add("required", "false")
	case isSecret && !f.Secret:
		add("sensitive", "true")
	case isSecret && f.Settable && inSpec, !isSecret && len(path) == 1 && f.Settable && in.hints[externalName].value == inGo:
		// Go code may fill it from the external name, so status needs it.
		add("settable", "false")
	case f.Settable && inSpec && !isSecret:
		add("omit", "true")
	}
}

func (in *inference) field(f *model.Field, theirs *upjet.Field, path []string, add func(key, value string) bool) {
	schema := theirs.Schema()
	if f.JSONName != theirs.JSON {
		add("name", diag.Quote(theirs.JSON))
	}
	if !theirs.Secret && !fits(f.Type, schema, theirs.InSpec != nil) {
		add("type", typeHint(schema))
	}
	if theirs.InSpec == nil {
		if in.fillsIn(f, path) {
			add("required", "false")
		}
		return
	}
	if r := theirs.Reference; r != nil && in.reference(hintKey{fieldpath.Label(path), "reference"}, theirs) {
		return
	} else if names := f.CompanionNames(); r != nil && names != nil && f.JSONName == theirs.JSON {
		if names[0] != r.Ref {
			add("ref_name", diag.Quote(r.Ref))
		}
		if names[1] != r.Selector {
			add("selector_name", diag.Quote(r.Selector))
		}
	}
	if !f.IsReferenced() && len(path) == 1 && f.IsNeeded() != theirs.Required {
		add("required", strconv.FormatBool(theirs.Required))
	}
	if !f.IsReferenced() && !f.Secret && theirs.NoLateInit {
		add("late_init", "false")
	}
	if value := schema.Default; value != nil && f.Type.IsScalar() {
		if v, err := ctyjson.Unmarshal(value.Raw, valueType(schema)); err == nil && v.IsKnown() {
			add("default", string(hclwrite.TokensForValue(v).Bytes()))
		}
	}
	var keys []string
	for _, key := range schema.XListMapKeys {
		if member := theirs.Members.At(key); member != nil && member.Name != "" {
			keys = append(keys, member.Name)
		}
	}
	if keys != nil && len(keys) == len(schema.XListMapKeys) {
		add("list_keys", diag.QuoteList(keys))
	}
}

func isSet(s *apiextensionsv1.JSONSchemaProps) bool {
	return s.XListType != nil && *s.XListType == "set"
}

// typeHint spells a schema's type.
func typeHint(s *apiextensionsv1.JSONSchemaProps) string {
	switch element := crd.Element(s); {
	case element != nil && s.Type != "array":
		return "map(" + typeHint(element) + ")"
	case element != nil && isSet(s):
		return "set(" + typeHint(element) + ")"
	case element != nil:
		return "list(" + typeHint(element) + ")"
	case s.XIntOrString:
		return string(model.IntOrString)
	case s.Type == "integer" && s.Format == "int32":
		return string(model.Int32)
	default:
		return cmp.Or(map[string]string{"integer": string(model.Int), "boolean": string(model.Bool), "": string(model.Any)}[s.Type], s.Type)
	}
}

// fits reports whether a type is that of a schema. Only in spec does it matter whether a list is a set.
func fits(t *model.Type, s *apiextensionsv1.JSONSchemaProps, inSpec bool) bool {
	element := crd.Element(s)
	if element == nil || t.Elem == nil {
		return t.String() == typeHint(s)
	}
	return t.IsSequence() == (s.Type == "array") && (!inSpec || (t.ListType() == "set") == isSet(s)) && fits(t.Elem, element, inSpec)
}
