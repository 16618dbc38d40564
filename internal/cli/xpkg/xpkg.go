// Package xpkg builds a Crossplane package: an image that runs the provider, with the CRDs in its top layer.
package xpkg

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/kindgen/kindgen/internal/interrupt"
)

// The provider looks for its plugins in the folder "plugins" beside itself.
const (
	providerPath = "/provider/provider"
	pluginsPath  = "/provider/plugins"
	licensesPath = "/provider/licenses"
)

// maxManifestsMiB is as much of package.yaml as Crossplane reads.
const maxManifestsMiB = 200

// Request says what goes into a package.
type Request struct {
	// ModuleDir is the folder with go.mod, and Command the provider's folder in it.
	ModuleDir, Command string
	// Architecture is one of Architectures.
	Architecture string
	// Base is the tarball of an image to build on, or empty.
	Base string
	// Manifests is the package's metadata and its CRDs, as YAML documents.
	Manifests []byte
	Plugins   []Plugin
	// Log is told of each step that takes time, and of what the user should check.
	Log io.Writer
}

// Write writes a package as a tarball, and returns the digest that it will have in a registry. An error is a sentence
// without its full stop, which another program's output may follow.
func Write(ctx context.Context, w io.Writer, r Request) (digest string, err error) {
	if len(r.Manifests) > maxManifestsMiB<<20 {
		return "", fmt.Errorf("the CRDs have %d MiB, and Crossplane reads only the first %d. Select fewer resources, or lower max_crd_bytes", len(r.Manifests)>>20, maxManifestsMiB)
	}
	b, err := readBase(ctx, r.Base, r.Architecture)
	if err != nil {
		return "", err
	}
	defer interrupt.Hold()()
	temp, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(temp) }()

	// The layers that change least come first. So does the check of each plugin, since the build takes minutes.
	layers := [][]file{b.systemFiles()}
	for i, p := range r.Plugins {
		files, err := p.files(ctx, b, filepath.Join(temp, fmt.Sprint("plugin-", i)), r.Log)
		if err != nil {
			return "", err
		}
		layers = append(layers, files)
	}
	fmt.Fprintf(r.Log, "kindgen: building ./%s for linux/%s\n", r.Command, r.Architecture)
	program := file{path: providerPath, mode: 0o755}
	if program.from, err = build(ctx, r, temp); err != nil {
		return "", err
	}
	if err := b.runs(program); err != nil {
		return "", fmt.Errorf("the provider, as GOFLAGS had it built, %w", err)
	}
	layers = append(layers, []file{program}, []file{{path: "/package.yaml", mode: 0o644, text: r.Manifests}})
	return writeImage(ctx, w, b, layers, temp)
}
