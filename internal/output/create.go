package output

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/model"
)

// Create writes, below a folder, those of the files that are not there, and returns the paths of the others. After an
// error it has left none.
func Create(dir string, files []model.File) (kept []string, err error) {
	defer interrupt.Hold()()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	s := &stage{root: root, ready: map[string]bool{".": true}}
	defer s.discard()
	for _, f := range files {
		var file *os.File
		if err = s.mkdir(path.Dir(f.Path)); err == nil {
			file, err = root.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		if errors.Is(err, fs.ErrExist) {
			kept = append(kept, f.Path)
			continue
		} else if err == nil {
			s.temps = append(s.temps, f.Path)
			_, err = file.Write(f.Content)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return nil, err
		}
	}
	s.keep()
	return kept, nil
}
