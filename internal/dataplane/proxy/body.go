package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

var errClientBody = errors.New("reading the request's body")

// clientBody marks its errors, so that they are not taken for the target's.
type clientBody struct {
	io.ReadCloser
}

func (b clientBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: %w", errClientBody, err)
	}
	return n, err
}

// peekBody returns as much of r's body as a web ACL needs, and leaves all of it to be read.
func peekBody(r *http.Request) ([]byte, error) {
	if r.ContentLength == 0 || isGRPC(r) { // whose client may wait for a reply before it sends more
		return nil, nil
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, waf.MaxBody+1))
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), r.Body), r.Body}
	return start, err
}

// overlap lets a target reply before it has the whole request, which net/http would otherwise cut off.
func (x *exchange) overlap() {
	x.overlaps = x.head != nil && x.r.ContentLength != 0 && http.NewResponseController(x.w).EnableFullDuplex() == nil
}

// endOverlap reads what is left of the request, which net/http cannot do safely once the handler has returned.
func (x *exchange) endOverlap() {
	if x.overlaps && http.NewResponseController(x.w).Flush() == nil {
		x.r.Body.Close()
	}
}

// bufferPool is an httputil.BufferPool.
type bufferPool struct {
	pool sync.Pool
}

type buffer [32 << 10]byte

func (b *bufferPool) Get() []byte {
	if used, ok := b.pool.Get().(*buffer); ok {
		return used[:]
	}
	return new(buffer)[:]
}

func (b *bufferPool) Put(p []byte) {
	b.pool.Put((*buffer)(p))
}
