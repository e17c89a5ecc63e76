// Package lambda sends requests to Lambda targets. It turns each into the load balancer's event, posts that as the Lambda
// runtime interface emulator takes it, and turns the function's result into a response.
package lambda

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/fakelb/fakelb/internal/service/view"
)

const (
	// maxPayload bounds the body of a request, and the JSON of a result.
	maxPayload = 1 << 20
	// invocationURL's host is not looked up.
	invocationURL = "http://localhost/2015-03-31/functions/function/invocations"
)

// ErrDenied says that the permission which a function had when it was registered is gone.
var ErrDenied = errors.New("the function is gone, or its policy no longer lets the target group invoke it")

// Invoker is an http.RoundTripper for a function.
type Invoker struct {
	Function view.Function
	// Runtime leads to the address that the function is mapped to.
	Runtime http.RoundTripper
}

// RoundTrip invokes the function.
func (i Invoker) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	event, err := newEvent(i.Function, r)
	if err != nil {
		return nil, err
	}
	if i.Function.Denied {
		return nil, ErrDenied
	}
	invocation, err := http.NewRequestWithContext(r.Context(), http.MethodPost, invocationURL, bytes.NewReader(event))
	if err != nil {
		return nil, err
	}
	invocation.Header.Set("Content-Type", "application/json")
	reply, err := i.Runtime.RoundTrip(invocation)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	switch result, err := io.ReadAll(io.LimitReader(reply.Body, maxPayload+1)); {
	case err != nil:
		return nil, err
	case len(result) > maxPayload:
		return nil, errors.New("the function's result is larger than 1 MB")
	case reply.StatusCode != http.StatusOK || reply.Header.Get("X-Amz-Function-Error") != "":
		return nil, fmt.Errorf("the invocation failed, with status %d", reply.StatusCode)
	default:
		response, err := newResponse(result, i.Function.MultiValue)
		if err != nil {
			return nil, fmt.Errorf("the function's result %w", err)
		}
		response.Request = r
		return response, nil
	}
}
