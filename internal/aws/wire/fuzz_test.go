package wire

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// accepted decodes text, and fails the test for any error that would not reach the client as a 400.
func accepted(t *testing.T, p Protocol, text string) (*sample, bool) {
	var input sample
	err := decode(p, text, &input)
	if _, ok := errors.AsType[*InputError](err); err != nil && !ok {
		t.Fatalf("got %T: %v", err, err)
	}
	return &input, err == nil
}

func fuzzForm(f *testing.F, p Protocol) {
	f.Add("Name=a&Port=80&On=true&Ratio=1e3&At=2023-11-14T22:13:20Z&Blob=aGk%3D&Colour=red")
	f.Add("Name=%00%ff&Keys.member.1=a&Keys.1=b&Extra.entry.1.key=k&Extra.entry.1.value=v")
	f.Add("Name=a&Children.member.2.Name=x&Children.member.1.Children=&Children.1.Name=y")
	f.Fuzz(func(t *testing.T, text string) {
		if input, ok := accepted(t, p, text); ok {
			if err := xml.Unmarshal(p.AppendResult(nil, "Echo", "id", input), new(struct{})); err != nil {
				t.Fatalf("the echo is not XML: %v", err)
			}
		}
	})
}

func FuzzQuery(f *testing.F) { fuzzForm(f, Query{}) }

func FuzzEC2(f *testing.F) { fuzzForm(f, EC2{}) }

func FuzzJSON(f *testing.F) {
	f.Add(string(JSON{}.AppendResult(nil, "", "", &full)))
	f.Add(`{"Name": "\ud800\u0000", "Port": "80", "Extra": {"": ""}, "Other": [[{}], null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		input, ok := accepted(t, JSON{}, text)
		if !ok {
			return
		}
		echo := JSON{}.AppendResult(nil, "", "", input)
		again, ok := accepted(t, JSON{}, string(echo))
		rounded := cmpopts.IgnoreFields(sample{}, "At") // replies have milliseconds
		if !ok || !json.Valid(echo) || !cmp.Equal(input, again, rounded) {
			t.Fatalf("the echo %s reads differently: %s", echo, cmp.Diff(input, again))
		}
	})
}
