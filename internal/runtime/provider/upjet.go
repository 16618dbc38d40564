package provider

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/config"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Upjet returns a hook that takes the options from upjet's configuration, as configure leaves it. Only a repository
// that has such a function has this file.
func Upjet(configure func(*config.Provider)) func(*Options) {
	return func(o *Options) {
		// The kinds convert themselves, so upjet needs no schema.
		p := config.NewProvider([]byte(`{"format_version":"1.0","provider_schemas":{"none":{}}}`), o.program.Name, o.program.Module, nil)
		// upjet knows no data sources.
		kinds := slices.DeleteFunc(slices.Clone(o.program.Kinds), Kind.isData)
		for _, k := range kinds {
			p.Resources[k.Resource] = k.forUpjet()
		}
		configure(p)
		p.ConfigureResources()
		for _, k := range kinds {
			if delete(o.Resources, k.Resource); p.Resources[k.Resource] != nil {
				o.Resources[k.Resource] = o.program.fromUpjet(k, p.Resources[k.Resource])
			}
		}
	}
}

func (k Kind) forUpjet() *config.Resource {
	attributes, name := map[string]*sdk.Schema{}, k.externalName()
	if k.HasID {
		attributes["id"] = &sdk.Schema{Type: sdk.TypeString, Computed: true}
	}
	return &config.Resource{
		Name: k.Resource, Kind: k.Name, Version: k.Version, TerraformResource: &sdk.Resource{Schema: attributes},
		Sensitive: config.NopSensitive, References: config.References{},
		ExternalName: config.ExternalName{
			DisableNameInitializer: true, GetExternalNameFn: name.FromState, GetImportIDFn: k.importID,
			SetIdentifierArgumentFn: func(arguments map[string]any, externalName string) { name.ToArguments(externalName, arguments) },
			GetIDFn: func(ctx context.Context, name string, attributes, setup map[string]any) (string, error) {
				if k.NameAttribute == "id" || name == "" {
					return name, nil
				} else if id := text(attributes["id"]); id != "" {
					return id, nil
				}
				return k.importID(ctx, name, attributes, setup)
			},
		},
	}
}

func (p Program) fromUpjet(k Kind, r *config.Resource) *Resource {
	name := r.ExternalName
	withSetup := func(get config.GetIDFn) func(context.Context, string, map[string]any, map[string]any) (string, error) {
		return func(ctx context.Context, name string, arguments, settings map[string]any) (string, error) {
			s := runOf(ctx).source
			return get(ctx, name, arguments, map[string]any{
				"version": "1.5.0", "configuration": settings, "client_metadata": map[string]string(nil),
				"requirement": map[string]string{"source": s.address, "version": cmp.Or(s.version, ">= 0")},
			})
		}
	}
	convert := func(mode config.Mode) func(map[string]any) (map[string]any, error) {
		return func(values map[string]any) (map[string]any, error) { return r.ApplyTFConversions(values, mode) }
	}
	t := r.OperationTimeouts
	adapted := &Resource{
		ExternalName: ExternalName{
			FromState: name.GetExternalNameFn,
			ToArguments: func(externalName string, arguments map[string]any) {
				name.SetIdentifierArgumentFn(arguments, externalName)
			},
		},
		ConnectionDetails: r.Sensitive.AdditionalConnectionDetailsFn,
		Timeouts:          Timeouts{Create: t.Create, Read: t.Read, Update: t.Update, Delete: t.Delete},
		toTerraform:       convert(config.ToTerraform), fromTerraform: convert(config.FromTerraform), typedState: true,
	}
	if k.HasID {
		adapted.stateID = withSetup(name.GetIDFn)
	}
	if k.ImportID != "" && name.GetImportIDFn != nil {
		adapted.ExternalName.ImportID = withSetup(name.GetImportIDFn)
	} else if k.ImportID != "" {
		adapted.ExternalName.ImportID = withSetup(name.GetIDFn)
	}
	for _, initializer := range r.InitializerFns {
		adapted.initializers = append(adapted.initializers, initializer)
	}
	if !name.DisableNameInitializer {
		adapted.initializers = append(adapted.initializers, func(kube client.Client) managed.Initializer { return managed.NewNameAsExternalName(kube) })
	}
	return adapted
}
