package store

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
	"golang.org/x/text/encoding/unicode"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func importText(s *Store, account, text string) error {
	_, err := s.ImportFrom(account, strings.NewReader(text))
	return err
}

// inSmallBatches makes any import a large one.
func inSmallBatches() limits {
	l := defaultLimits()
	l.batch = 100
	return l
}

func inUTF16(t *testing.T, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	assert.NoError(t, err)
	return encoded
}

func TestImportReplacesWhatItIsAskedTo(t *testing.T) {
	var members map[string]json.RawMessage
	assert.NoError(t, json.Unmarshal([]byte(exported(t, "")), &members))
	sorted, err := json.Marshal(members)
	assert.NoError(t, err)
	for name, tc := range map[string]struct{ account, text, wantNeighbour string }{
		"all":                      {"", exported(t, ""), "tom"},
		"one account of many":      {home.Account, exported(t, ""), "old"},
		"an export of one account": {"", exported(t, home.Account), "old"},
		"a BOM and CRLF":           {"", "\ufeff" + strings.ReplaceAll(exported(t, ""), "\n", "\r\n"), "tom"},
		"UTF-16":                   {"", inUTF16(t, unicode.LittleEndian, exported(t, "")), "tom"},
		"big-endian UTF-16":        {"", inUTF16(t, unicode.BigEndian, exported(t, "")), "tom"},
		"sorted, on one line":      {"", string(sorted), "tom"},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			s := open(t, path)
			for _, scope := range []Scope{home, abroad, neighbour} {
				put(t, s, scope, pet{Name: "old"})
			}
			assert.NoError(t, importText(s, tc.account, tc.text))
			for range 2 { // in memory, and then from the disk
				wantPets(t, s, home, "rex")
				wantPets(t, s, abroad, "")
				wantPets(t, s, neighbour, tc.wantNeighbour)
				if s.Clocks().Of(home.Account) != time.Hour {
					t.Errorf("the clock is %s ahead", s.Clocks().Of(home.Account))
				}
				assert.NoError(t, s.Close())
				s = open(t, path)
			}
		})
	}
}

func TestABadImportChangesNothing(t *testing.T) {
	good := exported(t, "")
	spoilt := func(old, with string) string { return strings.Replace(good, old, with, 1) }
	inTom := func(members string) string { return spoilt(`"name": "tom"`, members) }
	loneInUTF16 := strings.Replace(inUTF16(t, unicode.LittleEndian, inTom(`"name": "~"`)), "~\x00", "\x00\xD8", 1)
	for want, text := range map[string]string{
		"line 3: ":                                 spoilt(`"version": 2`, `"version": one`),
		"line 19: a string is not valid UTF-8":     inTom("\"name\": \"t\xF6m\""),
		`line 18: a string has the lone surrogate`: spoilt(`"tom": {`, `"\ud83d": {`),
		"line 19: the text is not valid UTF-16":    loneInUTF16,
		`line 18: "tom" is a duplicate`:            spoilt(`"tom": {`, `"t\u006fm": {}, "tom": {`),
		`line 19: "name" is a duplicate`:           inTom(`"name": "tom", "name": "tim"`),
		`"111111111111" is a duplicate`:            spoilt(neighbour.Account, home.Account),
		`line 20: record "tom" of test/pets`:       inTom("\"name\": \"tom\",\n\"age\": \"3\""),
		`field "age" cannot hold this string`:      inTom(`"age": "3"`),
		"levels of nesting":                        inTom(`"name": ` + strings.Repeat("[", 100_000)),

		"must have the format":          "{}",
		"format version is 99":          spoilt(`"version": 2`, `"version": 99, "novelty": true`),
		"text follows":                  good + good,
		"is not 12 digits":              spoilt(neighbour.Account, "2"),
		"is not a region":               spoilt("us-east-1", "US East"),
		"does not belong":               spoilt("us-east-1", "global"),
		`the nearest is "test/pets"`:    spoilt("test/pets", "test/pet"),
		`unknown field "nickname"`:      spoilt(`"name": "tom"`, `"nickname": "tom"`),
		"must be a JSON object":         spoilt(`"tom": {`, `"nil": null, "tom": {`),
		"but holds others":              spoilt(`"version": 2`, `"version": 2, "account": "`+home.Account+`"`),
		"at most 100 years":             spoilt(`"version": 2`, `"version": 2, "account_clock_offsets": {"`+home.Account+`": "876000h"}`),
		"only an account that it lacks": spoilt(`"version": 2`, `"version": 2, "damaged_accounts": ["`+home.Account+`"]`),
		"clock_offset":                  spoilt("1h0m0s", "soon"),
	} {
		s := InMemory(&schema)
		put(t, s, home, pet{Name: "old"})
		if err := importText(s, "", text); !errors.Is(err, ErrBadExport) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		wantPets(t, s, home, "old")
	}
}

func TestAnExportWithAnythingUnknownIsNewer(t *testing.T) {
	for _, version := range []string{`"version": 1`, `"version": 2`} {
		good := strings.Replace(exported(t, ""), `"version": 2`, version, 1)
		for want, text := range map[string]string{
			`unknown field "novelty"`:   strings.Replace(good, version, version+`, "novelty": 1`, 1),
			`unknown field "colour"`:    strings.Replace(good, `"name": "tom"`, `"name": "tom", "toys": [{"colour": "red"}]`, 1),
			`unknown table "test/fish"`: strings.Replace(good, `"test/pets"`, `"test/fish": {}, "test/pets"`, 1),
		} {
			wantError(t, importText(InMemory(&schema), "", text), ErrNewer, want)
		}
	}
	wantError(t, importText(InMemory(&schema), "", `{"name": "package.json"}`), ErrBadExport, "must have the format")
}

func TestResetOfOneAccountSparesTheOthers(t *testing.T) {
	for _, s := range []*Store{InMemory(&schema), open(t, tempPath(t))} {
		put(t, s, home, pet{Name: "rex"}, pet{Name: "ada"})
		put(t, s, neighbour, pet{Name: "tom"})
		if removed, err := s.Adopt(home.Account, s.Scratch()); err != nil || removed != 2 {
			t.Errorf("it removed %d (%v)", removed, err)
		}
		wantPets(t, s, home, "")
		wantPets(t, s, neighbour, "tom")
		if counts, err := s.Counts(); err != nil || counts["test/pets"] != 1 {
			t.Errorf("counts are %v (%v)", counts, err)
		}
	}
}

func TestALargeImportIsLeftInTheFile(t *testing.T) {
	source := InMemory(&schema)
	put(t, source, home, litter("a")[:20]...)
	put(t, source, neighbour, pet{Name: "tom", Owner: "b"})
	text := textOf(t, source, "")
	for account, wantRemoved := range map[string]int{"": 2, neighbour.Account: 1} {
		s := open(t, tempPath(t))
		put(t, s, home, pet{Name: "old"})
		put(t, s, neighbour, pet{Name: "old", Owner: "b"}, pet{Name: "tom"})
		wantFound(t, s, "b", neighbour.at("old"))

		done, err := s.importFrom(account, strings.NewReader(text), inSmallBatches())
		assert.NoError(t, err)
		assert.Equal(t, done.Removed, wantRemoved)
		wantUnloaded(t, s, neighbour)
		wantFound(t, s, "b", neighbour.at("tom"))
		assert.Equal(t, textOf(t, s, account), textOf(t, source, account))
		wantNoStaging(t, s)
	}
}

func wantNoStaging(t *testing.T, s *Store) {
	t.Helper()
	assert.NoError(t, s.file.read(func(tx *bolt.Tx) error { return onlyKeys(root(tx), "bucket", buckets...) }))
}

// stage writes an import to the file, and stops before the commit that puts it in place.
func stage(t *testing.T, s *Store) *staging {
	t.Helper()
	u, err := receive(strings.NewReader(exported(t, "")), inSmallBatches())
	assert.NoError(t, err)
	staged, err := s.stageImport(u, "", nil)
	assert.NoError(t, err)
	return staged
}

func TestACrashInALargeImportLeavesTheOldState(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, pet{Name: "old"})
	stage(t, s)
	assert.NoError(t, s.Close())

	s = open(t, path)
	wantPets(t, s, home, "old")
	wantPets(t, s, neighbour, "")
	wantNoStaging(t, s)
}

func TestALargeImportOutlastsARewriteAndAnotherImport(t *testing.T) {
	s := open(t, tempPath(t))
	staged := stage(t, s)
	assert.NoError(t, s.file.rewrite())
	_, err := s.importFrom("", strings.NewReader(exported(t, home.Account)), inSmallBatches())
	assert.NoError(t, err)

	_, err = s.replace(replacement{staged: staged})
	assert.NoError(t, err)
	wantPets(t, s, neighbour, "tom")
	wantNoStaging(t, s)
}

func TestOnlyAReferenceThatAnEditHasBrokenIsRefused(t *testing.T) {
	var owned Schema
	dogs, people := Regional[pet](&owned, "dogs"), Global[toy](&owned, "people")
	owned.Check = func(c *Check, record any) {
		if dog, ok := record.(*pet); ok {
			c.Key(dog.Name)
			c.Uses(people, dog.Owner)
		}
	}
	s := InMemory(&owned)
	write(t, s, home, func(tx *Tx) {
		people.Put(tx, "ann", &toy{})
		dogs.Put(tx, "rex", &pet{Name: "rex", Owner: "ann"})
		dogs.Put(tx, "stray", &pet{Name: "stray", Owner: "gone"})
	})
	text := textOf(t, s, "")
	assert.NoError(t, importText(s, "", text))
	assert.Equal(t, textOf(t, s, ""), text)

	edited := strings.Replace(text, `"ann": {}`, "", 1)
	wantError(t, importText(s, "", edited), ErrBadExport,
		`line 19: record "rex" of dogs, in account 111111111111: it refers to "ann", which is missing from people`)
	assert.NoError(t, importText(s, "", strings.Replace(edited, `"version": 2`, `"version": 1`, 1)))
	wantError(t, importText(s, "", strings.Replace(text, `"name": "rex"`, `"name": "max"`, 1)), ErrBadExport, "its key disagrees")
}
