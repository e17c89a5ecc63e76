package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// requestTimeout outlasts the slowest route.
const requestTimeout = admin.ImportTimeout + time.Minute

// console is where a command writes, and what interrupts it. Every command's Run method takes it.
type console struct {
	ctx      context.Context
	in       io.Reader
	out, err io.Writer
}

// endpointFlag finds the server.
type endpointFlag struct {
	Endpoint string
}

func (f *endpointFlag) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.Endpoint, "endpoint", "", "the server's `URL` (default $AWS_ENDPOINT_URL, else http://"+defaultAddress+")")
}

// endpoint falls back on where a server in this environment would listen, which is what the image's health check needs.
func (f *endpointFlag) endpoint() string {
	local := localURL(cmp.Or(os.Getenv("FAKELB_LISTEN"), defaultAddress))
	return strings.TrimSuffix(cmp.Or(f.Endpoint, os.Getenv("AWS_ENDPOINT_URL"), local), "/")
}

// clientFlags are those of every command that talks to a running server.
type clientFlags struct {
	endpointFlag
	Account     accountID
	AllAccounts bool
	JSON        bool
}

func (f *clientFlags) declare(flags *pflag.FlagSet) {
	f.endpointFlag.declare(flags)
	flags.Var(&f.Account, "account", "act on this account alone (default $AWS_ACCESS_KEY_ID if it is one, else all)")
	flags.BoolVar(&f.AllAccounts, "all-accounts", false, "act on every account, whatever $AWS_ACCESS_KEY_ID is")
	flags.BoolVar(&f.JSON, "json", false, "print JSON")
}

// account returns the one to act on, or "" for all. It is the caller's, so that one test cannot hurt another.
func (f *clientFlags) account() string {
	if f.AllAccounts {
		return ""
	}
	return cmp.Or(string(f.Account), accountOfKey())
}

// accountOfKey returns the account that the environment's access key selects, or "".
func accountOfKey() string {
	if key := os.Getenv("AWS_ACCESS_KEY_ID"); accounts.IsID(key) {
		return key
	}
	return ""
}

// clientOf returns a client of the server at endpoint, for all of its accounts.
func clientOf(endpoint string) *clientFlags {
	return &clientFlags{endpointFlag: endpointFlag{endpoint}, AllAccounts: true}
}

// get calls an admin route, and decodes its reply.
func get[T any](ctx context.Context, f *clientFlags, route string, query url.Values) (decoded T, err error) {
	reply, err := f.request(ctx, http.MethodGet, route, query, nil)
	if err != nil {
		return decoded, err
	}
	return decoded, json.Unmarshal(reply, &decoded)
}

// request calls an admin route, such as "faults", and returns the reply's body.
func (f *clientFlags) request(ctx context.Context, method, route string, query url.Values, body []byte) ([]byte, error) {
	if query == nil {
		query = url.Values{}
	}
	if account := f.account(); account != "" {
		query.Set("account", account)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	address := f.endpoint() + "/_fakelb/" + route + "?" + query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no fakelb answers at %s; start one, or pass --endpoint: %w", f.endpoint(), err)
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode == http.StatusOK && json.Valid(data) {
		return data, err
	}
	var refusal struct{ Error string }
	if json.Unmarshal(data, &refusal) != nil || refusal.Error == "" {
		return nil, fmt.Errorf("%s answered %s; is it fakelb?", f.endpoint(), reply.Status)
	}
	return nil, errors.New(refusal.Error)
}

// show prints a reply: as it came under --json, and otherwise through asText.
func show[T any](c *console, f *clientFlags, reply []byte, asText func(T) error) error {
	var decoded T
	if err := json.Unmarshal(reply, &decoded); err != nil {
		return fmt.Errorf("the reply of %s is not fakelb's: %w", f.endpoint(), err)
	}
	if f.JSON {
		_, err := c.out.Write(reply)
		return err
	}
	return asText(decoded)
}
