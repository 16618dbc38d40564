package scaffold

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"math/rand/v2"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/kindgen/kindgen/internal/shell"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/mattn/go-shellwords"
)

func TestAQuotedPathReadsBack(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	pieces := append(strings.Fields(`a b / . ' " \ $ ${{ } { , * ? [ ] ! + ( ; é`), " ")
	for range 1000 {
		name := "x"
		for range 1 + random.IntN(5) {
			name += pieces[random.IntN(len(pieces))]
		}
		words, err := shellwords.Parse(shell.Word(name))
		if err != nil || !slices.Equal(words, []string{name}) || strings.Contains(shell.Word(name), "${{") {
			t.Errorf("a shell reads %s as %q: %v", shell.Word(name), words, err)
		}

		directive, err := strconv.Unquote(directiveWord(name))
		fixture.Must(t, err)
		fixture.Equal(t, "what go generate reads", os.Expand(directive, func(variable string) string { return map[string]string{"DOLLAR": "$"}[variable] }), name)

		var pattern string
		fixture.Must(t, json.Unmarshal([]byte(renovatePattern(name)), &pattern))
		renovate, other := regexp.MustCompile(pattern[1:len(pattern)-1]), name[:len(name)-1]+"z"
		glob := func(text string) bool { return doublestar.MatchUnvalidated(globLiteral(name), text) }
		fixture.Equal(t, "what the patterns for "+name+" match", []bool{renovate.MatchString(name), renovate.MatchString(other), glob(name), glob(other)}, []bool{true, false, true, false})
	}
}
