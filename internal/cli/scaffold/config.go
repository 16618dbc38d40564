package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/terraform"
	"github.com/kindgen/kindgen/internal/words"
)

// config is what the template of gen.hcl takes. Its strings are quoted already, but for the domain, the pin and Root.
type config struct {
	Request
	Providers     []providerBlock
	CRDs          *crdsBlock
	Docs, Example string
	// PerGroup says that there are so many groups that each needs a clientset of its own.
	PerGroup bool
	// Root is the path to the module's folder, if the output goes there and not beside the config.
	Root string
}

type providerBlock struct {
	Label, Schema, Domain, Example string
	// Resources is the label of a resource block for all of the provider's resources, and Categories a list for it.
	Resources, Categories string
	Count                 int
	// OnlyData says that the provider has data sources and no resource.
	Large, OnlyData bool
}

// configFile returns gen.hcl. dumped is the schema's text, if that is not on disk yet, and docs the provider's repository, if it is known.
func configFile(r Request, at places, dumped []byte, docs string, crds *crdsBlock) (model.File, error) {
	dir, c := filepath.Dir(r.Config), config{Request: r, CRDs: crds, Example: `"*"`}
	if docs != "" {
		c.Docs = diag.Quote(docs)
	}
	if !at.configDirBuilds() {
		c.Root = path.Clean(strings.Repeat("../", strings.Count(at.config, "/")))
	}
	if crds == nil {
		if err := c.addProviders(r.Schema, relative(dir, r.Schema), dumped); err != nil {
			return model.File{}, err
		}
	}
	file, err := gofile.Execute(at.configInRepository(), "", "gen.hcl", c)
	file.Content = hclwrite.Format(file.Content)
	return file, err
}

func (c *config) addProviders(schema, name string, dumped []byte) error {
	all, err := terraform.Providers(schema, dumped)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	total := 0
	for _, label := range slices.Sorted(maps.Keys(all)) {
		resources := all[label]
		if len(resources) == 0 {
			continue
		}
		word := providerWord(label)
		p := providerBlock{
			Label: diag.Quote(label), Schema: diag.Quote(name), Example: diag.Quote(resources[0]), Count: len(resources), Large: len(resources) > settings.ManyResources,
			Resources: diag.Quote(resourcePattern(label, all)), Categories: categories(word), OnlyData: strings.HasPrefix(resources[0], string(model.DataMode)),
		}
		if !p.OnlyData {
			// Categories cannot be added to a kind that has been released, so the pattern is ready for data sources.
			p.Resources = diag.Quote("{,data.}" + resourcePattern(label, all))
		}
		if p.Domain = c.Domain; p.Domain == "" || len(all) > 1 {
			p.Domain = word + "." + cmp.Or(c.Domain, "example.com")
		}
		c.Providers, c.Example, total = append(c.Providers, p), p.Example, total+p.Count
	}
	if total == 0 {
		return fmt.Errorf("%s lists no resources", name)
	}
	c.PerGroup = slices.ContainsFunc(c.Providers, func(p providerBlock) bool { return p.Large })
	return nil
}

// maxLabel is the length of the longest DNS label, and so of a category.
const maxLabel = 63

// providerWord returns a provider's name as a DNS label.
func providerWord(label string) string {
	return cmp.Or(fitLabel(words.Lower(path.Base(label), "-")), "provider")
}

func fitLabel(word string) string { return strings.TrimRight(word[:min(len(word), maxLabel)], "-") }

// categories returns the items of the list of categories for a provider's managed resources.
func categories(word string) string {
	// A category starts with a letter, and the other names here already stand for more than one provider's kinds.
	if word[0] <= '9' || slices.Contains([]string{"crossplane", "managed", "provider", "all"}, word) {
		word = fitLabel("provider-" + word)
	}
	return `"crossplane", "managed", ` + diag.Quote(word)
}

// resourcePattern returns a pattern for the resources of one provider, and for no other's. Where it can, it names only
// their first word, so that it also matches those that a later version adds.
func resourcePattern(label string, all map[string][]string) string {
	firstWord := func(name string) string { return name[:strings.Index(name, "_")+1] }
	taken := map[string]bool{"": true}
	for other, resources := range all {
		for _, name := range resources {
			if other != label {
				taken[firstWord(name)] = true
			}
		}
	}
	var patterns []string
	for _, name := range all[label] {
		if word := firstWord(name); taken[word] {
			patterns = append(patterns, globLiteral(name))
		} else {
			patterns = append(patterns, globLiteral(word)+"*")
		}
	}
	if patterns = slices.Compact(patterns); len(patterns) == 1 && strings.HasSuffix(patterns[0], "_*") {
		return patterns[0]
	}
	// Braces make it a pattern even for one name, so that include can leave that resource out.
	return "{" + strings.Join(patterns, ",") + "}"
}
