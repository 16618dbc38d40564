package model

import (
	"slices"

	"github.com/klauspost/compress/s2"
)

// File is one file of the output.
type File struct {
	// Path is relative to the root of the Go module, with forward slashes.
	Path string
	// Content is nil once the file is packed, as those that the pipeline returns are.
	Content    []byte
	packed     []byte
	compressed bool
}

// Pack puts the content away, compressed if asked. A run holds all of its files until it can write them, and they may be hundreds
// of megabytes. Small outputs are packed too, so that code which forgets to call Bytes fails on any.
func (f *File) Pack(compress bool) {
	if f.packed, f.Content, f.compressed = f.Bytes(), nil, compress; compress {
		f.packed = slices.Clone(s2.Encode(nil, f.packed))
	}
}

// Bytes returns the content, packed or not.
func (f File) Bytes() []byte {
	switch {
	case f.compressed:
		content, _ := s2.Decode(nil, f.packed) // Pack wrote it
		return content
	case f.packed != nil:
		return f.packed
	}
	return f.Content
}
