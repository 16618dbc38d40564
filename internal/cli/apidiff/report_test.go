package apidiff_test

import (
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/cli/apidiff"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestMarkdownKeepsASchemasTextInsideCode(t *testing.T) {
	t.Parallel()
	changes := []apidiff.Change{
		{Kind: "Disk", Path: "size", Sort: apidiff.Narrowed, Breaking: true, Detail: "a|`b`\n@all", Hint: "  resource \"a\" {\n  }"},
		{Kind: "Disk", Sort: apidiff.Added, Detail: "<b>"},
	}
	fixture.Contains(t, apidiff.Markdown(apidiff.Report{Changes: changes}), "### API changes: 1 breaking, 1 compatible.\n", "| `Disk` | `size` | narrowed | `` a\\|`b` @all `` |\n",
		"\n\n    resource \"a\" {\n    }\n", "<summary>Compatible</summary>", "| `Disk` |  | added | `<b>` |\n")
}

func TestMarkdownFitsAComment(t *testing.T) {
	t.Parallel()
	changes := make([]apidiff.Change, 2000)
	for i := range changes {
		changes[i] = apidiff.Change{Kind: "Disk", Breaking: i < 1000, Detail: strings.Repeat("d", 900), Hint: strings.Repeat("h", 100)}
	}
	text := apidiff.Markdown(apidiff.Report{Changes: changes})
	if len(text) > 65_536 || strings.Count(text, "more are not shown") != 2 {
		t.Errorf("the report has %d bytes, and ends in %s", len(text), text[len(text)-200:])
	}
}

func TestNoChanges(t *testing.T) {
	t.Parallel()
	fixture.Equal(t, "the reports", apidiff.Text(apidiff.Report{})+apidiff.JSON(apidiff.Report{}), "No API changes.\n{\n  \"changes\": []\n}\n")
}
