// Package shell spells text for a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./=@-]+$`)

// Word returns text as one word. It never holds ${{, which GitHub would take for an expression in a workflow.
func Word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.NewReplacer("'", `'\''`, "${{", "$''{{").Replace(text) + "'"
}
