package diag_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestADiagnosticThatIsMadeAgainCountsOnce(t *testing.T) {
	t.Parallel()
	first, second := &hcl.Range{Filename: "gen.hcl"}, &hcl.Range{Filename: "gen.hcl", Start: hcl.Pos{Line: 2}}
	var l diag.List
	for range 2 {
		l.Errorf(first, "Wrong", "It is %d.", 1)
		l.Errorf(second, "Wrong", "It is %d.", 1)
		l.Warnf(nil, "Odd", "It is %d.", 2)
	}
	for _, d := range l.All {
		d.Extra = nil
	}
	fixture.Equal(t, "the list", l.All, hcl.Diagnostics{
		{Severity: hcl.DiagError, Subject: first, Summary: "Wrong", Detail: "It is 1."},
		{Severity: hcl.DiagError, Subject: second, Summary: "Wrong", Detail: "It is 1."},
		{Severity: hcl.DiagWarning, Summary: "Odd", Detail: "It is 2."},
	})
}

func TestOnlyStale(t *testing.T) {
	t.Parallel()
	var l diag.List
	l.Warnf(nil, "Odd", "A warning.")
	l.Stalef(nil, "Old", "A stale file.")
	if !l.All.HasErrors() || !diag.OnlyStale(l.All) {
		t.Errorf("a stale file and a warning give %v", l.All)
	}
	if l.Errorf(nil, "Wrong", "An error."); diag.OnlyStale(l.All) {
		t.Error("an error counts as a stale file")
	}
}

func TestDidYouMean(t *testing.T) {
	t.Parallel()
	candidates := []string{"post", "port", "listeners", "idle_timeout_seconds"}
	for name, want := range map[string]string{
		"listerers": "listeners", "prot": "port", "pot": "port", "idle_timeout_secs": "idle_timeout_seconds", "idle": "", "zone": "",
	} {
		if want != "" {
			want = ` Did you mean "` + want + `"?`
		}
		fixture.Equal(t, name, diag.DidYouMean(name, slices.Values(candidates)), want)
	}
}

func TestBlocksToPasteReadBack(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"a.b", `"\`, "${x} %{y} $${z}", "名前\n\t"} {
		file, diags := hclsyntax.ParseConfig([]byte(diag.FieldBlock(text, text, "description = "+diag.Quote(text))), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%q: %v", text, diags)
		}
		resource := file.Body.(*hclsyntax.Body).Blocks[0]
		field := resource.Body.Blocks[0]
		value, _ := field.Body.Attributes["description"].Expr.Value(nil)
		fixture.Equal(t, "the block", []string{resource.Type, resource.Labels[0], field.Type, field.Labels[0], value.AsString()}, []string{"resource", text, "field", text, text})
	}
}
