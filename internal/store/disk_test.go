//go:build linux

package store

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// descriptorOf finds the descriptor through which this process has path open.
func descriptorOf(t *testing.T, path string) int {
	t.Helper()
	links, err := filepath.Glob("/proc/self/fd/*")
	assert.NoError(t, err)
	for _, link := range links {
		if target, _ := os.Readlink(link); target == path {
			fd, err := strconv.Atoi(filepath.Base(link))
			assert.NoError(t, err)
			return fd
		}
	}
	t.Fatalf("%s is not open", path)
	return 0
}

func TestAFileThatCannotBeRewrittenGivesItsBlocksBack(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	assert.NoError(t, os.MkdirAll(filepath.Join(s.file.draftPath(), "in the way"), 0o700))
	put(t, s, home, bulk("x", 1000)...)
	if err := punchHole(s.file.handle, stat(t, path).Size(), 1); err != nil {
		t.Skip("the file system has no holes:", err)
	}
	reset(t, s, "")
	var info unix.Stat_t
	if assert.NoError(t, unix.Stat(path, &info)); info.Blocks*512 > 2*growthStep {
		t.Errorf("it takes %d blocks", info.Blocks)
	}
}

// The kernel itself refuses the writes: the database's descriptor is swapped for one that cannot take them.
func TestMemoryAndDiskAgreeAfterAFailedWrite(t *testing.T) {
	for name, tc := range map[string]struct {
		stand func(path string) (*os.File, error)
		want  error
	}{
		"full":      {func(string) (*os.File, error) { return os.OpenFile("/dev/full", os.O_WRONLY, 0) }, unix.ENOSPC},
		"read-only": {os.Open, unix.EBADF},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			s := open(t, path)
			for range 3 { // until the file has free pages, and the next write need not grow it
				put(t, s, home, pet{Name: "before"})
			}
			fd := descriptorOf(t, path)
			healthy, err := unix.Dup(fd)
			assert.NoError(t, err)
			failing, err := tc.stand(path)
			assert.NoError(t, err)
			assert.NoError(t, errors.Join(unix.Dup2(int(failing.Fd()), fd), failing.Close()))

			_, err = s.Update(home, func(tx *Tx) error { pets.Put(tx, "during", &pet{Name: "during"}); return nil })
			if !errors.Is(err, tc.want) {
				t.Errorf("got %v, want %v", err, tc.want)
			}
			if _, err := s.Adopt("", s.Scratch()); err == nil || s.AdvanceClock("", 1) == nil || s.Clocks().Shared != 0 {
				t.Error("a reset or an advance of the clock was acknowledged")
			}
			wantPets(t, s, home, "before")

			assert.NoError(t, errors.Join(unix.Dup2(healthy, fd), unix.Close(healthy)))
			put(t, s, home, pet{Name: "after"})
			assert.NoError(t, s.Close())
			wantPets(t, open(t, path), home, "after before")
		})
	}
}
