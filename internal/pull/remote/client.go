// Package remote reads an AWS account. It is the only client of AWS in fakelb, and it can only read.
//
// It speaks through wire, with the SDK's configuration and signer. The SDK's own clients would make the program several
// times as large.
package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/service/call"
)

const (
	maxReplyBytes = 64 << 20
	replyTimeout  = time.Minute
	// firstReplyTimeout is shorter, so that a wrong endpoint is soon found out.
	firstReplyTimeout = 10 * time.Second
)

// Client makes one call at a time, and is not safe for concurrent use.
type Client struct {
	// Progress hears of a call that is being repeated for long.
	Progress func(sentence string)

	config     aws.Config
	signer     *v4.Signer
	operations map[reflect.Type]operation // by the type of their input
	// answered holds the hosts that have replied.
	answered map[string]bool
	// down holds the services whose latest call was given up, and crashed the operations that the source seems to lack.
	down    map[*call.API]bool
	crashed map[*call.Operation]bool
}

type operation struct {
	api *call.API
	*call.Operation
	pace *pace
}

// String returns a name such as "elbv2.DescribeRules".
func (op operation) String() string {
	return op.api.Name + "." + op.Name
}

// New returns a client that can call the named operations of apis, such as "elbv2.DescribeRules".
func New(config aws.Config, apis []*call.API, names []string) *Client {
	c := &Client{
		Progress: func(string) {}, config: config, signer: v4.NewSigner(), operations: map[reflect.Type]operation{},
		answered: map[string]bool{}, down: map[*call.API]bool{}, crashed: map[*call.Operation]bool{},
	}
	paces := map[string]*pace{}
	for _, api := range apis {
		for i := range api.Operations {
			op := operation{api: api, Operation: &api.Operations[i]}
			if !slices.Contains(names, op.String()) {
				continue
			}
			bucket, gap := bucketOf(op)
			if paces[bucket] == nil {
				paces[bucket] = &pace{gap: gap}
			}
			op.pace = paces[bucket]
			c.operations[reflect.TypeOf(op.NewInput())] = op
		}
	}
	return c
}

// send makes one attempt. Every request passes here, so this is the one place that keeps them to reading.
func (c *Client) send(ctx context.Context, op operation, at endpoint, input, output any) (unknown []string, _ error) {
	if !slices.ContainsFunc([]string{"Describe", "List", "Get"}, func(verb string) bool { return strings.HasPrefix(op.Name, verb) }) {
		return nil, fmt.Errorf("fakelb has a bug: %s does more than read, and was not sent", op)
	}
	r, err := c.signed(ctx, op, at, input)
	if err != nil {
		return nil, err
	}
	timeout := replyTimeout
	if len(c.answered) == 0 {
		timeout = firstReplyTimeout
	}
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var body []byte
	reply, err := c.config.HTTPClient.Do(r.WithContext(attempt))
	if err == nil {
		defer reply.Body.Close()
		c.answered[at.url.Host] = true
		body, err = io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, op.networkFailure(at, err)
	case len(body) > maxReplyBytes:
		return nil, op.failure(lasting, "a reply of more than 64 MiB", "")
	case reply.StatusCode/100 != 2:
		return nil, op.refusal(wire.DecodeError(reply.StatusCode, reply.Header, body))
	}
	if unknown, err = wire.DecodeResult(op.api.Protocol, op.Name, reply.Header, body, output); err != nil {
		return nil, op.failure(garbling, "a reply that fakelb cannot read", err.Error())
	}
	return unknown, nil
}

func (c *Client) signed(ctx context.Context, op operation, at endpoint, input any) (*http.Request, error) {
	credentials, err := c.credentials(ctx)
	if err != nil {
		return nil, err
	}
	out := wire.NewOutgoing(op.api.Protocol, op.api.Selector, op.Name, input)
	r, err := http.NewRequestWithContext(ctx, out.Method, at.url.String()+out.Path, bytes.NewReader(out.Body))
	if err != nil {
		return nil, err
	}
	r.Header, r.URL.RawQuery = out.Header, out.Query.Encode()
	r.Header.Set("User-Agent", "fakelb-pull/"+version.String()) // which CloudTrail shows to the account's owner
	hash, isS3 := fmt.Sprintf("%x", sha256.Sum256(out.Body)), op.api.SigningName == "s3"
	if isS3 {
		r.Header.Set("X-Amz-Content-Sha256", hash)
	}
	escaping := func(o *v4.SignerOptions) { o.DisableURIPathEscaping = isS3 }
	return r, c.signer.SignHTTP(ctx, credentials, r, hash, op.api.SigningName, at.signingRegion, time.Now(), escaping)
}
