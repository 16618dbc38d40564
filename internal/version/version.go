// Package version tells which release of kindgen is running.
package version

import "runtime/debug"

// Module is the path of kindgen's Go module.
const Module = "github.com/kindgen/kindgen"

// String returns the version from the build info, also in a program that uses kindgen as a library.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == Module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
