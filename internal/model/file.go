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
	Content []byte
	packed  []byte
}

// Pack compresses the content. A run holds all of its files until it can write them, and they may be hundreds of megabytes.
func (f *File) Pack() {
	if f.packed == nil {
		f.packed, f.Content = slices.Clone(s2.Encode(nil, f.Content)), nil
	}
}

// Bytes returns the content, packed or not.
func (f File) Bytes() []byte {
	if f.packed == nil {
		return f.Content
	}
	content, _ := s2.Decode(nil, f.packed) // Pack wrote it
	return content
}
