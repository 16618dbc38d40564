package migrate

import (
	"maps"
	"path"
	"slices"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/source/upjet"
)

// advice says what becomes of each part of a config.Resource that upjet's provider used as it ran.
var advice = map[string]string{
	"Sensitive.AdditionalConnectionDetailsFn": "Its keys stay in the connection Secrets, but are no longer written. Write the hint connection_detail, or reuse it through Configure.",
	"OperationTimeouts":                       "Set Timeouts in Customize, or reuse it through Configure.",
	"InitializerFns":                          "Reuse it through Configure.",
	"TerraformConversions":                    "Reuse it through Configure.",
	"TerraformConfigurationInjector":          "Reuse it through Configure.",
	"TerraformCustomDiff":                     "Nothing takes its place: the plugin's own plan decides. See what that changes with the provider's command plan.",
	"Conversions":                             "Versions are converted by Terraform's paths. If this does more, write renamed_from or call ConvertWith.",
}

// addTasks notes what the hints cannot carry over, besides what was noted on the way.
func (m *migration) addTasks() {
	found := m.tasks
	m.tasks = nil
	m.task(m.Setup, "", "Port what turns a provider config into settings to configSettings in cmd/provider/configure.go. "+
		"Until then the credentials must be one JSON object with Terraform's names, and a config with other fields is refused.")
	if m.pin == nil {
		m.task(upjet.Place{File: "Makefile", Line: 1}, "", "It does not name the source and the exact version of %s. Pin that provider in gen.hcl.", m.label)
	}
	if l := m.Linked; l != nil {
		m.task(l.Place, "", "The provider had %s built in, and now runs the released plugin. Check that it needs nothing that only that code has.", l.Module)
	}
	for _, e := range m.usedExtractors() {
		m.task(e.Place, "", "Add the extractor %s to Extractors in cmd/provider/configure.go. Until then, the references that use it keep their values and resolve no new ones.", e.Name)
	}
	for _, s := range m.config.Settings {
		m.task(s.Place, few(s.Resources), "%s is not carried over. %s", s.Name, advice[s.Name])
	}
	for _, at := range m.Handwritten {
		m.task(at, path.Base(at.File), "This code beside the generated types is not carried over.")
	}
	for _, k := range m.kinds {
		v := k.current()
		if why := v.refused[externalName]; why != "" {
			m.task(k.Place, k.Resource, "It is not reconciled until you settle its external_name. %s", why)
		}
		if v.hints[externalName].value == inGo {
			// What spec lacks is then the external name's to fill in.
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(v.required)) {
			if f := v.Fields.Named(name); v.hints[hintKey{fieldpath.Label([]string{name}), "required"}].value == "false" && (f == nil || f.InSpec == nil) {
				m.task(k.Place, k.Resource, "The schema requires %s, which the published spec lacks, so Go code must have filled it in. It is now an optional field of spec.", name)
			}
		}
	}
	m.tasks = append(m.tasks, found...)
}
