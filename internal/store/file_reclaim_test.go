//go:build unix

package store

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const secret = "s3cr3t"

// bulk returns pets of so many KiB, which are text over and over.
func bulk(text string, kib int) (all []pet) {
	for i := range kib / 8 {
		all = append(all, pet{Name: fmt.Sprint("bulk", i), Toys: []toy{{Kind: strings.Repeat(text, 8<<10/len(text))}}})
	}
	return all
}

func reset(t *testing.T, s *Store, account string) {
	t.Helper()
	_, err := s.Adopt(account, s.Scratch())
	assert.NoError(t, err)
}

func stat(t *testing.T, path string) os.FileInfo {
	t.Helper()
	info, err := os.Stat(path)
	assert.NoError(t, err)
	return info
}

func wantNoSecret(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if assert.NoError(t, err); bytes.Contains(data, []byte(secret)) {
		t.Error("the file holds the secret")
	}
}

func wantCount(t *testing.T, s *Store, in Scope, want int) {
	t.Helper()
	read(t, s, in, func(tx *Tx) { assert.Equal(t, pets.Len(tx), want) })
}

func TestAResetOrAnImportGivesTheSpaceBackAndLeavesNoSecret(t *testing.T) {
	for name, replace := range map[string]func(*Store){
		"a reset":        func(s *Store) { reset(t, s, home.Account) },
		"a reset of all": func(s *Store) { reset(t, s, "") },
		"an import":      func(s *Store) { assert.NoError(t, importText(s, "", exported(t, home.Account))) },
	} {
		t.Run(name, func(t *testing.T) {
			path, link := tempPath(t), tempPath(t)
			assert.NoError(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o640), os.Symlink(path, link)))
			s := open(t, link)
			put(t, s, home, bulk(secret, 1000)...)
			assert.NoError(t, s.AdvanceClock("", 1))
			replace(s)

			wantNoSecret(t, path)
			if info := stat(t, path); info.Size() > 2*growthStep || info.Mode() != 0o640 || !os.SameFile(info, stat(t, link)) {
				t.Errorf("the file has %d bytes and the mode %s, or has lost its link", info.Size(), info.Mode())
			}
			if name == "a reset" { // once, since it waits for the lock
				_, err := Open(link, &schema)
				wantError(t, err, ErrLocked, "")
			}
			put(t, s, neighbour, pet{Name: "after"})
			want, err := s.Export("")
			assert.NoError(t, errors.Join(err, s.Close()))
			got, err := open(t, path).Export("")
			assert.NoError(t, err)
			assert.Equal(t, got, want)
		})
	}
}

func TestAResetOfASmallAccountWipesInPlaceWhatWasEverDeleted(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, neighbour, bulk("kept", 1000)...)
	before := stat(t, path)
	for range 3 { // later rounds use the pages that were wiped
		put(t, s, home, bulk(secret, 40)...)
		put(t, s, home, bulk("updated", 16)...)
		put(t, s, neighbour, pet{Name: "gone", Owner: secret})
		write(t, s, neighbour, func(tx *Tx) { pets.Delete(tx, "gone") })
		reset(t, s, home.Account)
		wantNoSecret(t, path)
	}
	if !os.SameFile(before, stat(t, path)) {
		t.Error("the whole file was rewritten")
	}
	assert.NoError(t, s.Close())
	wantCount(t, open(t, path), neighbour, 125)
}

func TestTheUnusedPagesAreThoseThatBoltCallsFree(t *testing.T) {
	s := open(t, tempPath(t))
	for _, kib := range []int{200, 40, 80} {
		put(t, s, home, bulk("x", kib)...)
		var want []int64
		assert.NoError(t, s.file.read(func(tx *bolt.Tx) error {
			for id := range stat(t, s.file.path).Size() / s.file.pageSize {
				if page, _ := tx.Page(int(id)); page == nil || page.Type == "free" {
					want = append(want, id)
				}
			}
			return nil
		}))
		got, err := s.file.unusedPages()
		assert.NoError(t, err)
		assert.Equal(t, got, want)
	}
}

// So it is with a file that is a mount point, or that lies in a directory which takes no other, or on a full disk.
func TestAFileThatCannotBeRewrittenIsWipedAndNotTriedAgain(t *testing.T) {
	var log strings.Builder
	path := tempPath(t)
	s := open(t, path)
	s.Log = slog.New(slog.NewTextHandler(&log, nil))
	assert.NoError(t, os.MkdirAll(filepath.Join(s.file.draftPath(), "in the way"), 0o700))
	put(t, s, neighbour, pet{Name: "tom"})
	for range 2 {
		put(t, s, home, bulk(secret, 400)...)
		reset(t, s, home.Account)
		wantNoSecret(t, path)
	}
	assert.Equal(t, strings.Count(log.String(), "keeps its length"), 1)
	assert.NoError(t, s.Close())
	wantPets(t, open(t, path), neighbour, "tom")
}

func TestARewriteReplacesNoOtherFile(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, bulk(secret, 400)...)
	assert.NoError(t, errors.Join(os.Rename(path, path+".moved"), os.WriteFile(path, []byte("my notes"), 0o600)))
	reset(t, s, "")
	wantNoSecret(t, path+".moved")
	assert.Equal(t, stat(t, path).Size(), int64(len("my notes")))
}

func TestAStartRemovesTheDraftOfARewriteThatCrashed(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	assert.NoError(t, errors.Join(s.Close(), os.WriteFile(s.file.draftPath(), []byte(secret), 0o600)))
	open(t, path)
	files, err := os.ReadDir(filepath.Dir(path))
	assert.NoError(t, err)
	assert.Equal(t, len(files), 1)
}

func TestAResetOfADamagedAccountLeavesNoSecretAndBlessesNoOther(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, litter("a")...)
	put(t, s, neighbour, pet{Name: "tom", Owner: "b"})
	put(t, s, numbered(3), litter(secret)...)
	assert.NoError(t, s.Close())
	editBytes(t, path, replacing(`"age":50`, `"age":51`))

	s = open(t, path)
	reset(t, s, numbered(3).Account)
	wantNoSecret(t, path)
	assert.NoError(t, s.Close())
	wantHomeDamaged(t, open(t, path))
}

func TestResetsDisturbNoReaderOrWriterOfTheFile(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	const rounds = 10
	var running sync.WaitGroup
	for i, kib := range []int{16, 400} { // to be wiped, and to be rewritten
		running.Go(func() {
			for range rounds {
				put(t, s, numbered(i), bulk(secret, kib)...)
				reset(t, s, numbered(i).Account)
			}
		})
	}
	running.Go(func() {
		for some := range slices.Chunk(litter("a"), 5) {
			put(t, s, home, some...)
		}
	})
	running.Go(func() {
		for range 20 * rounds {
			assert.NoError(t, s.eachStoredKey(home.Account, func(recordKey, *table) {}))
		}
	})
	running.Wait()
	wantNoSecret(t, path)
	assert.NoError(t, s.Close())
	wantCount(t, open(t, path), home, 100)
}
