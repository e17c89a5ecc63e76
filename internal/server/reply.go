package server

import (
	"net/http"
	"strconv"
	"sync"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/wire"
)

// RuleHeader is the reply header that names the rule which refused a call.
const RuleHeader = "X-Fakelb-Rule"

// settle fixes the outcome that the client will see.
func (x *exchange) settle() {
	x.status = http.StatusOK
	if x.err != nil {
		x.refusal = asAWSError(x.err, x.api.Protocol.Codes())
		x.status = x.api.Status(x.refusal)
	} else if rest, ok := x.api.Protocol.(wire.REST); ok && x.Output != nil { // a fault may have kept the handler from running
		x.status = rest.Status(x.op.Name, x.Output)
	}
}

// replyBuffers holds *[]byte. It carries no state from one reply to the next.
var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (x *exchange) reply(w http.ResponseWriter) {
	buffer := replyBuffers.Get().(*[]byte)
	defer replyBuffers.Put(buffer)

	header, requestID := w.Header(), id.UUID()
	if x.refusal == nil {
		*buffer = x.api.Protocol.AppendResult((*buffer)[:0], x.op.Name, requestID, x.Output)
	} else {
		*buffer = x.api.Protocol.AppendError((*buffer)[:0], x.refusal, x.status, requestID)
		if x.refusal.Rule != "" {
			header.Set(RuleHeader, x.refusal.Rule)
		}
	}
	body := *buffer
	header["Content-Type"] = []string{x.api.Protocol.ContentType()}
	header["X-Amzn-Requestid"] = []string{requestID}
	if _, ok := x.api.Protocol.(wire.CBOR); ok {
		header.Set(wire.CBORHeader, wire.CBORName)
	}
	if rest, ok := x.api.Protocol.(wire.REST); ok && x.refusal == nil {
		rest.SetResultHeaders(header, requestID, x.Output)
	} else if ok {
		rest.SetErrorHeaders(header, requestID, x.refusal)
	}
	// The reply to HEAD has no body, and may have a member for the length of the one that GET would have.
	if len(body) > 0 {
		header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	w.WriteHeader(x.status)

	_, _ = w.Write(body) // it fails only if the client has gone, and then there is no one to tell
}
