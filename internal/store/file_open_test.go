package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func editWithBolt(t *testing.T, path string, edit func(*bolt.Tx) error) {
	t.Helper()
	db, err := bolt.Open(path, 0o600, nil)
	assert.NoError(t, err)
	assert.NoError(t, errors.Join(db.Update(edit), db.Close()))
}

func editBytes(t *testing.T, path string, edit func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	assert.NoError(t, err)
	assert.NoError(t, os.WriteFile(path, edit(data), 0o600))
}

// wantRefused fails the test unless the file is refused, and left byte for byte as it was.
func wantRefused(t *testing.T, path string, want error, text string) {
	t.Helper()
	before, err := os.ReadFile(path)
	assert.NoError(t, err)
	_, err = Open(path, &schema)
	wantError(t, err, want, text)
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}

// ballast makes a file too large to be read on opening.
var ballast = pet{Name: "ballast", Owner: strings.Repeat("x", scanLimit)}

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
		"its clocks overwritten": {func(t *testing.T, path string) {
			editBytes(t, path, func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`"0s"`), []byte(`"1s"`)) })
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
			assert.NoError(t, s.Close())
			tc.spoil(t, path)
			wantRefused(t, path, tc.want, path)
		})
	}
}

func TestAnEmptyFileIsANewDatabase(t *testing.T) {
	path := tempPath(t)
	assert.NoError(t, os.WriteFile(path, nil, 0o600))
	s := open(t, path)
	put(t, s, home, pet{Name: "rex"})
	wantPets(t, s, home, "rex")
}

func TestAnythingUnknownInAFileIsNewer(t *testing.T) {
	record := func(table, data string) func(*bolt.Tx) error {
		return func(tx *bolt.Tx) error {
			owner, key := []byte(home.Account), recordKey{home.Region, table, "rex"}.bytes()
			return tx.Bucket(recordsBucket).Bucket(owner).Put(key, seal(owner, key, []byte(data)))
		}
	}
	for want, edit := range map[string]func(*bolt.Tx) error{
		`unknown bucket "novelty"`:  func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("novelty")); return err },
		`unknown key "novelty"`:     func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put([]byte("novelty"), []byte("1")) },
		`unknown key "loose"`:       func(tx *bolt.Tx) error { return tx.Bucket(recordsBucket).Put([]byte("loose"), []byte("{}")) },
		`unknown field "colour"`:    record("test/pets", `{"toys":[{"colour":"red"}]}`),
		`unknown table "test/fish"`: record("test/fish", `{}`),
	} {
		path := tempPath(t)
		s := open(t, path)
		put(t, s, home, pet{Name: "rex"})
		assert.NoError(t, s.Close())
		editWithBolt(t, path, edit)
		wantRefused(t, path, ErrNewer, want)
	}
}

func TestALargeFileIsNewerOnlyOnceItUsesWhatIsNew(t *testing.T) {
	type laterToy struct {
		toy
		Colour string `json:"colour,omitzero"`
	}
	type laterPet struct {
		Name  string     `json:"name"`
		Owner string     `json:"owner,omitzero"`
		Toys  []laterToy `json:"toys,omitzero"`
	}
	var later Schema
	laterPets, fish := Regional[laterPet](&later, "test/pets"), Regional[struct{}](&later, "test/fish")

	for want, use := range map[string]func(*Tx){
		`unknown field "toys.colour" in test/pets`: func(tx *Tx) { laterPets.Put(tx, "rex", &laterPet{Toys: []laterToy{{}, {Colour: "red"}}}) },
		`unknown table "test/fish"`:                func(tx *Tx) { fish.Put(tx, "wanda", &struct{}{}) },
	} {
		path := tempPath(t)
		asLater := func(fn func(*Tx)) {
			s, err := Open(path, &later)
			assert.NoError(t, err)
			write(t, s, home, fn)
			assert.NoError(t, s.Close())
		}
		asLater(func(tx *Tx) {
			laterPets.Put(tx, "rex", &laterPet{Name: "rex", Owner: ballast.Owner, Toys: []laterToy{{toy: toy{Kind: "ball"}}}})
		})
		s := open(t, path)
		wantPets(t, s, home, "rex")
		assert.NoError(t, s.Close())

		asLater(use)
		wantRefused(t, path, ErrNewer, want)
	}
}

func TestALargeFileIsSearchedWithoutLoadingAnAccount(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, ballast, pet{Name: "rex", Owner: "a"})
	put(t, s, abroad, pet{Name: "fifi", Owner: "a"})
	write(t, s, neighbour, func(tx *Tx) { strays.Put(tx, "tom", &pet{Owner: "a"}) })
	assert.NoError(t, s.Close())

	s = open(t, path)
	wantFound(t, s, "a", abroad.at("fifi"), home.at("rex"))
	counts, err := s.Counts()
	if assert.NoError(t, err); counts["test/pets"] != 3 {
		t.Errorf("counts are %v", counts)
	}
	for _, wantLoaded := range []bool{false, true} {
		if got := pets.Scopes(s); len(got) != 2 || got[0].at("") != abroad.at("") || got[1].at("") != home.at("") {
			t.Errorf("the scopes are %v", got)
		}
		if got := slices.Collect(pets.Locations(s)); !slices.Equal(got[1:], []Location{home.at("ballast"), home.at("rex")}) {
			t.Errorf("the locations are %v", got)
		}
		if _, loaded := s.inMemory(home.Account); loaded != wantLoaded {
			t.Errorf("loaded is %t", loaded)
		}
		wantPets(t, s, home, "ballast rex")
	}
}
