package remote_test

import (
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// The clock of these tests is synctest's, so they take no time.

var refused = reply{err: &net.OpError{Op: "dial", Err: errors.New("connection refused")}}

func TestPassingFailuresAreRiddenOut(t *testing.T) {
	for _, failure := range []reply{
		refusal(400, "ThrottlingException"), refusal(400, "DependencyThrottle"), {status: 429}, refusal(500, "InternalFailure"),
		{status: 503, body: "<html/>"}, {err: io.ErrUnexpectedEOF}, refused,
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &stub{replies: slices.Concat([]reply{ipSets("a", "a")}, slices.Repeat([]reply{failure}, 20), []reply{ipSets("", "b")})}
			client, said := s.client("wafv2.ListIPSets"), ""
			client.Progress = func(sentence string) { said += sentence }
			listed, err := listIPSets(t, client)
			assert.NoError(t, err)
			assert.Equal(t, len(listed.IPSets), 2)
			assert.Contains(t, said, "Still trying wafv2.ListIPSets")
		})
	}
}

func TestLastingFailures(t *testing.T) {
	noHost := reply{err: &net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}}}
	for _, c := range []struct {
		stub    stub
		kind    remote.Kind
		within  time.Duration
		message string
	}{
		{stub{replies: []reply{refusal(400, "AccessDeniedException")}}, remote.Denied, 0, "AccessDeniedException: words"},
		{stub{replies: []reply{refusal(400, "WAFNonexistentItemException")}}, remote.Absent, 0, "wafv2.ListIPSets"},
		{stub{replies: []reply{refusal(404, "UnknownOperationException")}}, remote.Lacking, 0, "UnknownOperation"},
		{stub{replies: []reply{{status: 500, body: "<html/>"}}}, remote.Lacking, 3 * time.Second, "status 500"},
		{stub{replies: []reply{noHost}, asAWS: true}, remote.Lacking, 6 * time.Second, "https://wafv2.eu-west-1.amazonaws.com"},
		{stub{replies: []reply{refusal(400, "ValidationException")}}, remote.Failed, 0, "ValidationException"},
		{stub{replies: []reply{refusal(400, "ThrottlingException")}}, remote.Failed, 95 * time.Second, "Throttling"},
		{stub{replies: []reply{refusal(503, "ServiceUnavailable")}}, remote.Failed, 45 * time.Second, "ServiceUnavailable"},
		{stub{replies: []reply{refused}}, remote.Failed, 6 * time.Second, "no answer from http://source.invalid: dial: connection refused"},
		{stub{replies: []reply{ipSets("a", "a"), refused}}, fatal, 45 * time.Second, "the connection is lost"},
		{stub{replies: []reply{refusal(403, "ExpiredToken")}}, fatal, 0, "the AWS credentials have expired"},
		{stub{replies: []reply{refusal(400, "UnrecognizedClientException")}}, fatal, 0, "the AWS credentials are not valid"},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, err := c.stub.listIPSets(t)
			assert.Equal(t, kindOf(t, err), c.kind)
			if assert.Contains(t, err.Error(), c.message); time.Since(start) > c.within {
				t.Errorf("%v took %v", err, time.Since(start))
			}
		})
	}
}

func TestAServiceThatIsDownIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, start := (&stub{replies: []reply{refusal(503, "ServiceUnavailable")}}).client("wafv2.ListIPSets"), time.Now()
		for range 10 {
			_, err := listIPSets(t, client)
			assert.Equal(t, kindOf(t, err), remote.Failed)
		}
		assert.Equal(t, time.Since(start) < 70*time.Second, true)
	})
}

func TestCallsArePacedAtAWSAndAfterThrottling(t *testing.T) {
	for want, s := range map[time.Duration]*stub{
		0:                    {replies: []reply{ipSets("")}},
		99 * time.Second / 4: {replies: []reply{ipSets("")}, asAWS: true},
		20 * time.Second / 4: {replies: []reply{refusal(400, "ThrottlingException"), ipSets("")}},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, start := s.client("wafv2.ListIPSets"), time.Now()
			for range 100 {
				_, err := listIPSets(t, client)
				assert.NoError(t, err)
			}
			assert.Equal(t, time.Since(start), want)
		})
	}
}

func TestADenialNamesTheActionThatAWSNames(t *testing.T) {
	body := `{"__type": "AccessDeniedException", "Message": "User: x is not authorized to perform: cognito-idp:ListResourcesForWebACL on y"}`
	_, err := (&stub{replies: []reply{{status: 400, body: body}}}).listIPSets(t)
	failure, _ := errors.AsType[*remote.Error](err)
	assert.Equal(t, failure.Action, "cognito-idp:ListResourcesForWebACL")
}
