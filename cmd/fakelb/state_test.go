package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestAnExportThatIsBrokenOffReplacesNoFile(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": "fakelb-state", "version": 2, "accounts": {`: "broke the export off",
		`{"name": "some other server"}`:                          "not a valid fakelb export",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", "1000")
			_, _ = io.WriteString(w, text)
		}))
		defer server.Close()
		path := tempFile(t, "state.json", "the old export")

		fakelb(t, "state", "export", "--endpoint", server.URL, path).fails(exitFailure, want)
		assert.Equal(t, string(testkit.OK(os.ReadFile(path))(t)), "the old export")
		assert.Equal(t, len(testkit.OK(os.ReadDir(filepath.Dir(path)))(t)), 1)
	}
}
