package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// request is an HTTP request that can be sent many times.
type request struct {
	method, path, body string
	// host is the Host header, if that is not the server's address.
	host   string
	header http.Header
}

// sender sends a request and returns the body of the reply. A refusal is an error, so that none is ever measured.
type sender func(request) ([]byte, error)

// signed returns an AWS call with headers like an SDK's. No server here checks the signature.
func signed(account, service, contentType, body string) request {
	return request{method: http.MethodPost, path: "/", body: body, header: http.Header{
		"Content-Type": {contentType},
		"X-Amz-Date":   {"20260101T000000Z"},
		"Authorization": {"AWS4-HMAC-SHA256 Credential=" + account + "/20260101/us-east-1/" + service +
			"/aws4_request, SignedHeaders=content-type;host;x-amz-date, Signature=" + strings.Repeat("0", 64)},
	}}
}

func ec2Call(account, action string) request {
	return signed(account, "ec2", "application/x-www-form-urlencoded", "Version=2016-11-15&Action="+action)
}

func elbCall(account, action, parameters string) request {
	return signed(account, "elasticloadbalancing", "application/x-www-form-urlencoded", "Version=2015-12-01&Action="+action+"&"+parameters)
}

func wafCall(account, action, input string) request {
	r := signed(account, "wafv2", "application/x-amz-json-1.1", input)
	r.header.Set("X-Amz-Target", "AWSWAF_20190729."+action)
	return r
}

// forFloor returns the same request, made so that the floor answers with as many bytes as reply has.
func (r request) forFloor(reply []byte) request {
	r.path = "/" + strconv.Itoa(len(reply))
	return r
}

func (p *process) send(r request) ([]byte, error) {
	outgoing, err := http.NewRequest(r.method, p.url+r.path, strings.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(outgoing.Header, r.header)
	outgoing.Host = r.host
	reply, err := p.client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, reply.ContentLength+bytes.MinRead))
	if _, err := io.Copy(body, reply.Body); err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s refused %.100s: %s", p.cmd.Path, r.body, body)
	}
	return body.Bytes(), nil
}

// element returns the text of the first XML element of this name.
func element(document []byte, name string) string {
	_, rest, _ := bytes.Cut(document, []byte("<"+name+">"))
	text, _, _ := bytes.Cut(rest, []byte("<"))
	return string(text)
}

// inParallel calls do(0), do(1) and so on, on some connections at once, for as long as more allows.
func inParallel(connections int, more func(i int) bool, do func(i int) error) error {
	var next atomic.Int64
	var clients errgroup.Group
	for range connections {
		clients.Go(func() error {
			for i := int(next.Add(1)) - 1; more(i); i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return clients.Wait()
}
