package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// Target is a kind that a Reference can take its value from.
type Target struct {
	Group, Version, Kind string
	// Cluster says that it has no namespace.
	Cluster bool
	// From is a path in status.atProvider, like that of a Reference. Without it, the value is the external name.
	From []string
	// Extractor, if set, names the function in Options.Extractors that gives the value instead.
	Extractor string
}

func (t Target) String() string { return t.Kind + "." + t.Group }

func (t Target) gvk(suffix string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: t.Group, Version: t.Version, Kind: t.Kind + suffix}
}

// chooseTargets returns those that a kind stands for, which may have all or the start of a group after it. No kind stands for all.
func chooseTargets(all []Target, kind string) ([]Target, error) {
	chosen := slices.DeleteFunc(slices.Clone(all), func(t Target) bool { return kind != "" && !strings.HasPrefix(t.String()+".", kind+".") })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("is %q, and must be one of %v", kind, all)
	}
	return chosen, nil
}

// found is an object of any target, with the value that it gives.
type found struct {
	resource.Managed
	target Target
	value  string
}

func (r targetReader) found(t Target, o resource.Managed) (_ *found, err error) {
	defer catch(&err)
	f := &found{Managed: o, target: t}
	var status any
	switch extract := r.extractors[t.Extractor]; {
	case t.From == nil && t.Extractor == "" || meta.GetExternalName(o) == notYetKnown:
		f.value = meta.GetExternalName(o)
	case t.Extractor != "" && extract == nil:
		return nil, fmt.Errorf("this provider has no extractor %q. Its Customize must add one to Extractors", t.Extractor)
	case t.Extractor != "":
		f.value = extract(o)
	case plan.Recode(part(o, "Status", "AtProvider").Interface(), &status) == nil:
		f.value = text(append(at(status, t.From...), nil)[0])
	}
	return f, nil
}

func valueFound(o resource.Managed) string { return o.(*found).value }

// foundList is a list of such objects.
type foundList struct {
	client.ObjectList
	items []resource.Managed
}

func (l *foundList) GetItems() []resource.Managed { return l.items }

// targetReader lets Crossplane's resolver, which knows of one kind, read several. It fills a found or a foundList.
type targetReader struct {
	from       client.Client
	targets    []Target
	extractors map[string]func(resource.Managed) string
}

func (r targetReader) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	var hit *found
	var kinds []string
	for _, t := range r.targets {
		o, where := resource.MustCreateObject(t.gvk(""), r.from.Scheme()).(resource.Managed), key
		if kinds = append(kinds, t.Kind); t.Cluster {
			where.Namespace = ""
		}
		switch err := r.from.Get(ctx, where, o); {
		case len(r.targets) > 1 && (kerrors.IsNotFound(err) || kmeta.IsNoMatchError(err)):
		case err != nil:
			return err
		case hit != nil:
			return fmt.Errorf("there is both a %s and a %s called %s. Write the one that you mean in the field that ends in RefKind", hit.target, t, key.Name)
		default:
			if hit, err = r.found(t, o); err != nil {
				return err
			}
		}
	}
	if hit == nil {
		return kerrors.NewNotFound(schema.GroupResource{Resource: strings.Join(kinds, " or ")}, key.Name)
	}
	*into.(*found) = *hit
	return nil
}

func (r targetReader) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	all := into.(*foundList)
	for _, t := range r.targets {
		list, where := resource.MustCreateObject(t.gvk("List"), r.from.Scheme()).(resource.ManagedList), slices.Clip(options)
		if t.Cluster {
			where = append(where, client.InNamespace(""))
		}
		if err := r.from.List(ctx, list, where...); err != nil && (len(r.targets) == 1 || !kmeta.IsNoMatchError(err)) {
			return err
		}
		for _, o := range list.GetItems() {
			item, err := r.found(t, o)
			if err != nil {
				return err
			}
			all.items = append(all.items, item)
		}
	}
	return nil
}
