package roundtrip

import (
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// validator checks values against a provider's schema, without kindgen and with none of Terraform's conversions.
type validator struct {
	// cut says that the object came from a shortened CRD, which does not say all that is required.
	cut bool
}

func at(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%q: %w", name, err)
}

func (v validator) block(b *tfjson.SchemaBlock, value any) error {
	members, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf("%T is no object", value)
	}
	var errs []error
	for name := range members {
		if b.Attributes[name] == nil && b.NestedBlocks[name] == nil {
			errs = append(errs, at(name, errors.New("it is not in the schema")))
		}
	}
	for name, a := range b.Attributes {
		errs = append(errs, at(name, v.attribute(a, members[name])))
	}
	for name, nested := range b.NestedBlocks {
		if members[name] != nil {
			errs = append(errs, at(name, v.nested(nested.Block, nested.NestingMode, nested.MinItems, nested.MaxItems, members[name])))
		} else if nested.MinItems > 0 && !v.cut {
			errs = append(errs, at(name, errors.New("it is missing")))
		}
	}
	return errors.Join(errs...)
}

func (v validator) attribute(a *tfjson.SchemaAttribute, value any) error {
	switch nested := a.AttributeNestedType; {
	case value == nil && a.Required && !v.cut:
		return errors.New("it is missing")
	case value == nil:
		return nil
	case a.Computed && !a.Optional:
		return errors.New("it is only computed")
	case nested != nil:
		return v.nested(&tfjson.SchemaBlock{Attributes: nested.Attributes}, nested.NestingMode, nested.MinItems, nested.MaxItems, value)
	default:
		return ofType(a.AttributeType, value)
	}
}

func (v validator) nested(b *tfjson.SchemaBlock, mode tfjson.SchemaNestingMode, least, most uint64, value any) error {
	if mode == tfjson.SchemaNestingModeSingle || mode == tfjson.SchemaNestingModeGroup {
		return v.block(b, value)
	}
	if items, ok := value.([]any); ok && (uint64(len(items)) < least || most > 0 && uint64(len(items)) > most) {
		return fmt.Errorf("it has %d items", len(items))
	}
	return each(value, mode == tfjson.SchemaNestingModeMap, func(item any) error { return v.block(b, item) })
}

func each(value any, isMap bool, check func(any) error) error {
	var errs []error
	if items, ok := value.([]any); ok && !isMap {
		for _, item := range items {
			errs = append(errs, check(item))
		}
	} else if entries, ok := value.(map[string]any); ok && isMap {
		for _, entry := range entries {
			errs = append(errs, check(entry))
		}
	} else {
		return fmt.Errorf("%T is the wrong collection", value)
	}
	return errors.Join(errs...)
}

func ofType(t cty.Type, value any) error {
	if value == nil || t == cty.DynamicPseudoType {
		return nil
	}
	if t.IsCollectionType() {
		return each(value, t.IsMapType(), func(item any) error { return ofType(t.ElementType(), item) })
	}
	ok := false
	switch v := value.(type) {
	case string:
		ok = t == cty.String
	case bool:
		ok = t == cty.Bool
	case int64, float64:
		ok = t == cty.Number
	case []any:
		ok = t.IsTupleType() && t.Length() == len(v)
	case map[string]any:
		if ok = t.IsObjectType() && len(t.AttributeTypes()) == len(v); !ok {
			break
		}
		for name, member := range v {
			if !t.HasAttribute(name) {
				return at(name, errors.New("it is not in the type"))
			} else if err := ofType(t.AttributeType(name), member); err != nil {
				return at(name, err)
			}
		}
	}
	if !ok {
		return fmt.Errorf("%v is no %s", value, t.FriendlyName())
	}
	return nil
}
