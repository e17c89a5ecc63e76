package remote_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull/remote"
)

// stub is an HTTP client that has no network. It gives its replies in turn, and then the last one for ever.
type stub struct {
	replies []reply
	// asAWS leaves the endpoint unset.
	asAWS bool
	// requests holds the URL, the Authorization header and the body of each.
	requests []string
}

type reply struct {
	status int
	body   string
	err    error
}

func refusal(status int, code string) reply {
	return reply{status: status, body: fmt.Sprintf(`{"__type": %q, "message": "words"}`, code)}
}

func (s *stub) Do(r *http.Request) (*http.Response, error) {
	next := s.replies[min(len(s.requests), len(s.replies)-1)]
	body, _ := io.ReadAll(r.Body)
	s.requests = append(s.requests, fmt.Sprintln(r.URL, r.Header.Get("Authorization"), string(body)))
	if next.err != nil {
		return nil, next.err
	}
	return &http.Response{StatusCode: cmp.Or(next.status, http.StatusOK), Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

func (s *stub) client(operations ...string) *remote.Client {
	config := aws.Config{Region: "eu-west-1", HTTPClient: s, BaseEndpoint: new("http://source.invalid")}
	if s.asAWS {
		config.BaseEndpoint = nil
	}
	config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "key", SecretAccessKey: "secret"}, nil
	})
	return remote.New(config, app.APIs(), operations)
}

func (s *stub) listIPSets(t *testing.T) (wafv2api.ListIPSetsOutput, error) {
	return listIPSets(t, s.client("wafv2.ListIPSets"))
}

func listIPSets(t *testing.T, client *remote.Client) (listed wafv2api.ListIPSetsOutput, err error) {
	_, err = client.Read(t.Context(), &wafv2api.ListIPSetsInput{}, &listed)
	return listed, err
}

// fatal stands for an error that ends all reading.
const fatal remote.Kind = -1

func kindOf(t *testing.T, err error) remote.Kind {
	t.Helper()
	if err == nil {
		t.Fatal("the read succeeded")
	}
	if failure, ok := errors.AsType[*remote.Error](err); ok {
		return failure.Kind
	}
	return fatal
}
