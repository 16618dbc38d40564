package apidiff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/header"
)

// Breaking returns the breaking changes, which Compare puts first.
func Breaking(changes []Change) []Change {
	if i := slices.IndexFunc(changes, func(c Change) bool { return !c.Breaking }); i >= 0 {
		return changes[:i]
	}
	return changes
}

func summary(changes []Change) string {
	if len(changes) == 0 {
		return "No API changes."
	}
	breaking := len(Breaking(changes))
	return fmt.Sprintf("API changes: %d breaking, %d compatible.", breaking, len(changes)-breaking)
}

// oneLine keeps text from a schema on its line, and out of a terminal's control.
func oneLine(text string) string { return strings.Join(strings.Fields(header.Printable(text)), " ") }

// List returns the changes under their kinds, each with its hint.
func List(changes []Change) string {
	var b strings.Builder
	for i, c := range changes {
		if i == 0 || changes[i-1].Kind != c.Kind {
			fmt.Fprintf(&b, "%s\n", c.Kind)
		}
		fmt.Fprintf(&b, "  %-8s  %s\n", c.Sort, oneLine(strings.TrimPrefix(c.Path+": ", ": ")+c.Detail))
		if c.Hint != "" {
			fmt.Fprintf(&b, "            To keep the old API:\n            %s\n", strings.ReplaceAll(c.Hint, "\n", "\n            "))
		}
	}
	return b.String()
}

// Report is the changes since a ref, and the command that would promote the kinds which they break.
type Report struct {
	Changes []Change
	Promote string
}

const promoteAdvice = "To give these kinds a new version, and keep serving the one that they had, run:"

func (r Report) canPromote() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking && c.promotable })
}

// Text returns the report for a terminal.
func Text(r Report) string {
	var b strings.Builder
	changes := r.Changes
	breaking := Breaking(changes)
	if len(breaking) > 0 {
		b.WriteString("Breaking changes\n\n" + List(breaking) + "\n")
	}
	if r.canPromote() {
		b.WriteString(promoteAdvice + "\n  " + header.OneLine(r.Promote) + "\n\n")
	}
	if rest := changes[len(breaking):]; len(rest) > 0 {
		b.WriteString("Compatible changes\n\n" + List(rest) + "\n")
	}
	return b.String() + summary(changes) + "\n"
}

// JSON returns the report for programs. A hint ends the detail of its change.
func JSON(r Report) string {
	changes := append([]Change{}, r.Changes...)
	for i, c := range changes {
		if c.Hint != "" {
			changes[i].Detail += ". To keep the old API:\n" + c.Hint
		}
	}
	text, _ := json.MarshalIndent(struct { // strings and booleans always encode
		Changes []Change `json:"changes"`
	}{changes}, "", "  ")
	return string(text) + "\n"
}

// Three parts of this size and their headings fit the 65,536 characters of a comment on GitHub.
const maxPartBytes = 20_000

// Markdown returns the report for a pull request.
func Markdown(r Report) string {
	var b strings.Builder
	changes := r.Changes
	b.WriteString("### " + summary(changes) + "\n")
	breaking := Breaking(changes)
	if len(breaking) > 0 {
		b.WriteString("\n#### Breaking\n\n" + table(breaking))
	}
	if r.canPromote() {
		b.WriteString("\n" + promoteAdvice + "\n\n    go tool " + header.OneLine(r.Promote) + "\n    go generate ./...\n")
	}
	hints := ""
	for _, c := range breaking {
		if c.Hint != "" && len(hints)+len(c.Hint) < maxPartBytes {
			// Indented by four, the block is code whatever it holds.
			hints += "  " + strings.ReplaceAll(c.Hint, "\n", "\n  ") + "\n"
		}
	}
	if hints != "" {
		b.WriteString("\nThese hints in gen.hcl would keep the old API:\n\n" + hints)
	}
	if rest := changes[len(breaking):]; len(rest) > 0 {
		b.WriteString("\n<details><summary>Compatible</summary>\n\n" + table(rest) + "\n</details>\n")
	}
	return b.String()
}

func table(changes []Change) string {
	text := "| kind | path | change | detail |\n| --- | --- | --- | --- |\n"
	for i, c := range changes {
		row := fmt.Sprintf("| %s | %s | %s | %s |\n", code(c.Kind), code(c.Path), c.Sort, code(fmt.Sprintf("%.500s", c.Detail)))
		if len(text)+len(row) > maxPartBytes {
			return text + fmt.Sprintf("\n%d more are not shown; `kindgen diff` lists them all.\n", len(changes)-i)
		}
		text += row
	}
	return text
}

// code returns a code span for a table cell. Only there is text safe from links, HTML and @mentions.
func code(text string) string {
	if text = strings.ReplaceAll(oneLine(text), "|", `\|`); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
