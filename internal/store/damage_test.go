package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var flips = flag.Int("flips", 400, "how many bits of a database to flip, one at a time")

// litter returns enough pets to fill several pages.
func litter(owner string) (all []pet) {
	for i := range 100 {
		all = append(all, pet{Name: fmt.Sprintf("%s%03d", owner, i), Owner: owner, Age: i})
	}
	return all
}

// spoilPageOf overwrites the header of each page that holds text.
func spoilPageOf(text string) func([]byte) []byte {
	return func(data []byte) []byte {
		for page := range slices.Chunk(data, os.Getpagesize()) {
			if bytes.Contains(page, []byte(text)) {
				copy(page, "not a page header")
			}
		}
		return data
	}
}

func replacing(old, with string) func([]byte) []byte {
	return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
}

// wantHomeDamaged fails the test unless the home account is refused, and the neighbour's pet is served and exported.
func wantHomeDamaged(t *testing.T, s *Store) {
	t.Helper()
	advice := "`fakelb state reset --account " + home.Account + "`"
	_, err := s.Snapshot(home)
	wantError(t, err, ErrDamaged, advice)
	_, err = s.Update(abroad, adopt("fifi"))
	wantError(t, err, ErrDamaged, advice)
	_, err = s.Export(home.Account)
	wantError(t, err, ErrDamaged, advice)

	wantPets(t, s, neighbour, "tom")
	wantFound(t, s, "b", neighbour.at("tom"))
	export, err := s.Export("")
	assert.NoError(t, err)
	counts, err := s.Counts()
	assert.NoError(t, err)
	got := fmt.Sprint(s.DamagedAccounts(), export.DamagedAccounts, len(export.Accounts), len(pets.Scopes(s)), counts["test/pets"])
	if want := fmt.Sprintf("[%s] [%[1]s] 1 1 1", home.Account); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADamagedAccountStopsNoOtherAndCanBeRepaired(t *testing.T) {
	spoilers := map[string]func([]byte) []byte{
		"a value": replacing(`"age":50`, `"age":51`),
		"a key":   replacing("pets\x00a050", "pets\x00a05x"),
		"a page":  spoilPageOf(`"a050"`),
	}
	repairs := map[string]func(*Store) error{
		"a reset":        func(s *Store) error { _, err := s.Adopt(home.Account, s.Scratch()); return err },
		"a reset of all": func(s *Store) error { _, err := s.Adopt("", s.Scratch()); return err },
		"an import":      func(s *Store) error { return importText(s, "", exported(t, home.Account)) },
	}
	for what, spoil := range spoilers {
		for how, repair := range repairs {
			t.Run(what+" and "+how, func(t *testing.T) {
				path := tempPath(t)
				s := open(t, path)
				put(t, s, home, litter("a")...)
				put(t, s, neighbour, pet{Name: "tom", Owner: "b"})
				assert.NoError(t, s.Close())
				editBytes(t, path, spoil)

				s = open(t, path)
				if got := s.DamagedAccounts(); len(got) != 1 {
					t.Errorf("at the start, the damaged accounts are %v", got)
				}
				wantHomeDamaged(t, s)
				assert.NoError(t, repair(s))
				put(t, s, home, pet{Name: "rex"})
				for range 2 { // in memory, and then from the disk
					wantPets(t, s, home, "rex")
					if got := s.DamagedAccounts(); got != nil {
						t.Errorf("%v are still damaged", got)
					}
					assert.NoError(t, s.Close())
					s = open(t, path)
				}
			})
		}
	}
}

func TestInALargeFileAMissingRecordIsFoundOnFirstUse(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, ballast, pet{Name: "rex"})
	put(t, s, neighbour, pet{Name: "tom", Owner: "b"})
	assert.NoError(t, s.Close())
	editWithBolt(t, path, func(tx *bolt.Tx) error {
		return tx.Bucket(recordsBucket).Bucket([]byte(home.Account)).Delete(recordKey{home.Region, "test/pets", "rex"}.bytes())
	})
	wantHomeDamaged(t, open(t, path))
}

func TestAnExportThatLacksADamagedAccountDestroysNothing(t *testing.T) {
	var export *Export
	err := json.Unmarshal([]byte(exported(t, "")), &export)
	assert.NoError(t, err)
	delete(export.Accounts, home.Account)
	export.DamagedAccounts = []string{home.Account}

	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, pet{Name: "old", Owner: "a"})
	put(t, s, neighbour, pet{Name: "old", Owner: "a"})
	wantFound(t, s, "a", home.at("old"), neighbour.at("old"))
	_, err = s.Import(home.Account, export)
	wantError(t, err, ErrBadExport, "which was damaged")
	_, err = s.Import("", export)
	assert.NoError(t, err)
	wantFound(t, s, "a", home.at("old"))
	assert.NoError(t, s.Close())

	s = open(t, path)
	wantPets(t, s, home, "old")
	wantPets(t, s, neighbour, "tom")
}

// Most of a file is free space, so the flips go to the bytes that are not zero and to those beside them.
func TestNoFlippedBitIsServedOrSilentlyLosesARecord(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, litter("a")...)
	put(t, s, abroad, pet{Name: "fifi"})
	assert.NoError(t, s.AdvanceClock(home.Account, time.Hour))
	put(t, s, Scope{Account: "111111111113", Region: home.Region}, pet{Name: "rex"}) // one bit from home's
	put(t, s, neighbour, litter("b")...)
	write(t, s, home, func(tx *Tx) { pets.Delete(tx, "a007") })
	want, err := s.Export("")
	assert.NoError(t, errors.Join(err, s.Close()))
	sound, err := os.ReadFile(path)
	assert.NoError(t, err)
	var places []int
	for i := range sound {
		if len(bytes.Trim(sound[max(i-4, 0):i+1], "\x00")) > 0 {
			places = append(places, i)
		}
	}

	random, outcomes := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for i := range *flips {
		at, bit := places[random.IntN(len(places))], byte(1)<<random.IntN(8)
		flipped := slices.Clone(sound)
		flipped[at] ^= bit
		copied := fmt.Sprint(path, i) // bbolt keeps its lock on a file whose opening made it panic
		assert.NoError(t, os.WriteFile(copied, flipped, 0o600))
		outcome, err := outcomeOfOpening(copied, want)
		assert.NoError(t, os.Remove(copied))
		if outcomes[outcome]++; err != nil {
			t.Errorf("bit %#x of byte %d: %v", bit, at, err)
		}
	}
	if t.Log(outcomes); len(outcomes) != 3 {
		t.Error("the flips did not have every outcome")
	}
}

// outcomeOfOpening returns an error unless each account in the file is either as in want or reported as damaged.
func outcomeOfOpening(path string, want *Export) (string, error) {
	s, err := Open(path, &schema)
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, ErrForeign), errors.Is(err, ErrNewer):
		return "the file is refused", nil
	case err != nil:
		return "", err
	}
	reported := s.DamagedAccounts()
	got, err := s.Export("")
	if err = errors.Join(err, s.Close()); err != nil {
		return "", err
	}
	got.DamagedAccounts = nil
	for _, id := range reported {
		if want.Accounts[id] != nil {
			got.Accounts[id] = want.Accounts[id]
		}
	}
	switch {
	case !reflect.DeepEqual(got, want):
		return "", errors.New("the state differs")
	case reported != nil:
		return "an account is reported", nil
	default:
		return "all is served", nil
	}
}
