package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
)

// maxPeek is the largest form that is read before it is forwarded, to learn its action.
const maxPeek = 64 << 10

// goesUpstreamUnread judges from the headers alone, so that an upload for S3 is streamed and has no size limit.
func (s *Server) goesUpstreamUnread(r *http.Request, signingName string) bool {
	if signingName == "" {
		return r.URL.Path != "/" && s.Upstream.Serves("s3") // whose objects may be public
	}
	return s.Upstream.Serves(signingName) && s.signedAs(signingName).KeepsFromUpstream == nil
}

// goesUpstream judges a request whose body has been read. selected is the zero Definition if it selects no service.
func (s *Server) goesUpstream(ctx context.Context, x *exchange, selected service.Definition) bool {
	signingName := x.signingName
	if selected.API != nil {
		signingName = selected.API.SigningName
	}
	if served := s.Upstream.Serves(signingName); !served || x.op == nil || selected.KeepsFromUpstream == nil {
		return served
	}
	input, kept := x.op.NewInput(), false
	_ = x.api.Protocol.Decode(x.request, input)                      // whoever gets the call will refuse it
	_ = s.Engine.View(ctx, x.caller(), func(c *call.Context) error { // a damaged account keeps nothing
		kept = selected.KeepsFromUpstream(c, x.op, input)
		return nil
	})
	return !kept
}

// upstreamAdvice says how to have another emulator answer a service.
func (s *Server) upstreamAdvice(signingName string) string {
	if s.Upstream == nil || signingName == "" {
		return "start it with --upstream URL to pass such calls to another emulator"
	}
	return "add --upstream-only " + clip(signingName, maxRecordedName) + " to pass such calls to the upstream emulator"
}

// forward passes a call to the upstream emulator. It is recorded like any other, but without its input.
func (s *Server) forward(w http.ResponseWriter, r *http.Request, x *exchange) {
	if s.findRESTOperation(r, x).API == nil {
		x.operation = foreignOperation(r)
	}
	x.api, x.forwarded = foreignAPI(r, x), true
	// An upload may take longer than a call of our own. A connection that has no deadline to lift needs none lifted.
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	x.err = s.Upstream.Forward(w, r, func(status int) {
		x.status = status
		s.record(r.Context(), x)
	})
	if x.err != nil {
		x.settle()
		s.record(r.Context(), x)
		x.reply(w)
	}
}

// foreignOperation returns the name that a request gives its operation, or else its method and path.
// It leaves r as good as unread.
func foreignOperation(r *http.Request) string {
	if _, operation := targetOf(r); operation != "" {
		return operation
	}
	var peeked bytes.Buffer
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") && r.URL.Path == "/" {
		_, _ = io.CopyN(&peeked, r.Body, maxPeek) // a failure recurs when the rest is read
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(peeked.Bytes()), r.Body))
	}
	if form, err := wire.ParseForm(r.URL.RawQuery + "&" + peeked.String()); err == nil && form.Get("Action") != "" {
		return form.Get("Action")
	}
	return r.Method + " " + r.URL.EscapedPath()
}
