//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives a file the user and group of another.
func copyOwner(to *os.File, of fs.FileInfo) error {
	owner := of.Sys().(*syscall.Stat_t)
	return to.Chown(int(owner.Uid), int(owner.Gid))
}
