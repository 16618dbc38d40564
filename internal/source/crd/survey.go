package crd

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Place is a folder of a repository that has CRDs.
type Place struct {
	// Files is what a crds block would list for them.
	Files []string
	Dir   string
	crds  map[string]*crd
}

// Count returns the number of its CRDs.
func (p *Place) Count() int { return len(p.crds) }

// sideline matches the folders that hold copies, others' CRDs or ones that are not for everyday use.
var sideline = regexp.MustCompile(`(?i)(^|[/_-])(vendor|third_party|node_modules|hack|tests?|testdata|testing|e2e|fixtures?|conformance|external|experimental|deprecated)($|[/_-])`)

// Survey returns the places in a repository that have CRDs which can be used as they are, the likeliest to be the operator's own
// first. Without any, it says why if it can. An error completes a sentence.
func Survey(ctx context.Context, repository, tag string) (places []*Place, unusable string, _ error) {
	byDir := map[string]*Place{}
	_, err := atTag(ctx, repository, tag, func(dir string) (struct{}, error) {
		for _, file := range Expand(settings.Input{Name: ".", Abs: dir}, &diag.List{}) {
			if text, _ := textfile.Read(file.Abs, maxMiB); leadsOut(dir, file.Abs) || !declaresCRD.Match(text) {
				continue
			}
			crds, err := (&Reader{}).readFile(file)
			if err != nil && !sideline.MatchString(file.Name) {
				unusable = cmp.Or(unusable, file.Name+" "+err.Error())
			}
			folder := path.Dir(file.Name)
			p := cmp.Or(byDir[folder], &Place{Dir: folder, crds: map[string]*crd{}})
			if p.add(file.Name, crds) && byDir[folder] == nil {
				byDir[folder], places = p, append(places, p)
			}
		}
		if slices.SortStableFunc(places, (*Place).compare); len(places) > 0 {
			places[0].widen(dir)
		}
		return struct{}{}, nil
	})
	return places, unusable, err
}

func (p *Place) compare(other *Place) int {
	rank := map[bool]int{false: 0, true: 1}
	return cmp.Or(rank[p.IsSideline()]-rank[other.IsSideline()], other.Count()-p.Count(),
		rank[!strings.Contains(p.Dir, "crd")]-rank[!strings.Contains(other.Dir, "crd")], other.size()-p.size())
}

// IsSideline reports whether its folder's name says that it is not what the operator publishes.
func (p *Place) IsSideline() bool { return sideline.MatchString(p.Dir) }

// add takes a file's CRDs, unless one is invalid or differs from one that the place has.
func (p *Place) add(file string, crds []*crd) bool {
	if len(crds) == 0 || slices.ContainsFunc(crds, func(c *crd) bool {
		return c.problem != "" || p.crds[c.name] != nil && !reflect.DeepEqual(p.crds[c.name].manifest, c.manifest)
	}) {
		return false
	}
	for _, c := range crds {
		p.crds[c.name] = c
	}
	p.Files = append(p.Files, file)
	return true
}

// size tells copies with descriptions from those without.
func (p *Place) size() (bytes int) {
	for _, c := range p.crds {
		bytes += len(c.doc.text)
	}
	return bytes
}

// widen puts a pattern in place of the files, so that a later tag's new CRDs are found, if that matches no other CRD and no bad file.
func (p *Place) widen(root string) {
	pattern := path.Join(p.Dir, "*"+path.Ext(p.Files[0]))
	var diags diag.List
	files := Expand(settings.Input{Name: pattern, Abs: filepath.Join(root, filepath.FromSlash(pattern))}, &diags)
	var holding []string
	for _, file := range files {
		if leadsOut(root, file.Abs) {
			return
		} else if crds, err := (&Reader{}).readFile(file); err != nil {
			return
		} else if len(crds) > 0 {
			holding = append(holding, file.Name)
		}
	}
	if len(p.Files) > 1 && slices.Equal(holding, p.Files) || len(files) == 1 && len(p.Files) == 1 {
		p.Files = []string{pattern}
	}
}
