// Package remote reads an AWS account. It is the only client of AWS in fakelb, and it can only read.
//
// It speaks through wire, with the SDK's configuration, signer and retry policy. The SDK's own clients would make the
// program several times as large.
package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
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
	"github.com/fakelb/fakelb/internal/service/call"
)

const (
	maxReplyBytes = 64 << 20
	replyTimeout  = time.Minute
)

// Client is safe for concurrent use.
type Client struct {
	config     aws.Config
	signer     *v4.Signer
	operations map[reflect.Type]operation // by the type of their input
}

type operation struct {
	api *call.API
	*call.Operation
}

// String returns a name such as "elbv2.DescribeRules".
func (op operation) String() string {
	return op.api.Name + "." + op.Name
}

// New returns a client that can call the named operations of apis, such as "elbv2.DescribeRules".
func New(config aws.Config, apis []*call.API, names []string) *Client {
	c := &Client{config: config, signer: v4.NewSigner(), operations: map[reflect.Type]operation{}}
	for _, api := range apis {
		for i := range api.Operations {
			if op := (operation{api, &api.Operations[i]}); slices.Contains(names, op.String()) {
				c.operations[reflect.TypeOf(op.NewInput())] = op
			}
		}
	}
	return c
}

// send makes one attempt. Every request passes here, so this is the one place that keeps them to reading.
func (c *Client) send(ctx context.Context, op operation, input, output any) (unknown []string, _ error) {
	if !slices.ContainsFunc([]string{"Describe", "List", "Get"}, func(verb string) bool { return strings.HasPrefix(op.Name, verb) }) {
		return nil, fmt.Errorf("fakelb has a bug: %s does more than read, and was not sent", op)
	}
	credentials, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding credentials: %w", err)
	}
	at, err := c.endpointOf(ctx, op.api)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	out := wire.NewOutgoing(op.api.Protocol, op.api.Selector, op.Name, input)
	r, err := http.NewRequestWithContext(ctx, out.Method, strings.TrimSuffix(at.url, "/")+out.Path, bytes.NewReader(out.Body))
	if err != nil {
		return nil, err
	}
	r.Header, r.URL.RawQuery = out.Header, out.Query.Encode()
	hash, isS3 := fmt.Sprintf("%x", sha256.Sum256(out.Body)), op.api.SigningName == "s3"
	if isS3 {
		r.Header.Set("X-Amz-Content-Sha256", hash)
	}
	escaping := func(o *v4.SignerOptions) { o.DisableURIPathEscaping = isS3 }
	if err := c.signer.SignHTTP(ctx, credentials, r, hash, op.api.SigningName, at.signingRegion, time.Now(), escaping); err != nil {
		return nil, err
	}

	reply, err := c.config.HTTPClient.Do(r)
	if err != nil {
		return nil, transient{err}
	}
	defer reply.Body.Close()
	switch body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1)); {
	case err != nil:
		return nil, transient{err}
	case len(body) > maxReplyBytes:
		return nil, errors.New("the reply is larger than 64 MiB")
	case reply.StatusCode/100 != 2:
		return nil, &Error{*wire.DecodeError(reply.StatusCode, reply.Header, body), IAMAction(op.api, op.Name)}
	default:
		return wire.DecodeResult(op.api.Protocol, op.Name, reply.Header, body, output)
	}
}
