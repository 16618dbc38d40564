//go:build !unix

package ondisk

// StampOf returns none: here a program can set all the times of a file.
func StampOf(string) Stamp { return Stamp{} }

// Stamps returns none, like StampOf.
func Stamps(_ string, paths []string) []Stamp { return make([]Stamp, len(paths)) }
