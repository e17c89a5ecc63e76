package server

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// maxPeek is the largest form that is read before it is forwarded, to learn its action.
const maxPeek = 64 << 10

// forward passes a call to the upstream emulator. It is recorded like any other, but without its input.
func (s *Server) forward(w http.ResponseWriter, r *http.Request, x *exchange) {
	x.api, x.operation = foreignAPI(r, x), foreignOperation(r)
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

// foreignOperation returns the name that a request gives its operation, or else its method. It leaves r as good as unread.
func foreignOperation(r *http.Request) string {
	if target := r.Header.Get("X-Amz-Target"); target != "" {
		_, operation := splitTarget(target)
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
	return r.Method
}
