// Package features has the flag that upjet's controllers ask for.
package features

import "github.com/crossplane/crossplane-runtime/v2/pkg/feature"

// EnableBetaManagementPolicies is always on.
const EnableBetaManagementPolicies = feature.EnableBetaManagementPolicies
