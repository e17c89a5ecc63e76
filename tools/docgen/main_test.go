package main

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestPagesAreCurrent(t *testing.T) {
	pages := testkit.OK(render())(t)
	if len(pages) == 0 {
		t.Fatal("there are no pages")
	}
	for name, want := range pages {
		got := testkit.OK(os.ReadFile(filepath.Join(docsDir, name)))(t)
		if !bytes.Equal(withoutCR(got), withoutCR(want)) {
			t.Errorf("docs/%s is out of date: run `go generate ./tools/docgen`", name)
		}
	}
}

// withoutCR undoes what Git does to text files on Windows.
func withoutCR(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r"), nil)
}

func TestEveryNoteHasItsOperation(t *testing.T) {
	unused := maps.Clone(operationNotes)
	for _, api := range app.APIs() {
		for _, op := range api.Operations {
			delete(unused, api.Name+"."+op.Name)
		}
	}
	for name := range unused {
		t.Errorf("there is no operation %s", name)
	}
}

func TestMessagesStayTextInATable(t *testing.T) {
	var page document
	page.row(code(withEllipses("<a|b> %.100s is 5%% of %[1]d")), code("use `x`"))
	if got, want := page.String(), "| `<a\\|b> … is 5% of …` | `` use `x` `` |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
