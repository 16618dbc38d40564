//go:build !unix

package ondisk

// FingerprintOf returns none: here a program can set all the times of a file.
func FingerprintOf(string) Fingerprint { return Fingerprint{} }

// Fingerprints returns none, like FingerprintOf.
func Fingerprints(_ string, paths []string) []Fingerprint { return make([]Fingerprint, len(paths)) }
