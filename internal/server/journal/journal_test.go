package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/store"
)

func TestTheOldestEntriesMakeWayForNewOnes(t *testing.T) {
	var j Journal
	for range MaxEntries + 5 {
		j.Add(Entry{Account: busy}, nil)
	}
	if got := j.List(Filter{}); len(got.Calls) != MaxEntries || got.Calls[0].ID != 6 || got.Dropped != 5 {
		t.Errorf("got %d entries from %d on, and %d dropped", len(got.Calls), got.Calls[0].ID, got.Dropped)
	}
}

func TestAHeldCallThatIsGoneIsNotMistakenForAnother(t *testing.T) {
	var j Journal
	gone := j.Add(Entry{Account: busy, Held: true}, nil)
	j.Clear(busy)
	j.Release(busy, gone, 1)
	j.Add(Entry{Account: busy, Held: true}, nil)
	if j.Release(busy, gone, 1); !j.List(Filter{}).Calls[0].Held {
		t.Error("the wrong call was released")
	}
}

func TestInputsErrorsAndRecordsAllCountTowardsTheBytes(t *testing.T) {
	large := strings.Repeat("x", MaxBytes/10)
	for name, add := range map[string]func(*Journal){
		"input":  func(j *Journal) { j.Add(Entry{Input: []byte(large)}, nil) },
		"error":  func(j *Journal) { j.Add(Entry{Error: &Error{Message: large}}, nil) },
		"record": func(j *Journal) { j.Add(Entry{}, []store.Change{{Noun: "toy", Before: large, After: large}}) },
	} {
		var j Journal
		for round := range 2 { // clearing gives the room back
			for range 11 {
				add(&j)
			}
			if held := len(j.room.after("", 0)); held != 9 {
				t.Errorf("%s, round %d: got %d entries, want 9", name, round, held)
			}
			j.Clear("")
		}
	}
}

func TestWhatChanged(t *testing.T) {
	for _, tc := range []struct {
		name, before, after string
		want                []string
	}{
		{"nothing", `{"a":1,"b":[]}`, `{"a":1}`, nil},
		{"bookkeeping", `{"lock_token":"a","capacity":1}`, `{"lock_token":"b","capacity":2}`, nil},
		{"nested", `{"a":{"b":1,"c":true}}`, `{"a":{"b":2,"d":""}}`, []string{"a.b 1>2", "a.c true>", `a.d >""`}},
		{"large numbers", `{"a":9007199254740992}`, `{"a":9007199254740993}`, []string{"a 9007199254740992>9007199254740993"}},
		{"values", `{"a":["x","y","y"]}`, `{"a":["w","x","y"]}`, []string{`a[] >"w"`, `a[] "y">`}},
		{"order of values", `{"a":["x","y"]}`, `{"a":["y","x"]}`, []string{`a ["x","y"]>["y","x"]`}},
		{"named items", `{"a":[{"id":"x","n":1}]}`, `{"a":[{"id":"w"},{"id":"x","n":2}]}`, []string{`a[w] >{"id":"w"}`, "a[x].n 1>2"}},
		{"order of named items", `{"a":[{"id":"x","n":1},{"id":"y"}]}`, `{"a":[{"id":"y"},{"id":"x","n":1}]}`, []string{`a ["x","y"]>["y","x"]`}},
		{"namesakes", `{"a":[{"id":"x","port":1},{"id":"x","port":2}]}`, `{"a":[{"id":"x","port":2}]}`, []string{`a[] {"id":"x","port":1}>`}},
		{"nameless items", `{"a":[{"n":1},{"n":2}]}`, `{"a":[{"n":1},{"n":3}]}`, []string{"a[1].n 2>3"}},
		{"same secret", `{"a":{"ClientSecret":"old"}}`, `{"a":{"ClientSecret":"old"}}`, nil},
		{"new secret", `{}`, `{"a":{"ClientSecret":"new"}}`, []string{`a >{"ClientSecret":"(redacted)"}`}},
		{"replaced secret", `{"ClientSecret":"old"}`, `{"ClientSecret":"new"}`, []string{`(secret) "(redacted)">"(redacted)"`}},
	} {
		var j Journal
		j.Add(Entry{}, []store.Change{{Noun: "toy", Before: json.RawMessage(tc.before), After: json.RawMessage(tc.after)}})
		changes := j.List(Filter{}).Calls[0].Changes
		var got []string
		for _, change := range changes {
			for _, f := range change.Fields {
				got = append(got, fmt.Sprintf("%s %s>%s", f.Path, f.Old, f.New))
			}
		}
		if !slices.Equal(got, tc.want) || len(changes) != min(len(tc.want), 1) {
			t.Errorf("%s: got %q in %d changes, want %q", tc.name, got, len(changes), tc.want)
		}
	}
}

func TestAResourceGoesByItsARNOrElseItsKey(t *testing.T) {
	var j Journal
	j.Add(Entry{}, []store.Change{
		{Noun: "toy", Key: "a", After: json.RawMessage(`{"arn":"arn:a"}`)}, {Noun: "toy", Key: "b", Before: struct{}{}},
	})
	var got []string
	for _, change := range j.List(Filter{}).Calls[0].Changes {
		got = append(got, change.Action+" "+change.Resource)
	}
	if want := []string{"created arn:a", "deleted b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoSecretIsKeptEvenUnread(t *testing.T) {
	type client struct{ ClientSecret string }
	r := newRecord(Entry{}, []store.Change{{Noun: "toy", Before: &client{"first"}, After: &client{"second"}}})
	if kept := fmt.Sprintf("%s %s", r.writes[0].before, r.writes[0].after); strings.Count(kept, "(redacted)") != 2 {
		t.Errorf("the journal keeps %s", kept)
	}
}
