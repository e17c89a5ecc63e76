package fakelbtest

import (
	"fmt"
	"testing"

	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// failures is a test that keeps its errors to itself.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Error(args ...any) {
	f.text += fmt.Sprint(args...)
}

func TestACountOfCallsIsNeverSilentlyShort(t *testing.T) {
	test := &failures{TB: t}
	lb := New(test)
	for _, operation := range []string{"Early", "Late", "Later", "Late"} {
		e := journal.Entry{Account: Account, Operation: operation, Input: []byte("{}")}
		if operation == "Early" {
			e.Input = make([]byte, journal.MaxBytes)
		}
		lb.server.Journal.Add(e, nil)
	}
	late := lb.Calls("Later", "Late", "Late")
	assert.Equal(t, []any{len(late), late[0].ID, late[1].ID}, []any{3, int64(2), int64(3)})
	calls, dropped := lb.LatestCalls()
	assert.Equal(t, []any{len(calls), dropped, test.text}, []any{3, 1, ""})

	lb.Calls("Early")
	assert.Contains(t, test.text, "the journal has dropped 1 of these calls")

	lb.t = nil // as after Start
	defer func() { assert.Contains(t, fmt.Sprint(recover()), "the journal has dropped 1") }()
	lb.Calls()
}
