package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type order struct {
	Note  string `yaml:"note"`
	Items []item `yaml:"items"`
}

type item struct {
	Name  string `yaml:"name"`
	Count int    `yaml:"count"`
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
		"JSON with tabs":    "\t{\n\t\"note\": \"café 😀\",\n\t\"items\": [{\"name\": \"007\", \"count\": 2.0}]\n}\n\t",
		"JSON all in ASCII": `{"note":"caf\u00e9 \ud83d\ude00","items":[{"name":"007","count":2}]}`,
	} {
		var got order
		if _, err := Decode([]byte(text), &got); err != nil || got.Note != "café 😀" || !slices.Equal(got.Items, []item{{"007", 2}}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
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
		"items: &a [*a]":                           "contains itself",
		wide.String():                              "line 1: more than 200 keys",
		bomb.String():                              "excessive aliasing",
		strings.Repeat("[", 100_000):               "max depth",
		strings.Repeat(" ", MaxBytes+1):            "larger than 4194304 bytes",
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

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{clean, "---", "a: &a {<<: *a}", `{"items": [{"count": 1e3}]}`, "note: a\n---\n...\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := Decode(data, new(order))
		if err != nil {
			return
		}
		if located := document.Locate(At(errors.New("wrong"), "items", 0, "name")); !strings.HasPrefix(located.Error(), "line ") {
			t.Errorf("got %v, want a line", located)
		}
	})
}
