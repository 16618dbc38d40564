package xpkg

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"
)

// elfFile reads a 64-bit file by its segments, as the loader does. debug/elf goes by the table of sections, which a working
// program may lack, or have damaged by patchelf. After the first error each read gives zeros.
type elfFile struct {
	io.ReaderAt
	order    binary.ByteOrder
	segments []elf.Prog64
	// names is the address of the dynamic segment's strings.
	names uint64
	err   error
}

func readAt[T any](f *elfFile, offset uint64) (value T) {
	if f.err == nil {
		f.err = binary.Read(f.from(offset), f.order, &value)
	}
	return value
}

func (f *elfFile) from(offset uint64) io.Reader {
	return io.NewSectionReader(f, int64(min(offset, math.MaxInt64)), math.MaxInt64)
}

// textAt returns the text before the next zero byte. One that outgrows the buffer is an error.
func (f *elfFile) textAt(offset uint64) string {
	text, err := bufio.NewReaderSize(f.from(offset), 1<<16).ReadSlice(0)
	if f.err == nil {
		f.err = err
	}
	return strings.TrimSuffix(string(text), "\x00")
}

// offset returns where the file has what is loaded to an address.
func (f *elfFile) offset(address uint64) uint64 {
	for _, s := range f.segments {
		if elf.ProgType(s.Type) == elf.PT_LOAD && address >= s.Vaddr && address-s.Vaddr < s.Filesz {
			return s.Off + address - s.Vaddr
		}
	}
	return math.MaxInt64
}

func (f *elfFile) name(index uint64) string { return f.textAt(f.offset(f.names) + index) }

// chain calls visit for each record of a list, until the distance to the next that it returns is zero.
func (f *elfFile) chain(offset uint64, visit func(offset uint64) (next uint32)) {
	for next := visit(offset); next != 0 && f.err == nil; next = visit(offset) {
		offset += uint64(next)
	}
}

func readExecutable(r io.ReaderAt) (*executable, error) {
	f := &elfFile{ReaderAt: r, order: binary.LittleEndian}
	ident := readAt[[elf.EI_NIDENT]byte](f, 0)
	if string(ident[:len(elf.ELFMAG)]) != elf.ELFMAG {
		return nil, errors.New("it is no ELF file")
	} else if elf.Data(ident[elf.EI_DATA]) == elf.ELFDATA2MSB {
		f.order = binary.BigEndian
	}
	header := readAt[elf.Header64](f, 0)
	e := &executable{architecture: architectureOf(header), needs: map[string][]string{}}
	if elf.Class(ident[elf.EI_CLASS]) != elf.ELFCLASS64 {
		return e, f.err
	}
	for i := range uint64(header.Phnum) {
		f.segments = append(f.segments, readAt[elf.Prog64](f, header.Phoff+i*uint64(header.Phentsize)))
	}
	for _, s := range f.segments {
		switch kind := elf.ProgType(s.Type); {
		case s.Filesz == 0:
		case kind == elf.PT_LOAD:
			// A download that was cut off lacks this byte.
			readAt[byte](f, s.Off+s.Filesz-1)
		case kind == elf.PT_INTERP:
			e.loader = f.textAt(s.Off)
		case kind == elf.PT_DYNAMIC:
			f.readDynamic(e, f.offset(s.Vaddr))
		}
	}
	return e, f.err
}

func (f *elfFile) readDynamic(e *executable, offset uint64) {
	var entries []elf.Dyn64
	f.chain(offset, func(offset uint64) uint32 {
		entry := readAt[elf.Dyn64](f, offset)
		switch entries = append(entries, entry); elf.DynTag(entry.Tag) {
		case elf.DT_NULL:
			return 0
		case elf.DT_STRTAB:
			f.names = entry.Val
		}
		return uint32(binary.Size(entry))
	})
	for _, entry := range entries {
		switch elf.DynTag(entry.Tag) {
		case elf.DT_NEEDED:
			e.libraries = append(e.libraries, f.name(entry.Val))
		case elf.DT_RUNPATH, elf.DT_RPATH:
			e.folders = append(e.folders, strings.Split(f.name(entry.Val), ":")...)
		case elf.DT_VERDEF:
			f.chain(f.offset(entry.Val), func(offset uint64) uint32 {
				version := readAt[definedVersion](f, offset)
				e.versions = append(e.versions, f.name(uint64(readAt[uint32](f, offset+uint64(version.ToName)))))
				return version.Next
			})
		case elf.DT_VERNEED:
			f.chain(f.offset(entry.Val), func(offset uint64) uint32 {
				library := readAt[neededLibrary](f, offset)
				name := f.name(uint64(library.Name))
				f.chain(offset+uint64(library.ToVersions), func(offset uint64) uint32 {
					version := readAt[neededVersion](f, offset)
					if elf.DynamicVersionFlag(version.Flags)&elf.VER_FLG_WEAK == 0 {
						e.needs[name] = append(e.needs[name], f.name(uint64(version.Name)))
					}
					return version.Next
				})
				return library.Next
			})
		}
	}
}

// These are Elf64_Verdef, Elf64_Verneed and Elf64_Vernaux.
type (
	definedVersion struct {
		_            [12]byte
		ToName, Next uint32
	}
	neededLibrary struct {
		_                      [4]byte
		Name, ToVersions, Next uint32
	}
	neededVersion struct {
		_          uint32
		Flags, _   uint16
		Name, Next uint32
	}
)
