package promote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/configfile"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/settings"
)

// blocksOf returns the top-level blocks of a config that has no syntax errors, and its text.
func blocksOf(s *settings.Settings) (hclsyntax.Blocks, []byte) {
	file := s.Files[s.File]
	return file.Body.(*hclsyntax.Body).Blocks, file.Bytes
}

func isFor(block *hclsyntax.Block, resource string) bool {
	return block.Type == "resource" && len(block.Labels) == 1 && settings.Glob{Text: block.Labels[0]}.Matches(resource)
}

// savedHints returns the blocks of a config that shape a resource, as they are written, less the keys that are about its kind.
func savedHints(s *settings.Settings, resource, version string) []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "# The hints that %s had in %s, as kindgen promote saved them. Its schema and names are in the JSON file beside this.\n", header.OneLine(resource), version)
	blocks, text := blocksOf(s)
	for _, block := range blocks {
		if block.Type != "naming" && !isFor(block, resource) {
			continue
		}
		file, diags := hclwrite.ParseConfig(append(slices.Clone(block.Range().SliceBytes(text)), '\n'), "", hcl.InitialPos)
		if diags.HasErrors() {
			continue // it has been parsed once already
		}
		body := file.Body().Blocks()[0].Body()
		for _, key := range configfile.KindKeys {
			body.RemoveAttribute(key)
		}
		others := body.Attributes()
		if delete(others, "in_scope"); len(others)+len(body.Blocks()) > 0 {
			fmt.Fprintf(&out, "\n%s", file.Bytes())
		}
	}
	return []byte(out.String())
}
