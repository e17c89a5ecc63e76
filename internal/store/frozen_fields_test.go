package store_test

import (
	"encoding"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

var addFields = flag.Bool("add-fields", false, "add the new tables and fields to the list of the present format")

// jsonKind says what JSON a type takes. A pointer makes no difference to that.
func jsonKind(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return jsonKind(t.Elem())
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return t.String()
	case t.Kind() == reflect.Slice:
		return "[]" + jsonKind(t.Elem())
	case t.Kind() == reflect.Map:
		return "map[" + jsonKind(t.Key()) + "]" + jsonKind(t.Elem())
	default:
		return t.Kind().String()
	}
}

// The frozen databases use only some of the fields, and users' files may use any.
func TestNoFieldOfTheFormatIsRenamedRetypedOrRemoved(t *testing.T) {
	path := fmt.Sprintf("../../fixtures/format%d/fields.txt", store.FormatVersion)
	unlisted := map[string]bool{}
	for field, of := range testkit.New(t).Running().Engine.Store.FieldTypes() {
		unlisted[field+" "+jsonKind(of)+"\n"] = true
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(testkit.OK(os.ReadFile(path))(t)), "\r", "")))
	for _, line := range lines {
		if !unlisted[line] {
			t.Errorf("files may hold a field that needs a migration now: %s", line)
		}
		delete(unlisted, line)
	}
	if !*addFields {
		for line := range unlisted {
			t.Errorf("run `go test ./internal/store -run NoField -add-fields` to make this part of the format: %s", line)
		}
		return
	}
	for line := range unlisted {
		lines = append(lines, line)
	}
	slices.Sort(lines)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644); err != nil {
		t.Fatal(err)
	}
}
