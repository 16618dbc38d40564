package xpkg

import (
	"bytes"
	"debug/elf"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// debug/elf is the oracle, on files whose sections are whole.
func TestProgramsAreReadWithoutTheirSections(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("/usr/lib/*-linux-gnu/lib[cmz].so.[0-9]") // the pattern is valid
	if len(files) == 0 {
		fixture.Skip(t, "this test reads the C library of Debian or its kin")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range append(files, "/bin/sh") {
		text, err := os.ReadFile(name)
		fixture.Must(t, err)
		oracle, err := elf.NewFile(bytes.NewReader(text))
		if fixture.Must(t, err); oracle.Machine != processors[runtime.GOARCH].machine {
			continue
		}
		want := executable{architecture: runtime.GOARCH, needs: map[string][]string{}}
		if section := oracle.Section(".interp"); section != nil {
			want.loader = string(text[section.Offset:][:section.Size-1])
		}
		want.libraries, err = oracle.ImportedLibraries()
		fixture.Must(t, err)
		defined, _ := oracle.DynamicVersions() // a program defines none
		for _, version := range defined {
			want.versions = append(want.versions, version.Name)
		}
		needed, err := oracle.DynamicVersionNeeds()
		fixture.Must(t, err)
		for _, library := range needed {
			for _, version := range library.Needs {
				want.needs[library.Name] = append(want.needs[library.Name], version.Dep)
			}
		}

		// The table of sections now starts in that of the segments.
		const segmentsAt, sectionsAt = 0x20, 0x28
		copy(text[sectionsAt:][:8], text[segmentsAt:])
		got, err := readExecutable(bytes.NewReader(text))
		fixture.Must(t, err)
		fixture.Equal(t, name, *got, want)

		for range 20 {
			damaged := slices.Clone(text)
			for range 8 {
				damaged[segmentsAt+random.IntN(1000)] = byte(random.Uint32())
			}
			if e, err := readExecutable(bytes.NewReader(damaged)); err == nil && e.architecture != runtime.GOARCH {
				t.Errorf("%s, once damaged, is %+v", name, e)
			}
		}
	}
}
