//go:build unix

package ondisk

import (
	"context"
	"path"

	"golang.org/x/sys/unix"

	"github.com/kindgen/kindgen/internal/jobs"
)

func stampAt(folder int, name string, flags int) Stamp {
	var s unix.Stat_t
	if unix.Fstatat(folder, name, &s, flags) != nil || s.Mode&unix.S_IFMT != unix.S_IFREG {
		return Stamp{}
	}
	return Stamp{s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()}
}

// StampOf returns the stamp of the file that a path leads to.
func StampOf(name string) Stamp { return stampAt(unix.AT_FDCWD, name, 0) }

// Stamps returns those of some files below a folder. A link has none.
func Stamps(dir string, paths []string) []Stamp {
	stamps, batches := make([]Stamp, len(paths)), byFolder(paths)
	_ = jobs.Each(context.Background(), len(batches), func(i int) error {
		below, _ := path.Split(paths[batches[i][0]])
		if folder, err := unix.Open(dir+"/"+below, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			for _, j := range batches[i] {
				stamps[j] = stampAt(folder, paths[j][len(below):], unix.AT_SYMLINK_NOFOLLOW)
			}
			_ = unix.Close(folder) // it was only read
		}
		return nil
	})
	return stamps
}
