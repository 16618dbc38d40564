package testkit

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// QuantityPattern is the one that controller-gen gives a resource.Quantity, but for its exponents.
const QuantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE])?$`

// SchemaOf returns the schema that a CRD has for a type of Kubernetes' API, with or without the descriptions of its members.
func SchemaOf(t reflect.Type, described bool) Props {
	switch t.String() {
	case "resource.Quantity":
		return Props{XIntOrString: true, Pattern: QuantityPattern}
	case "intstr.IntOrString":
		return Props{XIntOrString: true}
	case "v1.Time":
		return Props{Type: "string", Format: "date-time"}
	case "v1.ObjectMeta":
		return Props{Type: "object"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return SchemaOf(t.Elem(), described)
	case reflect.Slice:
		return ListOf(SchemaOf(t.Elem(), described))
	case reflect.Map:
		return Props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(SchemaOf(t.Elem(), described))}}
	case reflect.Struct:
		return structSchema(t, described)
	case reflect.Bool:
		return Props{Type: "boolean"}
	case reflect.Int32, reflect.Int64:
		return Props{Type: "integer", Format: t.Kind().String()}
	default:
		return Props{Type: "string"}
	}
}

func structSchema(t reflect.Type, described bool) Props {
	s := ObjectOf(map[string]Props{})
	documented, hasDocs := reflect.TypeAssert[interface{ SwaggerDoc() map[string]string }](reflect.Zero(t))
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		member := SchemaOf(f.Type, described)
		if name == "" {
			maps.Copy(s.Properties, member.Properties)
			s.Required = append(s.Required, member.Required...)
			continue
		}
		if described && hasDocs {
			member.Description = documented.SwaggerDoc()[name]
		}
		if s.Properties[name] = member; options == "" {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

// ObjectOf returns the schema of an object.
func ObjectOf(members map[string]Props, required ...string) Props {
	return Props{Type: "object", Properties: members, Required: required}
}

// ListOf returns the schema of a list.
func ListOf(item Props) Props {
	return Props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &item}}
}

// Edit changes the schema at a path of members, with dots, which passes through lists and maps.
func Edit(s *Props, path string, change func(*Props)) {
	if path == "" {
		change(s)
		return
	}
	name, rest, _ := strings.Cut(path, ".")
	member := Leaf(s).Properties[name]
	Edit(&member, rest, change)
	Leaf(s).Properties[name] = member
}

// CRDOf returns, as a YAML document, a CRD in acme.example.com/v1. Its plural is the kind in lower case, and an s.
func CRDOf(kind string, spec Props) string {
	crd, plural := CRD{}, strings.ToLower(kind)+"s"
	crd.APIVersion, crd.Kind, crd.Name = "apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+".acme.example.com"
	crd.Spec = apiextensionsv1.CustomResourceDefinitionSpec{
		Group: "acme.example.com", Scope: apiextensionsv1.NamespaceScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
			Name: "v1", Served: true, Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: new(ObjectOf(map[string]Props{"spec": spec}))},
		}},
	}
	text, _ := json.Marshal(crd) // all its values encode
	return string(text) + "\n---\n"
}
