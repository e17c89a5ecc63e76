package server

import (
	"context"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/aws/wire"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// exchange is one AWS call on its way through the server. Each stage fills in its part.
type exchange struct {
	clocks store.Clocks // at the start

	// From identify. api has at least a name and a protocol; op is nil if the operation is unknown.
	signature
	request   wire.Request
	api       *call.API
	op        *call.Operation
	operation string

	// From perform.
	input   []byte // as JSON, without its secrets
	secrets []string
	fault   fault.Firing // the zero value if none fired
	engine.Outcome

	err error
	// refusal is err as the client gets it, and status that of the reply.
	refusal *awserr.Error
	status  int
}

// serveAWS is the whole life of a call.
func (s *Server) serveAWS(w http.ResponseWriter, r *http.Request) {
	x := exchange{clocks: s.Engine.Store.Clocks()}
	if ours := s.identify(r, &x); !ours {
		s.forward(w, r, &x)
		return
	}
	if x.err == nil {
		x.err = s.perform(r.Context(), &x)
	}
	if x.settle(); x.fault.Disconnect {
		x.status = 0
	}
	pause(r.Context(), x.fault.Delay)
	// Before the reply, so that a client which has its answer also finds the call in the journal.
	s.record(r.Context(), &x)
	if x.fault.Disconnect {
		panic(http.ErrAbortHandler) // net/http's way to close a connection
	}
	if x.fault.Truncate {
		w = cutShort{w}
	}
	x.reply(w)
}

// perform decodes the input and runs the handler, both as the fault script has it.
func (s *Server) perform(ctx context.Context, x *exchange) (err error) {
	input := x.op.NewInput()
	err = x.api.Protocol.Decode(x.request, input)
	x.input, x.secrets = secret.Marshal(input)
	if err != nil {
		return err
	}

	subject := fault.Call{API: x.api, Operation: x.op.Name, Account: x.account, Region: x.region, Input: input, Clocks: x.clocks}
	if firing := s.Faults.Decide(&subject); firing != nil {
		x.fault = *firing
	}
	by := engine.Caller{Account: x.account, Region: x.region, Session: x.session}
	if x.fault.Conflict && x.api.Contend != nil {
		if _, err := s.Engine.Update(ctx, by, func(c *call.Context) error { x.api.Contend(c, input); return nil }); err != nil {
			return err
		}
	}
	if !x.fault.Prevents() {
		by.Lag, by.Provisioning = x.fault.Stale, x.fault.Provisioning()
		x.fault.ShortenPages(input)
		x.Outcome, err = s.Engine.Call(ctx, by, x.op, input)
	}
	if scripted := x.fault.Refusal(&subject, func() *rule.Catalog { return s.Catalog }); scripted != nil {
		return scripted
	}
	return err
}

func pause(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}

// cutShort sends half of the first body that is written to it, and hangs up.
type cutShort struct {
	http.ResponseWriter
}

func (w cutShort) Write(body []byte) (int, error) {
	_, _ = w.ResponseWriter.Write(body[:len(body)/2])
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	panic(http.ErrAbortHandler)
}
