package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// punchHole gives a part of a file back to its disk. It reads as zeros afterwards, and the file keeps its length.
func punchHole(file *os.File, offset, length int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, length)
}
