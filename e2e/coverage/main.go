// Command coverage measures how many of the fields that a provider's pages document get a description from them. Its
// arguments are configs whose docs block has a folder. It finds the documented fields with patterns of its own, so that
// what kindgen misreads still counts.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/config"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	// bullet matches an item that starts with a name, and hasWords what is left of it if it says more than its flags.
	bullet   = regexp.MustCompile("(?m)^[ \t]*[*+-] +`([a-z0-9_]+) ?`(.*(\n[ \t]*[^\\s*+#-].*)*)")
	brackets = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)|(?i)see argument reference above`)
	hasWords = regexp.MustCompile(`\pL`)
	imports  = regexp.MustCompile(`(?ms)^## Import.*`)
	nested   = regexp.MustCompile("(?m)^### Nested Schema for `(.*)`")
)

// field is a settable field at one path.
type field struct{ resource, label, text string }

// documented returns the names that a page has an item for. On a page by tfplugindocs, they are whole labels.
func documented(folder string, t *model.Terraform) (names map[string]bool, whole bool) {
	_, short, _ := strings.Cut(t.Name, "_")
	dirs := []string{"docs/resources", "website/docs/r"}
	if t.IsData() {
		dirs = []string{"docs/data-sources", "website/docs/d"}
	}
	var page string
	for _, dir := range dirs {
		for _, name := range []string{short, t.Name} {
			if files, _ := filepath.Glob(filepath.Join(folder, dir, name+".*")); page == "" && len(files) > 0 {
				text, _ := os.ReadFile(files[0]) // then it documents nothing
				page = string(text)
			}
		}
	}
	names, whole = map[string]bool{}, nested.MatchString(page)
	prefixes := nested.FindAllStringSubmatch(page, -1)
	for i, part := range nested.Split(page, -1) {
		prefix := ""
		if i > 0 {
			prefix = prefixes[i-1][1] + "."
		}
		for _, m := range bullet.FindAllStringSubmatch(imports.ReplaceAllString(part, ""), -1) {
			if hasWords.MatchString(brackets.ReplaceAllString(m[2], "")) {
				names[prefix+m[1]] = true
			}
		}
	}
	return names, whole
}

// fields returns the settable fields whose names their pages have. Those in once share their name with no other field of
// their resource, or the page has their whole label, so the page surely means them.
func fields(path string) (all, once []field) {
	cfg, _ := config.Load(path) // Build reports its diagnostics
	s := settings.Open(settings.Sealed(cfg))
	api, diags := pipeline.Build(context.Background(), s, pipeline.Options{Clues: true})
	if diags.HasErrors() {
		log.Fatal(diags.Errs())
	}
	for _, k := range model.Kinds(api.Packages) {
		if k.Observation == nil {
			continue
		}
		names, whole := documented(s.Providers[0].Docs.Folder.Abs, k.Terraform)
		var found []field
		uses := map[string]int{}
		var walk func(s *model.Struct, above []string, settable bool)
		walk = func(s *model.Struct, above []string, settable bool) {
			for _, f := range s.Fields {
				at := append(slices.Clip(above), f.Name)
				label := fieldpath.Label(at)
				if uses[f.Name]++; settable && f.Settable && (names[label] || !whole && names[f.Name]) {
					found = append(found, field{k.Resource.Name, label, k.Resource.Page.Fields[label]})
				}
				if held := f.Type.Leaf().Struct; held != nil {
					walk(held, at, settable && f.Settable)
				}
			}
		}
		walk(k.Fields, nil, true)
		for _, f := range found {
			if all = append(all, f); whole || uses[f.label[strings.LastIndex(f.label, ".")+1:]] == 1 {
				once = append(once, f)
			}
		}
	}
	return all, once
}

func described(all []field) []field {
	return slices.DeleteFunc(slices.Clone(all), func(f field) bool { return f.text == "" })
}

func main() {
	sample := flag.Int("sample", 0, "print so many described fields of each config, picked at random")
	seed := flag.Uint64("seed", 1, "the seed of the sample")
	missing := flag.Bool("missing", false, "print the fields that have no description")
	flag.Parse()
	for _, path := range flag.Args() {
		all, once := fields(path)
		share := func(of []field) string {
			return fmt.Sprintf("%d of %d, %.1f%%", len(described(of)), len(of), 100*float64(len(described(of)))/float64(len(of)))
		}
		fmt.Printf("%s: surely documented: %s; with a documented name: %s\n", path, share(once), share(all))
		have := described(all)
		for _, i := range rand.New(rand.NewPCG(*seed, 0)).Perm(len(have))[:min(*sample, len(have))] {
			fmt.Printf("  %s %s: %q\n", have[i].resource, have[i].label, have[i].text)
		}
		for _, f := range all {
			if *missing && f.text == "" {
				fmt.Printf("  missing %s %s\n", f.resource, f.label)
			}
		}
	}
}
