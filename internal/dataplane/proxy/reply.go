package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/lambda"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/view"
)

// The headers that fakelb adds to replies.
const (
	// ReasonHeader says why a load balancer answered with an error.
	ReasonHeader = "X-Fakelb-Reason"
	// NotEvaluatedHeader lists the web ACL's rules, and whatever else, that only AWS could have judged.
	NotEvaluatedHeader = "X-Fakelb-Not-Evaluated"
)

// maxNames keeps NotEvaluatedHeader within what clients take.
const maxNames = 50

// answer sends a reply of the load balancer's own.
func (p *Port) answer(x *exchange, reply *routing.Reply) {
	h, to := x.w.Header(), x.to
	x.nameServer(h)
	maps.Copy(h, reply.Header)
	x.finishReply(h)
	h.Set("Content-Length", strconv.Itoa(len(reply.Body)))
	if reply.Reason != "" {
		h.Set(ReasonHeader, printable(reply.Reason))
		p.Log.Info("traffic refused", "load_balancer", to.Balancer.Name, "port", to.Port, "status", reply.Status, "reason", reply.Reason)
	}
	if reply.Phrase != "" {
		x.setPhrase(reply.Status, reply.Phrase)
	}
	x.w.WriteHeader(reply.Status)
	_, _ = io.WriteString(x.w, reply.Body) // it fails only if the client has gone, or the status has no body
}

// misdirect answers a request that no listener takes.
func (p *Port) misdirect(x *exchange, err error) {
	status := http.StatusMisdirectedRequest
	if x.head != nil {
		if flaw := x.head.Flaw(); flaw != nil {
			status, err = http.StatusBadRequest, flaw
		}
	}
	p.Log.Info("traffic refused", "reason", err)
	http.Error(x.w, "fakelb: "+err.Error(), status)
}

func (x *exchange) nameServer(h http.Header) {
	if x.to.Headers.Server && h["Server"] == nil {
		h.Set("Server", "awselb/2.0")
	}
}

// finishReply adds the headers that every reply gets, whoever made it.
func (x *exchange) finishReply(h http.Header) {
	maps.Copy(h, x.to.Headers.Reply)
	if x.closes && h["Upgrade"] == nil {
		h.Set("Connection", "close")
	}
	// A web ACL's own rules are named. Those within groups are many, and left to an explanation.
	var names []string
	if x.verdict != nil {
		for _, unjudged := range x.verdict.NotEvaluated {
			names = append(names, unjudged.Rule)
		}
	}
	for _, d := range x.doubts {
		names = append(names, d.What)
	}
	if names = slices.Compact(names); len(names) > maxNames {
		names = append(names[:maxNames], fmt.Sprintf("and %d more", len(names)-maxNames))
	}
	if len(names) > 0 {
		h.Set(NotEvaluatedHeader, strings.Map(printableRune, strings.Join(names, ", ")))
	}
}

// setPhrase sets what follows the status in the status line, which HTTP/2 does not have.
func (x *exchange) setPhrase(status int, phrase string) {
	if x.head != nil && phrase != http.StatusText(status) {
		x.conn.phrase.Store(new(printable(phrase)))
	}
}

// printable fits text, which may quote a client or a target, into a header.
func printable(text string) string {
	return strings.Map(printableRune, fmt.Sprintf("%.300s", text))
}

func printableRune(c rune) rune {
	if c < ' ' || c > '~' {
		return '?'
	}
	return c
}

// failure returns the reply to a request that no target answered.
func failure(to *lookup.Destination, err error) *routing.Reply {
	isClassic := to.Balancer.Kind == view.Classic
	status := http.StatusBadGateway
	switch {
	case errors.Is(err, context.Canceled): // net/http cancels a request whose client leaves, or sends what is no body
		status, err = http.StatusBadRequest, errors.New("the client did not finish its request")
	case errors.Is(err, errClientBody), errors.Is(err, lambda.ErrUpgrade), errors.Is(err, lambda.ErrNotUTF8):
		status = http.StatusBadRequest
	case errors.Is(err, lambda.ErrTooLarge):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, errNoTargets):
		status = routing.StatusNoTargets
	case errors.Is(err, idle.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		status = http.StatusGatewayTimeout
	case isClassic && (errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)):
		status = http.StatusGatewayTimeout
	}
	if to.Balancer.Kind == view.Application {
		return routing.Error(status, err.Error())
	}
	reply := &routing.Reply{Status: status, Reason: err.Error()}
	if isClassic && status == routing.StatusNoTargets {
		reply.Phrase = "Service Unavailable: Back-end server is at capacity"
	}
	return reply
}
