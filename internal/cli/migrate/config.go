package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

// resources returns the kinds of each resource, in order. The cluster-scoped one comes first.
func (m *migration) resources() (all [][]*kind) {
	for i, k := range m.kinds {
		if i > 0 && m.kinds[i-1].Resource == k.Resource {
			all[len(all)-1] = append(all[len(all)-1], k)
		} else {
			all = append(all, []*kind{k})
		}
	}
	return all
}

// arranger sorts hints into blocks: rules for patterns, then single resources, then single scopes.
type arranger struct {
	*migration
	tree *prefix
	// needs holds what each resource needs of each key.
	needs  map[hintKey]map[string]need
	rules  map[*prefix]*block
	own    map[string]*block
	scoped []*block
}

var (
	scopeKey, versionKey = hintKey{key: "scope"}, hintKey{key: "api_version"}
	groupKey, kindKey    = hintKey{key: "group"}, hintKey{key: "kind"}
)

// configFile returns gen.hcl.
func (m *migration) configFile(docs string) *text {
	a := &arranger{migration: m, tree: prefixTree(m.names), needs: map[hintKey]map[string]need{}, rules: map[*prefix]*block{}, own: map[string]*block{}}
	for _, kinds := range m.resources() {
		a.addNeeds(kinds)
	}
	usual := map[hintKey]string{scopeKey: a.commonest(scopeKey), versionKey: a.commonest(versionKey), oneItemBlocks: `"list"`}
	for key, needs := range a.needs {
		a.arrange(a.coverOf(key, needs, usual[key]))
	}
	byFirstWord := a.arrangeNames()
	t := &text{}
	a.printSources(t, usual, byFirstWord, docs)
	if len(a.rules) > 0 {
		t.printf("\n# Rules. Where two blocks have one key, the later one wins.")
	}
	for _, p := range slices.SortedFunc(maps.Keys(a.rules), func(x, y *prefix) int { return strings.Compare(x.text, y.text) }) {
		t.block(a.rules[p])
	}
	if len(a.own)+len(a.scoped) > 0 {
		t.printf("\n# Where a resource departs from those, or from what kindgen would choose.")
	}
	for _, resource := range slices.Sorted(maps.Keys(a.own)) {
		t.block(a.own[resource])
	}
	for _, b := range mergeAlike(a.scoped) {
		t.block(b)
	}
	if len(m.folders) > 0 {
		t.printf("\n# The groups whose Go packages cannot be named after their first labels.")
	}
	for _, group := range slices.Sorted(maps.Keys(m.folders)) {
		t.printf("group %q { package = %q }", group, m.folders[group])
	}
	return t
}

// addNeeds notes what the kinds of one resource need. What only one of two needs goes in a block for its scope.
func (a *arranger) addNeeds(kinds []*kind) {
	resource, scope := kinds[0].Resource, kinds[0].scope
	var wanted []map[hintKey]hint
	for _, k := range kinds {
		hints := k.kindHints()
		maps.Copy(hints, k.current().hints)
		wanted = append(wanted, hints)
	}
	if len(kinds) == 2 {
		scope = model.Both
		a.separate(kinds, wanted)
	}
	common := wanted[len(wanted)-1]
	common[scopeKey] = hint{value: diag.Quote(string(scope))}
	for key, h := range common {
		l := line{hintKey: key, hint: h}
		for _, k := range kinds {
			l.versions = append(l.versions, k.current())
		}
		if a.needs[key] == nil {
			a.needs[key] = map[string]need{}
		}
		a.needs[key][resource] = need{own: l}
	}
}

// separate moves into blocks of their own the hints in which two kinds differ. Those of the second are then for both.
func (a *arranger) separate(kinds []*kind, wanted []map[hintKey]hint) {
	blocks := make([]*block, 2)
	for i, k := range kinds {
		blocks[i] = &block{label: k.Resource, scope: k.scope}
		for key, h := range wanted[i] {
			if other, has := wanted[1-i][key]; !has || other.value != h.value && i == 0 {
				blocks[i].lines = append(blocks[i].lines, line{key, h, []*version{k.current()}})
			}
		}
		if a.groupHint(kinds[0], true) != a.groupHint(kinds[1], true) {
			blocks[i].lines = append(blocks[i].lines, line{hintKey: groupKey, hint: hint{value: diag.Quote(a.groupHint(k, false))}})
		}
		if name := k.Spec.Names.Kind; name != kinds[1].Spec.Names.Kind {
			blocks[i].lines = append(blocks[i].lines, line{hintKey: kindKey, hint: hint{value: diag.Quote(name)}})
		}
	}
	maps.DeleteFunc(wanted[1], func(key hintKey, _ hint) bool { _, has := wanted[0][key]; return !has })
	a.scoped = append(a.scoped, blocks...)
}

func (a *arranger) commonest(key hintKey) string {
	counts := map[string]int{}
	for _, n := range a.needs[key] {
		counts[n.own.value]++
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(x, y string) int { return counts[x] - counts[y] })
}

// coverOf completes the needs for a key: a resource that has no line for it needs no rule to reach it, unless that changes nothing.
func (a *arranger) coverOf(key hintKey, needs map[string]need, usual string) *cover {
	for resource, n := range needs {
		needs[resource] = equalTo(n.own, usual)
	}
	for _, k := range a.kinds {
		v := k.current()
		_, isScoped := v.hints[key]
		if _, has := needs[k.Resource]; !has && (key.field == "" && (key != oneItemBlocks || isScoped) || v.labels[key.field]) {
			needs[k.Resource] = need{metBy: func(value string) bool { return value == "" }}
		}
	}
	return newCover(key, needs)
}

func (a *arranger) arrange(c *cover) {
	c.write(a.tree, "", func(at *prefix, l line) {
		a.rules[at] = cmp.Or(a.rules[at], &block{label: at.pattern()})
		a.rules[at].lines = append(a.rules[at].lines, l)
	}, func(resource string, l line) {
		a.own[resource] = cmp.Or(a.own[resource], &block{label: resource})
		a.own[resource].lines = append(a.own[resource].lines, l)
	})
}

// arrangeNames writes the groups and the kinds, and reports whether that takes fewer lines with groups = "first_word".
func (a *arranger) arrangeNames() bool {
	cost := func(covers [2]*cover) int { return covers[0].plan(a.tree, "").cost + covers[1].plan(a.tree, "").cost }
	best, other := a.nameCovers(false), a.nameCovers(true)
	byFirstWord := cost(other) < cost(best)
	if byFirstWord {
		best = other
	}
	a.arrange(best[0])
	a.arrange(best[1])
	return byFirstWord
}

func (a *arranger) nameCovers(byFirstWord bool) [2]*cover {
	groups, names := map[string]need{}, map[string]need{}
	for _, kinds := range a.resources() {
		k := kinds[len(kinds)-1]
		if group := a.groupHint(k, len(kinds) == 2); group == a.groupHint(kinds[0], len(kinds) == 2) {
			r := &model.Resource{Name: k.Resource, Terraform: &model.Terraform{Name: k.Resource}, GroupByFirstWord: byFirstWord, Domain: a.domains[k.scope]}
			groups[k.Resource] = equalTo(line{hintKey: groupKey, hint: hint{value: diag.Quote(group)}}, diag.When(naming.GroupOf(r) == k.Spec.Group, diag.Quote(group)))
		}
		names[k.Resource] = need{func(trimmed string) bool {
			cut := len(words.Split(trimmed))
			if trimmed == "" && byFirstWord {
				cut = 2
			}
			return k.goName == k.Spec.Names.Kind && naming.UsualKind(k.Resource, cut) == k.goName
		}, line{hintKey: kindKey, hint: hint{value: diag.Quote(k.Spec.Names.Kind)}}}
	}
	trim := newCover(hintKey{key: "trim_prefix"}, names)
	trim.values = func(p *prefix) []string {
		if p.text == "" {
			return nil
		}
		// All of the prefix, or all but its last word.
		return slices.Compact([]string{diag.Quote(p.text + "_"), diag.Quote(cmp.Or(p.text[:strings.LastIndex(p.text, "_")+1], p.text+"_"))})
	}
	return [2]*cover{newCover(groupKey, groups), trim}
}

// mergeAlike makes one block of those that say the same for one scope.
func mergeAlike(blocks []*block) (merged []*block) {
	byText, labels := map[string]*block{}, map[*block][]string{}
	for _, b := range blocks {
		var t text
		t.block(&block{scope: b.scope, lines: b.lines})
		key := strings.Join(t.lines, "\n")
		if first := byText[key]; first == nil {
			byText[key], merged = b, append(merged, b)
		} else {
			for i, l := range first.lines {
				same := b.lines[slices.IndexFunc(b.lines, func(other line) bool { return other.hintKey == l.hintKey })]
				first.lines[i].versions = slices.Concat(l.versions, same.versions)
			}
		}
		labels[byText[key]] = append(labels[byText[key]], b.label)
	}
	for b, names := range labels {
		if len(names) == 1 {
			continue
		}
		start := names[0][:strings.Index(names[0], "_")+1]
		if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, start) }) {
			start = ""
		}
		b.label = start + "{" + strings.ReplaceAll(","+strings.Join(names, ","), ","+start, ",")[1:] + "}"
	}
	return merged
}

// printSources writes the blocks that come before the resource blocks.
func (a *arranger) printSources(t *text, usual map[hintKey]string, byFirstWord bool, docs string) {
	t.printf("# go generate ./... applies this file. It keeps the API that upjet gave this provider, so try each change with kindgen diff.")
	if p := a.pin; p != nil {
		t.printf("\n# Renovate raises this version, and the schema follows.\nterraform {\nrequired_providers {\n%s = { source = %q, version = %q }\n}\n}", p.Name, p.Source, p.Version)
	}
	t.printf("\nprovider %s {\nschema = \"schema.json\"\ndialect = %q\ndomain = %q", diag.Quote(a.label), model.UpjetDialect, a.domains[model.Cluster])
	if domain := a.domains[model.Namespaced]; domain != "" && domain != (&settings.Provider{Domain: a.domains[model.Cluster]}).DomainOfNamespaced() {
		t.printf("namespaced_domain = %q", domain)
	}
	if t.printf("scope = %s\napi_version = %s", usual[scopeKey], usual[versionKey]); byFirstWord {
		t.printf(`groups = "first_word"`)
	}
	if a.kept != nil {
		t.printf("config_crds = [%q]", configFolder)
	}
	isSelected := func(name string) bool { return a.needs[scopeKey][name].metBy != nil }
	key, patterns := "include", a.tree.patterns(isSelected)
	if others := a.tree.patterns(func(name string) bool { return !isSelected(name) }); len(others) < len(patterns) {
		key, patterns = "exclude", others
	}
	if patterns != nil {
		t.printf("\n%s = %s", key, wrapped(patterns))
	}
	if docs != "" {
		t.printf("\ndocs { git = %s }", diag.Quote(docs))
	}
	t.printf("}\n\ncrossplane {}")
	if len(a.needs[scopeKey]) > settings.ManyResources {
		t.printf("\noutput { clientsets = \"per_group\" } # a program then compiles only the groups that it uses")
	}
}

// wrapped spells a list on as many lines as it needs.
func wrapped(items []string) string {
	const width = 110
	if one := diag.QuoteList(items); len(one) <= width {
		return one
	}
	lines := []string{""}
	for _, item := range items {
		if last := len(lines) - 1; len(lines[last])+len(item) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += diag.Quote(item) + ", "
	}
	return "[\n" + strings.Join(lines, "\n") + "\n]"
}
