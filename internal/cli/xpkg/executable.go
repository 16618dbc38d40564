package xpkg

import (
	"bytes"
	"debug/elf"
	"io"
	"maps"
	"slices"
	"strings"
)

type processor struct {
	machine elf.Machine
	order   elf.Data
	// triplet names the folders in which Debian and its kin keep libraries.
	triplet string
}

// processors holds those that Kubernetes is released for, by their names in Go. All have 64 bits.
var processors = map[string]processor{
	"amd64":   {elf.EM_X86_64, elf.ELFDATA2LSB, "x86_64-linux-gnu"},
	"arm64":   {elf.EM_AARCH64, elf.ELFDATA2LSB, "aarch64-linux-gnu"},
	"ppc64le": {elf.EM_PPC64, elf.ELFDATA2LSB, "powerpc64le-linux-gnu"},
	"s390x":   {elf.EM_S390, elf.ELFDATA2MSB, "s390x-linux-gnu"},
}

// Architectures returns those that a package can be built for.
func Architectures() []string { return slices.Sorted(maps.Keys(processors)) }

// executable is what an ELF program or library needs, and offers.
type executable struct {
	// architecture is a key of processors, or else describes another.
	architecture string
	// loader is the program that loads its libraries. A static program has none.
	loader    string
	libraries []string
	// folders are where it has its libraries looked for first.
	folders []string
	// needs holds the versions, such as GLIBC_2.34, that it needs of each library. versions are those that it defines.
	needs    map[string][]string
	versions []string
}

func readExecutable(r io.ReaderAt) (*executable, error) {
	f, err := elf.NewFile(r)
	if err != nil {
		return nil, err
	}
	e := &executable{architecture: strings.TrimPrefix(f.Machine.String(), "EM_"), needs: map[string][]string{}}
	for name, p := range processors {
		if f.Class == elf.ELFCLASS64 && f.Machine == p.machine && f.Data == p.order {
			e.architecture = name
		}
	}
	if f.OSABI != elf.ELFOSABI_NONE && f.OSABI != elf.ELFOSABI_LINUX {
		e.architecture = strings.TrimPrefix(f.OSABI.String(), "ELFOSABI_") + " on " + e.architecture
	}
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(segment.Open())
			if err != nil {
				return nil, err
			}
			e.loader = string(bytes.TrimRight(name, "\x00"))
		}
	}
	if e.libraries, err = f.ImportedLibraries(); err != nil {
		return nil, err
	}
	// The rest fail only for a file that has no such table, since the same section was just read.
	for _, tag := range []elf.DynTag{elf.DT_RUNPATH, elf.DT_RPATH} {
		lists, _ := f.DynString(tag)
		e.folders = append(e.folders, strings.Split(strings.Join(lists, ":"), ":")...)
	}
	defined, _ := f.DynamicVersions()
	for _, version := range defined {
		e.versions = append(e.versions, version.Name)
	}
	needed, _ := f.DynamicVersionNeeds()
	for _, library := range needed {
		for _, version := range library.Needs {
			if version.Flags&elf.VER_FLG_WEAK == 0 {
				e.needs[library.Name] = append(e.needs[library.Name], version.Dep)
			}
		}
	}
	return e, nil
}
