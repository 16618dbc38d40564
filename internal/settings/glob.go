package settings

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
)

// Glob is a resource's name, or a pattern for several.
type Glob struct {
	Text  string
	Range hcl.Range
}

// IsGlob reports whether g can match more than one name.
func (g Glob) IsGlob() bool { return strings.ContainsAny(g.Text, "*?[{") }

// IsValid reports whether g is well formed.
func (g Glob) IsValid() bool { return g.Text != "" && doublestar.ValidatePattern(g.Text) }

// Matches reports whether g names the resource.
func (g Glob) Matches(name string) bool {
	if !g.IsGlob() {
		return g.Text == name
	}
	// A slash in a name is no separator, so that * matches every name.
	return doublestar.MatchUnvalidated(g.Text, strings.ReplaceAll(name, "/", "\x00"))
}
