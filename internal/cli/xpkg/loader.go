package xpkg

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
)

// runs says why a program could not start on the base. It follows what the system's loader would do, since the program may
// be for another machine than this. The error completes a sentence that starts with the program's name.
func (b *base) runs(program file) error {
	if err := isFile(program.from); err != nil {
		return err
	}
	opened, err := os.Open(program.from)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	defer opened.Close()
	e, err := readExecutable(opened)
	switch {
	case err != nil:
		return fmt.Errorf("is not a whole program for Linux. Take the executable from the provider's release for linux_%s, out of its zip file", b.architecture)
	case e.architecture != b.architecture:
		return fmt.Errorf("is built for %s, and the package for linux/%s. Take the provider's release for linux_%[2]s, or change --platform", e.architecture, b.architecture)
	case e.loader == "":
		return nil
	case b.name == "":
		return fmt.Errorf("is linked dynamically, and the image has no system below it. It needs %s. Name an image that has those with --base, or take a plugin that is linked statically",
			strings.Join(append([]string{e.loader}, e.libraries...), ", "))
	}
	loader := b.library(e.loader)
	if loader == nil {
		return fmt.Errorf("is linked dynamically, and the base %s lacks its loader, %s. Take a base with the C library that it was built for, glibc or musl", b.name, e.loader)
	}
	l := loading{base: b, program: e, loaded: map[string]*executable{path.Base(e.loader): loader}}
	if err := l.load(e, program.path, "it"); err != nil {
		return fmt.Errorf("cannot run on the base %s: %w", b.name, err)
	}
	return nil
}

// library returns the library at a path, or nil if the base has none there for its own processor.
func (b *base) library(name string) *executable {
	if e := b.entries[b.resolve(name)].library; e != nil && e.architecture == b.architecture {
		return e
	}
	return nil
}

// loading is one program's search for its libraries.
type loading struct {
	*base
	program *executable
	// loaded holds the libraries that were found, by the names that they were asked for with.
	loaded map[string]*executable
}

// load finds the libraries of a program or library that is at a path, and theirs. Errors call it who.
func (l loading) load(e *executable, at, who string) error {
	for _, name := range e.libraries {
		if l.loaded[name] == nil {
			places := l.places(e, at, name)
			found := slices.IndexFunc(places, func(place string) bool { return l.library(place) != nil })
			if found < 0 {
				return fmt.Errorf("%s needs the library %s, which is not there", who, name)
			}
			l.loaded[name] = l.library(places[found])
			if err := l.load(l.loaded[name], places[found], name); err != nil {
				return err
			}
		}
		for _, version := range e.needs[name] {
			// The loader takes a library that has no versions at all.
			if has := l.loaded[name].versions; len(has) > 0 && !slices.Contains(has, version) {
				return fmt.Errorf("%s needs the version %s of %s, and the one there is older. Take a newer base", who, version, name)
			}
		}
	}
	return nil
}

// places returns the paths at which the loader looks for a library of e.
func (l loading) places(e *executable, at, name string) (all []string) {
	if strings.Contains(name, "/") {
		return []string{name}
	}
	inFolders := func(folders ...string) {
		for _, folder := range folders {
			if folder = strings.NewReplacer("$ORIGIN", path.Dir(at), "${ORIGIN}", path.Dir(at)).Replace(folder); path.IsAbs(folder) {
				all = append(all, folder+"/"+name)
			}
		}
	}
	inFolders(slices.Concat(e.folders, l.program.folders)...)
	for _, pair := range l.config.Config.Env {
		if folders, ok := strings.CutPrefix(pair, "LD_LIBRARY_PATH="); ok {
			inFolders(strings.Split(folders, ":")...)
		}
	}
	// Each path in glibc's cache ends with a zero byte.
	for text := range strings.SplitSeq(string(l.loaderCache), "\x00") {
		if path.IsAbs(text) && path.Base(text) == name {
			all = append(all, text)
		}
	}
	switch {
	case !strings.HasPrefix(path.Base(l.program.loader), "ld-musl-"):
		triplet := processors[l.architecture].triplet
		inFolders("/lib/"+triplet, "/usr/lib/"+triplet, "/lib64", "/usr/lib64", "/lib", "/usr/lib")
	case l.muslPath == nil:
		inFolders("/lib", "/usr/local/lib", "/usr/lib")
	default:
		inFolders(strings.FieldsFunc(string(l.muslPath), func(r rune) bool { return r == ':' || r == '\n' })...)
	}
	return all
}
