package jsonstream

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
)

var stricter = regexp.MustCompile("duplicate|UTF-8|levels of nesting")

// FuzzScanner holds the scanner and the writer to encoding/json, with the text arriving a byte at a time.
func FuzzScanner(f *testing.F) {
	for _, text := range []string{
		"", " ", "{}", "[]", "1", "-1.5E+3", "01", "1 2", "[1 2]", "[1,]", "[,]", `{"a":1,}`, `{"a"}`, `{"a":}`, `{a:1}`, "tru", "nul l", "[}",
		`"a`, `"\`, `"\u12"`, `"\x"`, "\"\n\"", `"\\ud800"`, `"\ud83d\udc15é"`, `"\udc15"`, `"\ud83d\u0041"`, "\"\xFF\"", "\x00", "{} x",
		"{\r\n\t\"a\": [true, null, {\"a\": {}}, []], \"b\": {\"a\": \"\\\"\"}}", `{"a":1,"\u0061":2}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s := NewScanner(iotest.OneByteReader(bytes.NewReader(text)), len(text))
		kept, _ := s.Value()
		kept = bytes.Clone(kept)
		if err := s.End(); err != nil {
			if json.Valid(text) && !stricter.MatchString(err.Error()) || !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("%q got %v", text, err)
			}
			return
		}
		var want, got any
		if !json.Valid(text) {
			t.Fatalf("%q was taken", text)
		} else if json.Unmarshal(text, &want) != nil {
			return // a number that is too large
		}
		var out bytes.Buffer
		w := NewWriter(&out)
		if err := w.Begin(struct{ Value json.RawMessage }{kept}); err != nil {
			t.Fatal(err)
		}
		w.CloseTo(0)
		_ = w.Flush()
		if err := json.Unmarshal(out.Bytes(), &struct{ Value *any }{&got}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q was written as %q (%v)", text, &out, err)
		}
	})
}
