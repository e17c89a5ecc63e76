//go:build !windows

package terraform

import "os"

const executableSuffix = ""

// link makes a file or a folder appear at a second path.
func link(target, path string) error {
	return os.Symlink(target, path)
}
