package apidiff

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/model"
)

// CompareCRDs returns the changes from one CRD to another of the same name, for a Crossplane provider. Go plays no part in them.
func CompareCRDs(was, is *apiextensionsv1.CustomResourceDefinitionSpec) (changes []Change) {
	side := func(crd *apiextensionsv1.CustomResourceDefinitionSpec, version string) *kind {
		i := slices.IndexFunc(crd.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version })
		if i < 0 {
			return nil
		}
		return &kind{name: crd.Names.Kind, versionName: version, plural: crd.Names.Plural, cluster: crd.Scope == apiextensionsv1.ClusterScoped, crd: crd, version: &crd.Versions[i]}
	}
	p := &pkg{group: was.Group, current: &model.Package{}}
	for _, v := range was.Versions {
		whole := Change{Kind: was.Names.Kind + "." + was.Group + "/" + v.Name, Sort: Removed, Breaking: true}
		switch now := side(is, v.Name); {
		case now == nil:
			whole.Detail = "the version is gone"
		case now.name != was.Names.Kind:
			whole.Sort, whole.Detail = Names, "the kind is "+now.name
		default:
			changes = append(changes, pair{p, p, side(was, v.Name), now}.changes(nil, true)...)
			continue
		}
		changes = append(changes, whole)
	}
	return changes
}
