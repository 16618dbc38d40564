package testkit

import (
	"fmt"
	"os"
	"sync/atomic"
	"testing"
)

// RunTests runs a package's tests, for its TestMain, and returns their exit code. The cache is on, as it is for users,
// but in a folder of its own, so that the tests do not push the user's entries out.
func RunTests(m *testing.M) int {
	dir, err := os.MkdirTemp("", "kindgen-cache-")
	if err == nil {
		defer os.RemoveAll(dir) //nolint:errcheck // it is in the temporary folder
		cacheDir, err = dir, os.Setenv("KINDGEN_CACHE", dir)
	}
	if err == nil {
		// init asks for a provider's docs on the network, which no test may depend on.
		err = os.Setenv("GIT_ALLOW_PROTOCOL", "file")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// RunSmallTests is RunTests for many tests of a few runs each. It keeps the cache small, since every run lists it.
func RunSmallTests(m *testing.M) int {
	emptiesCache = true
	return RunTests(m)
}

var (
	cacheDir     string
	emptiesCache bool
	projects     atomic.Int64
)

// emptyCacheAtTimes empties the cache once in so many new projects. For a test that is running, that is only a miss.
func emptyCacheAtTimes() {
	if emptiesCache && projects.Add(1)%16 == 0 {
		_ = os.RemoveAll(cacheDir) // another run may be adding to it
	}
}
