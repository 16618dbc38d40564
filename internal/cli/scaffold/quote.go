package scaffold

import (
	"regexp"
	"strconv"
	"strings"
)

// The functions here spell a path, all of whose characters are printable, for each language that init writes it in.
// For such text, Go's quotes are also those of JSON and YAML.

var (
	filterSyntax = regexp.MustCompile(`[\\*?+\[]|^!`)
	globSyntax   = regexp.MustCompile(`[\\*?\[\]{},]`)
)

// directiveWord returns text as one word of a go:generate directive, which expands variables inside quotes too.
func directiveWord(text string) string {
	return strconv.Quote(strings.ReplaceAll(text, "$", "${DOLLAR}"))
}

// workflowValue returns text as a YAML string for a key of a workflow that may hold expressions.
func workflowValue(text string) string {
	return strconv.Quote(strings.ReplaceAll(text, "${{", "${{ '${{' }}"))
}

// workflowFilter returns a YAML string with the pattern of a workflow's paths filter that matches this path. A filter has
// no escape for ${{, so a wildcard stands for one of its braces.
func workflowFilter(name string) string {
	return strconv.Quote(strings.ReplaceAll(filterSyntax.ReplaceAllString(name, `\$0`), "${{", "$*{"))
}

// renovatePattern returns a JSON string with the Renovate pattern that matches only this path.
func renovatePattern(name string) string {
	return strconv.Quote("/^" + regexp.QuoteMeta(name) + "$/")
}

// globLiteral returns the part of a pattern in gen.hcl that matches only this text.
func globLiteral(text string) string { return globSyntax.ReplaceAllString(text, `\$0`) }
