package cache

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
)

// Key is a digest of everything that some files were made from.
type Key [sha256.Size]byte

// SumFile returns the digest of a regular file of no more than so many MiB.
func SumFile(name string, limitMiB int64) (sum Key, ok bool) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limitMiB<<20 {
		return sum, false
	}
	f, err := os.Open(name)
	if err != nil {
		return sum, false
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return Key(hash.Sum(nil)), err == nil
}

// KeyOf returns the digest of a key and of all that a value reaches, but for places in gen.hcl. It goes by reflection, so
// that a field added to the model cannot be forgotten. A value that cannot be read as data, because it holds a cycle or
// such a thing as a function, gets a random key, which the cache never finds.
func KeyOf[T any](base Key, value T) (key Key) {
	hash := sha256.New()
	d := &digester{Writer: bufio.NewWriter(hash), seen: map[uintptr]uint64{}}
	d.text(string(base[:]))
	if d.value(reflect.ValueOf(&value).Elem(), 0); d.unreadable {
		_, _ = rand.Read(key[:]) // it never fails
		return key
	}
	_ = d.Flush() // a hash takes everything
	return Key(hash.Sum(nil))
}

type digester struct {
	*bufio.Writer
	// seen numbers the values of sharedTypes, so that each is read once.
	seen       map[uintptr]uint64
	unreadable bool
}

func (d *digester) number(n uint64) { _, _ = d.Write(binary.AppendUvarint(d.AvailableBuffer(), n)) }

func (d *digester) text(s string) {
	d.number(uint64(len(s)))
	_, _ = d.WriteString(s)
}

// flag writes a boolean, and returns it.
func (d *digester) flag(b bool) bool {
	if b {
		_ = d.WriteByte(1)
	} else {
		_ = d.WriteByte(0)
	}
	return b
}

var (
	rangeType = reflect.TypeFor[hcl.Range]()
	// sharedTypes are the pointers that a model may reach by several ways, or in a circle.
	sharedTypes = [...]reflect.Type{
		reflect.TypeFor[*model.Struct](), reflect.TypeFor[*model.KindVersion](), reflect.TypeFor[*model.Terraform](), reflect.TypeFor[*model.Pairing](),
	}
)

// cycleDepth is far deeper than any value that an input within the limits gives, so only a cycle reaches it.
const cycleDepth = 10_000

func (d *digester) value(v reflect.Value, depth int) {
	if d.unreadable = d.unreadable || depth > cycleDepth; d.unreadable {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		d.text(v.String())
	case kind == reflect.Bool:
		d.flag(v.Bool())
	case v.CanInt():
		d.number(uint64(v.Int()))
	case v.CanUint():
		d.number(v.Uint())
	case v.CanFloat():
		d.number(math.Float64bits(v.Float()))
	case kind == reflect.Struct:
		if v.Type() != rangeType {
			for i := range v.NumField() {
				d.value(v.Field(i), depth+1)
			}
		}
	case kind == reflect.Interface:
		if !d.flag(v.IsNil()) {
			d.text(v.Elem().Type().String())
			d.value(v.Elem(), depth+1)
		}
	case kind == reflect.Pointer:
		if !d.flag(v.IsNil()) && !d.repeats(v) {
			d.value(v.Elem(), depth+1)
		}
	case kind == reflect.Slice, kind == reflect.Array:
		d.flag(kind == reflect.Slice && v.IsNil())
		d.number(uint64(v.Len()))
		for i := range v.Len() {
			d.value(v.Index(i), depth+1)
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		d.flag(v.IsNil())
		d.number(uint64(v.Len()))
		for _, key := range slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }) {
			d.text(key.String())
			d.value(v.MapIndex(key), depth+1)
		}
	default:
		d.unreadable = !d.flag(v.IsZero())
	}
}

// repeats reports whether a pointer is one of sharedTypes and has been read, and then writes its number.
func (d *digester) repeats(v reflect.Value) bool {
	if !slices.Contains(sharedTypes[:], v.Type()) {
		return false
	}
	n, seen := d.seen[v.Pointer()]
	if !seen {
		d.seen[v.Pointer()] = uint64(len(d.seen) + 1)
	}
	d.number(n)
	return seen
}
