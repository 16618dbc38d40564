package configfile

import (
	"regexp"

	"golang.org/x/mod/module"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	defaultFacts = []string{string(settings.Integers), string(settings.Sensitive), string(settings.Conflicts)}
	validFact    = oneOf(append(defaultFacts, string(settings.Immutable), string(settings.Defaults))...)
	schemaEnding = regexp.MustCompile(`(\.json)?(\.gz)?$`)
)

func validFunction(name string) string {
	if f := splitGoType(name); module.CheckImportPath(f.Import) == nil && validGoName(f.Name) == "" {
		return ""
	}
	return `Write an import path and an exported function, such as "example.com/terraform-provider-acme/acme.Provider".`
}

// goProvider reads the keys of a provider block that name its Go code.
func (d *decoder) goProvider(b body, schema *model.Given[string]) *settings.GoProvider {
	function, facts := b.text("go_provider", validFunction), b.set("sdk_facts", validFact)
	if facts != nil && b.Attributes["go_provider"] == nil {
		d.Errorf(&facts.Range, "Facts with no source", "sdk_facts picks among the facts that go_provider finds. Write go_provider, or remove this line.")
	}
	if function == nil || schema == nil {
		return nil
	}
	p := &settings.GoProvider{
		Function: model.Given[model.GoType]{Value: splitGoType(function.Value), Range: function.Range},
		Facts:    d.input(&model.Given[string]{Value: schemaEnding.ReplaceAllString(schema.Value, ".facts.json$2"), Range: schema.Range}),
	}
	for _, fact := range facts.Or(defaultFacts) {
		p.Wanted = append(p.Wanted, settings.Fact(fact))
	}
	return p
}

// checkOwnSchema refuses a schema file that one provider block writes from Go code and another takes from elsewhere.
func (d *decoder) checkOwnSchema(p *settings.Provider) {
	source := func(p *settings.Provider) (function model.GoType) {
		if p.Go != nil {
			function = p.Go.Function.Value
		}
		return function
	}
	for _, other := range d.s.Providers {
		if other.Schema.Abs == p.Schema.Abs && source(other) != source(p) {
			d.Errorf(&p.Schema.Range, "One schema from two sources", "The block on line %d has this file too, and not the same go_provider. Give each its own file.", other.Name.Range.Start.Line)
		}
	}
}
