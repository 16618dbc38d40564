package ondisk

import "time"

// Fingerprint is what a file system says of a regular file. No program can change the file without changing it: the kernel sets Changed
// itself, also when a time is set back. It is zero for anything else, and where there is no such time.
type Fingerprint struct {
	Inode uint64
	Size  int64
	// Modified and Changed are in nanoseconds.
	Modified, Changed int64
}

// settled reports whether a file's time is so long before another that any later change gets a different one. A kernel's clock for
// files ticks every few milliseconds, and some file systems keep only whole seconds, or even ones.
func settled(nanoseconds int64, before time.Time) bool {
	tick := 20 * time.Millisecond
	if nanoseconds%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return nanoseconds != 0 && time.Unix(0, nanoseconds).Add(tick).Before(before)
}

// ChangedBefore reports whether any change after a time is sure to give the file another fingerprint.
func (s Fingerprint) ChangedBefore(t time.Time) bool { return settled(s.Changed, t) }

// ModifiedBefore reports whether the file's content is surely from before a time.
func (s Fingerprint) ModifiedBefore(t time.Time) bool { return settled(s.Modified, t) }
