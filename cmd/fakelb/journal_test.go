package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// post sends a form, and returns the body of the reply.
func post(t *testing.T, url, form string) string {
	t.Helper()
	reply, err := http.Post(url, "application/x-www-form-urlencoded", strings.NewReader(form))
	assert.NoError(t, err)
	defer reply.Body.Close()
	return string(testkit.OK(io.ReadAll(reply.Body))(t))
}

// overflow has the journal drop two calls of an account, and nothing else.
func overflow(s *testkit.Server, account string) {
	for range journal.MaxEntries + 2 {
		s.Running().Journal.Add(journal.Entry{Account: account, Operation: "Flood", Status: http.StatusOK, Input: []byte("{}")}, nil)
	}
}

func TestCallsSaysWhatTheJournalHasDropped(t *testing.T) {
	s := testkit.New(t)
	t.Setenv("AWS_ENDPOINT_URL", s.URL)
	assert.NoError(t, createGroup(t, s.URL, "quiet"))
	overflow(s, otherAccount)

	own := fakelb(t, "calls", "--account", testkit.Account)
	own.prints("targetgroup/quiet/")
	assert.Equal(t, own.err, "")
	fakelb(t, "calls", "--since", "2").fails(0, "the journal has dropped 1 matching call for lack of room")
	assert.Equal(t, decode[admin.CallList](t, fakelb(t, "calls", "--json", "--errors").prints()).Dropped, 0)
}

func TestFollowSaysOnceWhatItHasMissed(t *testing.T) {
	s := testkit.New(t)
	for _, operation := range []string{"CreateTargetGroup", "Flood", "Flood"} {
		s.Running().Journal.Add(journal.Entry{Account: otherAccount, Operation: operation, Input: make([]byte, journal.MaxBytes/2)}, nil)
	}
	follower := startCommand(t, "calls", "--endpoint", s.URL, "--follow", "--operation", "CreateTargetGroup")
	follower.readTo("RESULT")
	assert.NoError(t, createGroup(t, s.URL, "web"))
	follower.readTo("targetgroup/web/")
	assert.Equal(t, follower.stop().err, "fakelb: the journal has dropped 1 matching call for lack of room\n")
}

func TestTheSummaryFollowsRolesAndSaysWhatItHasMissed(t *testing.T) {
	s := testkit.New(t)
	for _, e := range []journal.Entry{
		{Account: otherAccount, Trusted: []string{"vpc-before"}},
		{Account: testkit.Account, Service: "sts", Input: []byte(`{"RoleArn": "arn:aws:iam::` + otherAccount + `:role/deploy"}`)},
		{Account: otherAccount, Trusted: []string{"vpc-after"}},
	} {
		s.Running().Journal.Add(e, nil)
	}
	const busy = "777788889999"
	overflow(s, busy)
	summaryOf := func(account string) string {
		var text strings.Builder
		summary := newSummary()
		summary.addJournal(t.Context(), clientOf(s.URL), []string{account}, 0)
		summary.print(cli{err: &text})
		return text.String()
	}
	assert.Equal(t, summaryOf(testkit.Account), "fakelb: taken on trust, so not checked as AWS would: vpc-after\n")
	assert.Contains(t, summaryOf(busy), "the server's journal dropped 2 calls")
}
