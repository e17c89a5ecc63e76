package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func textOf(t *testing.T, s *Store, account string) string {
	t.Helper()
	export, err := s.PrepareExport(account)
	assert.NoError(t, err)
	text, err := io.ReadAll(export.Reader())
	assert.NoError(t, err)
	assert.Equal(t, int64(len(text)), export.Len())
	return string(text)
}

func exported(t *testing.T, account string) string {
	t.Helper()
	s := InMemory(&schema)
	put(t, s, home, pet{Name: "rex"})
	put(t, s, neighbour, pet{Name: "tom"})
	assert.NoError(t, s.AdvanceClock("", time.Hour))
	return textOf(t, s, account)
}

func TestAnExportIsIndentedASCII(t *testing.T) {
	const name = "Zoë 🐕 \u2028\x00\"\\ \uFFFD"
	s := InMemory(&schema)
	for range 2 { // with no account, and with two
		text := textOf(t, s, "")
		var indented bytes.Buffer
		assert.NoError(t, json.Indent(&indented, []byte(text), "", "  "))
		assert.Equal(t, text, indented.String())
		assert.Equal(t, strings.IndexFunc(text, func(r rune) bool { return r > unicode.MaxASCII }), -1)
		put(t, s, home, pet{Name: name, Toys: []toy{{}, {Kind: name}}}, pet{Name: "", Toys: []toy{}})
		put(t, s, neighbour, pet{Name: name})
	}
	assert.NoError(t, importText(s, "", textOf(t, s, "")))
	wantPets(t, s, neighbour, name)
}

func TestAnExportLoadsNoAccount(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, litter("a")...)
	put(t, s, abroad, pet{Name: "fifi"})
	put(t, s, neighbour, pet{Name: "tom"})
	want := textOf(t, s, "")
	s.accounts.Clear() // as at the start on a large file

	assert.Equal(t, textOf(t, s, ""), want)
	wantUnloaded(t, s, home, neighbour)
}

func wantUnloaded(t *testing.T, s *Store, scopes ...Scope) {
	t.Helper()
	for _, in := range scopes {
		if _, loaded := s.inMemory(in.Account); loaded {
			t.Errorf("account %s is loaded", in.Account)
		}
	}
}

func TestAnExportLeavesOutAnAccountWhoseDamageShowsLate(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	put(t, s, home, pet{Name: "ada", Owner: strings.Repeat("long ", 200_000)}, pet{Name: "zed", Owner: "last"})
	put(t, s, neighbour, pet{Name: "tom"})
	assert.NoError(t, s.Close())
	editBytes(t, path, replacing(`"last"`, `"lost"`))
	s = open(t, path)
	s.damage.Clear() // as at the start on a large file

	export, err := s.Export("")
	assert.NoError(t, err)
	assert.Equal(t, fmt.Sprint(export.DamagedAccounts, s.DamagedAccounts(), len(export.Accounts)), "[111111111111] [111111111111] 1")
}

func TestWhatIsWithinTheLimitsOfAnExportIsImported(t *testing.T) {
	s, l := InMemory(&schema), defaultLimits()
	put(t, s, home, pet{Name: "rex", Owner: strings.Repeat("é", 100), Toys: []toy{{Kind: "ball"}}})
	text := textOf(t, s, "")
	for l.record = 600; l.record < 700; l.record++ {
		_, exportErr := s.prepareExport("", l)
		if _, err := s.importFrom("", strings.NewReader(text), l); (err == nil) != (exportErr == nil) {
			t.Fatalf("at %d bytes, the export got %v and the import %v", l.record, exportErr, err)
		}
		if l.record == 600 {
			wantError(t, exportErr, ErrTooLarge, `record "rex" of test/pets has more than 600 bytes`)
		}
	}
	l.export = int64(len(text))
	_, err := s.prepareExport("", l)
	assert.NoError(t, err)
	l.export--
	_, err = s.prepareExport("", l)
	wantError(t, err, ErrTooLarge, "one account at a time")
}
