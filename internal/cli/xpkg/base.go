package xpkg

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// These limit a base image, once it is unpacked. A library is read whole.
const maxBaseGiB, maxBaseEntries, maxLibraryMiB = 4, 1_000_000, 512

// base is the image that a package is built on, which may be empty.
type base struct {
	// name is its tarball, as the user wrote it.
	name, architecture string
	config             v1.ConfigFile
	layers             []v1.Layer
	// entries holds its files and folders, by their absolute paths.
	entries map[string]entry
	// loaderCache is /etc/ld.so.cache, and muslPath is /etc/ld-musl-ARCH.path.
	loaderCache, muslPath []byte
}

type entry struct {
	folder bool
	// link is where a link leads. A hard link has an absolute path.
	link string
	// library is set for a shared library, or a loader.
	library *executable
}

func readBase(ctx context.Context, name, architecture string) (*base, error) {
	b := &base{name: name, architecture: architecture, entries: map[string]entry{}}
	if name == "" {
		return b, nil
	}
	if err := b.read(ctx); err != nil {
		return nil, fmt.Errorf("the base %s %w", name, err)
	}
	return b, nil
}

// read reads the tarball. An error completes a sentence that starts with its name.
func (b *base) read(ctx context.Context) error {
	if err := isFile(b.name); err != nil {
		return err
	}
	unreadable := func(err error) error {
		return fmt.Errorf("is not an image as docker save or crane pull writes it, without gzip: %w", err)
	}
	switch images, err := tarball.LoadManifest(func() (io.ReadCloser, error) { return os.Open(b.name) }); {
	case err != nil:
		return unreadable(err)
	case len(images) != 1:
		return fmt.Errorf("holds %d images. Save only one", len(images))
	}
	image, err := tarball.ImageFromPath(b.name, nil)
	if err != nil {
		return unreadable(err)
	}
	config, err := image.ConfigFile()
	if err != nil {
		return unreadable(err)
	}
	if b.config = *config; config.OS != "linux" || config.Architecture != b.architecture {
		return fmt.Errorf("is for %s/%s, and the package for linux/%s. Save the image of that platform, or change --platform", config.OS, config.Architecture, b.architecture)
	}
	if b.layers, err = image.Layers(); err != nil {
		return unreadable(err)
	}
	files := mutate.Extract(image)
	defer func() { _ = files.Close() }() // it is a pipe
	defer context.AfterFunc(ctx, func() { _ = files.Close() })()
	archive := tar.NewReader(files)
	for size := int64(0); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// A layer that cannot be read ends the archive as usual, and the error comes after that.
			if _, err = io.Copy(io.Discard, files); err == nil {
				return nil
			}
		}
		if err != nil {
			return unreadable(err)
		}
		if size += min(header.Size, maxBaseGiB<<30+1); size > maxBaseGiB<<30 || len(b.entries) > maxBaseEntries {
			return fmt.Errorf("has over %d GiB or %d files, which is more than kindgen reads", maxBaseGiB, maxBaseEntries)
		}
		if err := b.add(header, archive); err != nil {
			return unreadable(err)
		}
	}
}

func (b *base) add(header *tar.Header, content io.Reader) (err error) {
	name, e := path.Join("/", header.Name), entry{folder: header.Typeflag == tar.TypeDir, link: header.Linkname}
	switch {
	case header.Typeflag == tar.TypeLink:
		e.link = path.Join("/", e.link)
	case header.Typeflag != tar.TypeReg || header.Size > maxLibraryMiB<<20:
	case name == "/etc/ld.so.cache":
		b.loaderCache, err = io.ReadAll(content)
	case strings.HasPrefix(name, "/etc/ld-musl-"):
		b.muslPath, err = io.ReadAll(content)
	case strings.Contains(path.Base(name), ".so"):
		var text []byte
		text, err = io.ReadAll(content)
		// Other files have such names too.
		if library, err := readExecutable(bytes.NewReader(text)); err == nil {
			e.library = library
		}
	}
	b.entries[name] = e
	return err
}

// resolve returns an absolute path with the base's links followed. Its end need not exist.
func (b *base) resolve(name string) string {
	const maxLinks = 40 // as in Linux
	resolved, rest := "/", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if link := b.entries[next].link; link == "" || links == maxLinks {
			resolved = next
		} else if links, rest = links+1, append(strings.Split(link, "/"), rest...); path.IsAbs(link) {
			resolved = "/"
		}
	}
	return resolved
}

func (b *base) hasFile(name string) bool {
	e, exists := b.entries[b.resolve(name)]
	return exists && !e.folder && e.link == ""
}
