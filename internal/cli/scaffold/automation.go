package scaffold

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/shell"
)

// automation is what the templates of renovate.json and the workflows take. Each string is quoted for its place.
type automation struct {
	ConfigPattern, ConfigFilter, GoModFilter string
	GoMod, ConfigArgument                    string
	// WorkingDirectory is empty for a module at the repository's root.
	WorkingDirectory string
}

// addAutomation adds Renovate's config and the workflows. Renovate and GitHub read them only at the repository's root.
func (repo *Repository) addAutomation(followsTag bool) error {
	config, goMod := repo.configInRepository(), path.Join(repo.module, "go.mod")
	a := automation{
		ConfigPattern: renovatePattern(config), ConfigFilter: workflowFilter(config), GoModFilter: workflowFilter(goMod),
		GoMod: workflowValue(goMod), ConfigArgument: shell.Word(repo.config),
	}
	if repo.module != "." {
		a.WorkingDirectory = workflowValue(repo.module)
	}
	renovate, renovateErr := gofile.Execute(renovateConfig(repo.Dir), "", "renovate.json", a)
	workflow, workflowErr := gofile.Execute(".github/workflows/regenerate.yml", "", "regenerate.yml", a)
	repo.Files = append(repo.Files, renovate, workflow)
	repo.Needs[renovate.Path] = a.ConfigPattern + " in terraform.managerFilePatterns"
	if followsTag {
		repo.Needs[renovate.Path] = "the customManagers of kindgen's e2e/example/renovate.json, for " + a.ConfigPattern
	}
	repo.Needs[workflow.Path] = fmt.Sprintf("%s among its paths, and kindgen diff --config %s", a.ConfigFilter, a.ConfigArgument)
	if !repo.crossplane {
		return errors.Join(renovateErr, workflowErr)
	}
	release, releaseErr := gofile.Execute(".github/workflows/release.yml", "", "release.yml", a)
	repo.Files = append(repo.Files, release)
	repo.Needs[release.Path] = "kindgen package --config " + a.ConfigArgument + ", and a push of what that writes"
	return errors.Join(renovateErr, workflowErr, releaseErr)
}

// renovateConfig returns the path of the config that Renovate reads in a repository, or of a new one. Renovate takes
// the first that it finds, so a new renovate.json would hide any of the others.
func renovateConfig(root string) string {
	for _, name := range []string{
		"renovate.json", "renovate.jsonc", "renovate.json5",
		".github/renovate.json", ".github/renovate.jsonc", ".github/renovate.json5",
		".gitlab/renovate.json", ".gitlab/renovate.jsonc", ".gitlab/renovate.json5",
		".renovaterc", ".renovaterc.json", ".renovaterc.jsonc", ".renovaterc.json5",
	} {
		if exists(filepath.Join(root, filepath.FromSlash(name))) {
			return name
		}
	}
	return "renovate.json"
}
