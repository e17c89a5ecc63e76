package modeltest

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/wire"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/testkit"
)

// An input is a tree of objects, dictionaries, lists and plain values, under the names that members have on the wire.
// An SDK's types would not do: they drop zeros and empty structures, and EC2's take a minute to compile.
type (
	object     = map[string]any
	dictionary map[string]any
)

type operation struct {
	*call.Operation
	api   *call.API
	input field
}

func (op operation) String() string {
	return op.api.Name + "." + op.Name
}

func (op operation) isREST() bool {
	_, is := op.api.Protocol.(wire.REST)
	return is
}

func (op operation) isJSON() bool {
	return strings.Contains(op.api.Protocol.ContentType(), "json")
}

// readReply parses a reply with the standard library. It finds no values in one that has no body, or a user's bytes.
func (op operation) readReply(body []byte, accepted bool) (memberValues, error) {
	isBytes := slices.ContainsFunc(field{Type: op.Output.Elem()}.members(), func(f field) bool { return f.location() == wire.AsBytes })
	switch {
	case op.isREST() && (len(body) == 0 || accepted && isBytes):
		return nil, nil
	case op.isJSON():
		return readJSON(body)
	default:
		return readXML(body)
	}
}

func operationsOf(apis []*call.API) (all []operation) {
	for _, api := range apis {
		for i, op := range api.Operations {
			all = append(all, operation{&api.Operations[i], api, field{Type: reflect.TypeOf(op.NewInput()).Elem()}})
		}
	}
	return all
}

// client can make any call of any API.
type client struct {
	t          *testing.T
	server     *testkit.Server
	operations []operation
	// mayDangle is set if rules are off, so that what is in use can be deleted.
	mayDangle bool
}

func newClient(t *testing.T, options ...testkit.Option) *client {
	server := testkit.New(t, options...)
	disabled := server.Running().Engine.Settings.Policy.Disabled
	return &client{t: t, server: server, operations: operationsOf(app.APIs()), mayDangle: len(disabled) > 0}
}

func (c *client) operation(name string) operation {
	i := slices.IndexFunc(c.operations, func(op operation) bool { return op.String() == name })
	if i < 0 {
		c.t.Fatalf("there is no operation %s", name)
	}
	return c.operations[i]
}

// badFormat is what package fmt writes when a message and its arguments do not agree.
var badFormat = regexp.MustCompile(`%![a-z]?\((MISSING|EXTRA|[\w.*]+=)`)

func hasSignOfABug(reply []byte) bool {
	return bytes.Contains(reply, []byte(awserr.InternalFailure)) || badFormat.Match(reply)
}

type reply struct {
	accepted bool
	body     []byte
	// values are those of the reply, and those of the input that the reply has no member for.
	values memberValues
}

// send makes a call. It fails the test if the model forbids the input, or unless the reply is well formed and below 500.
func (c *client) send(op operation, input object) reply {
	t := c.t
	sent := op.encode(input)
	if _, err := op.decode(sent); err != nil {
		t.Fatalf("%s %s\nis not valid by the model: %v", op, sent, err)
	}
	sent.header.Set("Authorization",
		fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20250101/%s/%s/aws4_request", testkit.Account, testkit.Region, op.api.SigningName))
	status, text := c.do(sent)

	r := reply{accepted: status < http.StatusMultipleChoices, body: text, values: memberValues{}}
	answered, err := op.readReply(text, r.accepted)
	if err != nil || status >= http.StatusInternalServerError || hasSignOfABug(text) {
		t.Errorf("%s %s\ngot status %d (%v): %s", op, sent, status, err, text)
	}
	r.values.addDocument("", input)
	maps.Copy(r.values, answered)
	return r
}

func (c *client) do(r request) (status int, reply []byte) {
	t := c.t
	sent := testkit.OK(http.NewRequestWithContext(t.Context(), r.method, c.server.URL+r.target, bytes.NewReader(r.body)))(t)
	maps.Copy(sent.Header, r.header)
	response, err := c.server.Config().HTTPClient.Do(sent)
	if err != nil {
		t.Fatalf("%s\ngot no reply: %v", r, err)
	}
	defer response.Body.Close()
	return response.StatusCode, testkit.OK(io.ReadAll(response.Body))(t)
}
