package cache_test

import (
	"reflect"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
	"github.com/kindgen/kindgen/internal/settings"
)

func TestKeyTellsValuesOfEveryKindApart(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]any{
		{uint64(1), uint64(2)}, {int8(1), int8(2)}, {uintptr(1), uintptr(2)}, {float32(1), float32(2)}, {int32(1), int64(1)},
		{[]string(nil), []string{}}, {[]string{"ab", ""}, []string{"a", "b"}}, {map[string]int{"a": 1}, map[string]int{"b": 1}},
		{new(1), new(2)}, {[1]bool{true}, [1]bool{}},
	} {
		first, again, other := cache.KeyOf("", pair[0]), cache.KeyOf("", pair[0]), cache.KeyOf("", pair[1])
		if first != again || first == other {
			t.Errorf("%#v and %#v: the key repeats: %t; the keys differ: %t", pair[0], pair[1], first == again, first != other)
		}
	}
}

func TestWhatIsNotDataIsNeverFound(t *testing.T) {
	t.Parallel()
	type node struct{ left, right *node }
	cycle := &node{}
	cycle.left, cycle.right = cycle, cycle
	for _, value := range []any{func() {}, make(chan int), cycle, map[int]int{1: 1}, 1i} {
		if first, again := cache.KeyOf("", value), cache.KeyOf("", value); first == again {
			t.Errorf("%T has a key that repeats", value)
		}
	}
}

// A field that KeyOf cannot read does no harm, but turns the cache off for whoever uses it.
func TestEveryFieldOfTheModelIsData(t *testing.T) {
	t.Parallel()
	seen := map[reflect.Type]bool{}
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		if seen[of] {
			return
		}
		seen[of] = true
		switch of.Kind() {
		case reflect.Struct:
			for f := range of.Fields() {
				check(path+"."+f.Name, f.Type)
			}
		case reflect.Map:
			if of.Key().Kind() != reflect.String {
				t.Errorf("%s is a map whose keys are not strings", path)
			}
			check(path, of.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			check(path, of.Elem())
		case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
			t.Errorf("%s is a %s", path, of.Kind())
		}
	}
	check("Package", reflect.TypeFor[model.Package]())
	check("Output", reflect.TypeFor[settings.Output]())
}
