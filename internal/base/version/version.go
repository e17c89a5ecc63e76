// Package version says which fakelb this is.
package version

import "runtime/debug"

const module = "github.com/fakelb/fakelb"

// stamped is set with -ldflags -X by builds that the Go toolchain cannot identify, such as the image's.
var stamped string

// String returns the version that the toolchain recorded: a tag, a pseudo-version with the commit, or "(devel)".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
