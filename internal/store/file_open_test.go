package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func editWithBolt(t *testing.T, path string, edit func(*bolt.Tx) error) {
	t.Helper()
	db, err := bolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, errors.Join(db.Update(edit), db.Close()))
}

func editBytes(t *testing.T, path string, edit func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, edit(data), 0o600))
}

func TestABadFileIsRefusedAndLeftUntouched(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(t *testing.T, path string)
		want  error
	}{
		"locked": {func(t *testing.T, path string) { open(t, path) }, ErrLocked},
		"a short text": {func(t *testing.T, path string) {
			editBytes(t, path, func([]byte) []byte { return []byte("my notes") })
		}, ErrForeign},
		"a long text": {func(t *testing.T, path string) {
			editBytes(t, path, func([]byte) []byte { return bytes.Repeat([]byte("my notes\n"), 10_000) })
		}, ErrForeign},
		"another program's bbolt file": {func(t *testing.T, path string) {
			editWithBolt(t, path, func(tx *bolt.Tx) error { return tx.DeleteBucket(metaBucket) })
		}, ErrForeign},
		"newer": {func(t *testing.T, path string) {
			editWithBolt(t, path, func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("99")) })
		}, ErrNewer},
		"cut short": {func(t *testing.T, path string) {
			editBytes(t, path, func(data []byte) []byte { return data[:3*os.Getpagesize()] })
		}, ErrDamaged},
		"pages overwritten": {func(t *testing.T, path string) {
			editBytes(t, path, func(data []byte) []byte {
				copy(data[2*os.Getpagesize():], bytes.Repeat([]byte{0xAB}, len(data)))
				return data
			})
		}, ErrDamaged},
		"a record overwritten": {func(t *testing.T, path string) {
			editBytes(t, path, func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`{"name"`), []byte(`?"name"`)) })
		}, ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			s := open(t, path)
			write(t, s, home, func(tx *Tx) {
				for i := range 500 {
					pets.Put(tx, fmt.Sprint(i), &pet{Name: "rex"})
				}
			})
			must(t, s.Close())
			tc.spoil(t, path)
			before, err := os.ReadFile(path)
			must(t, err)

			if _, err := Open(path, &schema); !errors.Is(err, tc.want) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want the path and %v", err, tc.want)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestAnEmptyFileIsANewDatabase(t *testing.T) {
	path := tempPath(t)
	must(t, os.WriteFile(path, nil, 0o600))
	s := open(t, path)
	put(t, s, home, pet{Name: "rex"})
	wantPets(t, s, home, "rex")
}

func TestARecordWithAnUnknownMemberIsNotHalfRead(t *testing.T) {
	path := tempPath(t)
	must(t, open(t, path).Close())
	editWithBolt(t, path, func(tx *bolt.Tx) error {
		return tx.Bucket(recordsBucket).Put(fileKey{home.Account, home.Region, "test/pets", "rex"}.bytes(), []byte(`{"colour":"red"}`))
	})
	s := open(t, path)
	if _, err := s.Snapshot(home); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
	wantPets(t, s, neighbour, "")
}
