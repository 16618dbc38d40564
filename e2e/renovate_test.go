package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestRenovateFindsThePin(t *testing.T) {
	t.Parallel()
	need(t, "renovate")
	repo := Project{T: t, Dir: t.TempDir()}
	repo.Commit()
	// Renovate's local platform cannot list a file with a double quote in its name.
	p, config := repo.Sub(oddModule), strings.ReplaceAll(oddConfig, `"`, "")
	p.Write("go.mod", "module example.com/acme\n\ngo 1.26.0\n\ntool github.com/kindgen/kindgen\n\nrequire github.com/kindgen/kindgen v0.1.0 // indirect\n")
	run(p, binary(t), "init", "--config", config, "--schema", checkout(t, "example").Path("schema.json"))
	// This config has every kind of block.
	p.Write(config, checkout(t, "..").Read("gen.hcl.example"))
	repo.Commit()

	var found []string
	for line := range strings.Lines(run(repo, "LOG_FORMAT=json", "RENOVATE_BASE_DIR="+t.TempDir(), "renovate", "--platform=local", "--dry-run=extract")) {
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
	for _, want := range []string{oddModule + "/" + config + " acme acmecorp/acme 1.4.0", oddModule + "/go.mod github.com/kindgen/kindgen  v0.1.0"} {
		if !slices.Contains(found, want) {
			t.Errorf("want %q among %q", want, found)
		}
	}
}

func TestRenovateRunsCommandsOnlyWhereItIsSelfHosted(t *testing.T) {
	t.Parallel()
	need(t, "renovate-config-validator")
	p := Project{T: t, Dir: t.TempDir()}
	hosted := checkout(t, "example").Read("renovate.json")
	// The hosted app has an error in each pull request for every command in this key.
	if strings.Contains(hosted, "postUpgradeTasks") {
		t.Error("the default asks Renovate to run commands")
	}
	rule, own := docBlock(t, "docs/upgrading.md", "self-hosted-rule", "json"), docBlock(t, "docs/upgrading.md", "self-hosted-config", "json")
	p.Write("renovate.json", hosted)
	p.Write(".github/renovate.json", strings.Replace(hosted, `"packageRules": [`, `"packageRules": [`+rule+",", 1))
	p.Write("own.json", own)
	Contains(t, run(p, "RENOVATE_CONFIG_FILE=own.json", "renovate-config-validator", "--strict"),
		"Validating renovate.json", "Validating .github/renovate.json", "Validating own.json", "validated successfully")

	var config struct {
		PostUpgradeTasks struct{ Commands []string }
		AllowedCommands  []string
	}
	Must(t, json.Unmarshal([]byte(rule), &config))
	Must(t, json.Unmarshal([]byte(own), &config))
	allowed := regexp.MustCompile(strings.Join(config.AllowedCommands, "|"))
	if commands := config.PostUpgradeTasks.Commands; len(commands) == 0 || allowed.MatchString("go run .") ||
		slices.ContainsFunc(commands, func(command string) bool { return !allowed.MatchString(command) }) {
		t.Errorf("%s does not allow just %q", allowed, commands)
	}
}

// Renovate's local platform changes no file, so the test writes the version that it finds, as its pull request would.
func TestRenovateRaisesTheTagOfCRDs(t *testing.T) {
	t.Parallel()
	need(t, "renovate")
	operator, p := Project{T: t, Dir: t.TempDir()}, Project{T: t, Dir: t.TempDir()}
	for i, member := range []string{"size", "volume"} {
		operator.Write("crds/pump.yaml", CRDOf("Pump", ObjectOf(map[string]Props{member: {Type: "string"}})))
		operator.Tag(fmt.Sprintf("v1.%d.0", i))
	}
	url := "file://" + operator.Dir
	p.Commit()
	runAsUser(p, "kindgen init --module example.com/pumps --crds "+url+"@v1.0.0 && kindgen generate")
	p.Commit()
	config := p.Read("gen.hcl")
	p.Write("gen.hcl", config+fmt.Sprintf(`
provider "acme" {
  docs {
    git = %[1]q
  }
}
crds "reversed" {
  version = "v0.9.0" # a } and a " in a comment
  files   = ["{a,b}/*.yaml"]
  # git   = "another"
  git     = %[1]q
}`, url))

	var found []string
	for line := range strings.Lines(run(p, "LOG_FORMAT=json", "LOG_LEVEL=debug", "RENOVATE_BASE_DIR="+t.TempDir(), "renovate", "--platform=local", "--dry-run=lookup", "--enabled-managers=custom.regex")) {
		var entry struct {
			Config struct {
				Regex []struct {
					Deps []struct {
						DepName, CurrentValue string
						Updates               []struct{ NewValue string }
					}
				}
			}
		}
		if json.Unmarshal([]byte(line), &entry) == nil && len(entry.Config.Regex) > 0 {
			for _, d := range entry.Config.Regex[0].Deps {
				found = append(found, fmt.Sprint(d.DepName, " ", d.CurrentValue, " ", d.Updates))
			}
		}
	}
	if want := []string{url + " v1.0.0 [{v1.1.0}]", url + " v0.9.0 [{v1.1.0}]"}; !slices.Equal(found, want) {
		t.Fatalf("Renovate finds %q, and not %q", found, want)
	}
	p.Write("gen.hcl", strings.Replace(config, "v1.0.0", "v1.1.0", 1))
	Contains(t, runAsUser(p, "kindgen generate; kindgen diff --base HEAD || echo exit $?"), "spec.size: the field is gone", "exit 3")
}
