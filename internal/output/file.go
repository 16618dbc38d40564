package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/kindgen/kindgen/internal/interrupt"
)

// Replace makes a file anywhere, and the folders above it, from what write writes. It finds out first whether it can. After
// an error the file is as it was.
func Replace(ctx context.Context, name string, write func(io.Writer) error) error {
	info, err := os.Lstat(name)
	if err == nil && !info.Mode().IsRegular() || os.IsPathSeparator(name[len(name)-1]) {
		return fmt.Errorf("the output %s is a folder, a link or a device. Name a plain file", name)
	}
	failed := func(err error) error { return fmt.Errorf("the output %s cannot be written: %w", name, cause(err)) }
	defer interrupt.Hold()()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return failed(err)
	}
	// Unlike with os.CreateTemp, the file gets the usual mode.
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(name), ".kindgen-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return failed(err)
	}
	defer func() { _, _ = temp.Close(), os.Remove(temp.Name()) }() // after the rename there is nothing to do
	defer context.AfterFunc(ctx, func() { temp.Close() })()
	if err := errors.Join(write(temp), ctx.Err()); err != nil {
		return err
	}
	if info != nil {
		_ = temp.Chmod(info.Mode()) // some file systems have no modes
	}
	if err = temp.Close(); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return failed(err)
	}
	return nil
}
