package layout

import (
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

var (
	readyColumn = model.Column{Name: "READY", Type: "string", Path: []string{"status", "conditions[?(@.type=='Ready')]", "status"}}
	// crossplaneColumns are those that Crossplane's users know from every managed resource.
	crossplaneColumns = []model.Column{
		{Name: "SYNCED", Type: "string", Path: []string{"status", "conditions[?(@.type=='Synced')]", "status"}},
		readyColumn,
		{Name: "EXTERNAL-NAME", Type: "string", Path: []string{"metadata", "annotations", `crossplane\.io/external-name`}},
	}
	configColumns = []model.Column{readyColumn, {Name: "USERS", Type: "integer", Path: []string{"status", "users"}}}
)

// columns returns a kind's columns. A server adds the age only to a kind that has none.
func columns(k *model.KindVersion) (all []model.Column) {
	switch {
	case k.Terraform.IsSettings():
		all = slices.Clone(configColumns)
	case k.Managed != nil && k.Terraform.IsData():
		all = slices.Clone(crossplaneColumns[:2])
	case k.Managed != nil:
		all = slices.Clone(crossplaneColumns)
	}
	for _, c := range k.Resource.Columns {
		root := []string{"status", "atProvider"}
		if c.InSpec {
			root = []string{"spec", k.Parameters.JSONName}
		}
		c.Path = slices.Concat(root, k.Fields.JSONPath(c.Path))
		all = append(all, c)
	}
	if all == nil {
		return nil
	}
	return append(all, model.Column{Name: "AGE", Type: "date", Path: []string{"metadata", "creationTimestamp"}})
}
