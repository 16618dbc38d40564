package xpkg

import (
	"debug/elf"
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

func architectureOf(header elf.Header64) string {
	machine, system := elf.Machine(header.Machine), elf.OSABI(header.Ident[elf.EI_OSABI])
	architecture := strings.TrimPrefix(machine.String(), "EM_")
	for name, p := range processors {
		if elf.Class(header.Ident[elf.EI_CLASS]) == elf.ELFCLASS64 && machine == p.machine && elf.Data(header.Ident[elf.EI_DATA]) == p.order {
			architecture = name
		}
	}
	if system != elf.ELFOSABI_NONE && system != elf.ELFOSABI_LINUX {
		return strings.TrimPrefix(system.String(), "ELFOSABI_") + " on " + architecture
	}
	return architecture
}
