package admin

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/fakelb/fakelb/internal/base/jsonstream"
	"github.com/fakelb/fakelb/internal/store"
)

// An export or an import has TransferTimeout for each transferStep bytes, in place of the server's time for a whole
// request or reply. So one of any size gets through a slow link, and a client that stalls is let go.
const (
	TransferTimeout = 5 * time.Minute
	transferStep    = 4 << 20
)

// paced is a reader that calls extend after every transferStep bytes, and at its end.
type paced struct {
	io.Reader
	extend func()
	read   int
}

func (p *paced) Read(into []byte) (int, error) {
	n, err := p.Reader.Read(into)
	if p.read += n; p.read >= transferStep || errors.Is(err, io.EOF) {
		p.read = 0
		p.extend()
	}
	return n, err
}

// pace moves a deadline of a connection along as text is read. Setting one fails only where there is no connection.
func pace(text io.Reader, setDeadline func(time.Time) error) io.Reader {
	extend := func() { _ = setDeadline(time.Now().Add(TransferTimeout)) }
	extend()
	return &paced{Reader: text, extend: extend}
}

func (b *Backend) getState(w http.ResponseWriter, r *http.Request) {
	account, err := accountOf(r)
	if err != nil {
		writeError(w, err)
		return
	}
	export, err := b.Engine.Store.PrepareExport(account)
	if err != nil {
		writeError(w, storeError(err))
		return
	}
	w.Header().Set("Content-Length", strconv.FormatInt(export.Len(), 10)) // by which any client knows one that is cut short
	startJSON(w, http.StatusOK)
	_, _ = io.Copy(w, pace(export.Reader(), http.NewResponseController(w).SetWriteDeadline)) // it fails only if the client has gone
}

func (b *Backend) putState(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > store.MaxImportBytes {
		writeError(w, tooLong(store.MaxImportBytes))
		return
	}
	conn := http.NewResponseController(w)
	_ = conn.EnableFullDuplex() // these fail only where there is no connection
	body := pace(http.MaxBytesReader(w, r.Body, store.MaxImportBytes), conn.SetReadDeadline)
	done, err := b.importState(r, body)
	_ = conn.SetWriteDeadline(time.Now().Add(TransferTimeout))
	if err == nil {
		writeJSON(w, http.StatusOK, done)
		return
	}
	w.Header().Set("Connection", "close")
	writeError(w, err)
	// A client that reads nothing until it has sent all would else get a broken pipe in place of the reason.
	_ = conn.Flush()
	_, _ = io.Copy(io.Discard, body)
}

func (b *Backend) importState(r *http.Request, body io.Reader) (Replaced, error) {
	account, err := accountOf(r)
	if err != nil {
		return Replaced{}, err
	}
	done, err := b.Engine.Store.ImportFrom(account, body)
	switch _, pastLimit := errors.AsType[*http.MaxBytesError](err); {
	case pastLimit:
		return Replaced{}, tooLong(store.MaxImportBytes)
	case errors.Is(err, jsonstream.ErrTooLong):
		return Replaced{}, statusError{err, http.StatusRequestEntityTooLarge}
	case err != nil:
		return Replaced{}, storeError(err)
	}
	b.Plane.Reset(done.Account)
	return Replaced{Status: "imported", Account: done.Account, Removed: done.Removed, Skipped: done.Spared}, nil
}
