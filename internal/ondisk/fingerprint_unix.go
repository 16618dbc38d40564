//go:build unix

package ondisk

import (
	"context"
	"path"

	"golang.org/x/sys/unix"

	"github.com/kindgen/kindgen/internal/jobs"
)

func fingerprintAt(folder int, name string, flags int) Fingerprint {
	var s unix.Stat_t
	if unix.Fstatat(folder, name, &s, flags) != nil || s.Mode&unix.S_IFMT != unix.S_IFREG {
		return Fingerprint{}
	}
	return Fingerprint{s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()}
}

// FingerprintOf returns the fingerprint of the file that a path leads to.
func FingerprintOf(name string) Fingerprint { return fingerprintAt(unix.AT_FDCWD, name, 0) }

// Fingerprints returns those of some files below a folder. A link has none.
func Fingerprints(dir string, paths []string) []Fingerprint {
	fingerprints, batches := make([]Fingerprint, len(paths)), byFolder(paths)
	_ = jobs.Each(context.Background(), len(batches), func(i int) error {
		below, _ := path.Split(paths[batches[i][0]])
		if folder, err := unix.Open(dir+"/"+below, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			for _, j := range batches[i] {
				fingerprints[j] = fingerprintAt(folder, paths[j][len(below):], unix.AT_SYMLINK_NOFOLLOW)
			}
			_ = unix.Close(folder) // it was only read
		}
		return nil
	})
	return fingerprints
}
