package docs

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Need says what a run wants of the docs, beyond the descriptions.
type Need struct {
	Examples bool
	// Clues is all that suggest reads.
	Clues bool
}

// Apply gives the resources of a provider block what its docs, if it has any, say of them.
func (r Refreshed) Apply(ctx context.Context, p *settings.Provider, resources []*model.Resource, need Need) error {
	if p.Docs == nil || r.byPath[p.Docs.File.Abs] == nil {
		return nil
	}
	f := r.byPath[p.Docs.File.Abs]
	named := f.pagesByName()
	return jobs.Each(ctx, len(resources), func(i int) error {
		if page := f.pageOf(resources[i].Terraform, named); page != nil {
			page.apply(resources[i], need)
		}
		return nil
	})
}

// pagesByName returns the pages by their folder and the names in their headings.
func (f *file) pagesByName() map[string][]*page {
	named := map[string][]*page{}
	for _, key := range slices.Sorted(maps.Keys(f.Pages)) {
		if p := f.Pages[key]; p != nil {
			for _, name := range p.Names {
				if name = key[:strings.Index(key, "/")+1] + name; !slices.Contains(named[name], p) {
					named[name] = append(named[name], p)
				}
			}
		}
	}
	return named
}

// pageOf returns the page of a resource, or nil. A file's name may have the provider's prefix or not, and counts for more
// than a title, which may have been copied from another page. Some pages serve several resources, with a heading for each.
func (f *file) pageOf(t *model.Terraform, named map[string][]*page) *page {
	folder := resourcePages
	if t.IsSettings() {
		return f.Pages[indexPage]
	} else if t.IsData() {
		folder = dataPages
	}
	name := strings.ReplaceAll(strings.ToLower(t.Name), "-", "_")
	_, short, _ := strings.Cut(name, "_")
	byFile := slices.DeleteFunc([]*page{f.Pages[folder+short], f.Pages[folder+name]}, func(p *page) bool { return p == nil })
	byTitle := named[folder+name]
	switch i := slices.IndexFunc(byFile, func(p *page) bool { return slices.Contains(byTitle, p) }); {
	case i >= 0:
		return byFile[i]
	case len(byFile) > 0:
		return byFile[0]
	case len(byTitle) == 1:
		return byTitle[0]
	default:
		return nil
	}
}

func (p *page) apply(r *model.Resource, need Need) {
	if r.Description == "" && !r.Terraform.IsSettings() {
		r.Description = p.Description
	}
	texts := describe(r, p.Sections)
	for f, text := range texts {
		if strings.TrimSpace(f.Description) == "" {
			f.Documented = text
		}
	}
	if need.Examples || need.Clues {
		for _, code := range p.Examples {
			if e := readExample(code); e != nil {
				r.Examples = append(r.Examples, e)
			}
		}
	}
	if need.Clues {
		r.Page = &model.Page{Fields: map[string]string{}, Import: p.Import}
		byLabel(r.Body, nil, texts, r.Page.Fields)
	}
}

func byLabel(s *model.Struct, above []string, texts map[*model.Field]string, into map[string]string) {
	for _, f := range s.Fields {
		path := append(slices.Clip(above), f.Name)
		if text := texts[f]; text != "" {
			into[fieldpath.Label(path)] = text
		}
		if held := f.Type.Leaf().Struct; held != nil {
			byLabel(held, path, texts, into)
		}
	}
}
