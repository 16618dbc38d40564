package output_test

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestReplaceWritesAllOrNothing(t *testing.T) {
	t.Parallel()
	dir := fixture.Folder(t, fixture.Files{"old": "before", "folder/file": ""})
	replace := func(name string, failure error) string {
		return fmt.Sprint(output.Replace(t.Context(), filepath.Join(dir, name), func(w io.Writer) error {
			_, err := io.WriteString(w, "after")
			return errors.Join(err, failure)
		}))
	}
	fixture.Equal(t, "a failure", replace("old", errors.New("half way")), "half way")
	fixture.Contains(t, replace("folder", nil), "Name a plain file")
	fixture.Contains(t, replace("old/below", nil), "cannot be written")
	fixture.Equal(t, "the files after errors", fixture.Read(t, dir), fixture.Files{"old": "before", "folder/file": ""})
	fixture.Equal(t, "the errors", replace("old", nil)+replace("new/file", nil), "<nil><nil>")
	fixture.Equal(t, "the files", fixture.Read(t, dir), fixture.Files{"old": "after", "folder/file": "", "new/file": "after"})
}
