package server

import (
	"context"
	"net/http"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/aws/wire"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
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
	forwarded bool // to the upstream emulator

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
	if x.settle(); x.fault.NoReply {
		x.status = 0
	}
	// Before the reply, so that a client which has its answer also finds the call in the journal. It waits out any delay.
	s.record(r.Context(), &x)
	x.reply(x.fault.Writer(w))
}

// perform decodes the input and runs the handler, or leaves that to the fault which hits the call.
func (s *Server) perform(ctx context.Context, x *exchange) (err error) {
	input := x.op.NewInput()
	err = x.api.Protocol.Decode(x.request, input)
	x.input, x.secrets = secret.Marshal(input)
	if err != nil {
		return err
	}

	by := x.caller()
	if firing := s.Faults.Decide(&fault.Call{API: x.api, Operation: x.op, Caller: by, Input: input, Clocks: x.clocks}); firing != nil {
		x.fault = *firing
		x.Outcome, err = firing.Perform(ctx, s.Engine, s.Catalog)
	} else {
		x.Outcome, err = s.call(ctx, x, input)
	}
	return err
}

func (x *exchange) caller() engine.Caller {
	return engine.Caller{Account: x.account, Region: x.region, Session: x.session}
}
