// Package templates holds the text/template files that lay out kindgen's own part of the generated Go code.
package templates

import "embed"

// FS holds the templates. Their names, and the data that they take, may change in any release.
//
//go:embed *.tmpl
var FS embed.FS
