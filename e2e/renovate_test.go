package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestRenovateFindsThePin(t *testing.T) {
	need(t, "renovate", "renovate-config-validator")
	example, p := checkout(t, "example"), Project{T: t, Dir: t.TempDir()}
	p.Write("renovate.json", example.Read("renovate.json"))
	// This config has every kind of block.
	p.Write("gen.hcl", checkout(t, "..").Read("gen.hcl.example"))
	p.Write("go.mod", "module example.com/acme\n\ngo 1.26.0\n\ntool github.com/kindgen/kindgen\n\nrequire github.com/kindgen/kindgen v0.1.0 // indirect\n")
	p.Commit()
	Contains(t, run(p, "renovate-config-validator", "--strict"), "validated successfully")

	var found []string
	for line := range strings.Lines(run(p, "LOG_FORMAT=json", "RENOVATE_BASE_DIR="+t.TempDir(), "renovate", "--platform=local", "--dry-run=extract")) {
		var entry struct {
			PackageFiles map[string][]struct {
				PackageFile string
				Deps        []struct{ PackageName, DepName, CurrentValue, SkipReason string }
			}
		}
		if json.Unmarshal([]byte(line), &entry) != nil {
			continue
		}
		for _, files := range entry.PackageFiles {
			for _, file := range files {
				for _, d := range file.Deps {
					found = append(found, fmt.Sprint(file.PackageFile, " ", d.DepName, " ", d.PackageName, " ", d.CurrentValue, d.SkipReason))
				}
			}
		}
	}
	for _, want := range []string{"gen.hcl acme acmecorp/acme 1.4.0", "go.mod github.com/kindgen/kindgen  v0.1.0"} {
		if !slices.Contains(found, want) {
			t.Errorf("want %q among %q", want, found)
		}
	}
}

func TestWorkflowPassesActionlint(t *testing.T) {
	need(t, "actionlint")
	run(checkout(t, "example"), "actionlint", ".github/workflows/regenerate.yml")
}
