package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

// The functions here are for a caller that writes hints, and must know which ones are needed.

// UsualKind returns the kind that a resource has when so many words are cut from the start of its type, and nothing clashes.
func UsualKind(resource string, cut int) string {
	r := &model.Resource{Name: resource, Terraform: &model.Terraform{Name: resource}}
	if parts := words.Split(resource); cut > 1 && cut <= len(parts) {
		r.TrimPrefix = &model.Given[string]{Value: strings.Join(parts[:cut], "_")}
	}
	return (&namer{speller: newSpeller(nil)}).newCandidate(r, nil).Name
}

// UsualPlural returns the plural that a kind has with no hint.
func UsualPlural(kind string) string { return pluralOf(kind) }

// UnusualFolders returns, by group, the folders that would draw a warning if no group block gave them.
func UnusualFolders(packages []*model.Package) map[string]string {
	folders := map[string]string{}
	for _, p := range packages {
		if first, _, _ := strings.Cut(p.Group, "."); !isUsualFolder(p.Folder, alphanumeric(first)) || FolderProblem(alphanumeric(first)) != "" {
			folders[p.Group] = p.Folder
		}
	}
	return folders
}

// FixedKind is a kind whose names in a server cannot be chosen any more.
type FixedKind struct {
	Name, Plural string
	// Versions ends with the current one.
	Versions []string
	// GoName is set by FitKinds. It stays empty if no server could have the kind beside the others.
	GoName string
}

// FitKinds gives each of a group's kinds a Go name: its own, unless that is taken.
func FitKinds(group string, kinds []*FixedKind) {
	var versions []string
	for _, k := range kinds {
		versions = append(versions, k.Versions...)
	}
	names := newClaims(folderCandidate(group, 1), PackageNames(versions), len(kinds))
	spelled := func(k *FixedKind, goName string) *kindNames {
		last := len(k.Versions) - 1
		out := &kindNames{Resource: &model.Resource{
			Version: k.Versions[last], OlderVersions: &model.Given[[]string]{Value: k.Versions[:last]},
			GivenPlural: &model.Given[string]{Value: k.Plural}, GivenGoName: &model.Given[string]{Value: goName},
		}}
		setKind(out, k.Name)
		return out
	}
	take := func(wanted []claim) bool {
		_, _, taken := names.conflict(wanted)
		if !taken {
			names.take(nil, wanted)
		}
		return !taken
	}
	// A kind is shorter than those whose names are made from its own.
	kinds = slices.SortedStableFunc(slices.Values(kinds), func(a, b *FixedKind) int { return cmp.Compare(len(a.Name), len(b.Name)) })
	kinds = slices.DeleteFunc(kinds, func(k *FixedKind) bool { return !take(serverClaims(spelled(k, k.Name))) })
	for number := 0; len(kinds) > 0; number++ {
		kinds = slices.DeleteFunc(kinds, func(k *FixedKind) bool {
			suffix := "Kind" + strconv.Itoa(number)
			if number < 2 {
				suffix = []string{"", "Kind"}[number]
			}
			if name := k.Name[:min(len(k.Name), maxKind-len(suffix))] + suffix; take(ownGoClaims(spelled(k, name))) {
				k.GoName = name
			}
			return k.GoName != ""
		})
	}
}
