//go:build !unix

package store

import (
	"io/fs"
	"os"
)

// copyOwner does nothing where a file gets its rights from its directory.
func copyOwner(*os.File, fs.FileInfo) error {
	return nil
}
