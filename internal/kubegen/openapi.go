package kubegen

import (
	"encoding/json"
	"errors"
	"io"

	"k8s.io/kube-openapi/pkg/util"

	"github.com/kindgen/kindgen/internal/gotypes"
	"github.com/kindgen/kindgen/internal/model"
)

// definition is an OpenAPI v2 schema, with no more than server-side apply needs to merge values. The fake clientset
// and the Extract functions work from it. One with no type takes any value.
type definition struct {
	Ref                  string                 `json:"$ref,omitempty"`
	Type                 string                 `json:"type,omitempty"`
	Properties           map[string]*definition `json:"properties,omitempty"`
	Items                *definition            `json:"items,omitempty"`
	AdditionalProperties *definition            `json:"additionalProperties,omitempty"`
	ListType             string                 `json:"x-kubernetes-list-type,omitempty"`
	ListMapKeys          []string               `json:"x-kubernetes-list-map-keys,omitempty"`
	MapType              string                 `json:"x-kubernetes-map-type,omitempty"`
	PreserveUnknown      bool                   `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
}

func ref(importPath, name string) *definition {
	return &definition{Ref: "#/definitions/" + util.ToRESTFriendlyName(importPath+"."+name)}
}

var text = &definition{Type: "string"}

// metaDefinitions spells out the lists of metav1 that are merged by item, and leaves the other members to be deduced.
var metaDefinitions = map[string]*definition{
	"ObjectMeta": {Type: "object", PreserveUnknown: true, Properties: map[string]*definition{
		"finalizers": {Type: "array", ListType: "set", Items: text},
		"ownerReferences": {Type: "array", ListType: "map", ListMapKeys: []string{"uid"},
			Items: &definition{Type: "object", PreserveUnknown: true, MapType: "atomic", Properties: map[string]*definition{"uid": text}}},
	}},
	"Condition": {Type: "object", PreserveUnknown: true, Properties: map[string]*definition{"type": text}},
}

var scalarTypes = map[model.Form]string{
	model.String: "string", model.Duration: "string", model.Time: "string", model.Bool: "boolean",
	model.Number: "number", model.Int: "integer", model.Int32: "integer",
}

func definitionOf(importPath string, t *model.Type) *definition {
	switch {
	case t.IsSequence():
		return &definition{Type: "array", Items: definitionOf(importPath, t.Elem), ListType: t.ListType(), ListMapKeys: t.Keys}
	case t.Form == model.Map:
		return &definition{Type: "object", AdditionalProperties: definitionOf(importPath, t.Elem)}
	case t.Struct != nil:
		return ref(importPath, t.Struct.Name)
	case t.Form == model.Condition:
		return ref(gotypes.MetaV1, "Condition")
	default:
		return &definition{Type: scalarTypes[t.Form]}
	}
}

// writeOpenAPI writes the document for the packages, and closes w.
func writeOpenAPI(w io.WriteCloser, packages []*gotypes.Package) error {
	definitions := map[string]*definition{}
	for name, d := range metaDefinitions {
		definitions[util.ToRESTFriendlyName(gotypes.MetaV1+"."+name)] = d
	}
	for _, p := range packages {
		for _, file := range p.Files {
			for _, decl := range file.Decls {
				if decl.Struct != nil {
					definitions[util.ToRESTFriendlyName(p.ImportPath+"."+decl.Name)] = structDefinition(p.ImportPath, decl)
				}
			}
		}
	}
	type info struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	err := json.NewEncoder(w).Encode(struct {
		Swagger     string                 `json:"swagger"`
		Info        info                   `json:"info"`
		Paths       struct{}               `json:"paths"`
		Definitions map[string]*definition `json:"definitions"`
	}{Swagger: "2.0", Info: info{"API", "1"}, Definitions: definitions})
	return errors.Join(err, w.Close())
}

func structDefinition(importPath string, decl *gotypes.Decl) *definition {
	d := &definition{Type: "object", Properties: map[string]*definition{}}
	for _, f := range decl.Struct.Fields {
		d.Properties[f.JSONName] = definitionOf(importPath, f.Type)
	}
	if decl.Kind != nil {
		d.Properties["apiVersion"], d.Properties["kind"], d.Properties["metadata"] = text, text, ref(gotypes.MetaV1, "ObjectMeta")
	}
	return d
}
