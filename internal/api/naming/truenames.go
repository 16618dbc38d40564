package naming

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/words"
)

// With share = "group", each word of a type's name is true wherever the type is used.

var (
	// titled matches the start of a Go type's comment, which controller-gen copies into a CRD.
	titled = regexp.MustCompile(`^([A-Z][A-Za-z0-9]{2,58})\s+(?:is|are|allows|captures|configures|contains|declares|defines|describes|embodies|encapsulates|holds|` +
		`identifies|indicates|provides|records|references|refers|reflects|represents|selects|specifies|stores|wraps)\s`)
	pronouns = strings.Fields("This That These Those There Each Every What Which Here One Any They")
	// vague holds the labels that say nothing without the field above them.
	vague = strings.Fields("action config data item key kind list metadata mode name option options policy ref spec status type value")
	// referring matches a name or a description that speaks of another object.
	referring = regexp.MustCompile(`Refs?$|[Rr]eferen|[Ss]ecret|[Cc]onfigMap`)
	// referenceMembers holds what a reference to another object is made of, and whether it is worth a word in the type's name.
	referenceMembers = map[string]bool{
		"apiGroup": false, "apiVersion": false, "group": false, "name": false, "optional": false, "uid": false, "key": true, "kind": true, "namespace": true, "port": true,
	}
)

// groupNamer finds names for the types of one package.
type groupNamer struct {
	*namer
	// rivals holds the types by their best label.
	rivals map[string][]*goType
}

func newGroupNamer(n *namer, all []*goType) groupNamer {
	g := groupNamer{n, map[string][]*goType{}}
	for _, t := range all {
		if t.kind.typing().ShareInGroup {
			label := strings.ToLower(g.label(t))
			g.rivals[label] = append(g.rivals[label], t)
		}
	}
	return g
}

// choices returns the names that a type would like, the best first.
func (g groupNamer) choices(t *goType) (all []string) {
	var kinds []string
	for _, k := range t.users {
		kinds = append(kinds, k.GoName)
	}
	prefix, label, above := kinds[0], g.label(t), g.context(t)
	if len(kinds) > 1 {
		prefix = commonKind(kinds)
	}
	add := func(prefix string, segments ...string) {
		if name := g.spell(prefix, segments); validTypeName(name) && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	add(t.title())
	// The kind alone is context enough for its own fields, and for those of its spec.
	isOwn := prefix != "" && (t.isAtTop() || slices.Equal(above, []string{"spec"}) && label != "spec" && label != "status")
	needsContext := isVague(label) || t.leaf.Enum != nil && !strings.Contains(label, " ")
	if holder := t.onlyHolder(); needsContext && holder != nil && holder.title() != "" {
		add(holder.title(), label)
	}
	if isOwn || !needsContext {
		add(prefix, label)
	}
	for i := range slices.Backward(above) {
		if prefix != "" || !isVague(above[i]) {
			add(prefix, append(slices.Clone(above[i:]), label)...)
		}
	}
	if !isVague(label) {
		add(prefix, label)
	}
	if list := g.fieldList(t); list != "" {
		add(prefix, list)
	}
	if member := t.ownMember(g.rivals[strings.ToLower(label)]); member != "" {
		add(prefix, label, "with", member)
	}
	if len(kinds) > 1 && len(kinds) < mostListed {
		add(strings.Join(kinds, "Or"), label)
	}
	// The last one gets a number if it must, so it is short.
	if prefix == "" && (isVague(label) || !validTypeName(g.spell("", []string{label}))) {
		prefix = "Common"
	}
	return append(all, g.spell(prefix, []string{label}))
}

// spell joins the parts of a name. Where one ends as the next starts, those words stand once, unless that leaves nothing of the next.
func (g groupNamer) spell(prefix string, segments []string) string {
	name := prefix
	for _, segment := range segments {
		parts := words.Split(segment)
		for repeated := len(parts) - 1; repeated > 0; repeated-- {
			if strings.HasSuffix(name, g.pascal(parts[:repeated])) {
				parts = parts[repeated:]
				break
			}
		}
		name += g.pascal(parts)
	}
	return shorten(name, maxTypeName, name)
}

// onlyHolder returns the type that has all the fields of a type, if there is one.
func (t *goType) onlyHolder() *goType {
	if slices.ContainsFunc(t.sites, func(s site) bool { return s.holder != t.sites[0].holder }) {
		return nil
	}
	return t.sites[0].holder
}

func isVague(label string) bool { return slices.Contains(vague, strings.ToLower(label)) }

func validTypeName(name string) bool { return name != "" && isUpper(name[0]) }

// commonKind returns the words that all the kinds end in, or else start with, as Route for HTTPRoute and GRPCRoute.
func commonKind(kinds []string) string {
	var spaced []string
	for _, kind := range kinds {
		spaced = append(spaced, initialismEnd.ReplaceAllString(kind, "$1 $2"))
	}
	return strings.ReplaceAll(commonWords(spaced), " ", "")
}

var initialismEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)

// isAtTop reports whether only the top-level fields of kinds have a type.
func (t *goType) isAtTop() bool {
	return !slices.ContainsFunc(t.sites, func(s site) bool { return len(s.holder.sites) > 0 })
}

// title returns the name that the operator's own Go code has for a type, if its descriptions tell. That of an item starts with
// the name of its type. That of a field starts with the field's, unless it too was taken from the type.
func (t *goType) title() string {
	ofItems, ofFields := map[string]bool{}, map[string]bool{}
	for _, s := range t.sites {
		if name := titleIn(s.description); name != "" {
			ofItems[name] = true
		}
		name := titleIn(s.Description)
		if s.Type.Elem != nil || !strings.HasSuffix(strings.ToLower(name), strings.ToLower(s.Name)) || strings.EqualFold(name, s.Name) {
			name = ""
		}
		ofFields[name] = true
	}
	for _, names := range []map[string]bool{ofItems, ofFields} {
		for name := range names {
			if len(names) == 1 {
				return name
			}
		}
	}
	return ""
}

func titleIn(description string) string {
	if match := titled.FindStringSubmatch(description); match != nil && !slices.Contains(pronouns, match[1]) {
		return match[1]
	}
	return ""
}

// fieldNames returns the names of the fields that have a type, as they stand in a type's name.
func (g groupNamer) fieldNames(t *goType) (names []string) {
	for _, s := range t.sites {
		name := s.Name
		if g.singularItems && s.Type.Elem != nil {
			name = g.singular(name)
		}
		names = append(names, strings.Join(words.Split(name), " "))
	}
	return slices.CompactFunc(slices.Sorted(slices.Values(names)), strings.EqualFold)
}

// fieldList lists the names of a type's fields, if there are several and the list is short.
func (g groupNamer) fieldList(t *goType) string {
	names := g.fieldNames(t)
	list := strings.Join(names, " or ")
	return diag.When(len(names) > 1 && len(names) <= mostListed && len(list) <= longList, list)
}

// label returns words for a type that fit all its fields: from their names if it can, and else from what it holds.
func (g groupNamer) label(t *goType) string {
	names := g.fieldNames(t)
	if len(names) == 1 {
		return names[0]
	}
	common, list := commonWords(names), g.fieldList(t)
	if isVague(common) && list != "" {
		common = ""
	}
	return cmp.Or(common, referenceLabel(t), list, membersLabel(t))
}

// referenceLabel returns a label for a struct that only points to another object, such as "key reference".
func referenceLabel(t *goType) string {
	label, hasName, refers := "", false, slices.ContainsFunc(t.sites, func(s site) bool { return referring.MatchString(s.Name) })
	for _, f := range t.leaf.Members() {
		telling, isPart := referenceMembers[f.Name]
		refers = refers || referring.MatchString(f.Description)
		if hasName = hasName || f.Name == "name"; !isPart {
			return ""
		} else if telling {
			label += f.Name + " "
		}
	}
	if !hasName || !refers {
		return ""
	}
	return cmp.Or(label, "name ") + "reference"
}

// context returns, from the top down, the words that the fields above all the uses of a type have in common.
func (g groupNamer) context(t *goType) (above []string) {
	for level := []*goType{t}; ; {
		var holders []*goType
		var names []string
		for _, held := range level {
			for _, s := range held.sites {
				if len(s.holder.sites) == 0 {
					return above
				} else if !slices.Contains(holders, s.holder) {
					holders, names = append(holders, s.holder), append(names, g.fieldNames(s.holder)...)
				}
			}
		}
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 1 {
			above = slices.Insert(above, 0, names[0])
		} else if common := commonWords(names); common != "" {
			above = slices.Insert(above, 0, common)
		}
		level = holders
	}
}

// ownMember returns a member, or an enum's value, that none of a type's rivals has, if it has any.
func (t *goType) ownMember(rivals []*goType) string {
	for _, name := range t.memberNames() {
		if len(rivals) > 1 && !slices.ContainsFunc(rivals, func(other *goType) bool { return other != t && slices.Contains(other.memberNames(), name) }) {
			return name
		}
	}
	return ""
}
