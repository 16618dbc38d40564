package settings

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// LocalName returns a name that an entry of required_providers can have for a provider's source or label.
func LocalName(source string) string {
	name := strings.ToLower(path.Base(source))
	if !hclsyntax.ValidIdentifier(name) {
		return "provider-" + name
	}
	return name
}
