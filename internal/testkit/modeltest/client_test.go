package modeltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/wire"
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
	input slot
}

func (op operation) String() string {
	return op.api.Name + "." + op.Name
}

// client can make any call of any API.
type client struct {
	t          *testing.T
	server     *testkit.Server
	operations []operation
}

func newClient(t *testing.T, options ...testkit.Option) *client {
	c := &client{t: t, server: testkit.New(t, options...)}
	for _, api := range app.APIs() {
		for i, op := range api.Operations {
			c.operations = append(c.operations, operation{&api.Operations[i], api, slot{Type: reflect.TypeOf(op.NewInput()).Elem()}})
		}
	}
	return c
}

func (c *client) operation(name string) operation {
	i := slices.IndexFunc(c.operations, func(op operation) bool { return op.String() == name })
	if i < 0 {
		c.t.Fatalf("there is no operation %s", name)
	}
	return c.operations[i]
}

// signOfABug is the code of a panic, or what package fmt writes when a message and its arguments do not agree.
var signOfABug = regexp.MustCompile(`InternalFailure|%![a-z]?\((MISSING|EXTRA|[\w.*]+=)`)

type reply struct {
	accepted bool
	body     []byte
	// values are those of the reply, and those of the input that the reply has no member for.
	values vocabulary
}

// send makes a call. It fails the test if the model forbids the input, or unless the reply is well formed and below 500.
func (c *client) send(op operation, input object) reply {
	t := c.t
	request, body := op.encode(t, input)
	if err := op.api.Protocol.Decode(request, op.NewInput()); err != nil {
		t.Fatalf("%s %s\nis not valid by the model: %v", op, body, err)
	}
	header := http.Header{"Authorization": {
		fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20250101/%s/%s/aws4_request", testkit.Account, testkit.Region, op.api.SigningName),
	}}
	read := readXML
	if request.Form == nil {
		header.Set("X-Amz-Target", op.api.Selector+"."+op.Name)
		read = readJSON
	}
	status, text := c.post("/", header, body)

	r := reply{accepted: status == http.StatusOK, body: text, values: vocabulary{}}
	answered, err := read(text)
	if err != nil || status >= http.StatusInternalServerError || signOfABug.Match(text) {
		t.Errorf("%s %s\ngot status %d (%v): %s", op, body, status, err, text)
	}
	r.values.addDocument("", input)
	maps.Copy(r.values, answered)
	return r
}

func (c *client) post(path string, header http.Header, body []byte) (status int, reply []byte) {
	t := c.t
	request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodPost, c.server.URL+path, bytes.NewReader(body)))(t)
	maps.Copy(request.Header, header)
	response, err := c.server.Config().HTTPClient.Do(request)
	if err != nil {
		t.Fatalf("%s\ngot no reply: %v", body, err)
	}
	defer response.Body.Close()
	return response.StatusCode, testkit.OK(io.ReadAll(response.Body))(t)
}

func (op operation) encode(t *testing.T, input object) (wire.Request, []byte) {
	f := form{Values: url.Values{"Action": {op.Name}, "Version": {op.api.Selector}}}
	switch op.api.Protocol.(type) {
	case wire.JSON:
		body := testkit.OK(json.Marshal(input))(t)
		return wire.Request{Body: body}, body
	case wire.Query:
		f.item = ".member"
	}
	for name, value := range input {
		f.put(name, value)
	}
	body := f.Encode()
	return wire.Request{Form: testkit.OK(wire.ParseForm(body))(t)}, []byte(body)
}

type form struct {
	url.Values
	// item comes between the name of a list and the number of an item.
	item string
}

func (f form) put(name string, document any) {
	before := len(f.Values)
	switch document := document.(type) {
	case object:
		for member, value := range document {
			f.put(name+"."+member, value)
		}
	case dictionary:
		for i, key := range sortedKeys(document) {
			f.put(name+".entry."+strconv.Itoa(i+1), object{"key": key, "value": document[key]})
		}
	case []any:
		for i, item := range document {
			f.put(name+f.item+"."+strconv.Itoa(i+1), item)
		}
	default:
		f.Set(name, fmt.Sprint(document))
	}
	if len(f.Values) == before { // an empty list or structure is a bare name
		f.Set(name, "")
	}
}
