package runtime_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/runtime"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestEveryFileOfTheRuntimeIsCopiedOnce(t *testing.T) {
	t.Parallel()
	list := func(files fs.FS) []string {
		names, err := fs.Glob(files, "[tv]*/*.go")
		fixture.Must(t, err)
		return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	}
	// A template writes the user's versions.go.
	copied := slices.Concat(list(runtime.Conversion), list(runtime.Reconciling), list(runtime.Versioning), []string{"terraform/versions.go"})
	fixture.Equal(t, "the files", slices.Sorted(slices.Values(copied)), list(os.DirFS(".")))
}
