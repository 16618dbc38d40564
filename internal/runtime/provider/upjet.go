package provider

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/registry"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// Upjet returns a hook that takes the options from upjet's configuration, as configure leaves it. Only a repository
// that has such a function has this file.
func Upjet(configure func(*config.Provider)) func(*Options) {
	return func(o *Options) {
		// The kinds convert themselves, so upjet needs no schema.
		p := config.NewProvider([]byte(`{"format_version":"1.0","provider_schemas":{"none":{}}}`), o.program.Name, o.program.Module, nil)
		// upjet knows no data sources.
		kinds := slices.DeleteFunc(slices.Clone(o.program.Kinds), Kind.isData)
		scheme := runtime.NewScheme()
		utilruntime.Must(o.program.AddToScheme(scheme))
		for _, k := range kinds {
			p.Resources[k.Resource] = k.forUpjet(converterOf(resource.MustCreateObject(k.gvk(), scheme).(object)))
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

// schemaFor returns the names of a resource's fields as upjet's configurators look for them, so that one which was written for
// upjet's generator finds what it changes. Their types are not the true ones.
func schemaFor(c converter) *sdk.Resource {
	top := &sdk.Resource{Schema: map[string]*sdk.Schema{}}
	for _, path := range c.FieldPaths() {
		holder := top
		for _, name := range path[:len(path)-1] {
			field := holder.Schema[name]
			if field.Elem == nil {
				field.Type, field.Elem = sdk.TypeList, &sdk.Resource{Schema: map[string]*sdk.Schema{}}
			}
			holder = field.Elem.(*sdk.Resource)
		}
		holder.Schema[path[len(path)-1]] = &sdk.Schema{Type: sdk.TypeString, Optional: true}
	}
	return top
}

func (k Kind) forUpjet(c converter) *config.Resource {
	schema, name := &sdk.Resource{Schema: map[string]*sdk.Schema{}}, k.externalName()
	if k.FromUpjet {
		schema = schemaFor(c)
	}
	if k.HasID {
		schema.Schema["id"] = &sdk.Schema{Type: sdk.TypeString, Computed: true}
	}
	// It makes a group and a kind from the name, and needs two words for that.
	r := config.DefaultResource("any_resource", schema, nil, &registry.Resource{ArgumentDocs: map[string]string{}})
	r.Name, r.Kind, r.Version, r.ShortGroup = k.Resource, k.Name, k.Version, ""
	r.ExternalName = config.ExternalName{
		DisableNameInitializer: !k.ObjectName, GetExternalNameFn: name.FromState, GetImportIDFn: k.importID,
		SetIdentifierArgumentFn: func(arguments map[string]any, externalName string) { name.ToArguments(externalName, arguments) },
		GetIDFn: func(ctx context.Context, name string, attributes, setup map[string]any) (string, error) {
			if k.NameAttribute == "id" && !k.nameIsInID() || name == "" {
				return name, nil
			} else if id := text(attributes["id"]); id != "" && !k.nameIsInID() {
				return id, nil
			}
			return k.importID(ctx, name, attributes, setup)
		},
	}
	return r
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
	// The values have Terraform's lists already.
	r.TerraformConversions = slices.DeleteFunc(r.TerraformConversions, func(c config.TerraformConversion) bool {
		return k.FromUpjet && reflect.TypeOf(c) == reflect.TypeOf(config.NewTFSingletonConversion())
	})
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
	if k.FromUpjet {
		adapted.inject = r.TerraformConfigurationInjector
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
		adapted.initializers = append(adapted.initializers, nameAsExternalName)
	}
	return adapted
}
