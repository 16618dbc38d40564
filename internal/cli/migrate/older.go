package migrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/crd"
	"github.com/kindgen/kindgen/internal/source/terraform"
	"github.com/kindgen/kindgen/internal/source/upjet"
	"github.com/kindgen/kindgen/internal/words"
)

// saveOlderVersions gives each older version a schema. The one that it was made from is not published, so this is made from its
// fields. Nothing in it is required.
func (m *migration) saveOlderVersions() error {
	var schema *terraform.Schema
	for _, k := range m.kinds {
		for _, v := range k.versions[:len(k.versions)-1] {
			var diags hcl.Diagnostics
			if schema == nil {
				block := &settings.Provider{Name: model.Given[string]{Value: m.label}, Schema: settings.Input{Name: "the schema"}}
				if schema, diags = terraform.Open(block, terraform.Refreshed{Text: map[string][]byte{"": m.schema}}); diags.HasErrors() {
					return diags
				}
			}
			now, diags := schema.Resources(context.Background(), []string{k.Resource})
			if diags.HasErrors() {
				return errors.New(diags[0].Detail)
			}
			var err error
			block := &tfjson.SchemaBlock{Attributes: attributes(v.Fields, now[0].Terraform.Type)}
			if v.saved, err = terraform.SaveSchema(k.Resource, v.Name, model.UpjetDialect, &tfjson.Schema{Version: v.SchemaVersion, Block: block}); err != nil {
				return err
			}
		}
	}
	return nil
}

// attributes returns a schema for some fields. now is what today's schema has in their place, and may be nil.
func attributes(fields upjet.Fields, now *model.TerraformType) map[string]*tfjson.SchemaAttribute {
	for now != nil && now.Elem != nil {
		now = now.Elem
	}
	all := map[string]*tfjson.SchemaAttribute{}
	for _, f := range fields {
		if f.Name == "" {
			f.Name = nameIn(now, f)
		}
		var held *model.TerraformType
		if now != nil {
			held = now.Member(f.Name)
		}
		schema := f.Schema()
		a := &tfjson.SchemaAttribute{Description: schema.Description, Optional: f.InSpec != nil, Computed: f.InSpec == nil || held != nil && held.Computed, Sensitive: f.Secret}
		switch element := crd.Element(schema); {
		case f.Secret:
			a.AttributeType = secretType(schema)
		case isObject(schema) || element != nil && isObject(element):
			a.AttributeNestedType = &tfjson.SchemaNestedAttributeType{Attributes: attributes(f.Members, held), NestingMode: tfjson.SchemaNestingModeSingle}
			if schema.AdditionalProperties != nil {
				a.AttributeNestedType.NestingMode = tfjson.SchemaNestingModeMap
			} else if element != nil || held != nil && held.Elem != nil && held.Form != model.Map {
				a.AttributeNestedType.NestingMode = tfjson.SchemaNestingModeList
			}
		default:
			a.AttributeType = valueType(schema)
		}
		all[f.Name] = a
	}
	return all
}

// nameIn returns the name in Terraform of a field whose Go type does not say it.
func nameIn(now *model.TerraformType, f *upjet.Field) string {
	json := strings.TrimSuffix(f.JSON, diag.When(f.Secret, "SecretRef"))
	for _, member := range cmp.Or(now, &model.TerraformType{}).Members {
		if strings.EqualFold(strings.ReplaceAll(member.Name, "_", ""), json) {
			return member.Name
		}
	}
	return words.Lower(json, "_")
}

func isObject(s *apiextensionsv1.JSONSchemaProps) bool {
	return s.Type == "object" && crd.Element(s) == nil && s.XPreserveUnknownFields == nil
}

func secretType(reference *apiextensionsv1.JSONSchemaProps) cty.Type {
	if _, hasKey := reference.Properties["key"]; hasKey {
		return cty.String
	} else if reference.Type == "array" {
		return cty.List(cty.String)
	}
	return cty.Map(cty.String)
}

func valueType(s *apiextensionsv1.JSONSchemaProps) cty.Type {
	switch element := crd.Element(s); {
	case element != nil && s.Type != "array":
		return cty.Map(valueType(element))
	case element != nil && isSet(s):
		return cty.Set(valueType(element))
	case element != nil:
		return cty.List(valueType(element))
	case s.Type == "string":
		return cty.String
	case s.Type == "boolean":
		return cty.Bool
	case s.Type == "number", s.Type == "integer":
		return cty.Number
	default:
		return cty.DynamicPseudoType
	}
}

// savedHints returns the hints of each older version by the path of their file. Two scopes share a file if they are alike.
func (m *migration) savedHints() map[string]*text {
	all := map[string]*text{}
	for _, kinds := range m.resources() {
		for _, k := range kinds {
			for _, v := range k.versions[:len(k.versions)-1] {
				alike, scope := []*version{v}, k.scope
				for _, twin := range kinds {
					if i := slices.IndexFunc(twin.versions, v.isSavedAs); twin != k && i >= 0 {
						alike, scope = append(alike, twin.versions[i]), ""
					}
				}
				if len(kinds) == 1 {
					scope = ""
				}
				t, b := &text{schema: v.saved}, &block{label: k.Resource}
				for key, h := range v.hints {
					b.lines = append(b.lines, line{key, h, alike})
				}
				t.printf("# The hints that give %s the shape that upjet gave it in %s. Its schema is in the JSON file beside this.", header.OneLine(k.Resource), v.Name)
				t.block(b)
				all[path.Join("gen.versions", settings.ScopedName(k.Resource, v.Name, scope)+".hcl")] = t
			}
		}
	}
	return all
}

func (v *version) isSavedAs(other *version) bool {
	return v.Name == other.Name && bytes.Equal(v.saved, other.saved) && maps.Equal(v.hints, other.hints)
}
