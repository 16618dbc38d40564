package cli_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// withoutFolder lists the summaries of which no files alone give every message. For each it names the test that gives
// the others, and says why a folder cannot.
var withoutFolder = map[string]struct{ test, why string }{
	"Cannot dump the schema":          {"TestPinWithNoProgram", "it depends on the programs on the PATH"},
	"Cannot fetch the docs":           {"TestDocsFollowThePin", "the message may be in git's words"},
	"Cannot fetch the CRDs":           {"TestCRDsFollowTheTag", "the message may be in git's words"},
	"Cannot save the CRDs":            {"TestCRDsTooLargeToSave", "the CRDs must be 64 MiB long"},
	"No docs":                         {"TestARepositoryWithNoDocs", "it needs a git repository"},
	"Cannot write the config":         {"TestSuggestWritesNothingThatCannotBeRead", "the config must be gzipped or 4 MiB long"},
	"Cannot find the config's folder": {"TestWorkingDirectoryThatIsGone", "the working directory must be gone"},
	"Cannot read the module":          {"TestModuleThatIsGone", "the module must go away during the run"},
	"Cannot read the base":            {"TestDiffFindsTheBase", "the message for a bad ref is in git's words"},
	"Internal error":                  {"TestPanicIsAnInternalError", "kindgen must panic"},
	"Interrupted":                     {"TestInterruptedRunChangesNothing", "the context must end"},
	"Stopped":                         {"TestGenerateStopsWithItsContext", "the context must end"},
	"Large group":                     {"TestLargeGroupWarns", "the schema must have 25,000 fields"},
	"No config":                       {"TestGenerateNeedsALoadedConfig", "only a caller of the Go API can pass none"},
	"Unsupported code-generator":      {"TestUnsupportedCodeGenerator", "kindgen must be built with another"},
}

// diagnostic is a place in the source that reports one. In its texts, %s stands for whatever is not a literal.
type diagnostic struct{ place, summary, format string }

var verb = regexp.MustCompile(`%[-+#.\d\[\]]*[a-z]`)

// in reports whether a golden stderr shows the diagnostic.
func (d diagnostic) in(stderr string) bool {
	pattern := func(format, anything string) string {
		pieces := verb.Split(format, -1)
		for i := range pieces {
			pieces[i] = regexp.QuoteMeta(pieces[i])
		}
		return strings.Join(pieces, anything)
	}
	whole := regexp.MustCompile("^" + pattern(d.summary, ".+") + "\n(?s:.*)" + pattern(d.format, "(?s:.*)"))
	return slices.ContainsFunc(severity.Split(stderr, -1), whole.MatchString)
}

var (
	severity   = regexp.MustCompile(`(?m)^(Error|Warning): `)
	nonLetters = regexp.MustCompile(`[^a-z0-9]+`)
)

// folder returns the name of the folder for a summary: no-such-field, or invalid-x for "Invalid "+key.
func (d diagnostic) folder() string {
	return nonLetters.ReplaceAllString(strings.ToLower(strings.NewReplacer("'", "", "%s", "x").Replace(d.summary)), "-")
}

// literal returns the text of a sum of strings.
func literal(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value) // a literal that parsed is well quoted
		return text
	case *ast.BinaryExpr:
		return literal(e.X) + literal(e.Y)
	default:
		return "%s"
	}
}

// reportedAt returns the summary and the format of the diagnostic that a node makes, if it makes one.
func reportedAt(node ast.Node) (summary, format string) {
	switch node := node.(type) {
	case *ast.CallExpr:
		switch name := types.ExprString(node.Fun); {
		case name == "fmt.Errorf":
		case slices.Contains([]string{".Errorf", ".Warnf", ".WarnOncef", ".Stalef"}, path.Ext(name)) && len(node.Args) >= 3:
			return literal(node.Args[1]), literal(node.Args[2])
		case path.Ext(name) == ".fail" && len(node.Args) >= 2:
			return literal(node.Args[0]), literal(node.Args[1])
		}
	case *ast.KeyValueExpr:
		if types.ExprString(node.Key) == "Summary" {
			return literal(node.Value), ""
		}
	}
	return "", ""
}

var testName = regexp.MustCompile(`(?m)^func (Test\w+)\(`)

// scanSource returns every diagnostic in kindgen's source, and the names of its tests.
func scanSource(t *testing.T) (all []diagnostic, tests []string) {
	for _, dir := range []string{"config", "generator", "internal"} {
		source := Project{T: t, Dir: path.Join("../..", dir)}
		for _, name := range files(source) {
			switch {
			case path.Ext(name) != ".go" || strings.Contains(name, "testdata/") || strings.HasPrefix(name, "testkit/"):
			case strings.HasSuffix(name, "_test.go"):
				for _, m := range testName.FindAllStringSubmatch(source.Read(name), -1) {
					tests = append(tests, m[1])
				}
			default:
				positions := token.NewFileSet()
				file, err := parser.ParseFile(positions, path.Join(dir, name), source.Read(name), parser.SkipObjectResolution)
				Must(t, err)
				for node := range ast.Preorder(file) {
					// A summary that is all a variable is one that a caller gave.
					if summary, format := reportedAt(node); summary != "" && summary != "%s" {
						all = append(all, diagnostic{positions.Position(node.Pos()).String(), summary, format})
					}
				}
			}
		}
	}
	return all, tests
}

// Each message must be in a folder of testdata/diagnostics that is named after its summary, perhaps with -VARIANT.
func TestEveryDiagnosticHasAGoldenFolder(t *testing.T) {
	t.Parallel()
	if *update {
		t.Skip("the golden files are being rewritten")
	}
	all, tests := scanSource(t)
	summaries, excused := map[string]bool{}, map[string]int{}
	for _, d := range all {
		summaries[d.summary] = true
		shown := slices.ContainsFunc(goldenCases(t, "diagnostics/"+d.folder()+"*"), func(dir string) bool {
			return d.in(Project{T: t, Dir: dir}.Read("stderr.golden"))
		})
		if _, listed := withoutFolder[d.summary]; !shown && listed {
			excused[d.summary]++
		} else if !shown {
			t.Errorf("%s: no folder testdata/diagnostics/%s* shows %q: %s", d.place, d.folder(), d.summary, d.format)
		}
	}
	for summary, excuse := range withoutFolder {
		if excused[summary] == 0 {
			t.Errorf("%q is listed because %s, but no message with that summary lacks a folder", summary, excuse.why)
		}
		if !slices.Contains(tests, excuse.test) {
			t.Errorf("there is no %s for %q", excuse.test, summary)
		}
	}
	t.Logf("%d messages with %d summaries; without a folder: %v", len(all), len(summaries), excused)
}
