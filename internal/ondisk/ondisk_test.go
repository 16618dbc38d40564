package ondisk_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kindgen/kindgen/internal/ondisk"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func openRoot(t *testing.T, files fixture.Files) *os.Root {
	t.Helper()
	root, err := os.OpenRoot(fixture.Folder(t, files))
	fixture.Must(t, err)
	t.Cleanup(func() { root.Close() })
	return root
}

func TestMatch(t *testing.T) {
	t.Parallel()
	outside := fixture.Folder(t, fixture.Files{"file": "wanted"})
	root := openRoot(t, fixture.Files{
		"top": "wanted", "a/same": "wanted", "a/other": "other", "a/folder/file": "wanted", "a/link": "-> ../top", "b": "-> a",
		"a/broken": "-> nowhere", "a/out": "-> " + filepath.Join(outside, "file"),
	})
	paths := strings.Fields("top a/same a/other a/folder a/link b/same a/broken a/out a/missing missing/file top/file")
	var matched []string
	for i, same := range ondisk.Match(root, paths, func(_ int, content []byte) bool { return string(content) == "wanted" }) {
		if same {
			matched = append(matched, paths[i])
		}
	}
	fixture.Equal(t, "the matches", matched, strings.Fields("top a/same a/link b/same"))
}

func TestEachFolderGivesEveryPathOnceWithItsFolder(t *testing.T) {
	t.Parallel()
	root := openRoot(t, fixture.Files{"a/name": "a", "b/name": "b"})
	var paths, want []string
	for i := range 1500 {
		dir := []string{"a", "b", "missing"}[i%3]
		paths, want = append(paths, fmt.Sprintf("%s/%d", dir, i)), append(want, dir)
	}
	got := make([]string, len(paths))
	fixture.Must(t, ondisk.EachFolder(root, paths, func(folder *os.Root, indexes []int, err error) error {
		name := []byte("missing")
		if !errors.Is(err, fs.ErrNotExist) {
			if name, err = folder.ReadFile("name"); err != nil {
				return err
			}
		}
		for _, i := range indexes {
			got[i] += string(name)
		}
		return nil
	}))
	fixture.Equal(t, "the folders", got, want)
}

func TestResolve(t *testing.T) {
	t.Parallel()
	tree := ondisk.NewTree(fixture.Folder(t, fixture.Files{
		"real/deep/file": "", "link": "-> real/deep", "chain": "-> link", "real/up": "-> ..", "sibling": "-> link/../deep/file",
		"broken": "-> nowhere", "loop": "-> loop", "absolute": "-> " + t.TempDir(), "real/out": "-> ../..",
	}))
	for name, want := range map[string]string{
		"real/deep/file": "real/deep/file", "new/file": "new/file", "link": "real/deep", "chain/new/file": "real/deep/new/file",
		"real/up/real/up/link/file": "real/deep/file", "sibling": "real/deep/file",
		"broken/file": "broken is a link to nothing", "loop": "loop is a link in a loop",
		"absolute/file": "absolute is a link with an absolute path", "real/out": "real/out is a link to a place outside the module",
	} {
		got, err := tree.Resolve(name)
		if refusal, ok := errors.AsType[*ondisk.LinkError](err); ok {
			got, _, _ = strings.Cut(refusal.Error(), " (")
		}
		fixture.Equal(t, name, got, want)
	}
	if tree.Entry("real/deep/file").Name() != "file" || tree.Entry("real/deep/missing") != nil {
		t.Error("Entry does not tell what is there from what is not")
	}
}

func TestAFingerprintIsTrustedOnlyOnceItsTickIsOver(t *testing.T) {
	t.Parallel()
	second := time.Unix(1_800_000_000, 0)
	for _, c := range []struct {
		changed, later time.Duration
		want           bool
	}{{1234, time.Millisecond, false}, {1234, time.Second, true}, {0, 2 * time.Second, false}, {0, 4 * time.Second, true}, {time.Hour + 1, time.Second, false}} {
		fingerprint := ondisk.Fingerprint{Changed: second.Add(c.changed).UnixNano()}
		fixture.Equal(t, fmt.Sprint("the trust in a change at ", c.changed, " after ", c.later), fingerprint.ChangedBefore(second.Add(c.later)), c.want)
	}
	fixture.Equal(t, "the trust in no fingerprint", ondisk.Fingerprint{}.ChangedBefore(second), false)
}
