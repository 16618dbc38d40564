package crd

import (
	"cmp"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

type manifest struct {
	APIVersion string `json:"apiVersion" yaml:"apiVersion"`
	Kind       string `json:"kind" yaml:"kind"`
	Metadata   struct {
		Name        string            `json:"name" yaml:"name"`
		Annotations map[string]string `json:"annotations,omitempty" yaml:"annotations,omitempty"`
	} `json:"metadata" yaml:"metadata"`
	Spec struct {
		Group      string      `json:"group" yaml:"group"`
		Names      names       `json:"names" yaml:"names"`
		Scope      string      `json:"scope" yaml:"scope"`
		Conversion *conversion `json:"conversion,omitempty" yaml:"conversion,omitempty"`
		Versions   []version   `json:"versions" yaml:"versions"`
	} `json:"spec" yaml:"spec"`
}

type names struct {
	Kind       string   `json:"kind" yaml:"kind"`
	ListKind   string   `json:"listKind" yaml:"listKind"`
	Plural     string   `json:"plural" yaml:"plural"`
	Singular   string   `json:"singular" yaml:"singular"`
	ShortNames []string `json:"shortNames,omitempty" yaml:"shortNames,omitempty"`
	Categories []string `json:"categories,omitempty" yaml:"categories,omitempty"`
}

type version struct {
	Name         string   `json:"name" yaml:"name"`
	Served       bool     `json:"served" yaml:"served"`
	Storage      bool     `json:"storage" yaml:"storage"`
	Columns      []column `json:"additionalPrinterColumns,omitempty" yaml:"additionalPrinterColumns,omitempty"`
	Subresources struct {
		Status struct{} `json:"status" yaml:"status"`
	} `json:"subresources" yaml:"subresources"`
	Schema struct {
		Root *schema `json:"openAPIV3Schema"`
	} `json:"schema" yaml:"-"`
}

type conversion struct {
	Strategy string `json:"strategy" yaml:"strategy"`
	Webhook  struct {
		ReviewVersions []string `json:"conversionReviewVersions" yaml:"conversionReviewVersions"`
		Client         struct {
			URL     string   `json:"url,omitempty" yaml:"url,omitempty"`
			Service *service `json:"service,omitempty" yaml:"service,omitempty"`
		} `json:"clientConfig" yaml:"clientConfig"`
	} `json:"webhook" yaml:"webhook"`
}

type service struct {
	Namespace string `json:"namespace" yaml:"namespace"`
	Name      string `json:"name" yaml:"name"`
	Path      string `json:"path" yaml:"path"`
	Port      int    `json:"port,omitempty" yaml:"port,omitempty"`
}

func webhookAt(address settings.Conversion) *conversion {
	c := &conversion{Strategy: "Webhook"}
	c.Webhook.ReviewVersions = []string{"v1"}
	if c.Webhook.Client.URL = address.URL; address.URL == "" {
		c.Webhook.Client.Service = &service{address.Namespace, address.Service, "/convert", address.Port}
	}
	return c
}

type column struct {
	Name     string `json:"name" yaml:"name"`
	Type     string `json:"type" yaml:"type"`
	JSONPath string `json:"jsonPath" yaml:"jsonPath"`
}

// detail is how much of a kind its CRD spells out.
type detail struct {
	descriptions bool
	// documented and documentedStatus keep the descriptions from a provider's docs, in spec and in status.
	documented, documentedStatus bool
	// spec and status are the levels of fields below spec.forProvider and status.atProvider.
	spec, status int
}

func build(k *model.Kind, webhook settings.Conversion, d detail) *manifest {
	m := &manifest{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}
	m.Metadata.Name, m.Metadata.Annotations = k.Plural+"."+k.Group, k.Annotations
	m.Spec.Group, m.Spec.Scope = k.Group, string(k.Scope)
	m.Spec.Names = names{Kind: k.Name, ListKind: k.ListKind, Plural: k.Plural, Singular: strings.ToLower(k.Name), ShortNames: k.ShortNames, Categories: k.Categories}
	if len(k.Versions) > 1 {
		m.Spec.Conversion = webhookAt(webhook)
	}
	for _, v := range k.Versions {
		m.Spec.Versions = append(m.Spec.Versions, buildVersion(v, d))
	}
	return m
}

func buildVersion(k *model.KindVersion, d detail) version {
	b := newBuilder(d.descriptions)
	root := b.described(cmp.Or(k.Description, k.Root.Name+" "+k.Root.Doc), schema{
		Type:       "object",
		Properties: map[string]*schema{"apiVersion": {Type: "string"}, "kind": {Type: "string"}, "metadata": {Type: "object"}},
	})
	for _, f := range k.Root.Fields {
		below := depth{levels: 1 + d.spec, documented: d.documented}
		if f.JSONName == "status" {
			below = depth{levels: 1 + d.status, documented: d.documentedStatus}
		}
		root.Properties[f.JSONName] = b.field(f, below)
		if f.Required {
			root.Required = append(root.Required, f.JSONName)
		}
	}
	v := version{Name: k.Version, Served: true, Storage: len(k.Versions) == 1 || k.Version == k.Storage}
	v.Schema.Root = root
	for _, c := range k.Columns {
		v.Columns = append(v.Columns, column{c.Name, c.Type, "." + strings.Join(c.Path, ".")})
	}
	return v
}
