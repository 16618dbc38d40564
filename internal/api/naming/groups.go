package naming

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

const (
	maxLabel = 63
	// With one more label, a plural and ".yaml", a domain must fit a file name of 255 bytes.
	maxDomain = 120
)

// DomainProblem says why an API server would refuse CRDs in this group or below it, or returns nothing.
func DomainProblem(domain string) string {
	switch {
	case len(validation.IsDNS1123Subdomain(domain)) > 0 || !strings.Contains(domain, "."):
		return `Write a lower-case DNS name with at least one dot, such as "acme.example.com".`
	case len(domain) > maxDomain:
		return fmt.Sprintf("Write at most %d characters.", maxDomain)
	case strings.HasSuffix("."+domain, ".k8s.io"), strings.HasSuffix("."+domain, ".kubernetes.io"):
		return "Groups under k8s.io and kubernetes.io belong to the Kubernetes project. Write a domain of your own."
	default:
		return ""
	}
}

// GroupProblem is DomainProblem for a resource's group, which may also be one label.
func GroupProblem(group string) string {
	if strings.Contains(group, ".") {
		return DomainProblem(group)
	}
	return diag.When(len(validation.IsDNS1123Label(group)) > 0, `Write lower-case letters, digits and inner dashes, such as "lb", or a whole group with dots.`)
}

var folderPattern = regexp.MustCompile(`^[a-z][a-z0-9]{0,99}$`)

// reservedFolders mean something to the go command, or are names in code-generator's output: the informer factory
// has a method and an import for each group, and the fake clientset imports metav1.
var reservedFolders = strings.Fields(`
	internal vendor testdata main init
	start shutdown internalinterfaces f context meta`)

// FolderProblem says why a group's Go packages cannot be in a folder of this name, or returns nothing.
func FolderProblem(name string) string {
	switch {
	case !folderPattern.MatchString(name):
		return "A package's name is up to 100 lower-case letters and digits, and starts with a letter."
	case token.IsKeyword(name), types.Universe.Lookup(name) != nil, slices.Contains(reservedFolders, name), module.CheckFilePath(name) != nil:
		return "Go, Windows or the generated clients reserve that name."
	default:
		return ""
	}
}

// GroupOf returns the API group of a resource.
func GroupOf(r *model.Resource) string {
	if r.Published != nil {
		return r.Published.Group
	}
	label := r.GivenGroup.Or("")
	if strings.Contains(label, ".") {
		if start, below := belowDomain(r, label); below && r.InBothScopes {
			return start + domainOf(r)
		}
		return label
	}
	if parts := words.Split(r.Terraform.Name); label == "" && r.GroupByFirstWord && len(parts) > 0 {
		label = strings.ToLower(shorten(parts[min(1, cuttableWords(parts))], maxLabel, r.Name))
	}
	if label == "" {
		return domainOf(r)
	}
	return label + "." + domainOf(r)
}

// folderOwners holds the group that has each folder.
type folderOwners map[string]string

// rival returns the group that stands in the way of a folder. The fake clientset imports each group as "fake"+folder.
func (o folderOwners) rival(folder string) string {
	for _, name := range []string{folder, "fake" + folder, strings.TrimPrefix(folder, "fake")} {
		if group, ok := o[name]; ok {
			return group
		}
	}
	return ""
}

// folders gives each group its folder: the recorded one, the given one, its first label, or as many labels as make it
// usable and distinct. Of two groups that hold the two scopes of the same resources, the one that comes later, or else the
// namespaced one, has its scope after its first label.
func (n *namer) folders(groups []string, twins map[string]twin, blocks []*settings.Group, complete bool) map[string]string {
	given := n.givenFolders(groups, blocks, complete)
	usual := func(group string) string { return given[group].Or(alphanumeric(strings.Split(group, ".")[0])) }
	folders, owners := map[string]string{}, folderOwners{}
	grant := func(group, folder string) bool {
		free := FolderProblem(folder) == "" && owners.rival(folder) == ""
		if free {
			folders[group], owners[folder] = folder, group
		}
		return free
	}

	pending := slices.DeleteFunc(slices.Clone(groups), func(group string) bool {
		return stillValid(n.old.Packages[group], usual(group)) && grant(group, n.old.Packages[group].Name)
	})
	pending = slices.DeleteFunc(pending, func(group string) bool {
		folder := given[group]
		if folder != nil && !grant(group, folder.Value) {
			n.Errorf(&folder.Range, "Package name clash", "The packages of %s and %s clash. Give one another name.", group, owners.rival(folder.Value))
			folders[group] = folder.Value
		}
		return folder != nil
	})
	pending = slices.DeleteFunc(pending, func(group string) bool {
		t, ok := twins[group]
		yields := ok && (folders[t.other] == usual(group) || folders[t.other] == "" && t.scope == model.Namespaced && usual(t.other) == usual(group))
		return yields && grant(group, usual(group)+strings.ToLower(string(t.scope)))
	})
	for labels := 1; len(pending) > 0; labels++ {
		wanted := map[string]int{}
		for _, group := range pending {
			wanted[folderCandidate(group, labels)]++
		}
		pending = slices.DeleteFunc(pending, func(group string) bool {
			folder := folderCandidate(group, labels)
			contested := wanted[folder] > 1 && labels <= strings.Count(group, ".")
			return !contested && grant(group, folder)
		})
	}

	for _, group := range groups {
		folder, first := folders[group], usual(group)
		n.next.Packages[group] = lock.Name{Name: folder, Default: first}
		if !isUsualFolder(folder, first) {
			n.Warnf(nil, "Package renamed", "The group %s is in the folder %s, not %s. %s To choose, write:\n\n  group %[1]q { package = %[2]q }",
				group, folder, first, cmp.Or(FolderProblem(first), "That name is, or was, another group's too."))
		}
	}
	return folders
}

// isUsualFolder reports whether a folder has the name that a group asks for first, alone or with a scope.
func isUsualFolder(folder, first string) bool {
	return folder == first || folder == first+"namespaced" || folder == first+"cluster"
}

func (n *namer) givenFolders(groups []string, blocks []*settings.Group, complete bool) map[string]*model.Given[string] {
	given := map[string]*model.Given[string]{}
	for _, block := range blocks {
		switch name := block.Name.Value; {
		case !slices.Contains(groups, name) && complete:
			n.Errorf(&block.Name.Range, "No such group", "No selected resource is in the group %q.%s", name, groupAdvice(name, groups))
		case block.Package != nil:
			given[name] = block.Package
		}
	}
	return given
}

func groupAdvice(name string, groups []string) string {
	for _, group := range groups {
		if strings.HasPrefix(group, name+".") {
			return fmt.Sprintf(" Did you mean %q?", group)
		}
	}
	if advice := diag.DidYouMean(name, slices.Values(groups)); advice != "" || len(groups) == 0 {
		return advice
	}
	return fmt.Sprintf(" Write a whole group, such as %q.", groups[0])
}

// folderCandidate joins a group's first labels, and counts on from 2 when they run out.
func folderCandidate(group string, labels int) string {
	all := strings.Split(group, ".")
	name := alphanumeric(strings.Join(all[:min(labels, len(all))], ""))
	if isDigit(name[0]) {
		name = "x" + name
	}
	name = name[:min(len(name), 90)]
	if labels > len(all) {
		name += strconv.Itoa(labels - len(all) + 1)
	}
	return name
}

func alphanumeric(s string) string { return strings.Join(words.Split(s), "") }

var usualVersion = regexp.MustCompile(`^v[0-9][a-z0-9]*$`)

// PackageNames gives each version of a group its Go package. A CRD's version may be any DNS label.
func PackageNames(versions []string) map[string]string {
	names, taken := map[string]string{}, map[string]bool{}
	for _, version := range versions {
		taken[version] = usualVersion.MatchString(version)
	}
	for _, version := range slices.Compact(slices.Sorted(slices.Values(versions))) {
		name := version
		if !usualVersion.MatchString(version) {
			if name = alphanumeric(version); !usualVersion.MatchString(name) {
				name = "v0" + name
			}
			for taken[name] {
				name += "x"
			}
		}
		names[version], taken[name] = name, true
	}
	return names
}
