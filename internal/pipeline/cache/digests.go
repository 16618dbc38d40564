package cache

import (
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/ondisk"
)

// digests spares a run the reading of the files that an earlier one has read or written, for as long as they have the same fingerprints.
type digests struct {
	sync.Mutex
	// earlier is from the last run in the module, and at says where each path is in it.
	earlier []digest
	at      map[string]int
	// confirmed says which of those this run has found to hold, and found has the files that it has read or written.
	confirmed []bool
	found     map[string]digest
	// made holds the digests of the files that this run has made, and may yet write.
	made map[string]Key
}

// digest is that of the file with a fingerprint. The Path is in the module for the output, and absolute for an input.
type digest struct {
	Path        string
	Fingerprint ondisk.Fingerprint
	Sum         Key
}

func (c *Cache) digestsKey() Key { return KeyOf("", []string{"digests 1", c.module}) }

func (c *Cache) loadDigests() {
	d := &c.digests
	if earlier := Load[[]digest](c, c.digestsKey()); earlier != nil {
		d.earlier = *earlier
	}
	d.at, d.confirmed, d.found, d.made = make(map[string]int, len(d.earlier)), make([]bool, len(d.earlier)), map[string]digest{}, map[string]Key{}
	for i, one := range d.earlier {
		d.at[one.Path] = i
	}
}

// known returns the digest of a file that has a fingerprint, if it need not be read.
func (d *digests) known(path string, fingerprint ondisk.Fingerprint) (Key, bool) {
	d.Lock()
	defer d.Unlock()
	if i, has := d.at[path]; has && d.earlier[i].Fingerprint == fingerprint {
		d.confirmed[i] = true
		return d.earlier[i].Sum, true
	}
	one := d.found[path]
	return one.Sum, one.Fingerprint == fingerprint && fingerprint != ondisk.Fingerprint{}
}

// note records the digest of a file whose fingerprint was taken at a time, and which was read after that.
func (d *digests) note(path string, fingerprint ondisk.Fingerprint, taken time.Time, sum Key) {
	if fingerprint.ChangedBefore(taken) {
		d.Lock()
		defer d.Unlock()
		d.found[path] = digest{path, fingerprint, sum}
	}
}

func (d *digests) noteMade(path string, sum Key) {
	d.Lock()
	defer d.Unlock()
	d.made[path] = sum
}

// Sum returns the digest of a regular file of no more than so many MiB.
func (c *Cache) Sum(name string, limitMiB int64) (sum Key, ok bool) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limitMiB<<20 {
		return sum, false
	}
	now, fingerprint := time.Now(), ondisk.FingerprintOf(name)
	if sum, ok := c.digests.known(name, fingerprint); ok {
		return sum, true
	}
	f, err := os.Open(name)
	if err != nil {
		return sum, false
	}
	defer f.Close()
	hash := sha256.New()
	if _, err = io.Copy(hash, f); err != nil {
		return sum, false
	}
	c.digests.note(name, fingerprint, now, Key(hash.Sum(nil)))
	return Key(hash.Sum(nil)), true
}

// Intact reports, for each entry, whether all of its files are on disk as they were made.
func (c *Cache) Intact(entries ...*Entry) []bool {
	var all Entry
	for _, e := range entries {
		all.Join(e)
	}
	now, fingerprints, same := time.Now(), ondisk.Fingerprints(c.module, all.Paths), make([]bool, len(all.Paths))
	var unread []string
	var indexes []int
	for i, name := range all.Paths {
		sum, isKnown := c.digests.known(name, fingerprints[i])
		if same[i] = sum == all.Sums[i] && isKnown; !isKnown {
			unread, indexes = append(unread, name), append(indexes, i)
		}
	}
	if root, err := os.OpenRoot(c.module); err == nil {
		defer root.Close()
		ondisk.Match(root, unread, func(j int, content []byte) bool {
			i, sum := indexes[j], sumOf(content)
			c.digests.note(unread[j], fingerprints[i], now, sum)
			same[i] = sum == all.Sums[i]
			return same[i]
		})
	}
	intact := make([]bool, len(entries))
	for i, e := range entries {
		intact[i], same = !slices.Contains(same[:len(e.Paths)], false), same[len(e.Paths):]
	}
	return intact
}

// NoteWritten records files that this run made, and has put in their places from a time on. One that has been edited since was
// modified after that time.
func (c *Cache) NoteWritten(files []model.File, from time.Time) {
	if c == nil {
		return
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	now := time.Now()
	for i, fingerprint := range ondisk.Fingerprints(c.module, paths) {
		if fingerprint.ModifiedBefore(from) {
			c.digests.note(paths[i], fingerprint, now, c.digests.made[paths[i]])
		}
	}
}

// Close keeps for the next run what this one has learnt of the files on disk. c may be nil.
func (c *Cache) Close() {
	if c == nil || len(c.digests.found) == 0 {
		return
	}
	all := make([]digest, 0, len(c.digests.earlier)+len(c.digests.found))
	for i, one := range c.digests.earlier {
		if _, renewed := c.digests.found[one.Path]; c.digests.confirmed[i] && !renewed {
			all = append(all, one)
		}
	}
	for _, one := range c.digests.found {
		all = append(all, one)
	}
	Store(c, c.digestsKey(), &all)
}
