package migrate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/naming"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

// kind is a published CRD that is made from a resource in the schema.
type kind struct {
	*upjet.CRD
	scope  model.Scope
	goName string
	// versions ends with the current one.
	versions []*version
}

func (k *kind) current() *version { return k.versions[len(k.versions)-1] }

// version is one version of a kind, and the hints that give it its shape.
type version struct {
	*upjet.Version
	kind  *kind
	hints map[hintKey]hint
	// refused holds why kindgen turned a hint down.
	refused map[hintKey]string
	// labels holds those of all fields in its schema, and required the top-level ones that it requires. Both are nil until
	// it has been built once.
	labels, required map[string]bool
	// saved is the schema of an older version.
	saved []byte
}

func isConfig(c *upjet.CRD) bool {
	return strings.HasSuffix(c.Spec.Names.Kind, "ProviderConfig") && c.Resource == ""
}

// selectKinds sorts the CRDs into those that are made anew and those that are kept.
func (m *migration) selectKinds() error {
	taken := map[[2]string]bool{}
	byGroup, fixed := map[string][]*naming.FixedKind{}, map[*kind]*naming.FixedKind{}
	for _, c := range m.CRDs {
		_, inSchema := slices.BinarySearch(m.names, c.Resource)
		switch key := [2]string{c.Resource, string(c.Spec.Scope)}; {
		case isConfig(c) || c.Spec.Names.Kind == "ProviderConfigUsage":
			m.kept = append(m.kept, c)
		case c.Resource == "":
			m.keep(c, "it was written by hand")
		case !inSchema:
			m.keep(c, "the schema has no "+c.Resource)
		case taken[key]:
			m.keep(c, "another kind of its scope is made from "+c.Resource)
		default:
			k := newKind(c)
			fixed[k] = &naming.FixedKind{Name: c.Spec.Names.Kind, Plural: c.Spec.Names.Plural}
			for _, v := range k.versions {
				fixed[k].Versions = append(fixed[k].Versions, v.Name)
			}
			taken[key], m.kinds, byGroup[c.Spec.Group] = true, append(m.kinds, k), append(byGroup[c.Spec.Group], fixed[k])
		}
	}
	for group, kinds := range byGroup {
		naming.FitKinds(group, kinds)
	}
	m.kinds = slices.DeleteFunc(m.kinds, func(k *kind) bool {
		if k.goName = fixed[k].GoName; k.goName == "" {
			m.task(k.Place, k.Name, "It is left out: its names clash with those of another kind in its group, so no API server serves both.")
		}
		return k.goName == ""
	})
	slices.SortStableFunc(m.kinds, func(a, b *kind) int {
		return cmp.Or(strings.Compare(a.Resource, b.Resource), cmp.Compare(a.scope, b.scope))
	})
	if len(m.kinds) == 0 {
		return errors.New("none of the published kinds can be made from the schema")
	}
	m.findDomains()
	return m.saveOlderVersions()
}

func newKind(c *upjet.CRD) *kind {
	k := &kind{CRD: c, scope: model.Scope(c.Spec.Scope)}
	for _, v := range c.Versions {
		// The first trial shows which blocks have one item, by making objects of them.
		k.versions = append(k.versions, &version{Version: v, kind: k, hints: map[hintKey]hint{oneItemBlocks: {value: `"object"`}}, refused: map[hintKey]string{}})
	}
	return k
}

func (m *migration) keep(c *upjet.CRD, why string) {
	m.kept = append(m.kept, c)
	m.task(c.Place, c.Name, "It gets no controller, since %s. Its CRD is kept as it is in %s, so its objects stay.", why, configFolder)
}

// findDomains takes each scope's domain from its provider configs, or else from what the groups of its kinds end in.
func (m *migration) findDomains() {
	m.domains = map[model.Scope]string{}
	for _, k := range m.kinds {
		_, domain, _ := strings.Cut(k.Spec.Group, ".")
		if domain = cmp.Or(m.domains[k.scope], domain); !strings.Contains(domain, ".") {
			domain = k.Spec.Group
		}
		for !strings.HasSuffix("."+k.Spec.Group, "."+domain) && strings.Count(domain, ".") > 1 {
			_, domain, _ = strings.Cut(domain, ".")
		}
		m.domains[k.scope] = domain
	}
	for _, c := range m.kept {
		if isConfig(c) && c.Spec.Scope == "Cluster" && c.Spec.Names.Kind == "ProviderConfig" {
			m.domains[model.Cluster] = c.Spec.Group
		} else if isConfig(c) {
			m.domains[model.Namespaced] = c.Spec.Group
		}
	}
	// A provider with only namespaced kinds still needs a domain for the others.
	if namespaced := m.domains[model.Namespaced]; m.domains[model.Cluster] == "" {
		if m.domains[model.Cluster] = strings.Replace(namespaced, ".m.", ".", 1); m.domains[model.Cluster] == namespaced {
			m.domains[model.Cluster] = "cluster." + namespaced
		}
	}
}

// groupHint returns the value of group that puts a kind in its own. With both scopes, a group with dots is written as the
// cluster-scoped kind would have it.
func (m *migration) groupHint(k *kind, inBothScopes bool) string {
	start, below := strings.CutSuffix("."+k.Spec.Group, "."+m.domains[k.scope])
	switch {
	case below && strings.Count(start, ".") == 1:
		return start[1:]
	case below && inBothScopes:
		return (start + "." + m.domains[model.Cluster])[1:]
	default:
		return k.Spec.Group
	}
}

// kindHints returns the keys for a kind's names and versions, but for group and kind. It has none that go without saying.
func (k *kind) kindHints() map[hintKey]hint {
	all, names := map[hintKey]hint{}, k.Spec.Names
	set := func(key string, needed bool, value string) {
		if needed {
			all[hintKey{key: key}] = hint{value: value}
		}
	}
	var older []string
	for _, v := range k.versions[:len(k.versions)-1] {
		older = append(older, v.Name)
	}
	for _, v := range k.versions[1:] {
		set("storage_version", v.Storage, diag.Quote(v.Name))
	}
	set("api_version", true, diag.Quote(k.current().Name))
	set("older_versions", older != nil, diag.QuoteList(older))
	set("go_name", k.goName != names.Kind, diag.Quote(k.goName))
	set("plural", names.Plural != naming.UsualPlural(names.Kind), diag.Quote(names.Plural))
	set("short_names", names.ShortNames != nil, diag.QuoteList(names.ShortNames))
	set("categories", names.Categories != nil, diag.QuoteList(names.Categories))
	return all
}
