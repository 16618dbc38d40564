package known

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

var defaultMarker = regexp.MustCompile(`(?m)^\+default=(".+")$`)

func TestFactsAreThoseOfTheSource(t *testing.T) {
	t.Parallel()
	members, packages := map[string]*member{}, map[string]bool{}
	for _, s := range theCatalog().structs {
		packages[s.Import] = true
		for _, m := range s.members {
			members[m.id] = m
		}
	}
	defaults, required := map[string]string{}, []string{}
	for pkg := range packages {
		dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", pkg).Output()
		fixture.Must(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(dir)), "types.go"), nil, parser.ParseComments)
		fixture.Must(t, err)
		for id, comment := range comments(file) {
			if m := members[id]; m == nil || !m.omitted || m.goType.Kind() == reflect.Pointer {
				continue
			}
			if match := defaultMarker.FindStringSubmatch(comment); match != nil {
				defaults[id] = match[1]
			}
			if strings.Contains(comment, "\n+required\n") {
				required = append(required, id)
			}
		}
	}
	slices.Sort(required)
	fixture.Equal(t, "the defaults", fmt.Sprint(ownDefaults), fmt.Sprint(defaults))
	fixture.Equal(t, "the members that are never empty", neverEmpty, required)
	for _, id := range later {
		if m := members[id]; m == nil || !m.omitted {
			t.Errorf("%s is no member that an older CRD could lack", id)
		}
	}
}

// comments returns those of the members of a file's structs, by member.id.
func comments(file *ast.File) map[string]string {
	all, name := map[string]string{}, ""
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			name = spec.Name.Name
		} else if f, ok := node.(*ast.Field); ok && f.Tag != nil {
			json, _, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ",")
			all[name+"."+json] = f.Doc.Text()
		}
	}
	return all
}
