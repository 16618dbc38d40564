package output

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// AppendToConfig adds text to the end of the config, and leaves every byte that is there. After an error the file is as it was.
func AppendToConfig(ctx context.Context, s *settings.Settings, text []byte) error {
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
	whole := append(bytes.Clone(old), textfile.Like(old, text)...)
	if len(whole) > settings.MaxConfigMiB<<20 {
		return fmt.Errorf("%s would have more than %d MiB, which is the limit. Select fewer resources", s.Path, settings.MaxConfigMiB)
	}
	return Replace(ctx, name, func(w io.Writer) error {
		_, err := w.Write(whole)
		return err
	})
}
