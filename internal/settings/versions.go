package settings

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// VersionsFolder returns the folder that holds the saved versions of the config at a path.
func VersionsFolder(config string) string { return strings.TrimSuffix(config, ".hcl") + ".versions" }

// SavedVersion is an older version of a kind, as it was saved: the hints that it had, and a file with the rest.
type SavedVersion struct {
	Resources []*Resource
	Naming    model.Naming
	// Name is that file's path for messages, and Abs where it is. Text is set if it is yet to be written.
	Name, Abs string
	Text      []byte
}

var notInFileName = regexp.MustCompile(`[^a-z0-9_-]`)

// SavedName returns the name, less its extension, of the files that hold a version of a resource. A name that a file system
// might refuse, or take for another, is made distinct by a digest.
func SavedName(resource, version string) string {
	const most = 150
	name, isData := strings.CutPrefix(resource, "data.")
	if plain := notInFileName.ReplaceAllString(strings.ToLower(name), "_"); plain != name || len(name) > most || !strings.Contains(name, "_") {
		name = fmt.Sprintf("%s-%.4x", plain[:min(len(plain), most)], sha256.Sum256([]byte(resource)))
	}
	if isData {
		name = "data." + name
	}
	return name + "." + version
}

// ScopedName is SavedName for a version that only the kind of one scope has. With no scope it is the same.
func ScopedName(resource, version string, scope model.Scope) string {
	return strings.TrimSuffix(SavedName(resource, version)+"."+strings.ToLower(string(scope)), ".")
}

// FindSaved returns the name in Saved of a version that a resource had in a scope. If there is none, that is its SavedName.
func (s *Settings) FindSaved(resource, version string, scope model.Scope) string {
	if name := ScopedName(resource, version, scope); s.Saved[name] != nil {
		return name
	}
	return SavedName(resource, version)
}

// Conversion says where an API server finds the conversion webhook: at a URL, or else behind a Service.
type Conversion struct {
	URL, Namespace, Service string
	// Port is zero for the default.
	Port int
	// Written says that gen.hcl has the block.
	Written bool
}
