package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// AppendToConfig adds text to the end of the config, and leaves every byte that is there. After an error the file is as it was.
func AppendToConfig(ctx context.Context, s *settings.Settings, text []byte) error {
	return rewriteConfig(ctx, s, func(old []byte) []byte { return append(bytes.Clone(old), textfile.Like(old, text)...) })
}

// ReplaceConfig gives the config another text, in the encoding that it has. Before that it writes the files that the text
// needs, which are by their absolute paths. After an error all is as it was.
func ReplaceConfig(ctx context.Context, s *settings.Settings, text []byte, files map[string][]byte) (err error) {
	defer interrupt.Hold()()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, noFolder := os.Lstat(filepath.Dir(name))
		old, noFile := os.ReadFile(name)
		defer func() {
			// An undo that fails leaves a file which the config does not use.
			if err != nil && noFile == nil {
				_ = replaceWith(context.WithoutCancel(ctx), name, old)
			} else if err != nil && errors.Is(noFile, fs.ErrNotExist) {
				_ = os.Remove(name)
			}
			if err != nil && noFolder != nil {
				_ = os.Remove(filepath.Dir(name))
			}
		}()
		if err := replaceWith(ctx, name, files[name]); err != nil {
			return err
		}
	}
	return rewriteConfig(ctx, s, func(old []byte) []byte { return slices.Concat(textfile.ByteOrderMark(old), textfile.Like(old, text)) })
}

func rewriteConfig(ctx context.Context, s *settings.Settings, rewrite func(old []byte) []byte) error {
	name, err := filepath.EvalSymlinks(s.Module.Abs(s.Path))
	if err != nil {
		return err
	}
	old, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if textfile.IsGzipped(old) {
		return fmt.Errorf("%s is gzipped. Unpack it", s.Path)
	}
	whole := rewrite(old)
	if len(whole) > settings.MaxConfigMiB<<20 {
		return fmt.Errorf("%s would have more than %d MiB, which is the limit. Select fewer resources", s.Path, settings.MaxConfigMiB)
	}
	return replaceWith(ctx, name, whole)
}

func replaceWith(ctx context.Context, name string, content []byte) error {
	return Replace(ctx, name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
