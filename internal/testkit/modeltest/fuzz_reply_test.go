package modeltest

import (
	"net/http"
	"reflect"
	"testing"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/fakelb/fakelb/internal/aws/wire"
	awserr "github.com/fakelb/fakelb/internal/errors"
)

// FuzzReplies puts one text in every string of an output, and in an error. The standard library must find it in each place.
func FuzzReplies(f *testing.F) {
	operations := allOperations()
	for _, op := range operations {
		f.Add(op.String(), "</a>]]>&\"\\\r\n\x00\xff\uFFFE😀", int64(-1))
	}
	f.Fuzz(func(t *testing.T, name, text string, number int64) {
		op, output := choose(operations, name), filler{text: "text" + text, number: number}
		want := string([]rune(output.text))
		if !op.isJSON() {
			want = asXMLText(want)
		}
		check := func(body []byte, accepted bool, times int) {
			values, err := op.readReply(body, accepted)
			for _, texts := range values {
				times -= len(matching(texts, func(got string) bool { return got == want }))
			}
			if err != nil || times != 0 {
				t.Fatalf("%s: %d texts are missing (%v) from %q", op, times, err, body)
			}
		}

		v := reflect.New(op.Output.Elem())
		output.fill(field{Type: op.Output.Elem()}, v.Elem(), 0, true)
		check(op.api.Protocol.AppendResult(nil, op.Name, "id", v.Interface()), true, output.textsInBody)
		check(op.api.Protocol.AppendError(nil, &awserr.Error{Code: "Bad", Message: output.text}, http.StatusBadRequest, "id"), false, 1)

		if rest, ok := op.api.Protocol.(wire.REST); ok {
			header := http.Header{}
			rest.SetResultHeaders(header, "id", v.Interface())
			for name, values := range header {
				if !httpguts.ValidHeaderFieldValue(values[0]) {
					t.Errorf("%s: the header %s is %q", op, name, values[0])
				}
			}
			if status := rest.Status(op.Name, v.Interface()); status < http.StatusOK || http.StatusText(status) == "" {
				t.Errorf("%s: the status is %d", op, status)
			}
		}
	})
}

// filler gives values to the members of an output.
type filler struct {
	text        string
	number      int64
	textsInBody int
}

// fill leaves out the optional members of structures below a depth, since some contain themselves.
func (x *filler) fill(f field, v reflect.Value, depth int, inBody bool) {
	const deepest = 5
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(f.Type))
		v = v.Elem()
	}
	switch {
	case f.isTime():
		v.Set(reflect.ValueOf(time.UnixMilli(x.number)))
	case f.isBlob():
		v.SetBytes([]byte(x.text))
	case f.Kind() == reflect.Struct:
		for i, m := range f.members() {
			if depth < deepest || m.required() && depth < maxDepth {
				x.fill(m, v.Field(i), depth+1, inBody && (m.location() == "" || m.location() == wire.AsDocument))
			}
		}
	case f.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(f.Type, 1, 1))
		x.fill(f.item(), v.Index(0), depth, inBody)
	case f.Kind() == reflect.Map:
		value := reflect.New(f.Elem()).Elem()
		x.fill(f.item(), value, depth, inBody)
		v.Set(reflect.MakeMap(f.Type))
		v.SetMapIndex(reflect.ValueOf("key"+x.text).Convert(f.Key()), value)
	case f.Kind() == reflect.String:
		if v.SetString(x.text); inBody {
			x.textsInBody++
		}
	case v.CanInt():
		v.SetInt(x.number)
	case v.CanFloat():
		v.SetFloat(float64(x.number) / 3)
	}
}
