package resource_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// given returns the context of a call under `existing: true`, which waives none of what is tested here.
func given(id string, assigned map[string]string) *call.Context {
	return &call.Context{Now: time.Unix(1, 0), Fixture: &call.FixtureStep{ID: id, Assigned: assigned, Existing: true}}
}

func TestAWantedIDIsCheckedWhole(t *testing.T) {
	const before = "arn:aws:x:eu-west-1:111122223333:group/web/"
	form := resource.IDForm{Before: before, After: "/end", Pattern: "[0-9]{2}"}
	for wanted, want := range map[string]string{
		"":                 "<nil>",
		before + "12/end":  before + "12/end<nil>",
		"12":               before + "12/end<nil>",
		"13":               `the id "13" is taken`,
		before + "123/end": "must be " + before + "*/end, where * is [0-9]{2}",
		before + "12":      "must be ",
		"arn:aws:x:eu-west-1:111122223333:group/api/12/end": "must be ",
		"arn:aws:x:eu-west-2:111122223333:group/web/12/end": "another region than the file, whose `region:` is eu-west-1",
		"arn:aws:x:eu-west-1:444455556666:group/web/12/end": "another account than the file, whose `account:` is 111122223333",
	} {
		c := given(wanted, nil)
		got := form.Claim(c, func(id string) bool { return id == before+"13/end" })
		assert.Contains(t, got+fmt.Sprint(c.Err()), want)
		assert.Equal(t, got == "", wanted == "" || c.Err() != nil)
	}
}

func TestAnIDMustAgreeWithTheName(t *testing.T) {
	for wanted, want := range map[string]string{"": "<nil>", "web": "<nil>", "arn:web": "<nil>", "api": `"api" must be web or arn:web`} {
		c := given(wanted, nil)
		resource.AgreeID(c, "web", "arn:web")
		assert.Contains(t, fmt.Sprint(c.Err()), want)
	}
}

func TestAnAssignedTime(t *testing.T) {
	for text, want := range map[string]int64{
		"": 1000, "1970-01-01T01:00:02.5+01:00": 2500, "yesterday": 0, "0001-01-01T00:00:00Z": 0,
		"1970-01-01 00:00:02Z": 2000, "1970-01-01T01:00:03+0100": 3000,
	} {
		c := given("", map[string]string{"CreatedTime": text})
		if got := resource.AssignedTime(c, "CreatedTime"); (c.Err() != nil) != (want == 0) || want != 0 && got.UnixMilli() != want {
			t.Errorf("%q: got %v, %v", text, got, c.Err())
		}
	}
}
