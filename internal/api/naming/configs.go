package naming

import (
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

var configKinds = map[model.Scope]string{model.Namespaced: "ProviderConfig", model.Cluster: "ClusterProviderConfig"}

// configParts follow a provider config's kind in the names of the types and constants that package layout gives it.
var configParts = strings.Fields(`Settings Credentials SecretRef Env Fs Source SourceNone SourceSecret SourceEnvironment SourceFilesystem`)

// newConfig starts a provider config. Its names are fixed, so it takes them before any other kind can.
func newConfig(r *model.Resource, names claims) *candidate {
	c := &candidate{kindNames: &kindNames{Resource: r}, usual: configKinds[r.Scope], kept: true}
	setKind(c.kindNames, c.usual)
	names.take(r, kindClaims(c.kindNames))
	for _, part := range configParts {
		names.take(r, typeClaims(r.Version, c.Name+part))
	}
	c.nameBody()
	return c
}
