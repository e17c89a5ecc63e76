package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

type order struct {
	Note  string `yaml:"note"`
	Items []item `yaml:"items"`
	delivery
}

type item struct {
	Name  string `yaml:"name"`
	Count int    `yaml:"count"`
}

type delivery struct {
	To      []string          `yaml:"to,omitempty" single:"true"`
	Within  time.Duration     `yaml:"within,omitempty"`
	Express *bool             `yaml:"express,omitempty"`
	Weight  float64           `yaml:"weight,omitempty"`
	Labels  map[string]string `yaml:"labels,omitempty"`
}

const clean = "note: café 😀\nitems:\n  - name: 007\n    count: 2\n"

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":             clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":               "\uFEFF" + clean,
		"UTF-16":            utf16,
		"marked":            "# an order\n---\n" + clean + "---\n",
		"merged":            "note: café 😀\nitems: [{<<: {name: '007', count: 1}, count: 2}]",
		"blank lines":       "\n\n" + strings.ReplaceAll(clean, "\n", "\n  \n"),
		"merged twice":      "<<: [{note: café 😀}, {note: b, <<: {items: [{name: &n 007, count: 0x2}]}}]\nlabels: {a: *n}",
		"empty keys":        clean + "express:\nto: ~\n",
		"JSON with tabs":    "\t{\n\t\"note\": \"café 😀\",\n\t\"items\": [{\"name\": \"007\", \"count\": 2.0}]\n}\n\t",
		"JSON all in ASCII": `{"note":"caf\u00e9 \ud83d\ude00","items":[{"name":"007","count":2}]}`,
	} {
		var got order
		if _, err := Decode([]byte(text), &got); err != nil || got.Note != "café 😀" || !slices.Equal(got.Items, []item{{"007", 2}}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestEachKindOfValueIsReadAndWritten(t *testing.T) {
	const text = "{to: home, within: 90s, express: no, weight: 1e3, labels: {a: 1.50, b: , c: !!binary aGk=}}"
	want := delivery{To: []string{"home"}, Within: 90 * time.Second, Express: new(false), Weight: 1000}
	want.Labels = map[string]string{"a": "1.50", "b": "", "c": "hi"}
	var got delivery
	if _, err := Decode([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	written, err := Marshal(got)
	if err != nil || string(written) != `{"express":false,"labels":{"a":"1.50","b":"","c":"hi"},"to":"home","weight":1000,"within":"1m30s"}` {
		t.Errorf("got %s, %v", written, err)
	}
}

func TestUnmarshalPassesOverTheKeysOfALaterRelease(t *testing.T) {
	var got order
	if err := Unmarshal([]byte(`{"new": {}, "items": [{"newer": 1, "count": 2}]}`), &got); err != nil || got.Items[0].Count != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	var wide, bomb strings.Builder
	for i := range MaxKeys + 1 {
		fmt.Fprintf(&wide, "k%d: 1\n", i)
	}
	bomb.WriteString("l0: &l0 [x]\n")
	for i := range 30 {
		fmt.Fprintf(&bomb, "l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"":                     "the file is empty",
		"# nothing\n":          "the file is empty",
		"\nnotes: a":           `line 2: unknown key "notes"; the nearest is "note"`,
		"items:\n- cont: 1":    `line 2: unknown key "cont"; the nearest is "count"`,
		"items:\n- count: few": "line 2: expected a whole number, but found `few`",
		"items:\n- count: 1.5": "line 2: expected a whole number, but found `1.5`",
		"note: &n 0.5\nitems: [{<<: {count: *n}}]": "line 1: expected a whole number, but found `0.5`",
		"items:\n- name: a\n-\n":                   "line 3: an item of the list is empty",
		"items:\n- count: '2'":                     "line 2: expected a whole number, but found `2` in quotes",
		"// an order\n{\"note\": \"a\"}":           "line 1 starts with //",
		"items: {name: a}":                         "line 1: expected a list, but found keys and values",
		"note: [a]":                                "line 1: expected a single value, but found a list",
		"- a":                                      "line 1: expected keys and values, but found a list",
		"note: a\nnote: b":                         `line 2: key "note" was already given on line 1`,
		"[a]: b":                                   "line 1: a key must be a single value",
		"note: a\n---\nnote: b":                    "line 2: a second document starts here",
		"items:\n\t- name: a":                      "line 2 is indented with a tab",
		"```yaml\nnote: a\n```":                    "line 1 is a Markdown fence",
		"note:\u00a0a\nitems: []":                  "line 1 has a no-break space",
		"note: *.example.com":                      "a value that starts with * or & needs quotes",
		"note: *Balancer":                          "a value that starts with * or & needs quotes",
		"items: &a [*a]":                           `line 1: the anchor "a" contains itself`,
		"\n<<: [a]":                                "line 2: << merges keys and values",
		"<<:\n  notes: a":                          `line 2: unknown key "notes"`,
		"\nnote: !!int a":                          "line 2: `a` is not a valid !!int",
		"items:\n- count: 1e30":                    "line 2: expected a whole number, but found `1e30`",
		"within: 5":                                "line 1: expected a duration with a unit, such as 5s, but found `5`",
		"express: 'true'":                          "line 1: expected true or false, but found `true` in quotes",
		"weight: .nan":                             "line 1: expected a number, but found `.nan`",
		"\nto: *Balancer":                          "line 2: unknown anchor",
		"\nnote: caf\xe9 au lait":                  "line 2: invalid trailing UTF-8",
		"items: a":                                 "line 1: expected a list, but found `a`",
		"note: &n " + strings.Repeat("x", 1<<20) + "\nto: [" + strings.Repeat("*n,", 100) + "]": "line 2: excessive aliasing",
		wide.String():                   "line 1: more than 200 keys",
		bomb.String():                   "line 8: excessive aliasing",
		strings.Repeat("[", 100_000):    "max depth",
		strings.Repeat(" ", MaxBytes+1): "larger than 4194304 bytes",
	} {
		if _, err := Decode([]byte(text), new(order)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestALaterErrorFindsItsLine(t *testing.T) {
	document, err := Decode([]byte(clean), new(order))
	if err != nil {
		t.Fatal(err)
	}
	cause := errors.New("wrong")
	for want, err := range map[string]error{
		"line 4: wrong": At(At(cause, "count"), "items", 0),
		"line 3: wrong": At(cause, "items", 0, "absent"),
		"line 2: wrong": At(cause, "items", 7, "count"),
		"wrong":         cause,
	} {
		if got := document.Locate(err); got.Error() != want || !errors.Is(got, cause) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// A file that is YAML is refused with a line. Or it reads as the library reads it, and again from its own JSON.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		clean, "---", "a: &a {<<: *a}", `{"items": [{"count": 1e3}]}`, "note: a\n---\n...\n",
		"{<<: [{note: &a a}, {note: b}], to: [*a], within: 1h, express: yes, weight: .5, labels: {a: b}}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, again order
		if _, err := Decode(data, &got); err != nil {
			if isYAML(asYAML(data)) && !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q names no line", err)
			}
			return
		}
		var library order
		if err := yaml.Unmarshal(asYAML(data), &library); err != nil || library.Note != got.Note || !slices.Equal(library.Items, got.Items) {
			t.Errorf("got %+v, but the library %+v, %v", got, library, err)
		}
		written, err := Marshal(got)
		if err == nil {
			_, err = Decode(written, &again)
		}
		// JSON has no way to write a text that is not UTF-8.
		same := cmp.Comparer(func(a, b string) bool { return slices.Equal([]rune(a), []rune(b)) })
		if diff := cmp.Diff(got, again, same, cmpopts.EquateEmpty(), cmp.AllowUnexported(order{})); err != nil || diff != "" {
			t.Errorf("%v (-read +again):\n%s", err, diff)
		}
	})
}

func isYAML(data []byte) bool {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for documents := 0; ; documents++ {
		if err := decoder.Decode(new(yaml.Node)); err != nil {
			return documents > 0 && errors.Is(err, io.EOF)
		}
	}
}
