package xpkg

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestLibrariesAreFoundAsTheLoaderFindsThem(t *testing.T) {
	t.Parallel()
	type entries = map[string]entry
	library := func(e executable) entry {
		e.architecture = "amd64"
		return entry{library: &e}
	}
	const glibc, musl, missing = "/lib64/ld-linux-x86-64.so.2", "/lib/ld-musl-x86_64.so.1", "it needs the library libc.so.6, which is not there"
	libc := library(executable{versions: []string{"GLIBC_2.2.5", "GLIBC_2.34"}})
	for name, c := range map[string]struct {
		base                      base
		loader, folder, env, want string
	}{
		"in Debian's folder":  {base: base{entries: entries{"/usr/lib/x86_64-linux-gnu/libc.so.6": libc}}},
		"through links":       {base: base{entries: entries{"/lib64": {link: "opt/l"}, "/opt/l/libc.so.6": {link: "../c.so"}, "/opt/c.so": libc}}},
		"a link to nothing":   {base: base{entries: entries{"/lib/libc.so.6": {link: "gone"}}}, want: missing},
		"a loop of links":     {base: base{entries: entries{"/lib/libc.so.6": {link: "/lib/libc.so.6"}}}, want: missing},
		"somewhere else":      {base: base{entries: entries{"/opt/libc.so.6": libc}}, want: missing},
		"in the cache":        {base: base{entries: entries{"/opt/libc.so.6": libc}, loaderCache: []byte("\x01\x00libc.so.6\x00/opt/libc.so.6\x00")}},
		"by a variable":       {base: base{entries: entries{"/opt/libc.so.6": libc}}, env: "LD_LIBRARY_PATH=/a:/opt"},
		"beside the program":  {base: base{entries: entries{"/provider/lib/libc.so.6": libc}}, folder: "$ORIGIN/../lib"},
		"for another machine": {base: base{entries: entries{"/lib/libc.so.6": {library: &executable{architecture: "386"}}}}, want: missing},
		"in musl's folder":    {base: base{entries: entries{"/usr/local/lib/libc.so.6": libc}}, loader: musl},
		"not on musl's path":  {base: base{entries: entries{"/lib/libc.so.6": libc}, muslPath: []byte("/opt\n")}, loader: musl, want: missing},
		"with no versions":    {base: base{entries: entries{"/lib/libc.so.6": library(executable{})}}},
		"too old": {
			base: base{entries: entries{"/lib/libc.so.6": library(executable{versions: []string{"GLIBC_2.2.5"}})}},
			want: "it needs the version GLIBC_2.34 of libc.so.6, and the one there is older. Take a newer base",
		},
		"one that a library needs": {
			base: base{entries: entries{"/lib/libc.so.6": library(executable{libraries: []string{"libc.so.6", "libz.so"}})}},
			want: "libc.so.6 needs the library libz.so, which is not there",
		},
	} {
		c.base.architecture, c.base.config.Config.Env = "amd64", []string{c.env}
		program := &executable{loader: glibc, libraries: []string{"libc.so.6"}, folders: []string{c.folder}, needs: map[string][]string{"libc.so.6": {"GLIBC_2.34"}}}
		if c.loader != "" {
			program.loader = c.loader
		}
		got := ""
		if err := (loading{&c.base, program, map[string]*executable{}}).load(program, pluginsPath+"/p", "it"); err != nil {
			got = err.Error()
		}
		fixture.Equal(t, name, got, c.want)
	}
}

// The file system is the oracle.
func TestLinksAreFollowedAsOnDisk(t *testing.T) {
	t.Parallel()
	random, compared := rand.New(rand.NewPCG(1, 1)), 0
	somePath := func(words ...string) string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = words[random.IntN(len(words))]
		}
		return strings.Join(parts, "/")
	}
	for range 40 {
		root, err := filepath.EvalSymlinks(t.TempDir())
		fixture.Must(t, err)
		b := base{entries: map[string]entry{}}
		for _, folder := range []string{"/", "/a", "/a/a", "/a/b", "/b"} {
			fixture.Must(t, os.MkdirAll(root+folder, 0o700))
			name, link := path.Join(folder, "l"), somePath("a", "b", "l", ".")
			onDisk := link
			if random.IntN(2) == 0 {
				link, onDisk = "/"+link, root+"/"+link
			} else if folder != "/" {
				link, onDisk = "../"+link, "../"+link
			}
			if b.entries[name] = (entry{link: link}); os.Symlink(onDisk, root+name) != nil {
				fixture.Skip(t, "this test needs symbolic links")
			}
		}
		for range 30 {
			name := "/" + somePath("a", "b", "l")
			if want, err := filepath.EvalSymlinks(root + name); err == nil {
				compared += strings.Count(name, "l")
				fixture.Equal(t, fmt.Sprint(name, " in ", b.entries), filepath.Join(root, b.resolve(name)), want)
			}
		}
	}
	if compared < 50 {
		t.Errorf("only %d links were followed", compared)
	}
}
