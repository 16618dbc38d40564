package cache

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// Key is a digest of everything that some files were made from. gob would encode an array byte by byte.
type Key string

// KeyOf returns the digest of a key and of all that a value reaches, but for places in gen.hcl and on disk. It goes by reflection, so
// that a field added to the model cannot be forgotten. A value that cannot be read as data, because it holds a cycle or
// such a thing as a function, gets a random key, which the cache never finds.
func KeyOf[T any](base Key, value T) Key {
	hash := sha256.New()
	d := &digester{Writer: bufio.NewWriter(hash), seen: map[uintptr]uint64{}}
	d.text(string(base))
	if d.value(reflect.ValueOf(&value).Elem(), 0); d.unreadable {
		hash.Write([]byte(rand.Text()))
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
	rangeType, regexpType            = reflect.TypeFor[hcl.Range](), reflect.TypeFor[regexp.Regexp]()
	inputType, savedType, moduleType = reflect.TypeFor[settings.Input](), reflect.TypeFor[settings.SavedVersion](), reflect.TypeFor[settings.Module]()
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
		d.fields(v, depth)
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

func (d *digester) fields(v reflect.Value, depth int) {
	skipped := ""
	switch v.Type() {
	case rangeType, regexpType: // a pattern has its text too
		return
	case inputType, savedType:
		skipped = "Abs"
	case moduleType:
		skipped = "Dir"
	}
	for i := range v.NumField() {
		if skipped == "" || v.Type().Field(i).Name != skipped {
			d.value(v.Field(i), depth+1)
		}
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

func sumOf(content []byte) Key {
	sum := sha256.Sum256(content)
	return Key(sum[:])
}
