package xpkg

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/kindgen/kindgen/internal/jobs"
)

// Crossplane reads package.yaml from the layer that has this annotation. A tarball keeps no annotations, so the image also
// has a label of this name with the layer's digest, which crossplane xpkg push turns into one.
const layerKey, manifestsLayer = "io.crossplane.xpkg", "base"

// writeImage writes the base with more layers, of which the last has package.yaml. It returns the image's digest.
func writeImage(ctx context.Context, w io.Writer, b *base, contents [][]file, temp string) (string, error) {
	layers := make([]v1.Layer, len(contents))
	if err := jobs.Each(ctx, len(layers), func(i int) (err error) {
		layers[i], err = newLayer(ctx, b.withFolders(contents[i]), temp)
		return err
	}); err != nil {
		return "", err
	}
	image, err := assemble(b, layers)
	if err != nil {
		return "", err
	}
	if err := tarball.Write(nil, image, w); err != nil {
		return "", err
	}
	digest, err := image.Digest()
	return digest.String(), err
}

// assemble puts an image together as crossplane xpkg push will from the tarball, so that both have the same digest.
func assemble(b *base, own []v1.Layer) (v1.Image, error) {
	epoch := v1.Time{Time: time.Unix(0, 0).UTC()}
	config := &v1.ConfigFile{
		OS: "linux", Architecture: b.architecture, Variant: b.config.Variant, Created: epoch,
		RootFS: v1.RootFS{Type: "layers"}, Config: b.runConfig(),
	}
	var added []mutate.Addendum
	for _, layer := range slices.Concat(b.layers, own) {
		id, err := layer.DiffID()
		if err != nil {
			return nil, err
		}
		config.RootFS.DiffIDs = append(config.RootFS.DiffIDs, id)
		added = append(added, mutate.Addendum{Layer: layer, MediaType: types.DockerLayer})
	}
	// A history must tell of every layer, or be empty.
	if len(b.layers) == 0 || len(b.config.History) > 0 {
		config.History = slices.Concat(b.config.History, slices.Repeat([]v1.History{{Created: epoch, CreatedBy: "kindgen package"}}, len(own)))
	}
	top := &added[len(added)-1]
	digest, err := top.Layer.Digest()
	if err != nil {
		return nil, err
	}
	top.Annotations = map[string]string{layerKey: manifestsLayer}
	config.Config.Labels[layerKey+":"+digest.String()] = manifestsLayer
	image, err := mutate.Append(empty.Image, added...)
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(image, config)
}

// runConfig returns how the image is run. Of the base's settings it keeps the variables and the labels.
func (b *base) runConfig() v1.Config {
	env := slices.DeleteFunc(slices.Clone(b.config.Config.Env), func(pair string) bool {
		return strings.HasPrefix(pair, "HOME=") || strings.HasPrefix(pair, "USER=") || strings.HasPrefix(pair, "TMPDIR=")
	})
	labels := map[string]string{}
	maps.Copy(labels, b.config.Config.Labels)
	// If the base is a package, Crossplane must not take its package.yaml.
	maps.DeleteFunc(labels, func(name, _ string) bool { return strings.HasPrefix(name, layerKey+":") })
	return v1.Config{
		// Arguments from a DeploymentRuntimeConfig follow these, and so overrule them.
		Entrypoint:   []string{providerPath, "--metrics-bind-address=:8080"},
		ExposedPorts: map[string]struct{}{"8080/tcp": {}},
		User:         userID + ":" + userID,
		WorkingDir:   tempPath,
		Env:          append(env, "HOME="+tempPath, "USER="+userName),
		Labels:       labels,
	}
}
