package terraform

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// Download has tofu, or else terraform, get a pinned provider for a platform such as linux_arm64 into a new folder. It
// returns the path of the executable, which has the rest of its release beside it.
func Download(ctx context.Context, provider model.Provider, platform, dir string) (string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	p, err := findProgram(ctx, dir, "download it")
	if err != nil {
		return "", err
	}
	if err := p.require(provider.Source, provider.Version); err != nil {
		return "", err
	}
	// The folders are host, namespace, name, version and platform.
	release := ".terraform/providers/*/*/*/*/" + platform
	if p.platform == platform {
		err = p.install(ctx)
	} else {
		release, err = "release", p.unpackRelease(ctx, platform, "release")
	}
	if err != nil {
		return "", fmt.Errorf("%s could not get %s %s for %s:\n\n%w", p.name, provider.Source, provider.Version, platform, err)
	}
	// As in tofu, the executable is the first file with the provider's name, which a version or an extension may follow.
	name := "terraform-provider-" + strings.ToLower(path.Base(provider.Source))
	files, _ := fs.Glob(os.DirFS(dir), release+"/terraform-provider-*") // the pattern is valid
	for _, file := range files {
		if rest, ok := strings.CutPrefix(path.Base(file), name); ok && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Join(dir, file), nil
		}
	}
	return "", fmt.Errorf("what %s got for %s has no file %s", p.name, provider.Source, name)
}

// unpackRelease gets the required provider for another platform than the program's own, which only its registry can give.
func (p program) unpackRelease(ctx context.Context, platform, folder string) error {
	if _, err := p.run(ctx, "providers", "mirror", "-no-color", "-platform="+platform, "mirror"); err != nil {
		return err
	}
	files, _ := fs.Glob(os.DirFS(p.dir), "mirror/*/*/*/*.zip") // the pattern is valid
	if len(files) == 0 {
		return errors.New("it wrote no zip file")
	}
	archive, err := zip.OpenReader(filepath.Join(p.dir, files[0]))
	if err != nil {
		return err
	}
	return errors.Join(os.CopyFS(filepath.Join(p.dir, folder), archive), archive.Close())
}
