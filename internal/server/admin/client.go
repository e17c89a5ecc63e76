package admin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
)

// clientTimeout is how long the server may be silent.
const clientTimeout = TransferTimeout + time.Minute

// Client calls the routes of a running server.
type Client struct {
	// Endpoint is the server's URL, with no slash at its end.
	Endpoint string
	// Account is the one to act on, or empty for all.
	Account string
	// HTTP is nil for http.DefaultClient.
	HTTP *http.Client
}

// Health says how the server is set up.
func (c Client) Health(ctx context.Context) (Health, error) {
	return send[Health](ctx, c, request{method: http.MethodGet, path: healthPath})
}

// Faults lists the armed faults.
func (c Client) Faults(ctx context.Context) (FaultList, error) {
	return send[FaultList](ctx, c, request{method: http.MethodGet, path: faultsPath})
}

// ReplaceFaults arms a script, in YAML or JSON, in place of the present faults.
func (c Client) ReplaceFaults(ctx context.Context, script []byte) (FaultList, error) {
	return send[FaultList](ctx, c, request{method: http.MethodPut, path: faultsPath, body: script})
}

// AppendFaults arms a script after the present faults.
func (c Client) AppendFaults(ctx context.Context, script []byte) (FaultList, error) {
	return send[FaultList](ctx, c, request{method: http.MethodPost, path: faultsPath, body: script})
}

// ClearFaults disarms the faults.
func (c Client) ClearFaults(ctx context.Context) (FaultList, error) {
	return send[FaultList](ctx, c, request{method: http.MethodDelete, path: faultsPath})
}

// CallQuery selects calls. What is left empty selects all.
type CallQuery struct {
	Service, Operation string
	// Since is a call's ID or an RFC 3339 time.
	Since  string
	Errors bool
}

// Calls lists the journal, oldest first.
func (c Client) Calls(ctx context.Context, q CallQuery) (CallList, error) {
	query := url.Values{"service": {q.Service}, "operation": {q.Operation}, "since": {q.Since}, "errors": {strconv.FormatBool(q.Errors)}}
	return send[CallList](ctx, c, request{method: http.MethodGet, path: callsPath, query: query})
}

// ClearCalls empties the journal.
func (c Client) ClearCalls(ctx context.Context) (CallList, error) {
	return send[CallList](ctx, c, request{method: http.MethodDelete, path: callsPath})
}

// Reset deletes the resources. With fixtures, it leaves those of the server's fixture files.
func (c Client) Reset(ctx context.Context, fixtures bool) (Replaced, error) {
	query := url.Values{"fixtures": {strconv.FormatBool(fixtures)}}
	return send[Replaced](ctx, c, request{method: http.MethodDelete, path: statePath, query: query})
}

// Clock reads the clock.
func (c Client) Clock(ctx context.Context) (Clock, error) {
	return send[Clock](ctx, c, request{method: http.MethodGet, path: clockPath})
}

// AdvanceClock moves the clock forward.
func (c Client) AdvanceClock(ctx context.Context, by time.Duration) (Clock, error) {
	return sendJSON[Clock](ctx, c, http.MethodPost, clockPath, clockMove{Advance: by.String()})
}

// Explain says what a load balancer would do with a request.
func (c Client) Explain(ctx context.Context, q dataplane.Question) (dataplane.Explanation, error) {
	return sendJSON[dataplane.Explanation](ctx, c, http.MethodPost, explainPath, q)
}

// Targets lists the mappings, and health set by hand.
func (c Client) Targets(ctx context.Context) (targets.Entries, error) {
	return send[targets.Entries](ctx, c, request{method: http.MethodGet, path: targetsPath})
}

// MergeTargets adds entries to those, and returns them all. One without an address or a state removes its counterpart.
func (c Client) MergeTargets(ctx context.Context, e targets.Entries) (targets.Entries, error) {
	return sendJSON[targets.Entries](ctx, c, http.MethodPatch, targetsPath, e)
}

type request struct {
	method, path string
	query        url.Values
	body         []byte
}

func sendJSON[Reply any](ctx context.Context, c Client, method, path string, body any) (reply Reply, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return reply, err
	}
	return send[Reply](ctx, c, request{method: method, path: path, body: encoded})
}

func send[Reply any](ctx context.Context, c Client, r request) (reply Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	response, err := c.do(ctx, r, bytes.NewReader(r.body))
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	err = c.decode(response.Body, &reply)
	return reply, err
}

func (c Client) decode(body io.Reader, reply any) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, reply); err != nil {
		return fmt.Errorf("the reply of %s is not fakelb's: %w", c.Endpoint, err)
	}
	return nil
}

// do returns a reply that is a success, and JSON.
func (c Client) do(ctx context.Context, r request, body io.Reader) (*http.Response, error) {
	query := url.Values{}
	maps.Copy(query, r.query)
	if c.Account != "" {
		query.Set("account", c.Account)
	}
	out, err := http.NewRequestWithContext(ctx, r.method, c.Endpoint+Prefix+r.path+"?"+query.Encode(), body)
	if err != nil {
		return nil, err
	}
	reply, err := cmp.Or(c.HTTP, http.DefaultClient).Do(out)
	if err != nil {
		return nil, fmt.Errorf("no fakelb answers at %s; start one, or pass --endpoint: %w", c.Endpoint, err)
	}
	if reply.StatusCode == http.StatusOK && reply.Header.Get("Content-Type") == jsonType {
		return reply, nil
	}
	defer reply.Body.Close()
	var refused refusal
	if c.decode(reply.Body, &refused) != nil || refused.Error == "" {
		return nil, fmt.Errorf("%s answered %s; is it fakelb?", c.Endpoint, reply.Status)
	}
	return nil, errors.New(refused.Error)
}
