package wire

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type colour string

func (colour) Values() []string { return []string{"red", "green"} }

// sample has a member of each kind, tagged as the generator tags them.
type sample struct {
	Name         string            `json:"Name" required:"true" min:"1" max:"8" pattern:"[^ ]*"`
	Port         *int32            `json:"Port,omitzero" min:"1" max:"65535"`
	On           *bool             `json:"On,omitzero"`
	Ratio        *float64          `json:"Ratio,omitzero"`
	At           *time.Time        `json:"At,omitzero"`
	Blob         []byte            `json:"Blob,omitzero"`
	Colour       colour            `json:"Colour,omitzero"`
	Keys         []string          `json:"Keys,omitzero" item.max:"3"`
	Extra        map[string]string `json:"Extra,omitzero"`
	ClientSecret *string           `json:"ClientSecret,omitzero" max:"3"`
	Children     []sample          `json:"Children,omitzero"`
}

func decode(p Protocol, text string, input any) (err error) {
	r := Request{Body: []byte(text)}
	if _, isJSON := p.(JSON); !isJSON {
		if r.Form, err = ParseForm(text); err != nil {
			return err
		}
	}
	return p.Decode(r, input)
}

var full = sample{
	Name: "a&<é", Port: new(int32(80)), On: new(false), Ratio: new(0.5), At: new(time.Unix(1700000000, 0).UTC()), Blob: []byte("hi"),
	Colour: "red", Keys: []string{}, Extra: map[string]string{"k": "v"}, Children: []sample{{Name: "x"}, {Name: "y"}},
}

func TestDecode(t *testing.T) {
	for name, tc := range map[string]struct {
		protocol Protocol
		text     string
		want     sample
	}{
		"query": {Query{}, "Name=a%26%3C%C3%A9&Port=80&On=false&Ratio=0.5&At=2023-11-14T22:13:20Z&Blob=aGk%3D&Colour=red&Keys=" +
			"&Extra.entry.1.key=k&Extra.entry.1.value=v&Children.member.10.Name=y&Children.member.2.Name=x&Unknown=1", full},
		"JSON": {JSON{}, `{"Name": "a&<\u00e9", "Port": 80, "On": false, "Ratio": 0.5, "At": 1.7e9, "Blob": "aGk=", "Colour": "red",
			"Keys": [], "Extra": {"k": "v"}, "Children": [{"Name": "x"}, {"Name": "y", "Port": null}], "Unknown": [{"a": "\"}"}]}`, full},
		"EC2's flat lists":    {EC2{}, "Name=a&Keys.1=x&Keys.2=y", sample{Name: "a", Keys: []string{"x", "y"}}},
		"EC2's list of one":   {EC2{}, "Name=a&Keys=x", sample{Name: "a", Keys: []string{"x"}}},
		"length counts runes": {Query{}, "Name=éééééééé", sample{Name: "éééééééé"}},
	} {
		var got sample
		if err := decode(tc.protocol, tc.text, &got); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	const one = "1 validation error detected: "
	for _, tc := range []struct {
		protocol Protocol
		text     string
		problem  Problem
		want     string
	}{
		{Query{}, "", Invalid, one + "Value null at 'name' failed to satisfy constraint: Member must not be null"},
		{JSON{}, "", Invalid, one + "Value null at 'name' failed"},
		{
			Query{}, "Name=a&Port=0", Invalid,
			one + "Value '0' at 'port' failed to satisfy constraint: Member must have value greater than or equal to 1",
		},
		{Query{}, "Name=a+b", Invalid, "Member must satisfy regular expression pattern: [^ ]*"},
		{Query{}, "Name=a&Colour=blue", Invalid, "Member must satisfy enum value set: [red, green]"},
		{Query{}, "Name=&Port=70000", Invalid, "2 validation errors detected: Value '' at 'name'"},
		{Query{}, "Name=a&Children.member.1.Port=1", Invalid, "at 'children.1.member.name' failed"},
		{
			Query{}, "Name=a&Keys.member.1=long", Invalid,
			"Value '[long]' at 'keys' failed to satisfy constraint: Member must satisfy constraint: [Member must have length",
		},
		{Query{}, "Name=a&ClientSecret=hunter2", Invalid, one + "Value at 'clientSecret' failed"},
		{EC2{}, "", Missing, "The request must contain the parameter Name"},
		{EC2{}, "Name=a&Port=0", Invalid, "Value '0' for parameter Port is invalid"},

		{Query{}, "Name=%zz", Malformed, "not properly URL-encoded"},
		{Query{}, "Name=a&Port=4294967376", Malformed, "'port' is malformed: expected a 32-bit integer"},
		{Query{}, "Name=a&On=yes", Malformed, "expected true or false"},
		{Query{}, "Name=a&Ratio=NaN", Malformed, "expected a number"},
		{Query{}, "Name=a&At=1e300", Malformed, "expected a timestamp"},
		{Query{}, "Name=a&Blob=!", Malformed, "expected base64"},
		{Query{}, "Name=a&Keys=x", Malformed, "expected a list"},
		{Query{}, "Name=a&Keys.member.x=x", Malformed, "expected a number as the list index"},
		{Query{}, "Name.member.1=a", Malformed, "expected a single value"},
		{JSON{}, `{"Name": "a"`, Malformed, "not valid JSON"},
		{JSON{}, `{"Name": "a"} x`, Malformed, "not valid JSON"},
		{JSON{}, `[]`, Malformed, "expected an object"},
		{JSON{}, `{"Name": 1}`, Malformed, "wrong type"},
		{JSON{}, `{"Name": "a", "Children": [null]}`, Malformed, "'children.1.member' is malformed"},

		{Query{}, "Keys.member.2000000000=x", TooLarge, "at most 20000 items"},
		{Query{}, "Keys.member.99999999999999999999999=x", TooLarge, "at most 20000 items"},
		{Query{}, strings.Repeat("&a", MaxParameters+1), TooLarge, "at most 50000 parameters"},
		{Query{}, strings.Repeat("Children.member.1.", 100_000) + "Name=a", TooLarge, "at most 500 levels"},
		{JSON{}, strings.Repeat(`{"Children":[`, 100_000), TooLarge, "at most 500 levels"},
		{JSON{}, strings.Repeat(`{"Children":[`, 300) + "{}" + strings.Repeat("]}", 300), TooLarge, "at most 500 levels"},
		{JSON{}, `{"Keys": [` + strings.Repeat(`"",`, MaxListLength) + `""]}`, TooLarge, "at most 20000 items"},
	} {
		err := decode(tc.protocol, tc.text, new(sample))
		if got, ok := errors.AsType[*InputError](err); !ok || got.Problem != tc.problem || !strings.Contains(got.Message, tc.want) {
			t.Errorf("%T %.60s: got %+.300v, want problem %d with %q", tc.protocol, tc.text, err, tc.problem, tc.want)
		}
	}
}
