package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/model"
)

// hintKey is a key of a resource block or, if it has the label of a field, of a field block.
type hintKey struct{ field, key string }

// hint is a value as gen.hcl spells it, and a comment for its line.
type hint struct{ value, comment string }

// line is a hint, and the versions that it is written for.
type line struct {
	hintKey
	hint
	versions []*version
}

// block is a resource block. It has a scope if it is only for that one.
type block struct {
	label string
	scope model.Scope
	lines []line
}

// text is a file of hints that knows what each of its lines is for.
type text struct {
	lines []string
	// hints is by line number.
	hints map[int]line
	// schema is set for an older version.
	schema []byte
}

func (t *text) printf(format string, args ...any) {
	t.lines = append(t.lines, strings.Split(fmt.Sprintf(format, args...), "\n")...)
}

func (t *text) bytes() []byte { return hclwrite.Format([]byte(strings.Join(t.lines, "\n") + "\n")) }

// hint writes a line that holds a hint.
func (t *text) hint(l line, before, after string) {
	t.printf("%s%s = %s%s%s", before, l.key, l.value, after, diag.When(l.comment != "", " # "+header.OneLine(l.comment)))
	if t.hints == nil {
		t.hints = map[int]line{}
	}
	t.hints[len(t.lines)] = l
}

// keyOrder is the order of the keys in a block.
var keyOrder = strings.Fields(`in_scope scope group trim_prefix kind go_name plural short_names categories api_version older_versions storage_version
	one_item_blocks external_name name type sensitive settable omit required default list_keys late_init reference ref_name selector_name`)

func (t *text) block(b *block) {
	lines := slices.Clone(b.lines)
	if len(lines) == 0 {
		return
	} else if b.scope != "" {
		lines = append(lines, line{hintKey: hintKey{key: "in_scope"}, hint: hint{value: diag.Quote(string(b.scope))}})
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(strings.Compare(a.field, b.field), slices.Index(keyOrder, a.key)-slices.Index(keyOrder, b.key))
	})
	opening := "resource " + diag.Quote(b.label) + " {"
	if t.printf(""); len(lines) == 1 && lines[0].field == "" {
		t.hint(lines[0], opening+" ", " }")
		return
	}
	t.printf("%s", opening)
	for i, l := range lines {
		first, last := i == 0 || lines[i-1].field != l.field, i == len(lines)-1 || lines[i+1].field != l.field
		field := "field " + diag.Quote(l.field) + " {"
		switch {
		case l.field == "":
			t.hint(l, "", "")
		case first && last:
			t.hint(l, field+" ", " }")
		default:
			if first {
				t.printf("%s", field)
			}
			if t.hint(l, "", ""); last {
				t.printf("}")
			}
		}
	}
	t.printf("}")
}

// refuse takes back the hint on a line, and reports whether there was one to take back. The text may be nil.
func (t *text) refuse(number int, why string) (refused bool) {
	if t == nil {
		return false
	}
	l := t.hints[number]
	for _, v := range l.versions {
		// With no external_name, a kind would be reconciled by its id.
		if _, has := v.hints[l.hintKey]; has && l.hintKey == externalName && l.value != inGo {
			v.hints[externalName], v.refused[externalName], refused = hint{value: inGo}, why, true
		} else if has && l.hintKey != externalName {
			delete(v.hints, l.hintKey)
			v.refused[l.hintKey], refused = why, true
		}
	}
	return refused
}
