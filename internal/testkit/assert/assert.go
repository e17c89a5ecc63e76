// Package assert has the assertions that every package's tests share. It imports nothing of fakelb, so that any can use it.
package assert

import (
	"strings"
	"testing"

	"github.com/aws/smithy-go/document"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// sdkMarker is the unexported field of every struct of the SDK.
var sdkMarker = cmpopts.IgnoreTypes(document.NoSerde{})

// Equal fails the test, with a diff, unless got is want.
func Equal[T any](t testing.TB, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Options(options), sdkMarker); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// NoError ends the test if there is an error.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test for each part that text does not hold.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

// Lacks fails the test for each part that text holds.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%.100q is in:\n%.3000s", part, text)
		}
	}
}
