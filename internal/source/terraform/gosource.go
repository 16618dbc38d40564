package terraform

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/sdk"
)

// fromGo brings the schema and the facts of a go_provider up to date.
func (r *refresher) fromGo(ctx context.Context, p *settings.Provider) {
	at, file := &p.Go.Function.Range, p.Schema.Abs
	function := p.Go.Function.Value.Import + "." + p.Go.Function.Value.Name
	provider, err := sdk.Locate(r.s.Module, p.Go.Function.Value)
	if err != nil {
		r.diags.Errorf(at, "Cannot find the provider", "%v.", err)
		r.Failed[file] = true
		return
	}
	want := model.Provenance{Source: function, Version: provider.Version}
	why := r.record(p, want)
	if r.facts[file] != nil || r.Failed[file] {
		return
	}
	facts := readFacts(p.Go.Facts.Abs)
	switch r.facts[file] = facts; {
	case why != "":
	case facts == nil:
		why = p.Go.Facts.Name + " is missing or damaged"
	default:
		why = staleness(p, model.Provenance{Source: facts.Function, Version: facts.Version}, want)
	}
	r.renew(p, at, why, func() error {
		report, err := provider.Run(ctx)
		if err != nil {
			return err
		}
		r.facts[file] = &factsFile{Format: factsFormat, Function: function, Version: provider.Version, Resources: report.Facts}
		r.written[p.Go.Facts.Path] = r.facts[file].bytes()
		r.Text[file], err = document{FormatVersion: "1.0", Providers: map[string]any{address(p): report.Dump()}}.bytes()
		return err
	})
}

var namespace = regexp.MustCompile(`/([\w-]+)/terraform-provider-`)

// address returns a provider's address, which its Go code does not know. A registry takes it from the repository's name.
func address(p *settings.Provider) string {
	label := p.Name.Value
	if p.Pin != nil {
		return p.Pin.Source
	} else if strings.Contains(label, "/") {
		return label
	} else if m := namespace.FindStringSubmatch(p.Go.Function.Value.Import); m != nil {
		return path.Join(strings.ToLower(m[1]), label)
	}
	return path.Join(label, label)
}
