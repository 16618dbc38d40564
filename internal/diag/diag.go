// Package diag builds the diagnostics that every stage reports.
package diag

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// List gathers diagnostics. One that is made again, as for each version of a CRD, counts once.
type List struct {
	All hcl.Diagnostics
	// About is a resource of the group that those added from now on are about, if they are about only one.
	About string
	seen  map[message]*hcl.Diagnostic
	// errorsTo is set in a list that only passes its errors on.
	errorsTo *List
}

// OnlyErrors returns a list that drops warnings, and adds errors to this one.
func (l *List) OnlyErrors() *List { return &List{errorsTo: l} }

type message struct {
	at     hcl.Range
	detail string
}

// Errorf adds an error. at is nil when no line of gen.hcl is the cause.
func (l *List) Errorf(at *hcl.Range, summary, format string, args ...any) {
	l.add(hcl.DiagError, at, summary, fmt.Sprintf(format, args...), note{about: l.About})
}

// Warnf adds a warning. at is nil when no line of gen.hcl is the cause.
func (l *List) Warnf(at *hcl.Range, summary, format string, args ...any) {
	l.add(hcl.DiagWarning, at, summary, fmt.Sprintf(format, args...), note{about: l.About})
}

// Add adds diagnostics from elsewhere.
func (l *List) Add(diags hcl.Diagnostics) { l.All = append(l.All, diags...) }

// Merge adds those of another list, as if they had been made in this one.
func (l *List) Merge(other *List) {
	for _, d := range other.All {
		l.add(d.Severity, d.Subject, d.Summary, d.Detail, noteOf(d))
	}
}

// note is the Extra of a diagnostic.
type note struct {
	about string
	// stale is for an error that says only that a file is not what generate would make it, and passing for a warning about a
	// change, which the next run will not give.
	stale, passing bool
}

func noteOf(d *hcl.Diagnostic) note {
	n, _ := d.Extra.(note)
	return n
}

// About returns what List.About was when a diagnostic was made, or nothing if it was made for several.
func About(d *hcl.Diagnostic) string { return noteOf(d).about }

func (l *List) add(severity hcl.DiagnosticSeverity, at *hcl.Range, summary, detail string, n note) {
	if l.errorsTo != nil {
		if severity == hcl.DiagError {
			l.errorsTo.add(severity, at, summary, detail, n)
		}
		return
	}
	m := message{detail: detail}
	if at != nil {
		m.at = *at
	}
	if first := l.seen[m]; first != nil {
		if n.about != About(first) {
			first.Extra = note{stale: n.stale, passing: n.passing}
		}
		return
	}
	if l.seen == nil {
		l.seen = map[message]*hcl.Diagnostic{}
	}
	l.seen[m] = &hcl.Diagnostic{Severity: severity, Subject: at, Summary: summary, Detail: detail, Extra: n}
	l.All = append(l.All, l.seen[m])
}

// DidYouMean returns a sentence, after a space, that names the candidate nearest to name, or nothing if none is near.
func DidYouMean(name string, candidates iter.Seq[string]) string {
	best, bestDistance := "", max(2, len(name)/3)+1
	for c := range candidates {
		if max(len(c)-len(name), len(name)-len(c)) > bestDistance {
			continue
		}
		if d := levenshtein.Distance(name, c, nil); d < bestDistance || d == bestDistance && c < best {
			best, bestDistance = c, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
}

// ResourceBlock returns a resource block with one line in it, for a user to paste.
func ResourceBlock(resource, line string) string {
	return fmt.Sprintf("  resource %s {\n    %s\n  }", Quote(resource), line)
}

// FieldBlock returns a resource block with one hint for a field, for a user to paste.
func FieldBlock(resource, label, hint string) string {
	return ResourceBlock(resource, fmt.Sprintf("field %s { %s }", Quote(label), hint))
}

// Quote returns text as gen.hcl spells it.
func Quote(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

// QuoteList spells a list of strings as gen.hcl does.
func QuoteList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Stalef adds an error that is a finding for check, and a failure for the other commands.
func (l *List) Stalef(at *hcl.Range, summary, format string, args ...any) {
	l.add(hcl.DiagError, at, summary, fmt.Sprintf(format, args...), note{stale: true})
}

// WarnOncef adds a warning about what this run changes.
func (l *List) WarnOncef(at *hcl.Range, summary, format string, args ...any) {
	l.add(hcl.DiagWarning, at, summary, fmt.Sprintf(format, args...), note{about: l.About, passing: true})
}

// Lasting returns the diagnostics that did not come from WarnOncef.
func Lasting(diags hcl.Diagnostics) hcl.Diagnostics {
	return slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool { return noteOf(d).passing })
}

// OnlyStale reports whether every error came from Stalef.
func OnlyStale(diags hcl.Diagnostics) bool {
	return !slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError && !noteOf(d).stale })
}

// When returns a problem if a condition holds, and else nothing, as the checks that say what is wrong with a value do.
func When(holds bool, problem string) string {
	if holds {
		return problem
	}
	return ""
}
