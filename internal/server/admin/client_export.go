package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/store"
)

// whileMoving returns a context that ends once extend has not been called for clientTimeout.
func whileMoving(ctx context.Context) (_ context.Context, extend, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(clientTimeout, func() { cancel(context.DeadlineExceeded) })
	return ctx, func() { timer.Reset(clientTimeout) }, func() { timer.Stop(); cancel(nil) }
}

// Export writes the state as a JSON document, and returns the accounts that it lacks because they are damaged.
// After an error, what it has written is not whole.
func (c Client) Export(ctx context.Context, to io.Writer) (damaged []string, err error) {
	ctx, extend, stop := whileMoving(ctx)
	defer stop()
	reply, err := c.do(ctx, request{method: http.MethodGet, path: statePath}, http.NoBody)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	text := io.TeeReader(&paced{Reader: reply.Body, extend: extend}, to)
	header, err := store.ReadExportHeader(text)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s broke the export off: %w", c.Endpoint, err)
	}
	return header.DamagedAccounts, err
}

// Import replaces the state with an export.
func (c Client) Import(ctx context.Context, export io.Reader) (done Replaced, err error) {
	ctx, extend, stop := whileMoving(ctx)
	defer stop()
	reply, err := c.do(ctx, request{method: http.MethodPut, path: statePath}, &paced{Reader: source{export}, extend: extend})
	if failed, ok := errors.AsType[sourceError](err); ok {
		return done, failed.error
	}
	if err != nil {
		return done, err
	}
	defer reply.Body.Close()
	err = c.decode(reply.Body, &done)
	return done, err
}

// source marks the errors of a request's body, which would else look like the server's.
type source struct {
	io.Reader
}

type sourceError struct {
	error
}

func (s source) Read(into []byte) (int, error) {
	n, err := s.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = sourceError{err}
	}
	return n, err
}
