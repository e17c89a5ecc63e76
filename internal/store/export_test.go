package store

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func exported(t *testing.T, account string) string {
	t.Helper()
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "rex"})
	put(t, s, neighbour, pet{Name: "tom"})
	assert.NoError(t, s.AdvanceClock("", time.Hour))
	export, err := s.Export(account)
	assert.NoError(t, err)
	text, err := json.MarshalIndent(export, "", " ")
	assert.NoError(t, err)
	return string(text)
}

func importText(s *Store, account, text string) error {
	export, err := ParseExport([]byte(text))
	if err != nil {
		return err
	}
	_, err = s.Import(account, export)
	return err
}

func TestImportReplacesWhatItIsAskedTo(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(exported(t, ""))
	assert.NoError(t, err)
	for name, tc := range map[string]struct{ account, text, wantNeighbour string }{
		"all":                      {"", exported(t, ""), "tom"},
		"one account of many":      {home.Account, exported(t, ""), "old"},
		"an export of one account": {"", exported(t, home.Account), "old"},
		"a BOM and CRLF":           {"", "\ufeff" + strings.ReplaceAll(exported(t, ""), "\n", "\r\n"), "tom"},
		"UTF-16":                   {"", utf16, "tom"},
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
	for want, text := range map[string]string{
		"must have the format":          "{}",
		"line 3":                        spoilt(`"version": 2`, `"version": one`),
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
