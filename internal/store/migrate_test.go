package store

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func putFormat1(tx *bolt.Tx, in Scope, table, key, data string) error {
	return tx.Bucket(recordsBucket).Put([]byte(in.Account+"\x00"+in.Region+"\x00"+table+"\x00"+key), []byte(data))
}

// format1File returns a database of version 1, in which the home account fills several pages.
func format1File(t *testing.T) string {
	path := tempPath(t)
	editWithBolt(t, path, func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket(recordsBucket)
		assert.NoError(t, err)
		meta, err := tx.CreateBucket(metaBucket)
		assert.NoError(t, err)
		for key, value := range map[string]string{"format_version": "1", "clock_offset": "1h", "clock_offset/" + neighbour.Account: "1h"} {
			assert.NoError(t, meta.Put([]byte(key), []byte(value)))
		}
		for in, all := range map[Scope][]pet{home: litter("a"), abroad: nil, neighbour: {{Name: "tom", Owner: "b"}}} {
			assert.NoError(t, putFormat1(tx, in, "", "", "{}"))
			for _, p := range all {
				data, err := json.Marshal(p)
				assert.NoError(t, errors.Join(err, putFormat1(tx, in, "test/pets", p.Name, string(data))))
			}
		}
		return nil
	})
	return path
}

func TestAMigrationKeepsRecordsClocksAndEmptiedRegions(t *testing.T) {
	seeds := &Schema{Seed: func(tx *Tx) { pets.Put(tx, "seed", &pet{Name: "seed"}) }}
	path := format1File(t)
	for range 2 { // the start that migrates, and the next
		s := open(t, path, seeds)
		wantPets(t, s, neighbour, "tom")
		wantPets(t, s, abroad, "")
		if found, clocks := len(ownersEverywhere.Find(s, "a")), s.Clocks(); found != 100 || clocks.Of(neighbour.Account) != 2*time.Hour {
			t.Errorf("it has %d pets at home, and the clocks %v", found, clocks.Offsets)
		}
		assert.NoError(t, s.Close())
	}
}

func TestAMigrationGoesPastADamagedAccountAndDoesNotBlessIt(t *testing.T) {
	for name, spoil := range map[string]func([]byte) []byte{
		"a value":                  replacing(`"age":50`, `"age"?50`),
		"the end of a value":       replacing(`,"age":50`, `}"age":50`),
		"a key of no account":      replacing("1\x00us-east-1\x00test/pets\x00a051", "x\x00us-east-1\x00test/pets\x00a051"),
		"a key that lacks a part":  replacing("pets\x00a051", "pets\x01a051"),
		"a key in another's place": replacing("pets\x00a051", "pets\x00a011"),
		"a page":                   spoilPageOf(`"a050"`),
	} {
		t.Run(name, func(t *testing.T) {
			path := format1File(t)
			editBytes(t, path, spoil)
			for range 2 {
				s := open(t, path)
				wantHomeDamaged(t, s)
				assert.NoError(t, s.Close())
			}
			s := open(t, path)
			_, err := s.Adopt(home.Account, s.Scratch())
			assert.NoError(t, errors.Join(err, s.Close()))
			wantPets(t, open(t, path), home, "")
		})
	}
}

func TestAFileOfFormat1IsNotMigratedIfThatWouldLoseSomething(t *testing.T) {
	for want, edit := range map[string]func(*bolt.Tx) error{
		`unknown bucket "fields"`:   func(tx *bolt.Tx) error { _, err := tx.CreateBucket(fieldsBucket); return err },
		`unknown key "novelty"`:     func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put([]byte("novelty"), []byte("1")) },
		`unknown field "colour"`:    func(tx *bolt.Tx) error { return putFormat1(tx, neighbour, "test/pets", "z", `{"toys":[{"colour":1}]}`) },
		`unknown table "test/fish"`: func(tx *bolt.Tx) error { return putFormat1(tx, neighbour, "test/fish", "wanda", `{}`) },
	} {
		path := format1File(t)
		editWithBolt(t, path, edit)
		wantRefused(t, path, ErrNewer, want)
	}

	path := format1File(t)
	editBytes(t, path, spoilPageOf(`"tom"`)) // it holds a whole account
	wantRefused(t, path, ErrDamaged, "delete it")
}

func TestUpgradesRunInOrderUntilOneFails(t *testing.T) {
	failure := errors.New("failed")
	add := func(letter byte, err error) migration {
		return migration{upgrade: func(k recordKey, data []byte) (recordKey, []byte, error) { return k, append(data, letter), err }}
	}
	_, data, err := upgrade(recordKey{}, nil, []migration{add('a', nil), {}, add('b', failure), add('c', nil)})
	if !errors.Is(err, failure) || string(data) != "ab" {
		t.Errorf("got %s and %v", data, err)
	}
}
