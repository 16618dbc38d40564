package xpkg

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// file is an entry of a layer. It belongs to root.
type file struct {
	// path is absolute.
	path string
	mode int64
	// It is a folder, or else has the content of the file from on this machine, or else has text.
	folder bool
	from   string
	text   []byte
}

// isFile says why a name is not that of a plain file. The error completes a sentence that starts with the name.
func isFile(name string) error {
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("does not exist")
	case err != nil:
		return fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return errors.New("is not a plain file")
	}
	return nil
}

// withFolders adds to some files the folders above them that the base lacks, and sorts them. A folder that it has would
// lose its owner and its mode.
func (b *base) withFolders(files []file) []file {
	all := slices.Clone(files)
	for _, f := range files {
		for dir := path.Dir(f.path); dir != "/" && !b.entries[dir].folder; dir = path.Dir(dir) {
			all = append(all, file{path: dir, mode: 0o755, folder: true})
		}
	}
	slices.SortStableFunc(all, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(all, func(a, b file) bool { return a.path == b.path })
}

// newLayer compresses files into the folder temp, which must stay for as long as the layer is used.
func newLayer(ctx context.Context, files []file, temp string) (v1.Layer, error) {
	out, err := os.CreateTemp(temp, "layer-")
	if err != nil {
		return nil, err
	}
	defer out.Close()
	defer context.AfterFunc(ctx, func() { out.Close() })()
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := f.addTo(archive); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(archive.Close(), compressed.Close(), out.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromFile(out.Name())
}

func (f file) addTo(archive *tar.Writer) error {
	header := &tar.Header{Typeflag: tar.TypeReg, Name: f.path[1:], Mode: f.mode, Size: int64(len(f.text)), ModTime: time.Unix(0, 0)}
	var content io.Reader = bytes.NewReader(f.text)
	if f.folder {
		header.Typeflag, header.Name = tar.TypeDir, header.Name+"/"
	} else if f.from != "" {
		opened, err := os.Open(f.from)
		if err != nil {
			return err
		}
		defer opened.Close()
		info, err := opened.Stat()
		if err != nil {
			return err
		}
		content, header.Size = opened, info.Size()
	}
	err := archive.WriteHeader(header)
	if err == nil {
		_, err = io.Copy(archive, content)
	}
	return err
}
