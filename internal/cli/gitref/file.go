package gitref

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrOutside is the error for a file that lies outside the repository, or that a link leads out of it to.
var ErrOutside = errors.New("it is outside the repository")

// File returns what a file, given by its absolute path, held at a ref of the repository that dir is in.
func File(ctx context.Context, dir, ref, abs string) ([]byte, error) {
	up, err := git(ctx, dir, "", "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	name, err := filepath.Rel(filepath.Join(dir, strings.TrimSpace(string(up))), abs)
	if err != nil || !filepath.IsLocal(name) {
		return nil, ErrOutside
	}
	out, err := git(ctx, dir, ref+":"+filepath.ToSlash(name)+"\n", "cat-file", "--follow-symlinks", "--batch=%(objecttype) %(objectsize)")
	line, rest, _ := bytes.Cut(out, []byte("\n"))
	sort, count, _ := strings.Cut(string(line), " ")
	switch size, _ := strconv.Atoi(count); {
	case err != nil:
		return nil, err
	case sort == "symlink":
		return nil, ErrOutside
	case sort != "blob" || size > len(rest):
		return nil, fs.ErrNotExist
	default:
		return rest[:size], nil
	}
}
