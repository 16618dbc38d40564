package lock_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"math/rand/v2"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// maker makes locks whose names are valid, and whose other words are any text.
type maker struct{ *rand.Rand }

func (m maker) text() (text string) {
	pieces := []string{"a", "B", "1", "./-_", " ", `"`, `\`, "\n", "\r", "#", "=======", "名", "\x00", "\xff"}
	for range m.IntN(4) {
		text += pieces[m.IntN(len(pieces))]
	}
	return text
}

func (m maker) name(prefix string) lock.Name {
	return lock.Name{Name: fmt.Sprint(prefix, m.IntN(100)), Default: m.text()}
}

func (m maker) members() lock.Members {
	members := lock.NewMembers()
	for range m.IntN(3) {
		members.Uses[m.text()], members.JSONNames[m.text()], members.GoNames[m.text()] = m.name("Type").Name, m.name("json_"), m.name("Go_")
	}
	return members
}

func (m maker) lock() *lock.Lock {
	l := lock.New()
	for range m.IntN(4) {
		l.Schemas[model.SavedFile{Label: m.text(), File: m.text()}] = model.Provenance{Source: m.text(), Version: m.text()}
		l.Packages[m.text()] = m.name("folder")
		r := &lock.Resource{Kind: m.name("Kind"), Plural: m.name("plural-"), Members: m.members(), Types: map[string]*lock.Type{}}
		for range m.IntN(3) {
			name := m.name("Type").Name
			r.Types[name] = &lock.Type{
				Default: m.text(), ObservationName: name + []string{lock.ObservationSuffix, "Other"}[m.IntN(2)],
				Path: []string{m.text(), m.text()}[m.IntN(2):], Members: m.members(), Constants: map[string]string{m.text(): m.name("Value").Name},
			}
		}
		l.Resources[lock.ResourceKey{Group: m.text(), Name: m.text()}] = r
	}
	return l
}

func TestALockReadsBack(t *testing.T) {
	t.Parallel()
	m := maker{rand.New(rand.NewPCG(1, 0))}
	for range 200 {
		l := m.lock()
		text := l.Bytes("# A header.\n")
		again, err := lock.Parse(text)
		if err != nil || !reflect.DeepEqual(again, l) || !bytes.Equal(again.Bytes("# A header.\n"), text) {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func TestBadLocks(t *testing.T) {
	t.Parallel()
	for want, text := range map[string]string{
		"has a merge conflict on line 2. Take the side":          "format 1\n<<<<<<< HEAD\n=======\n>>>>>>> other\n",
		"has format 2, and this kindgen reads format 1. Upgrade": "format 2\nanything\n",
		"does not start with a format line":                      "",
		`line 2: "../x" is not a valid name`:                     "format 1\npackage acme.example.com ../x acme\n",
		"line 2: kind is out of place":                           "format 1\nkind A A\n",
		"line 3: twin is out of place":                           "format 1\nresource a b\ntwin A\n",
		"line 2: its quotes do not pair up":                      "format 1\nresource \"a b\n",
		`line 2: "resource a" is not a line of a lock`:           "format 1\nresource a\n",
	} {
		if _, err := lock.Parse([]byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
